"""Our cut of a recording beside its editor's. It is made by the code that `storyreel cut` runs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from random import Random
from typing import ClassVar

from storyreel.core.coverage import inside_cut
from storyreel.core.episode import Episode
from storyreel.core.errors import StoryreelError
from storyreel.core.profile import Profile
from storyreel.core.progress import Progress, silent
from storyreel.core.time import Span, merge_spans, total_seconds
from storyreel.core.timeline import Example, Timeline
from storyreel.evaluation.measures import event_measures, length_error, overlap_f1
from storyreel.model import Model
from storyreel.pipeline.options import Options
from storyreel.pipeline.story import Story
from storyreel.ranking.base import HasSolution, Unfitted
from storyreel.ranking.filling import fill, usual_spans
from storyreel.taste.weights import Taste

Scores = dict[str, float]
HeldOut = Sequence[tuple[Model, Example]]
"""Each example, with a model that has not seen it."""


@dataclass(frozen=True)
class Conditions:
    length: float | None = None
    """The editor's own length when absent."""
    fill: bool = False
    """The thesis's rule, in place of the knapsack: it may run over the length."""
    profile: Profile = field(default_factory=Profile)
    """Whose utility is measured."""
    personal: bool = True
    """Whether the cut is made for that viewer, or is neutral."""
    options: Options = field(default_factory=Options)
    commentary: bool = True
    minutes: bool = False
    """The model sees each time only to the minute, as in a ticker."""


class Comparison:
    """One recording under one model, at any length."""

    def __init__(self, model: Model, example: Example, conditions: Conditions) -> None:
        self._model, self._example, self._conditions = model, example, conditions
        self._story = Story(_as_seen(example.timeline, conditions), model, options=conditions.options)

    def cut(self, length: float) -> list[Span]:
        profile = self._conditions.profile if self._conditions.personal else Profile()
        valuation = self._story.valuation(profile, length)
        if not self._conditions.fill:
            try:
                return [clip.span for clip in self._story.plan(profile, length, outlook=False).clips]
            except StoryreelError:  # Nothing fits in the length, which scores as an empty cut.
                return []
        weighted = zip(valuation.candidates.episodes, valuation.weights.tolist(), strict=True)
        if isinstance(self._model.ranker, HasSolution) and profile == Profile():
            chosen = self._model.ranker.solution(valuation.candidates.episodes)
            return merge_spans(span for episode in chosen for span in usual_spans(episode))
        return fill([episode.scaled(weight) for episode, weight in weighted if weight > 0], length)

    def scores(self, length: float | None = None) -> Scores:
        length = length or self._conditions.length or total_seconds(self._example.cut)
        return self.scores_of(self.cut(length), length)

    def scores_of(self, ours: Sequence[Span], length: float) -> Scores:
        timeline, theirs, model = self._example.timeline, self._example.cut, self._model
        inside = inside_cut(timeline.events, ours)
        events = list(compress(timeline.events, inside))
        return {
            **event_measures(timeline, ours, theirs),
            "overlap_f1": overlap_f1(ours, theirs),
            "length_error": length_error(ours, length),
            "coherence": model.chain.coherence(
                list(compress(model.in_own_classes(timeline).events, inside)), model.domain
            ),
            "utility": Taste(self._story.index, self._conditions.profile).utility(events),
        }


class RandomRanker(Unfitted):
    """The baseline: the same groups, windows and selection, in a seeded random order."""

    honours_must_keep: ClassVar[bool] = False

    def rank(self, timeline: Timeline, episodes: Sequence[Episode], length: float) -> list[Episode]:
        dice = Random(f"{timeline.name} {len(timeline.events)}")
        return [episode.scaled(1.0 - dice.random()) for episode in episodes]


def at_random(model: Model) -> Model:
    return replace(model, method="random", ranker=RandomRanker())


def score_all(held_out: HeldOut, conditions: Conditions, progress: Progress = silent) -> list[Scores]:
    scores = []
    for done, (model, example) in enumerate(held_out):
        progress(f"Cutting by {model.method}", done / len(held_out))
        scores.append(Comparison(model, example, conditions).scores())
    return scores


def _as_seen(timeline: Timeline, conditions: Conditions) -> Timeline:
    if not conditions.commentary:
        timeline = replace(timeline, commentary=())
    return timeline.to_the_minute() if conditions.minutes else timeline
