"""How close our cut is to an editor's."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

from storyreel.core.coverage import inside_cut
from storyreel.core.time import Span, total_seconds
from storyreel.core.timeline import Timeline


def overlap_f1(ours: Sequence[Span], theirs: Sequence[Span]) -> float:
    """Return twice the seconds in both cuts, divided by the seconds in ours plus the seconds in theirs."""
    each = total_seconds(ours) + total_seconds(theirs)
    return _ratio(2 * max(each - total_seconds([*ours, *theirs]), 0.0), each)


def event_measures(timeline: Timeline, ours: Sequence[Span], theirs: Sequence[Span]) -> dict[str, float]:
    """Return precision, recall and F1 over the events inside each cut.

    The measures by class accept any event of the right class (Dolbear 4.3).
    """
    events = timeline.events
    mine, wanted = (list(compress(events, inside_cut(events, cut))) for cut in (ours, theirs))
    same = len({event.id for event in mine} & {event.id for event in wanted})
    alike = (Counter(event.type for event in mine) & Counter(event.type for event in wanted)).total()
    return {
        "precision": _ratio(same, len(mine)),
        "recall": _ratio(same, len(wanted)),
        "event_f1": _ratio(2 * same, len(mine) + len(wanted)),
        "class_precision": _ratio(alike, len(mine)),
        "class_recall": _ratio(alike, len(wanted)),
    }


def length_error(ours: Sequence[Span], length: float) -> float:
    """Return how far the cut is from the length asked for, as a share of that length."""
    return abs(total_seconds(ours) - length) / length


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
