"""Whose each instance is, where its code says that and no label does."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from storyreel.core.names import words
from storyreel.feeds.logs.entry import US
from storyreel.feeds.sportscode.instances import Instance
from storyreel.feeds.sportscode.wording import AGAINST, OURS, Wording

OPPONENTS = "Opponents"
_TWO_SIDES_SHARE = 0.75
"""Two names that are on this share of the named instances are teams. Otherwise the names are players'."""
_FEWEST_IN_A_TEAM_ROW = 3


def with_names(instances: Sequence[Instance], wording: Wording) -> list[Instance]:
    """Return the instances with the names in their codes moved to `team` and `player`."""
    labelled = Counter(one.team for one in instances if one.team)
    spelling = {words(name): name for name, _ in reversed(labelled.most_common())}
    teams = _NameFinder(spelling.values())
    players = _NameFinder({one.player for one in instances if one.player})
    instances = [replace(one, team=spelling[words(one.team)]) if one.team else one for one in instances]
    instances = [_moved(one, teams, players) for one in instances]
    if len(spelling) >= 2:
        return instances
    names = _names_in_codes(instances, wording) or _row_names(instances, wording)
    sides = dict(names.most_common(2 - len(spelling)))
    if sum(sides.values()) < _TWO_SIDES_SHARE * names.total():
        sides = {}
    teams, players = _NameFinder(sides), _NameFinder(() if sides else names)
    return [_moved(one, teams, players) for one in instances]


def side_word(instance: Instance) -> str | None:
    """Return `US` or `OPPONENTS` if the code or a label says whose it is in words such as "against"."""
    labels = [words(text) for _, text in instance.labels if len(words(text)) == 1]
    said = {*words(instance.code), *words(instance.team or "")[:1], *(word for (word,) in labels)}
    return OPPONENTS if said & AGAINST else US if said & OURS else None


class _NameFinder:
    """Finds any of some names at the start or the end of a code."""

    def __init__(self, names: Collection[str]) -> None:
        self._names = {words(name): name for name in names if words(name)}

    def whole(self, text: str) -> str | None:
        return self._names.get(words(text))

    def split(self, code: str) -> tuple[str | None, str]:
        """Return the name and the rest of the code."""
        tokens = re.split(r"[\s_]+", code) if self._names else []
        for size in range(len(tokens), 0, -1):
            for named, rest in ((tokens[:size], tokens[size:]), (tokens[-size:], tokens[:-size])):
                if name := self.whole(" ".join(named)):
                    return name, " ".join(rest).strip(" -–:")
        return None, code


def _moved(instance: Instance, teams: _NameFinder, players: _NameFinder) -> Instance:
    team, code = teams.split(instance.code)
    player, code = players.split(code)
    team = (
        instance.team or team or next(filter(None, (teams.whole(text) for _, text in instance.labels)), None)
    )
    return replace(instance, code=code, team=team, player=instance.player or player)


def _names_in_codes(instances: Sequence[Instance], wording: Wording) -> Counter[str]:
    """Count the names that stand before the class, or those after it if they are commoner."""
    codes = Counter(one.code for one in instances if not wording.exact(one.code))
    before: Counter[str] = Counter()
    after: Counter[str] = Counter()
    classes: dict[str, set[str]] = defaultdict(set)
    for code, count in codes.items():
        for names, name in zip((before, after), wording.names_beside(code), strict=True):
            names.update({name: count} if name else {})
        # A side may go by a word of the domain, as Red does, but then it stands before any class.
        first, _, rest = code.partition(" ")
        if (lead := wording.exact(first)) and not wording.scores(lead) and (named := wording.exact(rest)):
            classes[first].add(named.kind)
    for word in (word for word, kinds in classes.items() if len(kinds) > 1):
        before[word] = sum(count for code, count in codes.items() if code.startswith(f"{word} "))
    found = max(before, after, key=Counter.total)
    # "Rovers Counter" is Rovers.
    shortest: dict[tuple[str, ...], str] = {}
    merged: Counter[str] = Counter()
    for name in sorted(found, key=lambda name: (len(words(name)), -found[name])):
        starts = (words(name)[:size] for size in range(1, len(words(name)) + 1))
        known = next((shortest[start] for start in starts if start in shortest), None)
        merged[known or shortest.setdefault(words(name), name)] += found[name]
    return merged


def _row_names(instances: Sequence[Instance], wording: Wording) -> Counter[str]:
    """Count the names in two rows like "Rovers Attack" and "Albion Attack", whose labels hold the classes."""
    rows = Counter(
        one.code
        for one in instances
        if one.code
        and not wording.meanings(one.code)
        and any(wording.meanings(text) for _, text in one.labels)
    )
    if len(rows) != 2:
        return Counter()
    one, other = (code.split() for code in rows)
    shared = 0
    while min(len(one), len(other)) > 1 and one[-1] == other[-1]:
        one, other, shared = one[:-1], other[:-1], shared + 1
    if not shared and min(rows.values()) < _FEWEST_IN_A_TEAM_ROW:
        return Counter()
    return Counter(dict(zip((" ".join(one), " ".join(other)), rows.values(), strict=True)))
