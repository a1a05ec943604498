"""The experiments of Dolbear's chapters 4 to 6 on any training and test folder, beside her figures."""

from collections.abc import Sequence
from pathlib import Path

from storyreel.core.profile import Profile
from storyreel.core.progress import Progress, silent
from storyreel.core.timeline import Example
from storyreel.evaluation.cuts import Conditions
from storyreel.evaluation.plots import draw_plots
from storyreel.evaluation.thesis import cases, chains, viewers
from storyreel.evaluation.thesis.experiments import Experiments
from storyreel.training import Recipe


def thesis_tables(
    training: Sequence[Example],
    test: Sequence[Example],
    profiles: Sequence[Profile],
    plots: Path | None = None,
    progress: Progress = silent,
) -> str:
    """Return the thesis's tables as Markdown.

    The tables about viewers need `profiles`, and those about plotlines need a domain that has some.
    """
    experiments = Experiments(training, test, progress)
    sections = [
        f"Trained on {len(training)} recordings and tested on {len(test)}. "
        "Figures in brackets are the thesis's.",
        *cases.sections(experiments),
        *chains.sections(experiments),
        *viewers.sections(experiments, profiles),
    ]
    if plots:
        draw_plots(
            experiments.held_out(experiments.model(Recipe("markov"))), Conditions(), profiles, plots, progress
        )
    return "\n\n".join(sections)
