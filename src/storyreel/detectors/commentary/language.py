"""Which language a transcript is in, by its commonest small words."""

from collections import Counter
from collections.abc import Iterable

UNKNOWN = "other"
LEAST_SHARE = 0.03
_SMALL_WORDS = {
    "de": "der die das und ist nicht mit ein auf den auch von",
    "en": "the and to of it is that for he with they this",
    "es": "el y los por para las pero del lo con muy ahora",
    "fr": "le les et est pour qui pas dans avec une sur du",
    "it": "il di che per non della è gli sono anche più nel",
    "pt": "o do não uma com os no na em mais ao é",
    "ru": "и в не на что с это по как но он у",
}


def language_of(words: Iterable[str]) -> str:
    """Return the two-letter code of the language that these words are in, or `UNKNOWN`."""
    counts = Counter(word.lower() for word in words)
    found = {code: sum(counts[word] for word in small.split()) for code, small in _SMALL_WORDS.items()}
    best = max(found, key=found.__getitem__)
    return best if found[best] > LEAST_SHARE * counts.total() else UNKNOWN
