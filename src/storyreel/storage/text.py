"""Bytes as text."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE, BOM_UTF32_LE
from pathlib import Path
from typing import NamedTuple

from storyreel.core.errors import StoryreelError

# UTF-32's mark starts like UTF-16's, so it stands first.
_MARKED = {BOM_UTF32_LE: "utf-32", BOM_UTF32_BE: "utf-32", BOM_UTF16_LE: "utf-16", BOM_UTF16_BE: "utf-16"}
# The detector uses the web's names, which stand for Windows' larger sets.
_CODECS = {"Shift_JIS": "cp932", "EUC-KR": "cp949"}


class Decoded(NamedTuple):
    """A file's text, with plain line ends."""

    text: str
    legacy_encoding: str | None = None
    """The encoding's name where it is not Unicode, and so is a guess."""

    def notes(self, path: Path) -> tuple[str, ...]:
        """Return a note that names the encoding, if it was guessed."""
        if not self.legacy_encoding:
            return ()
        return (f"{path.name} was read as {self.legacy_encoding}; if names look wrong, save it as UTF-8.",)


def decode(data: bytes, path: Path) -> Decoded:
    """Return the text in these bytes. `path` is named in any error."""
    try:
        encoding = next((name for mark, name in _MARKED.items() if data.startswith(mark)), "utf-8-sig")
        text = data.decode(encoding)
    except UnicodeError:
        # Firefox's detector: on files with a few names, it beat chardet and charset-normalizer.
        from chardetng_py import detect

        encoding = detect(data)
        text = data.decode(_CODECS.get(encoding, encoding), errors="replace")
    if "\0" in text:
        raise StoryreelError(f"{path}: this is not text; save it as UTF-8 text or CSV")
    legacy = None if encoding.lower().startswith("utf") else encoding
    return Decoded(text.replace("\r\n", "\n").replace("\r", "\n"), legacy)
