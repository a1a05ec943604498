"""Fitting a model with settings as a user typed them."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from inspect import signature
from typing import Any

from storyreel.core.errors import StoryreelError
from storyreel.core.timeline import Example
from storyreel.model import DEFAULT_METHOD, Model, fit_model, grouper_class, ranker_class
from storyreel.ranking.base import Retaining
from storyreel.ranking.settings import require_choice
from storyreel.ranking.windows import WINDOW_STYLES


@dataclass(frozen=True)
class Recipe:
    """How to make a model from any examples."""

    method: str = DEFAULT_METHOD
    grouping: str | None = None
    windows: str = WINDOW_STYLES[0]
    settings: Mapping[str, str] = field(default_factory=dict)
    """For the ranker or the grouper, as they were typed."""

    def fit(self, examples: Sequence[Example]) -> Model:
        """Return a model fitted on these examples, which share one domain."""
        domain = examples[0].timeline.domain
        require_choice("windows", self.windows, WINDOW_STYLES)
        ranker, grouper = ranker_class(self.method, domain), grouper_class(self.grouping, domain)
        known = [*signature(ranker).parameters, *signature(grouper).parameters]
        if unknown := self.settings.keys() - known:
            raise StoryreelError(
                f"there is no setting {min(unknown)!r}: {self.method} with this grouping has "
                f"{', '.join(known) or 'none'}"
            )
        grouping = grouper(**self._arguments(grouper))
        return fit_model(examples, self.method, grouping, self.windows, **self._arguments(ranker))

    def _arguments(self, kind: Callable[..., object]) -> dict[str, Any]:
        return {
            name: typed(name, self.settings[name], parameter.default)
            for name, parameter in signature(kind).parameters.items()
            if name in self.settings
        }


def retained(model: Model, examples: Sequence[Example]) -> Model:
    """Return a model whose case base has grown by these examples."""
    if not isinstance(model.ranker, Retaining):
        raise StoryreelError(
            f"only a cbr model retains new cases, and this one is {model.method}; train afresh"
        )
    if examples[0].timeline.domain.name != model.domain.name:
        raise StoryreelError(
            f"the model is for {model.domain.name}, and these recordings are not; train afresh"
        )
    return replace(model, ranker=copy(model.ranker).retain(examples, model.grouper))


def typed(name: str, written: str, default: object) -> object:
    """A setting's text, as a value like its default."""
    if isinstance(default, str):
        return written
    try:
        value = json.loads(written.lower())
    except (ValueError, RecursionError):
        value = written
    if isinstance(default, float) and type(value) is int and abs(value) < 1e15:
        value = float(value)
    if isinstance(default, int | float) and (type(value) is not type(default) or not 0 <= value < math.inf):
        raise StoryreelError(f"{name} cannot be {written[:40]!r}; give a value like {json.dumps(default)}")
    return value
