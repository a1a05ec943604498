"""A file that was given as a feed, as each format's reader is handed it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from storyreel.core.ontology import Domain
from storyreel.feeds.structured import is_structured, read_unpacked


@dataclass(frozen=True)
class FeedFile:
    """The file, with the domain and the line-up file that the user named, if any."""

    path: Path
    domain: Domain | None = None
    lineup: Path | None = None

    @cached_property
    def text(self) -> str:
        """The file's text, unpacked. It is read on first use, so a binary format never asks for it."""
        return read_unpacked(self.path)

    @property
    def structured(self) -> bool:
        """Whether the text starts like JSON or XML."""
        return is_structured(self.text)
