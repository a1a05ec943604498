"""The names in a log, and which of them are its teams."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from storyreel.core.english import GENERAL
from storyreel.core.names import words
from storyreel.feeds.logs.entry import THEM, US
from storyreel.feeds.logs.meaning import LONGEST_NOTE, told
from storyreel.feeds.logs.phrases import TOKEN, Phrase, Vocabulary
from storyreel.feeds.logs.score_lines import NAME, find_score
from storyreel.feeds.logs.terms import OPPONENT_WORDS, any_of

_SPORTS_TALK = """
amazing attack attacking back ball bar beautiful blocked bottom box break brilliant build card cheap clean
close conceded corner counter cracking crazy dangerous defence defender defense deflected deflection direct
dissent distance double early edge empty equaliser excellent fantastic fine finish flick foot footed free ft
gk goalie goalkeeper half handball header high hit hits ht huge incredible keeper kick late lead left level
line lob long lovely low made magnificent marking midfield min mins miss missed net og oh omg opener opp
opponent opponents opposition opps outstanding pen penalty play player poor post pp press quick range
rebound ref referee right rocket run saved scrappy screamer sh shocking sloppy soft solo spectacular strike
striker stunning super superb tap target terrible time top ugh unlucky var volley wide winner wins wonderful
worldie yards yay yes
"""
_COMMON = (GENERAL - {"will", "may", "hope"}) | frozenset(_SPORTS_TALK.split())
_TEAM_WORDS = frozenset(
    words(
        "United Utd City Town Rovers Wanderers Athletic Albion County Rangers Real Sporting Juniors Club XI"
    )
)
_COLOURS = frozenset(words("black blue gold green grey orange pink purple red white yellow bib"))
_NAME = re.compile(rf"{NAME}|(?:#|\b[Nn]o\.? ?|\b[Nn]umber )\d\d?\b")
OTHER_SIDE = re.compile(
    rf"\b(?:they|{any_of(OPPONENT_WORDS)}|other (?:team|side)|concede[sd]?|let in|"
    r"against(?= us\b| ?[^\w ]|$| [(\d–-]| from| after| off))\b",
    re.I,
)
HOME, AWAY = "Home", "Away"
_MOST_CANDIDATES = 6


class Name(NamedTuple):
    """A name in a line."""

    start: int
    end: int
    text: str


def names_in(text: str, vocabulary: Vocabulary) -> list[Name]:
    """Return the names in a line: runs of capitalised words that are no class's and no common word."""
    plain = blanked(text, vocabulary.find(text))
    names = []
    for run in _NAME.finditer(re.sub(r"(?<=\w{3})\.(?= )(?![^()]*\))", ";", plain)):
        tokens = list(re.finditer(r"\S+", run[0]))
        if _is_bracketed_team(run, plain):
            names.append(Name(*run.span(), run[0]))
            continue
        while tokens and is_common(tokens[0][0]) and not re.search(r"\d$", run[0]):
            if tokens[1:] and (
                tokens[0][0] in vocabulary.domain.affixes or tokens[0][0].lower() in _TEAM_WORDS
            ):
                break
            tokens.pop(0)
        while tokens and is_common(tokens[-1][0]) and tokens[-1][0].lower() not in _TEAM_WORDS:
            tokens.pop()
        if tokens:
            start, end = run.start() + tokens[0].start(), run.start() + tokens[-1].end()
            name = re.sub(r"['’]s$|[.-]+$", "", text[start:end])
            names.append(Name(start, end, re.sub(r"(?i)^(?:no\.? ?|number )(?=\d)", "#", name)))
    if names or len(text.split()) > LONGEST_NOTE or any(map(str.isupper, plain)):
        return names
    left = [token for token in TOKEN.finditer(plain) if token[0].isalpha() and not is_common(token[0])]
    # In a line without capitals, a lone unknown word beside the event's is a name.
    beside = rf"~\W{{1,3}}(?:by |from )?{left[0][0]}|{left[0][0]}\W{{1,3}}~" if len(left) == 1 else None
    lone = beside and re.search(beside, plain) and not left[0][0].endswith(("ed", "ing"))
    return [Name(*left[0].span(), left[0][0].title())] if lone else []


