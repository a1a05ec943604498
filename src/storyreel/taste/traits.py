"""A moment described by traits that mean the same in any recording, so that taste can carry over."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from storyreel.core.episode import key_event
from storyreel.core.event import Event
from storyreel.core.names import snake_case, words
from storyreel.core.timeline import Timeline

Traits = dict[str, float]

# How strongly each trait is present. A weak trait needs more verdicts before it counts.
BRANCH, STATE, BYSTANDER = 0.4, 0.4, 0.7
_FILLER = frozenset(
    {"about", "and", "for", "from", "like", "looks", "matches", "that", "the", "this", "with", "you"}
)


def word_traits(kind: str, text: str) -> Traits:
    """Its telling words, which together weigh as much as one trait."""
    telling = sorted({word for word in words(text) if len(word) > 2 and word.isalpha()} - _FILLER)
    return {f"{kind}:{word}": round(len(telling) ** -0.5, 3) for word in telling}


class Describer:
    """Traits of moments in one recording. Without a timeline there is only a reason's first clause."""

    def __init__(self, timeline: Timeline | None = None) -> None:
        self._timeline = timeline

    def traits(self, events: Sequence[Event], reason: str) -> Traits:
        if not (self._timeline and events):
            return {} if self._timeline else word_traits("shows", reason.partition(";")[0])
        domain = self._timeline.domain
        key = max(events, key=lambda event: len(event.text)) if domain.spoken else key_event(domain, events)
        traits: Traits = {}
        for event in events:
            strength = 1.0 if event is key else BYSTANDER
            for name in _what_and_who(event):
                traits[name] = max(traits.get(name, 0.0), strength)
        traits |= {f"branch:{name}": BRANCH for name in domain.lineage(key.type)[1:]}
        traits |= word_traits("topic", key.details.get("topic", ""))
        if key.team:
            traits[f"team:{snake_case(key.team)}"] = 1.0
        if state := self._states.get(key.id):
            traits[f"score:{state}"] = STATE
        return traits

    @cached_property
    def _states(self) -> dict[int | None, str]:
        """How the contest stood just before each event."""
        timeline = self._timeline
        if not timeline or len(timeline.teams) != 2 or not timeline.domain.scoring:
            return {}
        scored: Counter[str | None] = Counter()
        states = {}
        for event in timeline.events:
            lead = abs(scored[timeline.teams[0]] - scored[timeline.teams[1]])
            states[event.id] = ("level", "close", "decided")[min(lead, 2)]
            scored[event.team] += timeline.domain.is_a(event.type, *timeline.domain.scoring)
        return states


def _what_and_who(event: Event) -> list[str]:
    names = [f"class:{event.type}"]
    if variant := event.details.get("variant"):
        names.append(f"variant:{event.type}/{variant}")
    if event.player:
        names.append(f"person:{snake_case(event.player)}")
    return names
