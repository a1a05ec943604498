"""Whether a sentence can be read alone and, if not, which others it needs."""

from storyreel.core.english import GENERAL, SUBJECT, masked, subject_words, tokens
from storyreel.ranking.spoken.signals import Utterances

FARTHEST, MOST_SENTENCES_BACK = 60.0, 12
SAME_BREATH = 3.0
SELF_CONTAINED = 3
"""So many subject words say what a sentence is about."""

_PRONOUNS = frozenset(["it", "it's", "it'll", "they", "they're", "them", "that's", "that'll"])
_DEMONSTRATIVES = frozenset(["this", "that", "these", "those"])
_IMPERSONAL = frozenset(["seems", "sounds", "looks", "feels", "turns", "important", "possible", "worth"])
"""After these, "it" stands for nothing."""
_VERBS = frozenset(["is", "are", "was", "were", "has", "have", "can", "will", "would"])
_CLAUSE_OR_TIME = frozenset(
    ["i", "i'm", "we", "we're", "we'll", "you", "they", "there", "the", "a", "if", "week", "month", "morning"]
)
"""Before these, "that" is a conjunction, and "this" gives a time."""


def points_back(text: str, subjects: int = 2) -> bool:
    """Return whether the sentence says "it" or "that" before so many of its subject words."""
    words, named = tokens(text), 0
    for at, word in enumerate(words):
        following = words[at + 1 : at + 3]
        named += masked(word) == SUBJECT
        if named >= subjects:
            break
        if word in _PRONOUNS and _IMPERSONAL.isdisjoint(following):
            return True
        is_relative = at and masked(words[at - 1]) == SUBJECT and not _VERBS.isdisjoint(following[:1])
        if word in _DEMONSTRATIVES and not is_relative and _CLAUSE_OR_TIME.isdisjoint(following[:1]):
            stands_alone = not following or following[0] in GENERAL
            if stands_alone or len(subject_words(text)) < SELF_CONTAINED:
                return True
    return False


def is_bare(text: str) -> bool:
    """Return whether it means little alone, like "let's go with that" or "I'll have a look"."""
    return len(subject_words(text)) < 2 or points_back(text)


def is_finished(text: str) -> bool:
    return text.rstrip("\"'”’)").endswith((".", "?", "!")) and not text.endswith("...")


def antecedents(talk: Utterances, index: int) -> list[int]:
    """Return the nearest earlier sentence with a subject, and that one's own if it too points back."""
    found: list[int] = []
    for at in range(index - 1, max(index - MOST_SENTENCES_BACK, 0) - 1, -1):
        if talk.starts[index] - talk.ends[at] > FARTHEST or len(found) == 2:
            break
        if len(talk.subjects[at]) >= 2:
            found.append(at)
            if len(talk.subjects[at]) >= SELF_CONTAINED or not points_back(talk.events[at].text):
                break
    return found[::-1]


def continuation(talk: Utterances, index: int) -> list[int]:
    """Return the rest of a sentence that a pause or its length has split, if there is any."""
    event = talk.events[index]
    own = (
        at
        for at in range(index + 1, min(index + 3, len(talk.events)))
        if talk.voices[at] == talk.voices[index]
    )
    rest = next(own, None)
    return (
        []
        if is_finished(event.text) or rest is None or talk.starts[rest] - event.latest > SAME_BREATH
        else [rest]
    )
