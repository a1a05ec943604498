"""The thesis's plots against the length of the summary: length error (6.3), utility (6.7) and coherence."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from storyreel.core.profile import Profile
from storyreel.core.progress import Progress, silent
from storyreel.evaluation.cuts import Comparison, Conditions, HeldOut
from storyreel.evaluation.report import TITLES, Estimate, estimates
from storyreel.grouping.single import SingleGrouper
from storyreel.storage.files import atomic

LENGTHS = (30.0, 60.0, 120.0, 180.0, 300.0, 450.0, 600.0, 900.0)

Curve = list[dict[str, Estimate]]
"""Every measure at each of LENGTHS."""


def draw_plots(
    held_out: HeldOut,
    conditions: Conditions,
    profiles: Sequence[Profile],
    folder: Path,
    progress: Progress = silent,
) -> list[Path]:
    """Write the three plots into `folder`, and return their paths.

    With no profile, utility is that of a viewer who likes the domain's must-keep classes.
    """
    singly = [(replace(model, grouper=SingleGrouper()), example) for model, example in held_out]
    essentials = tuple(kind for tier in held_out[0][1].timeline.domain.must_keep for kind in tier)
    neutral = replace(conditions, personal=False)
    by_rule = {
        "Groups, within the length": curve(held_out, replace(neutral, fill=False), progress),
        "Groups, filled until it is reached": curve(held_out, replace(neutral, fill=True), progress),
        "Single events, filled until it is reached": curve(singly, replace(neutral, fill=True), progress),
    }
    by_viewer = {
        f"{profile.name or f'Viewer {number}'}, {label}": curve(
            held_out, replace(conditions, profile=profile, personal=personal), progress
        )
        for number, profile in enumerate(profiles or [Profile("Must-keep classes", events=essentials)], 1)
        for label, personal in (("personal", True), ("neutral", False))
    }
    plots = {"length_error": by_rule, "coherence": by_rule, "utility": by_viewer}
    return [_draw(measure, curves, folder / f"{measure}.png") for measure, curves in plots.items()]


def curve(held_out: HeldOut, conditions: Conditions, progress: Progress = silent) -> Curve:
    """Return the estimate of each measure at each of `LENGTHS`."""
    by_example = []
    for done, (model, example) in enumerate(held_out):
        progress("Cutting at each length", done / len(held_out))
        comparison = Comparison(model, example, conditions)
        by_example.append([comparison.scores(length) for length in LENGTHS])
    return [estimates(at_length) for at_length in zip(*by_example, strict=True)]


def _draw(measure: str, curves: dict[str, Curve], path: Path) -> Path:
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    figure = Figure(figsize=(6.4, 4.0), layout="constrained")
    axes = figure.subplots()
    lines = []
    for points, marker in zip(curves.values(), "osD^v" * len(curves), strict=False):
        means, lows, highs = zip(*(point[measure] for point in points), strict=True)
        lines += axes.plot(LENGTHS, means, marker=marker, markersize=4)
        axes.fill_between(LENGTHS, lows, highs, color=lines[-1].get_color(), alpha=0.15, linewidth=0)
    axes.set(xlabel="Length asked for (s)", ylabel=f"{TITLES[measure]}, with 95% interval", ylim=(0, None))
    if measure == "length_error":
        axes.yaxis.set_major_formatter(PercentFormatter(1.0))
    axes.grid(alpha=0.3)
    for label in axes.legend(lines, curves).get_texts():
        label.set_parse_math(False)  # A viewer's name is text, even with dollar signs in it.
    with atomic(path) as scratch:
        figure.savefig(scratch, format="png", dpi=110)
    return path
