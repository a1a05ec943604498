"""A topic's title: the words that it uses much and other topics little."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from storyreel.core.english import subject_words, tokens
from storyreel.core.event import Event
from storyreel.ranking.spoken.signals import Utterances

PHRASES_IN_A_TITLE = 3
_WORD = re.compile(r"[^\W_][\w'’-]{0,39}|[.,;:?!…]")

Key = tuple[str, ...]


def topic_titles(talk: Utterances, openers: Iterable[int]) -> list[str]:
    """The title of each sentence's topic."""
    edges = sorted({0, *openers, len(talk.events)})
    speakers = {event.player or "" for event in talk.events}
    names = {word for speaker in speakers for word in subject_words(speaker)[:1]}
    topics = [_phrases(talk.events[first:last], names) for first, last in pairwise(edges)]
    spread = Counter(key for counts, _ in topics for key in counts)
    titles = []
    for (first, last), (counts, spellings) in zip(pairwise(edges), topics, strict=True):
        worth = {
            key: (count - 0.9) ** 0.7 * len(key) ** 0.7 * math.log((len(topics) + 1) / spread[key])
            for key, count in counts.items()
        }
        chosen: list[Key] = []
        for key in sorted(worth, key=lambda key: -worth[key])[:20]:
            if len(chosen) < PHRASES_IN_A_TITLE and not any(set(key) & set(other) for other in chosen):
                chosen.append(key)
        titles += [", ".join(spellings[key] for key in chosen)] * (last - first)
    return titles


def _phrases(events: Sequence[Event], names: set[str]) -> tuple[dict[Key, float], dict[Key, str]]:
    """Subject words and pairs of them. A topic's first sentence tends to name it, so it counts more."""
    counts: dict[Key, float] = {}
    spellings: dict[Key, str] = {}
    for place, event in enumerate(events):
        written = _WORD.findall(event.text)
        keys = [_key(word, names) for word in written]
        found: dict[Key, str] = {
            (key,): word for key, word in zip(keys, written, strict=True) if key and not key.isdigit()
        }
        for (one, first), (other, second) in pairwise(zip(keys, written, strict=True)):
            if one and other and one != other and not one.isdigit():
                found[one, other] = f"{first} {second}"
        for key, spelling in found.items():
            counts[key] = counts.get(key, 0) + (2 if place == 0 else 1)
            spellings.setdefault(key, spelling)
    return counts, spellings


def _key(word: str, names: set[str]) -> str:
    if word.isdigit():
        return word
    subjects = subject_words(word)
    is_name = not names.isdisjoint(subjects)
    return (
        ""
        if not subjects or is_name or word.endswith(("ly", "ed"))
        else "".join(tokens(word)).removesuffix("s")
    )
