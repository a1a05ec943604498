"""Whether a recording's scoreboard is of the kind that a domain has."""

from storyreel.core.ontology import Domain
from storyreel.core.progress import Progress, silent
from storyreel.detectors.scoreboard.readings import Readings
from storyreel.detectors.scoreboard.survey import main_layouts, shows_match, survey
from storyreel.detectors.scoreboard.totals import TotalReadings, survey_total
from storyreel.video.probe import Source

_SAMPLES = 8


def shows_sport(source: Source, domain: Domain, progress: Progress = silent) -> bool:
    """Return whether the scoreboard has the domain's kind of clock, and a score within its `usual_scores`."""
    if not domain.usual_scores:
        return False
    if domain.dismissals:
        total = None if shows_match(source, progress) else survey_total(source, progress)
        if not (total and total.overs):
            return False
        readings: Readings = TotalReadings(source, total)
    else:
        layouts = main_layouts(survey(source, progress))
        direction = -1 if domain.clock_counts == "down" else 1
        if not shows_match(source, progress) or all(layout.direction != direction for layout in layouts):
            return False
        readings = Readings(source, layouts)
    with readings:
        step = source.duration / _SAMPLES
        shown = (readings.at((number + 0.9) * step, step / 2).score for number in range(_SAMPLES))
        highest = sorted(max(score) for score in shown if score)
    # The very highest may be a misreading.
    return len(highest) > 1 and domain.usual_scores[0] <= highest[-2] <= domain.usual_scores[1]
