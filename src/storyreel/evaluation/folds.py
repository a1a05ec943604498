"""Ways to give each example a model that has not seen it."""

from collections.abc import Sequence
from random import Random

from storyreel.core.errors import StoryreelError
from storyreel.core.progress import Progress, silent
from storyreel.core.remedies import option
from storyreel.core.timeline import Example
from storyreel.evaluation.cuts import HeldOut
from storyreel.model import Model
from storyreel.training import Recipe


def cross_validated(
    examples: Sequence[Example], recipe: Recipe, folds: int, progress: Progress = silent
) -> HeldOut:
    """Return each example with a model fitted on the other folds.

    Folds are seeded, and hold whole recordings. As many folds as examples gives leave-one-out.
    """
    if not 2 <= folds <= len(examples):
        raise StoryreelError(
            f"{len(examples)} recordings cannot be split into {folds} folds: "
            "there must be at least 2 folds, and a recording for each"
        )
    fold_of = [index % folds for index in range(len(examples))]
    Random(0).shuffle(fold_of)
    models = []
    for fold in range(folds):
        progress("Training", fold / folds)
        models.append(
            recipe.fit([example for example, at in zip(examples, fold_of, strict=True) if at != fold])
        )
    return [(models[fold], example) for example, fold in zip(examples, fold_of, strict=True)]


def under_model(
    examples: Sequence[Example], model: Model, grouping: str | None = None, windows: str | None = None
) -> HeldOut:
    """Return each example with this fitted model.

    As in `cut`, a grouping other than the model's own is fitted on each recording alone.
    """
    domain = examples[0].timeline.domain
    if not model.suits(domain):
        raise StoryreelError(f"the model is for {model.domain.name}, and these recordings are {domain.name}")
    return [(model.adjusted(example.timeline, grouping, windows), example) for example in examples]


def refuse_shared(training: Sequence[Example], examples: Sequence[Example]) -> None:
    """Raise `StoryreelError` if a recording is in both sets, even under different names."""
    seen = {(example.timeline.events, example.cut) for example in training}
    for example in examples:
        if (example.timeline.events, example.cut) in seen:
            raise StoryreelError(
                f"{example.timeline.name} is in the training folder too; "
                f"take it out of one, or use {option('folds')} within a single folder"
            )
