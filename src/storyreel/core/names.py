"""When two spellings name the same class, person or team."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from anyascii import anyascii

# Latin letters and combining accents. Other scripts keep their own letters.
_ACCENTED = re.compile("[\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u036f]+")
_LINKING_WORDS = ("the", "and", "de")
_ABBREVIATIONS = {"st": "saint", "jr": "junior"}
_SPELLED_UMLAUT = re.compile(r"(?<=[aou])e")


@lru_cache(maxsize=65536)
def words(text: str) -> tuple[str, ...]:
    """Return the text's words in lower case, without accents or punctuation."""
    plain = text.casefold()
    if not plain.isascii():
        folded = _ACCENTED.sub(lambda letters: anyascii(letters[0]), unicodedata.normalize("NFKD", plain))
        plain = unicodedata.normalize("NFC", folded)
    return tuple(re.findall(r"[^\W_]+", plain.replace("'", "").replace("’", "")))


def snake_case(label: str) -> str:
    return "_".join(words(label))


class NameMatcher:
    """Matches the names of people and teams, allowing for a domain's short forms and nicknames."""

    def __init__(
        self, affixes: Iterable[str], abbreviations: Mapping[str, str], nicknames: Mapping[str, str]
    ) -> None:
        self._ignored = {*_LINKING_WORDS, *map(snake_case, affixes)}
        self._abbreviations = _ABBREVIATIONS | {
            snake_case(short): snake_case(full) for short, full in abbreviations.items()
        }
        self._nicknames = {words(nickname): words(name) for nickname, name in nicknames.items()}
        self._keywords = lru_cache(maxsize=65536)(self._find_keywords)

    def resolve(self, wanted: str, names: Iterable[str], extending: bool = True) -> list[str]:
        """Return the names that `wanted` stands for: its equal, or else all that it shortens.

        With `extending`, it also stands for those that shorten it.
        """
        known = {name: self._keywords(name) for name in sorted(set(names))}
        mine = self._keywords(wanted)
        equal = [name for name, theirs in known.items() if sorted(theirs) == sorted(mine)]
        return equal or [
            name
            for name, theirs in known.items()
            if _shortens(mine, theirs) or (extending and _shortens(theirs, mine))
        ]

    def code_fit(self, code: str, name: str) -> float:
        """Return from 0 to 1 how well a scoreboard's short form, such as MUN, stands for a name."""
        if self.resolve(code, [name]):
            return 1.0
        others = [one for pair in self._nicknames.items() if words(name) in pair for one in pair]
        letters = "".join(words(anyascii(code)))
        return max(_abbreviates(letters, spelled) for spelled in (words(anyascii(name)), *others))

    def _find_keywords(self, name: str) -> tuple[str, ...]:
        spelled = tuple(self._abbreviations.get(word, word) for word in words(name))
        keywords = tuple(word for word in spelled if word not in self._ignored) or spelled
        return tuple(_SPELLED_UMLAUT.sub("", word) for word in self._nicknames.get(keywords, keywords))


def _shortens(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    """Every word of `short` is in `full`, in order; initials count beside a whole word."""
    if not any(len(word) > 1 and word in full for word in short):
        return False
    remaining = iter(full)
    return all(any(word in (other, other[0]) for other in remaining) for word in short)


def _abbreviates(letters: str, name: Sequence[str]) -> float:
    """The starts of words fit best (MCI, BHA), then letters in order (MNU), then a near spelling."""
    from rapidfuzz import fuzz

    if not letters:
        return 0.0
    if _from_starts(letters, name):
        return 0.9
    for first in range(len(name)):
        rest = iter("".join(name[first:]))
        if letters[0] == name[first][0] and all(letter in rest for letter in letters):
            return 0.6
    return 0.4 if len(letters) > 3 and fuzz.partial_ratio(letters, "".join(name)) >= 70 else 0.0


def _from_starts(letters: str, name: Sequence[str]) -> bool:
    if not letters or not name:
        return not letters
    cuts = (cut for cut in range(len(letters) + 1) if name[0].startswith(letters[:cut]))
    return any(_from_starts(letters[cut:], name[1:]) for cut in cuts)
