"""What workers do. A task writes whole files, named for what is in them, so any may run twice."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import av

from storyreel.core.errors import StoryreelError
from storyreel.core.version import __version__
from storyreel.render.pieces import Damage
from storyreel.video.workers import Reader

FAILURES = (StoryreelError, OSError, av.FFmpegError)
"""What a bad file can raise. Anything else is a fault of the program, and stops the run."""


class Product(Protocol):
    """A file that a worker can make."""

    @property
    def path(self) -> Path: ...

    @property
    def place(self) -> tuple[Path, float]:
        """Where it reads, for keeping neighbours in one task."""

    def make(self, reader: Reader) -> list[Damage]: ...


class Outcome(NamedTuple):
    failures: dict[Path, str]
    damage: list[Damage]


def make_all(products: Sequence[Product]) -> Outcome:
    outcome = Outcome({}, [])
    with Reader() as reader:
        for product in products:
            try:
                outcome.damage.extend(product.make(reader))
            except FAILURES as error:
                outcome.failures[product.path] = str(error)
    return outcome


def digest(*identity: object) -> str:
    """A name for what these plain values describe, as this release makes it."""
    return hashlib.blake2b(
        ascii((__version__, av.__version__, identity)).encode(), digest_size=12
    ).hexdigest()
