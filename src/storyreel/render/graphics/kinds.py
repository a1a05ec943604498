"""The graphics, as plain values."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Words:
    """A caption, under a label with its minute or its speaker."""

    text: str
    label: str = ""


@dataclass(frozen=True)
class Scoreline:
    """The running score."""

    home: str
    figures: str
    away: str
    note: str = ""
    """The tally of a tie-break."""


@dataclass(frozen=True)
class Card:
    """An opening or closing card: a title, or two teams with their points, if those may be told."""

    label: str
    lines: tuple[str, ...]
    points: tuple[str, ...] = ()
    note: str = ""


@dataclass(frozen=True)
class Logo:
    """The brand's logo."""


Graphic = Words | Scoreline | Card | Logo


class Timed(NamedTuple):
    """A graphic, and the video times between which it is up."""

    start: float
    end: float
    graphic: Graphic


def text_of(graphic: Graphic) -> str:
    """Return all that is written on a graphic."""
    return " ".join(part if isinstance(part, str) else " ".join(part) for part in vars(graphic).values())
