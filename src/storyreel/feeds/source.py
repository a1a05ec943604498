"""A file that was given as a feed, as each format's reader is handed it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from storyreel.core.ontology import Domain
from storyreel.feeds.structured import decode_unpacked, is_structured
from storyreel.storage.text import Decoded


@dataclass(frozen=True)
class FeedFile:
    """The file, with the domain and the line-up file that the user named, if any."""

    path: Path
    domain: Domain | None = None
    lineup: Path | None = None

    @cached_property
    def decoded(self) -> Decoded:
        """The file's content, unpacked. It is read on first use, so a binary format never asks for it."""
        decoded = decode_unpacked(self.path)
        if decoded.text.startswith("{\\rtf"):
            from striprtf.striprtf import rtf_to_text

            return Decoded(rtf_to_text(decoded.text, errors="replace"))
        return decoded

    @property
    def text(self) -> str:
        """The file's text. Rich text, in which TextEdit saves notes, loses its formatting."""
        return self.decoded.text

    @property
    def structured(self) -> bool:
        """Whether the text starts like JSON or XML."""
        return is_structured(self.text)

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should know of how the text was read, if it was."""
        return self.decoded.notes(self.path) if "decoded" in vars(self) else ()
