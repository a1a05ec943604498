"""Seeing that a recording with no feed is a match, and saying how much could be learned from it."""

from storyreel.core.observation import SCORE
from storyreel.core.ontology import Domain
from storyreel.core.progress import Progress
from storyreel.core.remedies import option
from storyreel.core.timeline import Timeline
from storyreel.domains import WITHOUT_FEED, bundled_names, load_domain
from storyreel.video.recording import Recording

SHORTEST_MATCH = 15 * 60.0
"""A shorter video of a sport is more likely to be highlights, or training."""
MOSTLY, PARTLY = 0.6, 0.25
"""Shares of a recording that show a playing surface: enough alone, and enough with a scoreboard."""


def recognised_domain(recording: Recording, progress: Progress) -> Domain | None:
    """Return the bundled domain of which this is a match, if there is one."""
    if recording.seconds < SHORTEST_MATCH or not recording.is_in_long_parts:
        return None
    from storyreel.detectors.scoreboard.survey import shows_match
    from storyreel.detectors.surface import surface_share

    longest = max(recording.sources.values(), key=lambda source: source.duration)
    for domain in map(load_domain, bundled_names()):
        share = surface_share(longest, domain.surface) if domain.surface else 0.0
        if share >= MOSTLY or (share >= PARTLY and shows_match(longest, progress)):
            return domain
    return None


def recognition_note(domain: Domain, has_events: bool) -> str:
    looks = f"This looks like a {domain.name} {domain.noun}"
    if has_events:
        return f"{looks}, and is cut as one. To cut it as any video, add {option('domain', WITHOUT_FEED)}."
    return (
        f"{looks}, but its sound and pictures told of no event, so it is cut as any video. "
        f"A list of times, given as {option('events')}, would do much better."
    )


def evidence_notes(timeline: Timeline) -> list[str]:
    """Return what a viewer should know of a contest whose events all came from its recording."""
    domain = timeline.domain
    if timeline.has_feed or not domain.scoring or any(one.kind == SCORE for one in timeline.observations):
        return []
    if any(event.type != domain.reaction and not event.is_suspected for event in timeline.events):
        return ["No scoreboard was read, so the score is not known, and the events are as they were heard."]
    return [
        "Little is known: no scoreboard was read and no commentary told of an event, so the clips are "
        f"where the crowd was loudest. A list of times, given as {option('events')}, would do much better."
    ] * any(event.type == domain.reaction for event in timeline.events)
