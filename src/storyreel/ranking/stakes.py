"""For a sport with no editors' cuts: what its domain says a play is worth, by what was at stake."""

from collections.abc import Sequence
from dataclasses import replace

from storyreel.core.episode import Episode
from storyreel.core.event import IMPORTANCE, Event
from storyreel.core.timeline import Timeline
from storyreel.ranking.base import Unfitted

UNKNOWN_CLASS, DULL = 0.4, 1e-3
"""The worth of a class that the domain does not know, and of one to which it gives none."""
EARLY = 0.2
"""The share of a remark's worth that it has at the start, when the lead changes with every score."""
IN_A_ROUT = 0.7
"""The share of its worth that a play keeps when the result is no longer in doubt."""
SWING, REMARK, CROWD = 6.0, 0.6, 1.0
"""What is added by turning a sure loss into a sure win, and by each remark; and the share added by a roar."""
_MOST_IMPORTANCE = 100.0
_USUAL_VIEW, _LAST_RESORT, _LONGER_VIEWS = 8.0, 0.3, (0.0, 0.15, 0.03)
"""Seconds for which a play counts; the share left without its cause; and what each wider window adds."""


class StakesRanker(Unfitted):
    def rank(self, timeline: Timeline, episodes: Sequence[Episode], length: float) -> list[Episode]:
        worths = [_worth(event, timeline) for event in timeline.events]
        ranked = []
        for episode in episodes:
            point = max(episode.events, key=lambda event: (timeline.domain.need(event), worths[event.index]))
            best = worths[point.index]
            others = sum(worths[event.index] for event in episode.events) - best
            ranked.append(_valued(episode, point, best + others / 2))
        return ranked


def _worth(event: Event, timeline: Timeline) -> float:
    domain, stake = timeline.domain, timeline.stakes[event.index]
    own = domain.worth(event.type) or (DULL if event.type in domain.classes else UNKNOWN_CLASS)
    own *= domain.lifts.get(f"{event.type}/{event.details.get('variant')}", 1.0)
    own *= min(max(event.number(IMPORTANCE) or 1.0, DULL), _MOST_IMPORTANCE)
    own *= 1 + CROWD * min(max(event.number("crowd") or 0.0, 0.0), 1.0)
    context = SWING * stake.swing + REMARK * len(stake.remarks) * min(EARLY + stake.progress, 1.0)
    if domain.is_a(event.type, *domain.dead_ball):
        context *= stake.swing  # A free throw is watched only when the game hangs on it.
    return (own * (IN_A_ROUT + (1 - IN_A_ROUT) * stake.doubt) + context) * max(event.confidence, DULL)


def _valued(episode: Episode, point: Event, worth: float) -> Episode:
    """A play counts by the square of its worth, so that a great one is not traded for a few ordinary ones.

    A longer view of it counts by less, so that more plays come first.
    """
    value, windows = _USUAL_VIEW * worth**2, []
    longer = iter(_LONGER_VIEWS)
    for window in episode.windows:
        if window.whole:
            value += _USUAL_VIEW * min(worth, worth**2) * next(longer, 0.0)
        windows.append(replace(window, value=value if window.whole else value * _LAST_RESORT))
    return replace(episode, windows=tuple(windows), point=point, priority=worth**2)
