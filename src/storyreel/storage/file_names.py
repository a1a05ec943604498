"""File names from people's text."""

import re
import unicodedata
from collections.abc import Iterable

_LONGEST, _LONGEST_IN_URL = 150, 100
_FORBIDDEN = re.compile(r'[<>:"/\\|?*]')
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)


def safe_name(text: str, for_url: bool = False) -> str:
    """Return the text as one visible file name that any system accepts, or "" if nothing is left of it.

    With `for_url`, it has only letters, digits, spaces and `._-`.
    """
    name = unicodedata.normalize("NFC", text[: 4 * _LONGEST])
    if for_url:
        name = "".join(c if c in " ._-" or unicodedata.category(c)[0] in "LMN" else "_" for c in name)
    name = _FORBIDDEN.sub("_", "".join(filter(str.isprintable, name)))
    name = name.encode()[: _LONGEST_IN_URL if for_url else _LONGEST].decode(errors="ignore")
    name = name.strip(" ._-" if for_url else " .")
    return f"_{name}" if _RESERVED_ON_WINDOWS.match(name) else name


class UniqueNames:
    """Gives out file names that are unique in one folder, ignoring case and Unicode normalisation."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._uses = dict.fromkeys(map(_folded, taken), 1)

    def claim(self, wanted: str) -> str:
        """Return a safe form of the wanted name, with a number added if it is already taken."""
        name = plain = safe_name(wanted, for_url=True) or "viewer"
        while _folded(name) in self._uses:
            self._uses[_folded(plain)] += 1
            name = f"{plain}-{self._uses[_folded(plain)]}"
        self._uses[_folded(name)] = 1
        return name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
