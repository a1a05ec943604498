"""The terms by which a sentence's wording is judged. No word of one community's jargon is among them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from storyreel.core.english import GENERAL, masked, tokens
from storyreel.detectors.dialogue.lexicon import CONTRACTIONS, FILLERS, KINDS
from storyreel.detectors.dialogue.minuted import Minuted
from storyreel.ranking.spoken.phrasing import Terms, size

FEWEST_MEETINGS = 3
SCOPE = 4
"""So many words after "if" or "maybe" are hypothetical."""
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
_FUTURE = re.compile(r"\b(?:am|are|is) going to\b")


def shared_words(meetings: Sequence[Minuted], invented: Iterable[str]) -> frozenset[str]:
    """Return the words that every corpus uses, with those that one uses and the invented sentences have."""
    used = []
    for corpus in {meeting.corpus for meeting in meetings}:
        own = (meeting.said for meeting in meetings if meeting.corpus == corpus)
        counts = Counter(word for said in own for word in {w for one in said for w in tokens(one.text)})
        used.append({word for word, count in counts.items() if count >= FEWEST_MEETINGS})
    written = {word for text in invented for word in tokens(text)}
    shared = set.intersection(*used) | (written & set.union(*used))
    return frozenset(word for word in shared if not word[0].isdigit()) | GENERAL


def wording(text: str, vocabulary: frozenset[str]) -> Terms:
    """Return runs of up to three words, and the same of the words' kinds. A question has its own terms."""
    said = tokens(text)
    words = " ".join(CONTRACTIONS.get(word, word) for word in said if word not in FILLERS)
    plain = _FUTURE.sub("will", words).split()
    kinds = ["date" if _ORDINAL.fullmatch(word) else KINDS.get(word) for word in plain]
    marks = list(_hypothetical(kinds))
    own = [
        mark + ("<date" if kind == "date" else word if word in vocabulary else masked(word))
        for word, kind, mark in zip(plain, kinds, marks, strict=True)
    ]
    general = [
        mark + (f"<{kind}" if kind else masked(word))
        for word, kind, mark in zip(plain, kinds, marks, strict=True)
    ]
    found = [*_runs(own), *_runs(" ".join(general).replace("let us", "we will").split())]
    if text.endswith("?"):
        found = ["?", *(f"?{term}" for term in found)]
    return tuple(dict.fromkeys([*found, *sorted(FILLERS.intersection(said)), f"size {size(len(plain))}"]))


def _hypothetical(kinds: Sequence[str | None]) -> Iterator[str]:
    left = 0
    for kind in kinds:
        yield "~" * (left > 0)
        left = SCOPE if kind in ("condition", "doubt") else left - 1


def _runs(words: list[str]) -> list[str]:
    line = ["^", *words, "$"]
    triples = zip(line, line[1:], line[2:], strict=False)
    return [*words, *map(" ".join, pairwise(line)), *map(" ".join, triples)]
