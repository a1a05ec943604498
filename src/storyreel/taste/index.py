"""Finding a timeline's events by class, team, person or words. Viewers repeat them, so answers are kept."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from storyreel.core.english import stem
from storyreel.core.event import Event
from storyreel.core.names import words
from storyreel.core.timeline import Timeline

Mask = NDArray[np.bool_]

SECOND_PERSON = ("on", "off")
"""Details that name another person in the event."""
MOST_WORDS = 32
_STARTS_OF_WORDS, _LETTERS_IN_ORDER = 0.9, 0.6
_POSSESSIVE = re.compile(r"['’]s\b")
_FILLER = frozenset(
    {"a", "an", "the", "of", "by", "in", "on", "to", "and", "with", "for", "about", "from", "all", "any"}
)


class EventIndex:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self.domain = timeline, timeline.domain
        self._events = events = timeline.events
        self.none = np.zeros(len(events), dtype=bool)
        self.types = sorted({event.type for event in events})
        self.teams = sorted({event.team for event in events if event.team})
        self._people = [{event.player, *map(event.details.get, SECOND_PERSON)} for event in events]
        self.players = sorted({name for people in self._people for name in people if name})
        self.with_team = self._where(bool(event.team) for event in events)
        remember = lru_cache(maxsize=4096)
        self.of_class, self.of_team = remember(self._of_class), remember(self._of_team)
        self.of_player, self.about = remember(self._of_player), remember(self._about)
        self.by_player = remember(self._by_player)
        self.scoring = self.of_class(*self.domain.scoring)

    def knows_class(self, label: str) -> bool:
        name, _ = self.domain.classify(label)
        return name in self.domain.classes or name in self.types

    def mentioning(self, name: str) -> Mask:
        """Return the events whose text names a person. People are mostly called by their first name."""
        if not self.domain.mentions:
            return self.none
        full_names = self.domain.names.resolve(name, self.players) or [name]
        called = {stem(spelled[0]) for full in full_names if (spelled := words(full)) and len(spelled[0]) > 2}
        return self.about(name) | self._where(not called.isdisjoint(said) for said in self._stems)

    def not_found(self, name: str, known: Iterable[str]) -> str:
        from rapidfuzz import fuzz, process

        near = process.extract(
            name, sorted(set(known)), scorer=fuzz.WRatio, processor=_plain, limit=3, score_cutoff=70
        )
        hint = f"; near names: {', '.join(found for found, _, _ in near)}" if near else ""
        return f'"{name}" is not in this recording{hint}.'

    def _of_class(self, *labels: str) -> Mask:
        wanted = [self.domain.classify(label) for label in labels]
        return self._where(
            any(
                name in self.domain.lineage(event.type) and variant in (None, event.details.get("variant"))
                for name, variant in wanted
            )
            for event in self._events
        )

    def _of_team(self, name: str) -> Mask:
        found = self._teams_meant(name)
        # "Manchester" in a derby names neither side.
        return self._where(len(found) == 1 and event.team in found for event in self._events)

    def _teams_meant(self, name: str, extending: bool = True) -> list[str]:
        """Teams that were read from a scoreboard are known only by its codes."""
        names = self.domain.names
        if (found := names.resolve(name, self.teams, extending)) or not self.timeline.opening_score:
            return found
        fits = {team: names.code_fit(team, name) for team in self.timeline.teams}
        least = max(*fits.values(), _LETTERS_IN_ORDER if extending else _STARTS_OF_WORDS)
        return [team for team, fit in fits.items() if fit >= least]

    def _of_player(self, name: str) -> Mask:
        found = set(self.domain.names.resolve(name, self.players))
        return self._where(not found.isdisjoint(people) for people in self._people)

    def _by_player(self, name: str) -> Mask:
        found = set(self.domain.names.resolve(name, self.players))
        return self._where(event.player in found for event in self._events)

    def _about(self, phrase: str) -> Mask:
        """Each run of words that names a class, a team or a person narrows it, as does each other word."""
        left, found = list(words(_POSSESSIVE.sub("", phrase)))[:MOST_WORDS], []
        while left:
            runs = ((size, self._named(" ".join(left[:size]))) for size in range(min(len(left), 5), 0, -1))
            size, named = next(((size, named) for size, named in runs if named.any()), (1, None))
            if named is not None:
                found.append(named)
            elif left[0] not in _FILLER:
                found.append(self._where(stem(left[0]) in said for said in self._stems))
            del left[:size]
        return np.logical_and.reduce(found) if found else self.none

    def _named(self, name: str) -> Mask:
        """The events of the class, team or person that these words name and say no more than."""
        searched, names = self.domain.searched, self.domain.names
        if "type" in searched and self.knows_class(name) and self.of_class(name).any():
            return self.of_class(name)
        if "team" in searched and len(self._teams_meant(name, extending=False)) == 1:
            return self.of_team(name)
        if "player" in searched and names.resolve(name, self.players, extending=False):
            return self.by_player(name)
        return self.none

    @cached_property
    def _stems(self) -> list[set[str]]:
        searched = self.domain.searched
        texts = (" ".join(_field(event, name) for name in searched) for event in self._events)
        return [set(map(stem, words(text))) for text in texts]

    def _where(self, answers: Iterable[bool]) -> Mask:
        return np.fromiter(answers, dtype=bool, count=len(self._events))


def _field(event: Event, name: str) -> str:
    own = {"text": event.text, "type": event.type, "team": event.team, "player": event.player}
    return " ".join(event.details.values()) if name == "details" else (event.details | own).get(name) or ""


def _plain(name: str) -> str:
    return " ".join(words(name))
