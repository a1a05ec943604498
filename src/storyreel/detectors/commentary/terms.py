"""Speech as a table with a row for each second and a column for each term: a word, part of one, or a pair."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from storyreel.core.speech import Speech
from storyreel.detectors.commentary.language import language_of

LETTERS_IN_A_PART, LETTERS_IN_A_STEM = 4, 6
FEWEST_RECORDINGS = 3
COMMON_TERMS = 3000
"""So many of the commonest terms come first in a vocabulary."""
LATELY = 40.0
LONGEST_WORD = 24
MOST_REPEATS = 3
"""A phrase said more often than this in a row is the transcriber's loop."""

_WORD = re.compile(r"\b\d ?[-–:] ?\d\b|[^\W_]+(?:['’][^\W_]+)?|[!?]")
_SCORE = re.compile(r"\d ?[-–:] ?\d")
_REPEATED_LETTER = re.compile(r"([a-z])\1+")
_DRAWN_OUT = re.compile(r"([a-z])\1\1")

Entries = tuple[NDArray[np.int32], NDArray[np.int32]]


class Word(NamedTuple):
    time: float
    text: str
    pace: float
    """Seconds for each letter of its phrase. A slow phrase is a shout, or one whose times are loose."""


def timed_words(speech: Iterable[Speech]) -> list[Word]:
    """Return the words, and marks of exclamation or question. A phrase's time is shared out by letters."""
    found, last, repeats = [], "", 0
    for phrase in speech:
        repeats = repeats + 1 if phrase.text == last else 0
        last = phrase.text
        if repeats < MOST_REPEATS:
            pace = (phrase.end - phrase.start) / max(len(last), 1)
            found += [
                Word(phrase.start + pace * (word.start() + word.end()) / 2, word[0], pace)
                for word in _WORD.finditer(last)
            ]
    return found


@lru_cache(maxsize=1 << 18)
def spelling(word: str) -> str:
    """Return a word in small Latin letters, with none doubled: `Gooool` and `гол` are both `gol`."""
    return _REPEATED_LETTER.sub(r"\1", anyascii(word).lower().replace("'", ""))[:LONGEST_WORD]


def _own_terms(word: str, language: str) -> set[str]:
    """A stem belongs to its language, since `but` is a goal only in French.

    Its parts are shared, and let a misheard, inflected or foreign word count as one that it resembles.
    """
    plain = spelling(word)
    marked = f"<{plain}>"
    parts = {marked[at : at + LETTERS_IN_A_PART] for at in range(len(marked) - LETTERS_IN_A_PART + 1)}
    shapes = {"#capital": word.istitle(), "#long": _DRAWN_OUT.search(anyascii(word).lower()), "#word": True}
    shapes |= {"#!": word == "!", "#score": _SCORE.fullmatch(word)}
    return {f"{language}:{plain[:LETTERS_IN_A_STEM]}", *parts, *(one for one in shapes if shapes[one])}


def _context_terms(words: Sequence[Word], language: str) -> Iterator[list[str]]:
    """A word's pair with the one before, its pace, and whether it is a name that keeps coming up."""
    before = ""
    said: dict[str, list[float]] = {}
    for word in words:
        stem = spelling(word.text)[:LETTERS_IN_A_STEM]
        terms = [f"{language}:{before} {stem}", f"#pace{int(word.pace * 25).bit_length()}"]
        if stem == before:
            terms.append("#again")
        elif len(stem) > 3 and word.text[0].isupper():
            times = said.setdefault(stem, [])
            times.append(word.time)
            terms.append(f"#name{sum(word.time - time < LATELY for time in times[-4:])}")
        before = stem
        yield terms


class Vocabulary:
    def __init__(self, terms: Sequence[str]) -> None:
        self.terms = list(terms)
        self._columns = {term: column for column, term in enumerate(terms)}
        self._of_word: dict[str, dict[str, list[int]]] = {}

    @classmethod
    def fit(cls, recordings: Iterable[Sequence[Word]], most: int) -> Self:
        """Keep the terms that the most recordings have. A language with few recordings counts for more."""
        by_language: dict[str, list[Sequence[Word]]] = {}
        for words in recordings:
            by_language.setdefault(language_of(word.text for word in words), []).append(words)
        worth: dict[str, float] = {}
        for language, alike in by_language.items():
            seen: Counter[str] = Counter()
            for words in alike:
                own = (_own_terms(text, language) for text in {word.text for word in words})
                seen.update(set().union(*own, *_context_terms(words, language)))
            for term, count in seen.items():
                if count >= FEWEST_RECORDINGS:
                    worth[term] = max(worth.get(term, 0.0), count / len(alike) ** 0.7)
        kept = sorted(worth, key=lambda term: (-worth[term], term))[:most]
        return cls([*sorted(kept[:COMMON_TERMS]), *sorted(kept[COMMON_TERMS:])])

    def entries(self, words: Sequence[Word], start: float, length: int) -> Entries:
        """Return the second and the column of each known term in `length` seconds from `start`, in order."""
        language = language_of(word.text for word in words)
        known, of_word = self._columns, self._of_word.setdefault(language, {})
        counts, columns = [], []
        for word, context in zip(words, _context_terms(words, language), strict=True):
            if word.text not in of_word:
                of_word[word.text] = sorted(
                    known[one] for one in _own_terms(word.text, language) & known.keys()
                )
            own = of_word[word.text] + [known[term] for term in context if term in known]
            columns += own
            counts.append(len(own))
        seconds = np.repeat(np.floor([word.time - start for word in words]).astype(np.int32), counts)
        order = np.argsort(seconds, kind="stable")
        order = order[slice(*np.searchsorted(seconds[order], [0, length]))]
        return seconds[order], np.array(columns, dtype=np.int32)[order]
