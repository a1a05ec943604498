"""Reels are joined from pieces: short runs of packets that depend on nothing before or after them."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Protocol

from storyreel.core.time import Span, format_seconds, merge_spans
from storyreel.video.workers import Reader


class Unit(NamedTuple):
    """One packet."""

    tick: int
    """When it is shown, counted from the start of its piece."""
    is_key: bool
    data: bytes


class Damage(NamedTuple):
    """A range of a file that could not be decoded."""

    path: str
    start: float
    end: float


class Coded(NamedTuple):
    """The packets of a finished piece, and any damage that was found in making it."""

    units: list[Unit]
    damage: list[Damage]


class Piece(Protocol):
    """A description of some packets to make. Equal pieces give equal packets, so reels can share them."""

    @property
    def identity(self) -> tuple[object, ...]:
        """Plain values that distinguish it from every other piece, in any process."""

    @property
    def place(self) -> tuple[Path, float]:
        """The file and time that it reads, so that nearby work can be done together."""

    def make(self, reader: Reader) -> Coded:
        """Copy or encode the piece, and return its packets."""


def describe_damage(damage: Iterable[Damage]) -> list[str]:
    """Return one line for each damaged range. Ranges that are close together are joined."""
    found = list(damage)
    paths = list(dict.fromkeys(path for path, _, _ in found))
    spans = merge_spans((Span(paths.index(path), start, end) for path, start, end in found), gap=1.0)
    return [
        f"{paths[number]}: damaged from {format_seconds(start // 1)} to {format_seconds(-(-end // 1))}; "
        "the reel shows what can be read there"
        for number, start, end in spans
    ]
