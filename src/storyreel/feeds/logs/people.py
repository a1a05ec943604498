"""Who a line is about: a team, a player, or only `us` and `them`."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from storyreel.core.names import snake_case, words
from storyreel.feeds.logs.entry import THEM, US, Entry
from storyreel.feeds.logs.meaning import LONGEST_NOTE, told
from storyreel.feeds.logs.names import AWAY, HOME, OTHER_SIDE, Name, blanked, is_common, names_in
from storyreel.feeds.logs.phrases import TOKEN, Phrase, Vocabulary
from storyreel.feeds.logs.score_lines import find_score

_OWN_SIDE = re.compile(r"\b(?:we|(?<!against )us|ours?|for(?= ?[^\w ]|$))\b", re.I)
_VENUE = re.compile(r"\b(?:(Home|HOME)|Away|AWAY|Visitors)\b|\b(?:(home)|away) (?:team|side|goal)\b")


def read_line(text: str, vocabulary: Vocabulary, teams: Sequence[str]) -> list[Entry]:
    """Return the entries that a line tells of, the main one first. A line without any gives commentary."""
    sides = _teams_in(text, vocabulary, teams)
    plain = blanked(text, sides)
    phrases, score = told(plain, vocabulary), find_score(text)
    if score and score.names and len({side.text for side in sides}) > 1:
        # The teams of a score line are not the team of its event.
        sides = [side for side in sides if not _is_in_score(side, text, score.names)]
    names = names_in(plain, vocabulary)
    entries: list[Entry] = []
    for phrase in phrases[:0:-1]:
        after = next((name for name in names if 0 <= name.start - phrase.end <= 5), None)
        if not after and len(names) > 1:
            after = next((name for name in names if phrase.start - name.end == 1), None)
        entries.insert(0, _entry(phrase, text, after, sides, plain))
        names = [name for name in names if name != after or phrase == phrases[0]]
    main = phrases[0] if phrases else Phrase(0, 0, Entry().type)
    entries.insert(0, _entry(main, text, _subject(main, plain, names, sides), sides, plain))
    for entry in entries[1:]:
        entry.team, entry.against, entry.text = entries[0].team, entries[0].against, ""
        entry.player = entries[0].player if entry.type == entries[0].type else entry.player
    entries[0].score = score
    return entries


def _teams_in(text: str, vocabulary: Vocabulary, teams: Sequence[str]) -> list[Name]:
    """Return where the line names a team, in full or by a word that only that team has."""
    found: list[Name] = []
    spellings = [(words(team), team) for team in teams if team not in (US, THEM)]
    shared = Counter(word for spelled, _ in spellings for word in set(spelled))
    known = {word for spelled, _ in spellings for word in spelled}
    tokens = list(TOKEN.finditer(text)) if known else []
    # A possessive is dropped, unless it is part of the name, as in St Mary's.
    plain = [
        whole if (whole := snake_case(token[0])) in known else snake_case(re.sub(r"['’]s$", "", token[0]))
        for token in tokens
    ]
    for spelled, team in spellings:
        for is_in, group in groupby(range(len(tokens)), key=lambda at: plain[at] in spelled):
            run = list(group)
            start, end = tokens[run[0]].start(), tokens[run[-1]].end()
            # A team may be called Red, but not in "Red card".
            if not is_in or (
                len(run) == 1 and any(one.start == start and one.end > end for one in vocabulary.find(text))
            ):
                continue
            own = [tokens[at][0] for at in run if shared[plain[at]] == 1]
            in_part = any(len(word) > 2 and (word[0].isupper() or not is_common(word)) for word in own)
            if tuple(plain[at] for at in run) == spelled or (
                in_part and not vocabulary.label(text[start:end])
            ):
                found.append(Name(start, end, team))
    if not found and len(text.split()) <= LONGEST_NOTE and (venue := _VENUE.search(text)):
        return [Name(venue.start(), venue.start() + 4, HOME if venue[1] or venue[2] else AWAY)]
    return found


def _is_in_score(side: Name, text: str, names: tuple[str, str]) -> bool:
    line = re.search(rf"{re.escape(names[0])}\W+\d+\W+(?:\d+\W+)?{re.escape(names[1])}", text)
    return line is not None and line.start() <= side.start < line.end()


def _subject(phrase: Phrase, text: str, names: list[Name], sides: list[Name]) -> Name | None:
    """Return the player of a phrase: one with a team in brackets, one after `by`, or else the nearest."""
    if "save" not in phrase.kind:
        names = [
            name for name in names if not re.search(r"(?i)\b(?:saved? by|past|on) $", text[: name.start])
        ]
    with_team = [name for name in names if any(text[name.end : side.start] == " (" for side in sides)]
    if earlier := [name for name in with_team if name.start < phrase.start]:
        return earlier[-1] if len(text.split()) <= LONGEST_NOTE else earlier[0]
    if with_team:
        return with_team[0]
    if len(text.split()) > LONGEST_NOTE:
        # In prose, any sentence starts with a capital, and any name may be a bystander's.
        names = [name for name in names if _gap(name, phrase) <= 12]

    def distance(name: Name) -> tuple[bool, int]:
        return ". " in text[min(name.end, phrase.end) : max(name.start, phrase.start)], _gap(name, phrase)

    return min(names, key=distance, default=None)


def _gap(name: Name, phrase: Phrase) -> int:
    return max(name.start - phrase.end, phrase.start - name.end)


def _entry(phrase: Phrase, text: str, player: Name | None, sides: list[Name], plain: str) -> Entry:
    entry = Entry(phrase.kind, text, player=player.text if player else None, sure=phrase.sure)
    if phrase.variant:
        entry.details["variant"] = phrase.variant
    own = [side for side in sides if player and text[player.end : side.start] == " ("]
    side = own[0] if own else min(sides, key=lambda one: _gap(one, phrase), default=None)
    if side:
        entry.team, before = side.text, text[: side.start].lower()
        conceded = re.match(r"(?i) (?:\w+ )?concede", text[side.end :])
        is_own = phrase.variant == f"own_{phrase.kind}" and not before.endswith(("for ", "to "))
        entry.against = bool(conceded) or is_own or before.endswith(("against ", "conceded by "))
    elif len(text.split()) <= 2 * LONGEST_NOTE:
        marks = [
            (_gap(Name(*mark.span(), ""), phrase), team, mark[0].lower())
            for pattern, team in ((OTHER_SIDE, THEM), (_OWN_SIDE, US))
            for mark in pattern.finditer(plain)
            # "Their" is about what follows it: "their corner", but not "goal Sam, their keeper slipped".
            if mark[0].lower() not in ("their", "our")
            or 0 <= phrase.start - mark.end() <= 8
            or not player
            or 0 <= player.start - mark.end() <= 8
        ]
        if conceded_by := [mark for mark in marks if mark[2].startswith("conced")]:
            entry.team = US if re.search(r"(?i)\bthey concede", plain) else conceded_by[0][1]
        elif marks and (not player or min(marks)[0] <= 12 or player.text.startswith("#")):
            _, entry.team, word = min(marks)
            entry.against = (
                phrase.variant == f"own_{phrase.kind}"
                and word not in ("against", "for")
                and not re.search(rf"(?i)\b(?:for|to) {word}\b", plain)
            )
    return entry
