"""A plan's notes, without the advice to ask for longer where a longer reel would not help."""

import re
from collections.abc import Callable

from storyreel.core.plan import Plan

_LONGER = re.compile(
    r"(?:, as there is no room for it: ask for a longer reel|\. Ask for longer to have them"
    r"|\. A length of \S+ would hold them)\.$"
)


def helpful_notes(plan: Plan, whole: float, undropped: Callable[[], Plan] | None) -> tuple[str, ...]:
    """Return the notes of a plan of a recording that lasts `whole` seconds.

    `undropped` gives the plan without the viewer's drops, if they have any.
    """
    if not any(map(_LONGER.search, plan.notes)):
        return plan.notes
    is_all = (plan.length or 0.0) >= whole or plan.one_more_minute == "nothing new"
    lacking = () if is_all else undropped().notes if undropped else plan.notes
    kinds = {_kind(note) for note in lacking}
    return tuple(note if _kind(note) in kinds else _LONGER.sub(".", note) for note in plan.notes)


def _kind(note: str) -> str:
    return note.partition(":")[0]
