"""Finding a domain's classes in free text: by their names and aliases, and by the domain's `wording.toml`."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from storyreel.core.names import words
from storyreel.core.ontology import Domain
from storyreel.domains import FOLDER, bundled_names

TOKEN = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_LONGEST_LABEL = 5
_MOST_PHRASES = 60
_JOINED = re.compile(r"[ _/>-]{1,2}")
_SCORES = re.compile(
    r"\b(?:scores|scored|(?:goal)?scorers?|(?:they|we) score|(?<=~ )score(?! ?[:\d]| is)|"
    r"equali[sz]\w+|(?P<conceded>concede[sd]?)(?! by))\b",
    re.I,
)
_NOT_A_SCORE = re.compile(
    r"\bgoal[ -]?(?:line|mouth|scoring|keep\w+|side|posts?|area|threat|difference|celebrations?|replays?|"
    r"saving|bound|prevent\w*)\b|\bscores (?:are|were|remain|stay|level)\b|\bpenalty (?:area|box|arc)\b",
    re.I,
)


class Phrase(NamedTuple):
    """Words of a line that name a class."""

    start: int
    end: int
    kind: str
    variant: str | None = None
    sure: bool = True
    """False for words that describe the class without naming it."""
    is_label: bool = True
    """Whether the words are a name or alias of the class, and so may be an ordinary noun."""


class Vocabulary:
    """A domain's words for its classes."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        parents = {kind.parent for kind in domain.classes.values()}
        self._branches = {
            name
            for name, kind in domain.classes.items()
            if name in parents and not (kind.parent or kind.aliases or kind.variants)
        }
        labels = [
            label
            for name, kind in domain.classes.items()
            for label in (name, *kind.aliases, *(one for some in kind.variants.values() for one in some))
        ]
        firsts = {first for label in labels for first in words(label)[:1]}
        self._stems = {spelled[:3] for first in firsts for spelled in (first, re.sub("y$", "ies", first))}
        self._squeezed = {"".join(said): label for label in labels if len(said := words(label)) > 1}
        """Labels by their spelling as a code in one word, as in OWNGOAL and YellowCard."""
        self._patterns, self._ignored = _wording(domain.name)
        scoring = [name for name in domain.classes if domain.points(name)]
        alike = len({domain.points(name) for name in scoring}) == 1
        self.plain_score = scoring[0] if alike else None
        """The class of a score of which no more is said, in a sport where all count alike."""

    def label(self, text: str) -> tuple[str, str | None] | None:
        """Return the class and variant that the whole text names, or None."""
        first, _, rest = text.partition(" ")
        singular = f"{first.removesuffix('s')} {rest}" if rest and len(first) > 3 else text
        as_code = text if text[1:].islower() else self._squeezed.get(text.lower(), text)
        for spelling in dict.fromkeys((text, as_code, singular)):
            kind, variant = self.domain.classify(spelling)
            if kind in self.domain.classes and kind not in self._branches:
                return kind, variant
        return None

    def find(self, text: str) -> list[Phrase]:
        """Return the phrases in a line, in order. Of two that overlap, the longer is kept."""
        found = [*self._labels(text)]
        found += (
            Phrase(*match.span(), kind, variant, sure, is_label=False)
            for pattern, kind, variant, sure in self._patterns
            if kind in self.domain.classes
            for match in pattern.finditer(text)
        )
        if self.plain_score:
            found += (
                Phrase(*match.span(), self.plain_score, None, not match["conceded"], is_label=False)
                for match in _SCORES.finditer(text)
            )
        found += (
            Phrase(*match.span(), "")
            for pattern in (_NOT_A_SCORE, *self._ignored)
            for match in pattern.finditer(text)
        )
        kept: list[Phrase] = []
        for phrase in sorted(found, key=lambda one: one.start - one.end)[:_MOST_PHRASES]:
            if all(phrase.end <= other.start or other.end <= phrase.start for other in kept):
                kept.append(phrase)
        return sorted(phrase for phrase in kept if phrase.kind)

    def _labels(self, text: str) -> Iterator[Phrase]:
        tokens = list(TOKEN.finditer(text))
        for index, first in enumerate(tokens):
            stem = "".join(words(first[0]))[:3]
            if stem not in self._stems and stem[:2] not in self._stems:
                continue
            end = first.start()
            for token in tokens[index : index + _LONGEST_LABEL]:
                if token is not first and not _JOINED.fullmatch(text, end, token.start()):
                    break
                end = token.end()
                if named := self.label(text[first.start() : end]):
                    yield Phrase(first.start(), end, *named)


@cache
def _wording(name: str) -> tuple[list[tuple[re.Pattern[str], str, str | None, bool]], list[re.Pattern[str]]]:
    """Return a bundled domain's patterns, each with its class, variant and sureness, and those to ignore."""
    path = FOLDER / name / "wording.toml"
    data = tomllib.loads(path.read_text("utf-8")) if name in bundled_names() and path.is_file() else {}

    def compiled(patterns: list[str]) -> re.Pattern[str]:
        return re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!(?<=\w)\w)", re.I)

    patterns = [
        (compiled(some), label.partition("/")[0], label.partition("/")[2] or None, section == "names")
        for section in ("names", "suggests")
        for label, some in data.get(section, {}).items()
    ]
    return patterns, [compiled(data["ignore"])] if "ignore" in data else []
