"""Keeps, drops and trims, as a log that can be wound back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

from storyreel.core.ontology import Domain
from storyreel.core.profile import Verdict
from storyreel.core.time import Span, intersect, subtract

_MARGIN = Domain.join_gap
_SLIVER = 0.25
"""Spans that share fewer seconds than this are only neighbours."""


@dataclass(frozen=True)
class Mark:
    kind: Literal["keep", "drop", "release"]
    span: Span
    was: Span
    """The clip that it was made on, which differs from `span` after a trim."""
    reason: str = ""
    trimmed: tuple[Span, ...] = ()
    """What was cut off, which must not come back."""
    verdict: Verdict | None = None


@dataclass(frozen=True)
class Draft:
    """One viewer's work on one recording."""

    length: float | None = None
    log: tuple[Mark, ...] = ()
    undone: tuple[Mark, ...] = ()

    @cached_property
    def marks(self) -> list[Mark]:
        """Those that stand. A mark replaces earlier ones on its clip, and opposite ones that it reaches."""
        standing: list[Mark] = []
        for mark in self.log:
            standing = [
                old
                for old in standing
                if not overlaps(old.span, mark.was)
                and (old.kind == mark.kind or not overlaps(old.span, mark.span))
            ]
            if mark.kind != "release":
                standing.append(mark)
        return standing

    @property
    def keep(self) -> list[Span]:
        return [mark.span for mark in self.marks if mark.kind == "keep"]

    @property
    def drop(self) -> list[Span]:
        """With a margin around each kept clip, so that a neighbour cannot join it and move its edges."""
        margins = [Span(period, start - _MARGIN, end + _MARGIN) for period, start, end in self.keep]
        dropped = [mark.span for mark in self.marks if mark.kind == "drop"]
        trimmed = [span for mark in self.marks for span in mark.trimmed]
        return subtract([*margins, *dropped, *trimmed], self.keep)

    def kept_at(self, span: Span) -> Mark | None:
        return next((mark for mark in self.marks if mark.kind == "keep" and overlaps(mark.span, span)), None)

    def marked(self, mark: Mark) -> Self:
        return replace(self, log=(*self.log, mark), undone=())

    def undo(self) -> Self:
        return replace(self, log=self.log[:-1], undone=(*self.undone, *self.log[-1:]))

    def redo(self) -> Self:
        return replace(self, log=(*self.log, *self.undone[-1:]), undone=self.undone[:-1])


def overlaps(one: Span, other: Span) -> bool:
    return any(shared.seconds > _SLIVER for shared in intersect([one], [other]))


def revised(feedback: Sequence[Verdict], before: Draft, after: Draft) -> tuple[Verdict, ...]:
    """A profile's verdicts once a draft has changed. Those from other recordings stay."""
    gone = [mark.verdict for mark in before.marks if mark.verdict]
    verdicts = list(feedback)
    for given in (mark.verdict for mark in after.marks if mark.verdict):
        if given in gone:
            gone.remove(given)
        else:
            verdicts.append(given)
    for given in gone:
        if given in verdicts:
            del verdicts[len(verdicts) - 1 - verdicts[::-1].index(given)]
    return tuple(verdicts)
