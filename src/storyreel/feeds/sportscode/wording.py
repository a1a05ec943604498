"""What a tagger's phrase means, in a domain's words.

A phrase is named by its last noun before any preposition: "Shot on goal" and "Goal attempt" are shots, and
"Goal from a corner" is a goal.
"""

import re
from typing import NamedTuple

from storyreel.core.names import words
from storyreel.core.ontology import Domain
from storyreel.feeds.logs.phrases import Vocabulary
from storyreel.feeds.logs.terms import FAILURE_WORDS, OPPONENT_WORDS, RULING_WORDS

AGAINST = OPPONENT_WORDS | {"against", "conceded"}
OURS = frozenset({"for", "us", "our", "ours"})
FAILED = (
    FAILURE_WORDS
    | RULING_WORDS
    | frozenset(words("cancelled no not near almost expected possible prevented offside"))
)
_INACCURATE = frozenset({"inaccurate", "incomplete", "unsuccessful", "failed", "lost"})
_PREPOSITIONS = frozenset(
    words("on at to towards in into inside outside from after with by of via off before leading")
)
_QUALIFIERS = frozenset(
    {"scored", "made", "successful", "accurate", "complete", "completed", "won", "taken", "awarded", "given"}
    | {"committed", "left", "right", "long", "short", "forward", "high", "low", "direct", "indirect"}
    | {"attacking", "defending", "defensive", "offensive", "own", "first", "second", "1st", "2nd", "half"}
)
_MODIFIERS = AGAINST | OURS | FAILED | _INACCURATE | _QUALIFIERS
_PARTS = re.compile(r"\s[-–—]\s|[:|/(),]")
_MOST_WORDS, _LONGEST_LABEL = 12, 4


class Meaning(NamedTuple):
    """The class that a phrase names."""

    kind: str
    variant: str | None
    label: str
    """The words that name it."""
    failed: bool = False


class Wording:
    """Reads phrases in one domain."""

    def __init__(self, domain: Domain) -> None:
        self.domain, self._vocabulary = domain, Vocabulary(domain)
        self._meanings: dict[str, list[Meaning]] = {}

    def exact(self, phrase: str) -> Meaning | None:
        """Return the class of which the whole phrase is a name, or None."""
        named = self._vocabulary.label(phrase)
        return Meaning(*named, phrase.strip()) if named else None

    def meanings(self, phrase: str) -> list[Meaning]:
        """Return the class of the phrase, or of each of its parts, such as those of "Shot - Goal"."""
        if phrase not in self._meanings:
            whole = self.exact(phrase)
            parts = [] if whole else _PARTS.split(phrase)
            self._meanings[phrase] = [whole] if whole else [*filter(None, map(self._head, parts))]
        return self._meanings[phrase]

    def mentioned(self, phrase: str) -> list[Meaning]:
        """Return every class that is named anywhere in the phrase."""
        return [meaning for _, _, meaning in self._labels(words(phrase)[:_MOST_WORDS])]

    def scores(self, meaning: Meaning) -> bool:
        return self.domain.is_a(meaning.kind, *self.domain.scoring)

    def names_beside(self, code: str) -> tuple[str, str]:
        """Return the words before and those after the class in a code, where they could be a name."""
        tokens = code.replace("_", " ").split()[:_MOST_WORDS]
        plain = tuple("_".join(words(token)) for token in tokens)
        found = [(first, last) for first, last, _ in self._labels(plain)]
        if not found:
            return "", ""
        # A name may hold a word of the domain, as in "Red Star Goal".
        start = found[-1][0]
        for first, last in reversed(found[:-1]):
            start = (
                first if set(plain[last:start]) <= {"", "a", "the"} | _MODIFIERS | _PREPOSITIONS else start
            )
        return _name(tokens[:start], tokens), _name(tokens[found[-1][1] :], tokens)

    def _labels(self, said: tuple[str, ...]) -> list[tuple[int, int, Meaning]]:
        """The names of classes among the words, the longest at each place, with where they start and end."""
        labels, first = [], 0
        while first < len(said):
            ends = range(min(len(said), first + _LONGEST_LABEL), first, -1) if said[first] else ()
            named = ((last, self.exact(" ".join(said[first:last]))) for last in ends if said[last - 1])
            last, meaning = next((one for one in named if one[1]), (first + 1, None))
            labels += [(first, last, meaning)] if meaning else []
            first = last
        return labels

    def _head(self, part: str) -> Meaning | None:
        said = words(part)[:_MOST_WORDS]
        labels = self._labels(said)
        within = {at for first, last, _ in labels for at in range(first, last)}
        end = next(
            (at for at, word in enumerate(said) if word in _PREPOSITIONS and at not in within), len(said)
        )
        labels = [label for label in labels if label[1] <= end]
        # "Miss" may be a class, but after another it only says how that went.
        labels = labels[:1] + [label for label in labels[1:] if label[2].label not in FAILED]
        if not labels or not all(word in _MODIFIERS or word.isdigit() for word in said[labels[-1][1] : end]):
            return None
        first, last, meaning = labels[-1]
        if first and self.scores(scored := labels[0][2]) and self._is_manner(meaning, scored):
            first, last, meaning = labels[0]
        others = {*said[:first], *said[last:]}
        if self.scores(meaning) and not FAILED.isdisjoint({*said[:first], *said[last:end]}):
            return None
        return meaning._replace(failed=not _INACCURATE.isdisjoint(others))

    def _is_manner(self, meaning: Meaning, score: Meaning) -> bool:
        """Return whether a class after a score says how it was made, as in "Goal header".

        One of the score's own family, as in "Goal attempt", is another event.
        """
        score_class = self.domain.classes[score.kind]
        return meaning.kind in score_class.caused_by and not self.domain.is_a(
            meaning.kind, score_class.parent or ""
        )


def _name(tokens: list[str], code: list[str]) -> str:
    """The tokens as a name, without any modifiers; nothing if they do not read as one."""
    kept = [token for token in tokens if words(token) and not set(words(token)) <= _MODIFIERS]
    name = " ".join(kept).strip("():,|/ ")
    in_lower_case = name.islower() and not " ".join(code).islower()
    return (
        ""
        if not kept or name.isdigit() or in_lower_case or _PREPOSITIONS & set(words(name)) - {"of"}
        else name
    )