def looks_like_team(name: str, vocabulary: Vocabulary) -> bool:
    """Return whether a name has a word that only teams have, such as FC or United."""
    marks = _TEAM_WORDS | {affix.lower() for affix in vocabulary.domain.affixes}
    return not marks.isdisjoint(words(name)) or bool(re.search(r"\bU\d\d?s?\b", name))


def likely_teams(lines: Sequence[str], vocabulary: Vocabulary) -> tuple[str, ...]:
    """Return the teams of a log that has no title: the two names of which nearly every line has one."""
    named = [(line, names) for line in lines if (names := names_in(line, vocabulary))]
    pairs = [
        (before.text, name.text)
        for line, names in named
        for before, name in pairwise(names)
        if line[before.end : name.start].strip() == "(" and line.startswith(")", name.end)
    ]
    outside, inside = Counter(one for one, _ in pairs), Counter(one for _, one in pairs)
    bracketed = inside.most_common(2)
    if sum(count for _, count in bracketed) >= 0.8 * len(pairs) and len(outside) > 2:
        return tuple(name for name, _ in bracketed)
    rows = [{name.text for name in names} for line, names in named if told(line, vocabulary)]
    counts = Counter(name.text for line, names in named for name in names)
    obvious = tuple(name for name in counts if looks_like_team(name, vocabulary))
    if len(obvious) == 2:
        return obvious

    def fit(pair: tuple[str, str]) -> tuple[int, ...]:
        covered = sum(len(row & set(pair)) == 1 for row in rows)
        written_alike = bool(inside[pair[0]]) == bool(inside[pair[1]])
        return (
            covered,
            sum(name in obvious for name in pair),
            all(name.lower().removesuffix("s") in _COLOURS for name in pair),
            written_alike,
            sum(inside[name] for name in pair),
        )

    # "Lee to Cole" is one player to another.
    players = {
        name.text
        for line, names in named
        for pair in pairwise(names)
        if line[pair[0].end : pair[1].start] == " to "
        for name in pair
    }
    candidates = [name for name, _ in counts.most_common(_MOST_CANDIDATES) if name not in players]
    best = max(combinations(candidates, 2), key=fit, default=None)
    if best and fit(best)[0] >= 0.6 * len(rows) and not any(map(OTHER_SIDE.search, lines)):
        with_player = sum(len(row) > 1 and len(row & set(best)) == 1 for row in rows)
        if fit(best)[1] or 2 * with_player > len(rows) or _score_apart(best, named):
            return tuple(name for name in counts if name in best)
    return obvious if len(obvious) == 1 else ()


def side_word(cell: str) -> str | None:
    """Return `US`, `THEM`, `HOME` or `AWAY` for a word that stands for that side, or None."""
    word = " ".join(words(cell))
    if word in ("us", "we", "ours", "for", "our team"):
        return US
    if OTHER_SIDE.fullmatch(word):
        return THEM
    return {"home": HOME, "h": HOME, "away": AWAY, "a": AWAY, "visitors": AWAY}.get(word)


def blanked(text: str, spans: Iterable[Name | Phrase]) -> str:
    """Return the text with these parts hidden, and everything else in its place."""
    for span in spans:
        text = text[: span.start] + "~" * (span.end - span.start) + text[span.end :]
    return text


def _score_apart(pair: tuple[str, str], named: list[tuple[str, list[Name]]]) -> bool:
    """Return whether the running score rises on one side for one name, and on the other for the other."""
    before, risen = (0, 0), set()
    for line, names in named:
        if score := find_score(line):
            risen |= {(name.text, score.points[0] > before[0]) for name in names if name.text in pair}
            before = score.points
    return len(risen) == 2 == len({name for name, _ in risen}) == len({side for _, side in risen})


def _is_bracketed_team(run: re.Match[str], text: str) -> bool:
    """Return whether a name stands in brackets after a full name, where even `Nice` is a team."""
    after_name = re.search(r"[A-Z]\w+ [A-Z]\w+ \($", text[max(run.start() - 60, 0) : run.start()])
    return bool(after_name) and text.startswith(")", run.end()) and not run[0].isupper()


def is_common(word: str) -> bool:
    """Return whether a word is an everyday one, which a capital does not make a name."""
    plain = word.lower().replace("’", "'").strip(".-")
    return all(part in _COMMON for part in plain.split("-")) or (plain.endswith("ly") and len(plain) > 7)
