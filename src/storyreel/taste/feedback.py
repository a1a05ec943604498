"""Keeps and drops as pairwise comparisons that refit one viewer's ranking (Dolbear 8.2).

A moment's appeal is a weighted sum of its traits. The weights are those under which kept moments most
probably beat dropped ones, with a prior that holds every weight near zero.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from storyreel.core.arrays import Floats
from storyreel.core.episode import Episode
from storyreel.core.event import Event
from storyreel.core.profile import Verdict
from storyreel.core.timeline import Timeline
from storyreel.taste.traits import TraitExtractor, Traits

PRIOR = 0.6
"""The precision of the prior on each weight. Higher learns more slowly."""
AGAINST_THE_REST = 0.5
"""What a verdict says against the usual moment, beside what it says against opposite verdicts."""
LARGEST_FACTOR = 8.0
MOST_STEPS = 20
REMEMBERED = 200
"""Only the newest verdicts count, so that taste can change."""


def verdict(events: Sequence[Event], kept: bool, timeline: Timeline, subject: str = "") -> Verdict:
    """Return a keep or a drop of a moment, given its events or else what its pictures show."""
    return Verdict(kept, TraitExtractor(timeline).traits(events, subject))


class FeedbackModel:
    """Turns any viewer's verdicts into a multiplier for each of one recording's episodes."""

    def __init__(self, episodes: Sequence[Episode], extractor: TraitExtractor) -> None:
        self._episodes = episodes
        self.coefficients = lru_cache(maxsize=4)(self._coefficients)
        self._cells: dict[str, tuple[list[int], list[float]]] = {}
        for row, episode in enumerate(episodes):
            for name, strength in extractor.of_episode(episode).items():
                rows, strengths = self._cells.setdefault(name, ([], []))
                rows.append(row)
                strengths.append(strength)

    def weights(self, verdicts: Sequence[Verdict]) -> Floats:
        scores = np.zeros(len(self._episodes))
        for name, coefficient in self.coefficients(tuple(verdicts)).items():
            rows, strengths = self._cells.get(name, ([], []))
            scores[rows] += coefficient * np.array(strengths)
        limit = np.log(LARGEST_FACTOR)
        return np.exp(np.clip(scores - self._shares @ scores, -limit, limit))

    def _coefficients(self, verdicts: Sequence[Verdict]) -> dict[str, float]:
        """What each trait that the verdicts name adds to a moment's appeal."""
        verdicts = [given for given in verdicts if given.traits][-REMEMBERED:]
        if not verdicts:
            return {}
        names = sorted({name for given in verdicts for name in given.traits})
        cells = (self._cells.get(name, ([], [])) for name in names)
        usual = np.array([self._shares[rows] @ strengths for rows, strengths in cells])
        judged = np.array([_row(given.traits, names) for given in verdicts])
        fitted = _fit(judged, np.array([given.kept for given in verdicts]), usual)
        return dict(zip(names, fitted.tolist(), strict=True))

    @cached_property
    def _shares(self) -> Floats:
        """The usual moment is the usual one in a reel, so each episode counts by its value."""
        values = np.array(
            [max((w.value for w in episode.windows), default=0.0) for episode in self._episodes]
        )
        return values / (values.sum() or 1.0)


def _row(traits: Traits, names: Sequence[str]) -> Floats:
    # A profile is a file that people edit.
    return np.clip(np.nan_to_num([traits.get(name, 0.0) for name in names]), -1.0, 1.0)


def _fit(judged: Floats, kept: NDArray[np.bool_], usual: Floats) -> Floats:
    """Logistic regression on pairs, with a ridge penalty, by Newton's method."""
    items = np.vstack([judged, usual])
    # pairs[a, b] is the weight of "a beats b". Each verdict counts about once, however many pairs it is in.
    pairs = np.zeros((len(items), len(items)))
    pairs[:-1, :-1] = np.outer(kept, ~kept) / max(kept.sum(), (~kept).sum())
    pairs[:-1, -1], pairs[-1, :-1] = AGAINST_THE_REST * kept, AGAINST_THE_REST * ~kept
    # The weights are a mix of the items' traits, so there is one unknown for each item and not each trait.
    likeness, mix = items @ items.T, np.zeros(len(items))
    for _ in range(MOST_STEPS):
        scores = likeness @ mix
        upsets = 0.5 - 0.5 * np.tanh((scores[:, None] - scores) / 2)
        pulls, links = pairs * upsets, (pairs + pairs.T) * upsets * upsets.T
        curvature = (np.diag(links.sum(axis=1)) - links) @ likeness + PRIOR * np.eye(len(items))
        mix += (step := np.linalg.solve(curvature, pulls.sum(axis=1) - pulls.sum(axis=0) - PRIOR * mix))
        if np.abs(step).max() < 1e-3:
            break
    return mix @ items
