"""When two spellings name the same class, person or team."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_UNDECOMPOSED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_CLUB_FORMS = frozenset(
    {"fc", "afc", "cf", "sc", "ac", "as", "ssc", "cd", "ud", "rc", "rcd", "the", "and", "de"}
)
_ABBREVIATIONS = {
    "utd": "united",
    "st": "saint",
    "man": "manchester",
    "nottm": "nottingham",
    "atl": "atletico",
    "munchen": "munich",
    "jr": "junior",
}
# Whole names that share too few words with their other spellings, or too many with a neighbour's.
_SAME_AS = {
    ("inter", "milan"): ("inter",),
    ("internazionale",): ("inter",),
    ("paris", "saint", "germain"): ("psg",),
    ("paris", "sg"): ("psg",),
    ("spurs",): ("tottenham",),
    ("wolves",): ("wolverhampton",),
    ("west", "brom"): ("west", "bromwich"),
    ("turkey",): ("turkiye",),
    ("czech", "republic"): ("czechia",),
}
_SPELLED_UMLAUT = re.compile(r"(?<=[aou])e")


@lru_cache(maxsize=65536)
def words(text: str) -> tuple[str, ...]:
    """Lower-case words without accents or punctuation."""
    plain = text.casefold().replace("'", "").replace("’", "")
    if not plain.isascii():
        letters = unicodedata.normalize("NFKD", plain.translate(_UNDECOMPOSED))
        plain = unicodedata.normalize(
            "NFC", "".join(one for one in letters if not unicodedata.combining(one))
        )
    return tuple(re.findall(r"[^\W_]+", plain))


def snake_case(label: str) -> str:
    return "_".join(words(label))


def resolve(wanted: str, names: Iterable[str]) -> list[str]:
    """The names that `wanted` stands for: its equal if there is one, else all that it shortens or extends."""
    known = sorted(set(names))
    mine = _telling_words(wanted)
    equal = [name for name in known if sorted(_telling_words(name)) == sorted(mine)]
    return equal or [
        name
        for name in known
        if _shortens(mine, _telling_words(name)) or _shortens(_telling_words(name), mine)
    ]


@lru_cache(maxsize=65536)
def _telling_words(name: str) -> tuple[str, ...]:
    spelled = tuple(_ABBREVIATIONS.get(word, word) for word in words(name))
    telling = tuple(word for word in spelled if word not in _CLUB_FORMS) or spelled
    return tuple(_SPELLED_UMLAUT.sub("", word) for word in _SAME_AS.get(telling, telling))


def _shortens(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    """Every word of `short` is in `full`, in order; initials count beside a whole word."""
    if not any(len(word) > 1 and word in full for word in short):
        return False
    remaining = iter(full)
    return all(any(word in (other, other[0]) for other in remaining) for word in short)
