"""Scores and fixtures as people write them: `Rovers 2-1 Albion`, `we lost 3-1`, `Rovers v Albion`."""

import re
from typing import NamedTuple

from storyreel.core.names import words

_WORD = r"[^\W\da-z_][\w'’&.-]*"
NAME = rf"{_WORD}(?: (?:(?:de|da|di|dos|del|la|van|von|der|of|&) )?{_WORD}){{0,4}}"
"""A run of capitalised words."""
_NUMBERS = re.compile(
    r"(?<![\w:.,/+#–-])(\d{1,3})(?: ?[-–—] ?(\d{1,3})| ?: ?(\d))(?![\w:'’%]|[-–/.,]\d)"
    r"(?! ?(?:with|pass|yards?|yds|met(?:er|re)s?|min|sec|players|times|"
    r"(?:on )?(?:agg|pens|penalties)|in (?:a|the) shoot)\w*\b)"
)
_LISTED = re.compile(rf"({NAME}):? (\d{{1,3}})(?: ?[,–-])? ({NAME}):? (\d{{1,3}})(?![\w:'’+]|[-.]\d)")
_BEFORE, _AFTER = re.compile(rf"({NAME}) \[?$"), re.compile(rf"\]? ({NAME})")
_PAIR = re.compile(rf"({NAME}) (?:[-–]|vs?\.?) ({NAME}):? ")
_LEADER = re.compile(rf" (?:to|for) (?:the )?(us|them|{NAME})")
OTHER_MATCH = r"last (?:week|time|season|year|game|match|month)|first leg|elsewhere|other (?:game|match)"
_NOT_NOW = re.compile(
    rf"\b(?:{OTHER_MATCH}|previous|aggregate|"
    r"(?:sh|c|w)ould(?:n['’]t)?|might|nearly|almost|chance to|predict\w*|shoot.?out|on pen\w*)\b[^.!]*$",
    re.I,
)
_FINAL = r"f[./]?t|full.?time|final|result|ended|finished|won|lost|drew|endstand|ergebnis"
_INTERVAL = r"h[./]?t|half.?time|at the (?:break|half)|end of \w+"
FINAL, INTERVAL = (re.compile(rf"\b(?:{marks})\b", re.I) for marks in (_FINAL, _INTERVAL))
HALF_TIME = re.compile(r"\W*(?:h[./]?t|half.?time)\b", re.I)
_CAPTION = re.compile(
    rf"^(?:(?:{_FINAL}|{_INTERVAL}|score|go+a+l+|still|now|it['’]s|live|match|report)\b[.:!]* ?)+", re.I
)
_VERSUS = re.compile(r"(?:^| )(vs?\.?|versus|against|@) (?=\w)", re.I)
_TITLE_BREAK = re.compile(r" [-–—|] |[|,:;!]|\. (?=\w+ )| (?:on|at) | (?=\d\d?(?:[/.]\d|\w{0,2} [A-Z][a-z]))")
_TITLE_WORDS = frozenset(
    words(
        "notes match game report log clips highlights full today todays home away friendly league cup live"
        " football soccer basketball hockey rugby cricket jv varsity"
        " final semi quarter round morning afternoon evening night"
        " my our from the monday tuesday wednesday thursday friday saturday sunday"
    )
)
_DATE_PART = re.compile(
    r"[\d/.-]{4,}|\d\d?|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun|\d\d(?:st|nd|rd|th)|[4-9]th|"
    r"jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec",
    re.I,
)
_LONGEST_TITLE = 120


class StatedScore(NamedTuple):
    """A score in a line, in the order written."""

    points: tuple[int, int]
    names: tuple[str, str] | None = None
    leader: str | None = None
    """Who is ahead, where the line says so in place of naming both: a team, `us` or `them`."""
    span: tuple[int, int] = (0, 0)
    """Where the numbers are in the line."""


def find_score(text: str) -> StatedScore | None:
    """Return the score that a line states for this match at this time, or None."""
    for match in _NUMBERS.finditer(text):
        before, after = text[max(match.start() - 120, 0) : match.start()], text[match.end() :]
        if _NOT_NOW.search(before) or re.search(r"\b(?:a|nice|neat|quick|good) $", before, re.I):
            continue
        home, away = _BEFORE.search(before), _AFTER.match(after)
        names = _names(home[1], away[1]) if home and away else None
        if not names and (pair := _PAIR.fullmatch(before)) and not re.match(r" ?[^\W\d]", after):
            names = _names(pair[1], pair[2]) if pair[1] != pair[2] else None
        points = int(match[1]), int(match[2] or match[3])
        return StatedScore(points, names, None if names else _leader(before, after), match.span())
    listed = _LISTED.search(text[:_LONGEST_TITLE])
    if listed and not _NOT_NOW.search(text[: listed.start()]) and (names := _names(listed[1], listed[3])):
        return StatedScore((int(listed[2]), int(listed[4])), names, None, listed.span(4))
    return None


def find_fixture(title: str) -> tuple[str, str] | None:
    """Return the home and away sides in a title. A side that it leaves out, as `vs Albion` does, is empty."""
    plain = " ".join(re.sub(r"\([^()]*\)|[#*_]", " ", title[:_LONGEST_TITLE]).split())
    if not (versus := _VERSUS.search(plain)):
        return None
    first = _TITLE_BREAK.split(plain[: versus.start()])[-1].split()
    second = _TITLE_BREAK.split(plain[versus.end() :])[0].split()
    while first and (set(words(first[0])) <= _TITLE_WORDS or _DATE_PART.fullmatch(first[0])):
        first.pop(0)
    while second and (set(words(second[-1])) <= _TITLE_WORDS or (second[1:] and _is_day(second[-1]))):
        second.pop()
    sides = " ".join(first), " ".join(second).rstrip(".")
    is_prose = versus[1].lower() == "against" and not (sides[1][:1].isupper() and not first)
    if is_prose or not re.search(r"[^\W\d]", sides[1]) or max(len(first), len(second)) > 5:
        return None
    return (sides[1], sides[0]) if versus[1] == "@" else sides


def _is_day(word: str) -> bool:
    return not word.isdecimal() and _DATE_PART.fullmatch(word) is not None


def _names(home: str, away: str) -> tuple[str, str] | None:
    # A full stop ends a sentence, unless it shortens a word, as in St. Bees.
    home = _CAPTION.sub("", re.split(r"(?<=\w{4})\. ", home)[-1])
    away = re.split(r"(?<=\w{4})\. ", away)[0].rstrip(".")
    return (home, away) if home and not _CAPTION.fullmatch(away) else None


def _leader(before: str, after: str) -> str | None:
    if named := _LEADER.match(after):
        return named[1].rstrip(".")
    if told := re.search(rf"(?:({NAME}|they) )?\b((?i:won|wins?|lost|lose))\b\W*$", before):
        winner, won = told[1] or "we", told[2].lower().startswith("w")
        if winner.lower() in ("we", "they"):
            return "us" if won == (winner.lower() == "we") else "them"
        return winner if won else None
    if told := re.match(r" (?:(win|up)|loss|defeat|down)\b", after):
        return "us" if told[1] else "them"
    return None
