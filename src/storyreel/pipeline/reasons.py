"""Why a clip of events is in the reel, in words."""

from collections.abc import Sequence

from storyreel.core.episode import Episode, key_event
from storyreel.core.event import Event
from storyreel.core.ontology import Domain
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.core.wording import class_name, describe, listed
from storyreel.taste.weights import Taste

LONGEST_QUOTE = 90
NAMED_MISSING = 12


def reason(timeline: Timeline, span: Span, episodes: Sequence[Episode], taste: Taste) -> str:
    """Return why a clip is in the reel. `episodes` put it there, the one that matters most first."""
    domain, shown = timeline.domain, timeline.within(span)
    needed = [event for event in shown if domain.tier(event.type)]
    if needed:
        top = max(domain.tier(event.type) for event in needed)
        lesser = [
            event for event in needed if domain.tier(event.type) < top and not domain.in_tie_break(event)
        ]
        besides = f", with the {class_name(lesser[0].type)}" if lesser else ""
        return (
            "; ".join(_with_why(event, taste) for event in needed if domain.tier(event.type) == top) + besides
        )
    if not episodes:
        return describe(key_event(domain, shown)) + ", kept by you" if shown else "Kept by you"
    episode = episodes[0]
    present = set(shown)
    own = [event for event in episode.events if event in present]
    if episode.reason:
        why = next((why for event in own if (why := taste.why(event))), "")
        return f"{episode.reason}, {why}" if why else episode.reason
    point = episode.point or key_event(domain, episode.events)
    if point not in shown and (span.period, span.start) > (point.period, point.time):
        return f"After the {class_name(point.type)} at {point.clock}"
    if point not in shown:
        cause = describe(key_event(domain, own or shown)) if shown else "The play"
        later = (event for event in episode.events if (event.period, event.time) > (span.period, span.end))
        effect = next((event for event in later if domain.tier(event.type)), point)
        return f"{cause}, which leads to the {class_name(effect.type)} at {effect.clock}"
    chances = [event for event in shown if domain.is_a(event.type, *domain.chances)]
    if episode.point and chances and point not in chances and taste.weight(point) == 1:
        point = key_event(domain, chances)
    liked = max(own or shown, key=taste.weight)
    if taste.weight(liked) > taste.weight(point) and not domain.quoted:
        return f"{describe(point)}; {_with_why(liked, taste)}"
    return _with_why(point, taste) + (f": {_quote(point.text)}" if domain.quoted else "")


def what_is_missing(domain: Domain, lacking: Sequence[Event]) -> str:
    named = [f"{event.clock} {describe(event)}" for event in lacking if not domain.in_tie_break(event)]
    named = [listed(named, NAMED_MISSING)] if named else []
    if attempts := len({event.time for event in lacking if domain.in_tie_break(event)}):
        named.append(f"{attempts} of the {domain.tie_break}'s {domain.tie_break_attempts}")
    return f"Missing from this reel: {'; '.join(named)}."


def _with_why(event: Event, taste: Taste) -> str:
    why = taste.why(event)
    return f"{describe(event)}, {why}" if why else describe(event)


def _quote(text: str) -> str:
    return f'"{text}"' if len(text) <= LONGEST_QUOTE else f'"{text[:LONGEST_QUOTE].rsplit(" ", 1)[0]}..."'
