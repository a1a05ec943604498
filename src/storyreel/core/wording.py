"""Events and lists in a few words, for reasons, subtitles and summaries."""

from collections.abc import Sequence
from dataclasses import replace

from storyreel.core.event import Event


def listed(items: Sequence[str], most: int, separator: str = "; ") -> str:
    """Return up to `most` items, and then how many more there are."""
    rest = [f"and {len(items) - most} more"] if len(items) > most else []
    return separator.join([*items[:most], *rest])


def class_name(name: str) -> str:
    return name.replace("_", " ")


def describe(event: Event) -> str:
    """`Goal by Ada Lane (Riverside)`."""
    if event.is_suspected:
        plain = describe(replace(event, confidence=1.0))
        return f"Possible {plain[:1].lower()}{plain[1:]}"
    what = class_name(event.type)
    own = f"own_{event.type}"
    if own in event.details or event.details.get("variant") == own:
        # The team is the one credited, so it is not the player's.
        return f"Own {what}" + _clause("by", event.player) + _clause(", counting for", event.team).lstrip()
    variant = class_name(event.details.get("variant", ""))
    what = what[:1].upper() + what[1:] + (f" ({variant})" if variant else "")
    if event.player and event.team:
        return f"{what} {event.preposition} {event.player} ({event.team})"
    return what + _clause(event.preposition, event.player or event.team)


def _clause(preposition: str, name: str | None) -> str:
    return f" {preposition} {name}" if name else ""
