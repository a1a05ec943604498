"""Keeps, drops and trims."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from storyreel.core.ontology import Domain
from storyreel.core.profile import Verdict
from storyreel.core.time import Span, intersect, subtract
from storyreel.core.timeline import Timeline

_MARGIN = Domain.join_gap
_SLIVER = 0.25
"""Spans that share fewer seconds than this are only neighbours."""


@dataclass(frozen=True)
class Mark:
    """A clip that a viewer kept or dropped. Its spans are stored as `Footage.tied` gives them."""

    kind: Literal["keep", "drop"]
    span: Span
    reason: str = ""
    trimmed: tuple[Span, ...] = ()
    """What was cut off, which must not come back."""
    verdict: Verdict | None = None
    crop: float | None = None
    """The centre of its crop, as a share of the width, where the viewer has placed that."""
    about: int | None = None
    """The id of the event that its reason is about. The reason lapses if that event leaves the span."""

    def among(self, timeline: Timeline) -> "Mark":
        """Return this mark, which is in event time, without a reason that has lapsed."""
        holds = self.about is None or any(event.id == self.about for event in timeline.within(self.span))
        return self if holds else replace(self, reason="")


def kept_spans(marks: Iterable[Mark]) -> list[Span]:
    """Return the spans of the keeps, in order."""
    return sorted(mark.span for mark in marks if mark.kind == "keep")


def excluded_spans(marks: Sequence[Mark]) -> list[Span]:
    """Return the spans to leave out. A margin around each keep lets no neighbour join it."""
    kept = kept_spans(marks)
    margins = [Span(period, start - _MARGIN, end + _MARGIN) for period, start, end in kept]
    dropped = [mark.span for mark in marks if mark.kind == "drop"]
    return subtract([*margins, *dropped, *(span for mark in marks for span in mark.trimmed)], kept)


def overlaps(one: Span, other: Span) -> bool:
    """Return whether two spans overlap."""
    return any(shared.seconds > _SLIVER for shared in intersect([one], [other]))


def revised(
    feedback: Sequence[Verdict], before: Iterable[Mark], after: Iterable[Mark]
) -> tuple[Verdict, ...]:
    """Return a profile's verdicts after its marks have changed. Those from other recordings are kept."""
    gone = [mark.verdict for mark in before if mark.verdict]
    verdicts = list(feedback)
    for given in (mark.verdict for mark in after if mark.verdict):
        if given in gone:
            gone.remove(given)
        else:
            verdicts.append(given)
    for given in gone:
        if given in verdicts:
            del verdicts[len(verdicts) - 1 - verdicts[::-1].index(given)]
    return tuple(verdicts)
