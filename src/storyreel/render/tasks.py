"""The tasks that workers run. Each writes whole files named after their content, so it can be repeated."""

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
        """The file and time that it reads, so that nearby work can be done together."""

    def make(self, reader: Reader) -> list[Damage]:
        """Write the file, and return any damage found in its sources."""


class Outcome(NamedTuple):
    """A task's error message for each file that failed, and any damage that it found."""

    failures: dict[Path, str]
    damage: list[Damage]


def make_all(products: Sequence[Product]) -> Outcome:
    """Make each product, and return the outcome. One failure does not stop the others."""
    outcome = Outcome({}, [])
    with Reader() as reader:
        for product in products:
            try:
                outcome.damage.extend(product.make(reader))
            except FAILURES as error:
                outcome.failures[product.path] = str(error)
    return outcome


def digest(*identity: object) -> str:
    """Return a hash of these plain values and of the release, for use as a file name."""
    return hashlib.blake2b(
        ascii((__version__, av.__version__, identity)).encode(), digest_size=12
    ).hexdigest()
