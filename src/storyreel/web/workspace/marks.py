"""Keeps, drops and trims, as a log that supports undo and redo."""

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
    """One keep, drop or release of a clip."""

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
        """The marks in effect.

        A mark replaces earlier ones on its clip, and opposite ones that it overlaps.
        """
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
        """The spans to leave out.

        They include a margin around each kept clip, so that no neighbour joins it.
        """
        margins = [Span(period, start - _MARGIN, end + _MARGIN) for period, start, end in self.keep]
        dropped = [mark.span for mark in self.marks if mark.kind == "drop"]
        trimmed = [span for mark in self.marks for span in mark.trimmed]
        return subtract([*margins, *dropped, *trimmed], self.keep)

    def kept_at(self, span: Span) -> Mark | None:
        """Return the keep that overlaps this span, or None."""
        return next((mark for mark in self.marks if mark.kind == "keep" and overlaps(mark.span, span)), None)

    def marked(self, mark: Mark) -> Self:
        """Return the draft with this mark added, and with nothing left to redo."""
        return replace(self, log=(*self.log, mark), undone=())

    def undo(self) -> Self:
        """Return the draft with its last mark undone."""
        return replace(self, log=self.log[:-1], undone=(*self.undone, *self.log[-1:]))

    def redo(self) -> Self:
        """Return the draft with its last undone mark restored."""
        return replace(self, log=(*self.log, *self.undone[-1:]), undone=self.undone[:-1])


def overlaps(one: Span, other: Span) -> bool:
    """Return whether two spans overlap."""
    return any(shared.seconds > _SLIVER for shared in intersect([one], [other]))


def revised(feedback: Sequence[Verdict], before: Draft, after: Draft) -> tuple[Verdict, ...]:
    """Return a profile's verdicts after a draft has changed. Those from other recordings are kept."""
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
