"""A topic's heading: the noun phrase in it that says most about it, and least about other topics."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from storyreel.core.english import GENERAL, HESITATIONS, SUBJECT, masked, subject_words, tokens
from storyreel.core.event import Event

LONGEST_PHRASE = 4
EARLY = 20.0
"""Seconds from a topic's start in which it tends to be named."""
OPENING, SMALL_TALK = "Opening", 60
"""The heading of what comes before the first topic, if that has so few subject words, and under a tenth."""
_WORD = re.compile(r"[^\W_](?:[\w+]|['’/.-](?=\w)){0,39}|[.;:?!…]")
_DETERMINERS = frozenset(["the", "a", "an", "our", "your", "their", "this", "new", "some"])
_PREPOSITIONS = frozenset(
    ["about", "on", "of", "for", "with", "regarding", "discuss", "to", "is", "have", "into"]
)
_LINKS = frozenset(["for", "of", "on", "in"])
_PLAIN_NOUNS = frozenset(
    "update updates proposal plan report changes issues options summary meeting date list team task".split()  # noqa: SIM905
)
"""General words that may end a heading, but not make one alone."""

Key = tuple[str, ...]


class _Phrase(NamedTuple):
    key: Key
    written: str
    first: int
    last: int
    before: str
    """The word that it follows."""

    @property
    def ends_in_noun(self) -> bool:
        """By the determiner before it, or by the capitals or figures in its last word."""
        head = self.written.split()[-1]
        is_named = not head[1:].islower() or (head[0].isupper() and self.last > 1)
        return self.before in _DETERMINERS or is_named or head.lower() in _PLAIN_NOUNS

    @property
    def may_be_a_person(self) -> bool:
        return self.written.split()[0].istitle() and self.before not in _DETERMINERS | _PREPOSITIONS


def topic_titles(events: Sequence[Event], openers: Iterable[int]) -> list[str]:
    """Return the heading of each sentence's topic. One that names nothing goes on under the last."""
    names = {word for event in events for word in tokens(event.player or "")[:2]}
    words = [[w for w in _WORD.findall(event.text) if w.lower() not in HESITATIONS] for event in events]
    phrases = [list(_phrases(own, names)) for own in words]
    nouns = {phrase.key[-1] for own in phrases for phrase in own if phrase.ends_in_noun}
    overall = Counter(_fold(word) for own in words for word in own)
    subjects = [len(subject_words(event.text)) for event in events]
    titles: list[str] = []
    for first, last in pairwise(sorted({0, *openers, len(events)})):
        topic, said = events[first:last], phrases[first:last]
        counts = Counter(_fold(word) for own in words[first:last] for word in own)
        weights = {word: math.log1p(count) * (count / overall[word]) ** 0.5 for word, count in counts.items()}
        if announces := topic[0].type == "agenda_item" and not topic[0].is_suspected:
            said[0] = said[0] + _linked(said[0], words[first])
        headings = _headings(topic, said, weights, nouns, announces)
        if not first and last < len(events) and sum(subjects[:last]) < min(SMALL_TALK, sum(subjects) / 10):
            headings = [OPENING]
        titles += [*headings, *titles[-1:], ""][:1] * len(topic)
    return titles


def _headings(
    topic: Sequence[Event],
    said: Sequence[list[_Phrase]],
    weights: dict[str, float],
    nouns: set[str],
    announces: bool,
) -> list[str]:
    """The topic's phrases, the best first."""
    written: dict[Key, Counter[str]] = {}
    prominence: dict[Key, float] = {}
    for event, phrases in zip(topic, said, strict=True):
        for phrase in phrases:
            written.setdefault(phrase.key, Counter())[phrase.written] += 1
            if event is topic[0] and announces and not phrase.may_be_a_person:
                prominence[phrase.key] = 10.0
            elif event.time - topic[0].time <= EARLY:
                prominence.setdefault(phrase.key, 2.0)

    def worth(key: Key) -> float:
        subjects = sum(weights[word] + 0.5 for word in key if word not in GENERAL and not word.isdigit())
        form = (0.6 if len(key) == 1 else 1.0) * (1.0 if key[-1] in nouns else 0.2) / len(key) ** 0.25
        return subjects * form * (1 + 0.5 * math.log(written[key].total())) * prominence.get(key, 1.0)

    spellings = (written[key].most_common(1)[0][0] for key in sorted(written, key=worth, reverse=True))
    return [text[0].upper() + text[1:] if text.split()[0].islower() else text for text in spellings]


def _phrases(words: list[str], names: set[str]) -> Iterator[_Phrase]:
    """Runs of subject words that begin where a noun phrase can."""
    first = 0
    for last in range(len(words) + 1):
        is_content = last < len(words) and _is_content(words[last], names)
        follows = words[last - 1].lower() if last else ""
        is_verb = is_content and words[last].endswith(("ed", "ly")) and follows not in _DETERMINERS
        if is_content and not is_verb and _continues(words[first:last], words[last]):
            continue
        run, before = words[first:last], words[first - 1].lower() if first else ""
        has_subject = any(masked(word.lower()) == SUBJECT for word in run)
        if has_subject and len(run) <= LONGEST_PHRASE and not run[0].isdigit() and run[-1][-2:] != "'s":
            phrase = _Phrase(tuple(map(_fold, run)), " ".join(run), first, last, before)
            if phrase.ends_in_noun or before in _PREPOSITIONS or not before:
                yield phrase
        first = last + (is_verb or not is_content)


def _continues(run: list[str], word: str) -> bool:
    """A repeated word is a false start, and a plural is the head of its phrase."""
    if not run:
        return True
    is_plural = run[-1].islower() and run[-1].endswith("s") and not run[-1].endswith(("ss", "us", "is"))
    return _fold(word) not in map(_fold, run) and not is_plural


def _linked(phrases: list[_Phrase], words: list[str]) -> list[_Phrase]:
    """Two phrases and the preposition between them: "venue for the concert"."""
    joined = []
    for one, other in pairwise(phrases):
        between = [word.lower() for word in words[one.last : other.first]]
        if (
            between[:1]
            and between[0] in _LINKS
            and between[1:] in ([], ["the"])
            and not set(one.key) & set(other.key)
        ):
            whole = words[one.first : other.last]
            joined.append(
                _Phrase(tuple(map(_fold, whole)), " ".join(whole), one.first, other.last, one.before)
            )
    return joined


def _is_content(word: str, names: set[str]) -> bool:
    plain = word.lower().replace("’", "'")
    is_subject = (
        plain not in GENERAL and plain.removesuffix("'s") not in names and (len(word) > 1 or word.isdigit())
    )
    return word[0].isalnum() and (plain in _PLAIN_NOUNS or is_subject)


def _fold(word: str) -> str:
    plain = word.lower()
    return plain if plain in GENERAL else plain.removesuffix("s")
