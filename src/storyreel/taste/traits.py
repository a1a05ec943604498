"""A moment described by traits that mean the same in any recording, so that taste can carry over."""

from collections.abc import Sequence

from storyreel.core.episode import Episode, key_event
from storyreel.core.event import Event
from storyreel.core.names import snake_case, words
from storyreel.core.timeline import Timeline

Traits = dict[str, float]

# How strongly each trait is present. A weak trait needs more verdicts before it counts.
BRANCH, STATE, BYSTANDER = 0.4, 0.4, 0.7
_FILLER = frozenset({"about", "and", "for", "from", "like", "that", "the", "this", "with", "you"})


def word_traits(kind: str, text: str) -> Traits:
    """Its telling words, which together weigh as much as one trait."""
    telling = sorted({word for word in words(text) if len(word) > 2 and word.isalpha()} - _FILLER)
    return {f"{kind}:{word}": round(len(telling) ** -0.5, 3) for word in telling}


class TraitExtractor:
    """Traits of moments in one recording."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._known: dict[tuple[object, ...], Traits] = {}

    def of_episode(self, episode: Episode) -> Traits:
        """Return an episode's traits. They are remembered, as every ranking has much the same episodes."""
        key = (episode.subject, *(event.index for event in episode.events))
        if key not in self._known:
            self._known[key] = self.traits(episode.events, episode.subject)
        return self._known[key]

    def traits(self, events: Sequence[Event], subject: str = "") -> Traits:
        """Return the traits of a moment's events or, where it has none, of what its pictures show."""
        if not events:
            return word_traits("shows", subject)
        domain = self._timeline.domain
        by_duration = domain.weighting == "duration"
        key = max(events, key=lambda event: len(event.text)) if by_duration else key_event(domain, events)
        traits: Traits = {}
        for event in events:
            strength = 1.0 if event is key else BYSTANDER
            for name in _what_and_who(event):
                traits[name] = max(traits.get(name, 0.0), strength)
        traits |= {f"branch:{name}": BRANCH for name in domain.lineage(key.type)[1:]}
        traits |= word_traits("topic", key.details.get("topic", ""))
        if key.team:
            traits[f"team:{snake_case(key.team)}"] = 1.0
        if (before := self._timeline.scores[key.index]).is_contest:
            lead = abs(before.points[0] - before.points[1])
            traits[f"score:{('level', 'close', 'decided')[min(lead, 2)]}"] = STATE
        return traits


def _what_and_who(event: Event) -> list[str]:
    names = [f"class:{event.type}"]
    if variant := event.details.get("variant"):
        names.append(f"variant:{event.type}/{variant}")
    if event.player:
        names.append(f"person:{snake_case(event.player)}")
    return names
