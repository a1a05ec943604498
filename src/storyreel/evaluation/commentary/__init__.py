"""Measuring a spotter against matches' true events, and their editors' cuts."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from storyreel.core.errors import StoryreelError
from storyreel.core.progress import Progress, silent
from storyreel.detectors.commentary.spotter import spotter_for
from storyreel.domains import load_domain
from storyreel.evaluation.commentary.report import Report
from storyreel.evaluation.commentary.trials import Settings, try_match
from storyreel.training.recipe import typed
from storyreel.training.spotter.matches import read_matches


def evaluate_commentary(
    folder: Path,
    cuts: Path | None = None,
    spotter: Path | None = None,
    domain: str | None = None,
    settings: Mapping[str, str] | None = None,
    progress: Progress = silent,
) -> Report:
    """Return the trials of a spotter, by default the bundled one, on a folder of matches with speech.

    `settings` are fields of `Settings`, as a user typed them.
    """
    defaults, given = asdict(Settings()), settings or {}
    if unknown := given.keys() - defaults:
        raise StoryreelError(f"there is no setting {min(unknown)!r}: commentary has {', '.join(defaults)}")
    values: dict[str, Any] = {name: typed(name, written, defaults[name]) for name, written in given.items()}
    matches = read_matches(folder, load_domain(domain) if domain else None, cuts, progress)
    sport = matches[0].timeline.domain
    if strange := set(filter(None, given.get("ticker", "").split("+"))) - sport.classes.keys():
        raise StoryreelError(f"ticker={min(strange)} is not a class of {sport.name}: join classes with +")
    fitted, trials = spotter_for(sport, spotter), []
    for done, match in enumerate(matches):
        progress("Listening", done / len(matches))
        trials.append(try_match(match, fitted, Settings(**values)))
    return Report(trials, sorted(fitted.checks, key=lambda name: -sport.points(name)))
