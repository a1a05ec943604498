"""File names from people's names."""

import re
import unicodedata
from collections.abc import Iterable

_LONGEST = 100
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)


class Names:
    """Hands out names that stay in their folder, and differ even where case and accents' spelling do not."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._uses = dict.fromkeys(map(_folded, taken), 1)

    def claim(self, wanted: str) -> str:
        letters = unicodedata.normalize("NFC", wanted[: 4 * _LONGEST])
        kept = "".join(c if c in " ._-" or unicodedata.category(c)[0] in "LMN" else "_" for c in letters)
        plain = kept.encode()[:_LONGEST].decode(errors="ignore").strip(" ._-") or "viewer"
        name = plain = f"_{plain}" if _RESERVED_ON_WINDOWS.match(plain) else plain
        while _folded(name) in self._uses:
            self._uses[_folded(plain)] += 1
            name = f"{plain}-{self._uses[_folded(plain)]}"
        self._uses[_folded(name)] = 1
        return name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
