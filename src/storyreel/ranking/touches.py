"""Single touches as episodes, for reels that follow one person."""

from collections.abc import Callable, Sequence

from storyreel.core.coverage import shows
from storyreel.core.episode import Episode
from storyreel.core.event import Event
from storyreel.core.timeline import Timeline
from storyreel.ranking.windows import episodes_of

NOTABLE_THREAT = 0.15
THREAT_WORTH = 0.1
"""The best touch, beside the best episode."""
BYSTANDER_WORTH = 0.1


def notable_touches(timeline: Timeline, ranked: Sequence[Episode]) -> list[Episode]:
    """Touches that the feed says carried a threat. They are worth little until a viewer likes the player."""
    domain = timeline.domain
    notable = [
        event
        for event in timeline.events
        if _threat(event) >= NOTABLE_THREAT
        and not domain.tier(event.type)
        and not domain.is_a(event.type, *domain.chances)
    ]
    scale = _best_worth(ranked) * THREAT_WORTH
    return _singly(timeline, notable, lambda event: scale * _threat(event))


def involvement(timeline: Timeline, ranked: Sequence[Episode], own: Sequence[Event]) -> list[Episode]:
    """One person's events, each worth its threat and its share of the episode around it."""
    worth: dict[Event, float] = {}
    domain, wanted, best = timeline.domain, set(own), _best_worth(ranked)
    for episode in ranked:
        for event in wanted.intersection(episode.events):
            seen = episode.windows[0].spans
            central = shows(seen, event) or domain.tier(event.type)
            share = episode.worth * (1.0 if central else BYSTANDER_WORTH)
            worth[event] = share + best * (THREAT_WORTH * _threat(event) + 1e-4)
    return _singly(timeline, own, worth.__getitem__)


def _singly(timeline: Timeline, events: Sequence[Event], worth: Callable[[Event], float]) -> list[Episode]:
    episodes = episodes_of(timeline, [(event,) for event in events])
    return [episode.scaled(worth(episode.events[0])) for episode in episodes]


def _threat(event: Event) -> float:
    return min(event.number("threat") or 0.0, 1.0)


def _best_worth(episodes: Sequence[Episode]) -> float:
    return max((episode.worth for episode in episodes), default=1.0)
