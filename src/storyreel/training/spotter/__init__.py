"""Learning to hear events in commentary, from matches that have both."""

from collections.abc import Sequence

from storyreel.core.progress import Progress, silent
from storyreel.detectors.commentary.spotter import Spotter
from storyreel.training.spotter.checks import count_gaps, fit_checks
from storyreel.training.spotter.fitting import Folds, fit_networks
from storyreel.training.spotter.matches import SpokenMatch

FOLDS = 4


def fit_spotter(matches: Sequence[SpokenMatch], progress: Progress = silent) -> Spotter:
    """Return a spotter for the matches' domain. It learns what editors keep from those that have cuts."""
    folds = fit_networks(matches, FOLDS, progress)
    progress("Calibrating", 0.0)
    return calibrated(matches, folds)


def calibrated(matches: Sequence[SpokenMatch], folds: Folds) -> Spotter:
    """Return the spotter whose networks these are."""
    return Spotter(
        matches[0].timeline.domain.name,
        folds.vocabulary,
        folds.classes,
        folds.networks,
        fit_checks(matches, folds),
        count_gaps(matches, folds.classes),
        knows_interest=any(match.cut for match in matches),
    )
