"""Keeps and drops as pairwise comparisons that refit one viewer's ranking (Dolbear 8.2).

A moment's appeal is a weighted sum of its traits. The weights are those under which kept moments most
probably beat dropped ones, with a prior that holds every weight near zero.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from storyreel.core.arrays import Floats
from storyreel.core.episode import Episode
from storyreel.core.plan import Clip
from storyreel.core.profile import Verdict
from storyreel.core.timeline import Timeline
from storyreel.taste.traits import Describer, Traits

PRIOR = 0.6
"""The precision of the prior on each weight. Higher learns more slowly."""
AGAINST_THE_REST = 0.5
"""What a verdict says against the usual moment, beside what it says against opposite verdicts."""
LARGEST_FACTOR = 8.0
REMEMBERED = 200
"""Only the newest verdicts count, so that taste can change."""
NEWTON_STEPS = 8


def verdict(clip: Clip, kept: bool, timeline: Timeline | None = None) -> Verdict:
    return Verdict(kept, Describer(timeline).traits(clip.events, clip.reason))


class Learner:
    """Turns any viewer's verdicts into a multiplier for each of one recording's episodes."""

    def __init__(self, episodes: Sequence[Episode], timeline: Timeline | None = None) -> None:
        describer = Describer(timeline)
        self._episodes = episodes
        self._cells: dict[str, tuple[list[int], list[float]]] = {}
        for row, episode in enumerate(episodes):
            for name, strength in describer.traits(episode.events, episode.reason).items():
                rows, strengths = self._cells.setdefault(name, ([], []))
                rows.append(row)
                strengths.append(strength)

    def weights(self, verdicts: Sequence[Verdict]) -> Floats:
        scores = np.zeros(len(self._episodes))
        for name, liking in self.likings(verdicts).items():
            rows, strengths = self._cells.get(name, ([], []))
            scores[rows] += liking * np.array(strengths)
        limit = np.log(LARGEST_FACTOR)
        return np.exp(np.clip(scores - self._shares @ scores, -limit, limit))

    def likings(self, verdicts: Sequence[Verdict]) -> dict[str, float]:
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
    """Logistic regression on pairs, by Newton's method over the items, which are fewer than the traits."""
    items = np.vstack([judged, usual])
    # pairs[a, b] is the weight of "a beats b". Each verdict counts about once, however many pairs it is in.
    pairs = np.zeros((len(items), len(items)))
    pairs[:-1, :-1] = np.outer(kept, ~kept) / max(kept.sum(), (~kept).sum())
    pairs[:-1, -1], pairs[-1, :-1] = AGAINST_THE_REST * kept, AGAINST_THE_REST * ~kept
    likeness = items @ items.T
    shares = np.zeros(len(items))
    for _ in range(NEWTON_STEPS):
        scores = likeness @ shares
        upset = 0.5 - 0.5 * np.tanh((scores[:, None] - scores) / 2)
        pull, bend = pairs * upset, pairs * upset * (1 - upset)
        curvature = np.diag(bend.sum(0) + bend.sum(1)) - bend - bend.T
        slope = pull.sum(1) - pull.sum(0) - PRIOR * shares
        shares += np.linalg.solve(curvature @ likeness + PRIOR * np.eye(len(items)), slope)
    return items.T @ shares
