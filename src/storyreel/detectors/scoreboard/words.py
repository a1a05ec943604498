"""From the characters of a line to its names, numbers and clocks, and from those to a score.

The recogniser drops and invents spaces, so the distances between characters count too. They are measured
from middle to middle, in heights of the line.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from storyreel.detectors.scoreboard.ocr import Glyph

_TIGHT, _APART = 0.6, 0.75
"""Distances within which a zero is part of a word, and beyond which an O is not."""
_OTHER_WORD, _OTHER_PANEL = 0.95, 0.85
"""Distances between words with no space read between them, and between words that are not one name."""
_SPACED_SCRIPT = 1.6
"""Chinese, Japanese and Korean names are often spread out to fill their panel."""
_FARTHEST = 6.0
"""A name lies no further than this from its score."""
_FACE = re.compile(r"(?:(?<![\d\-:])(1[0-3]\d)|(\d{1,2}))\s?[:.：]\s?([0-5]\d)")
_LAST_MINUTE = re.compile(r"(?<![\d:.])(?::?([0-5]?\d)[.,]\d|:([0-5]\d))(?![\d:.])")
_TENTHS = re.compile(r"(?<![\d:.])[0-5]?\d\.\d(?![\d:.])")
_WITH_HOURS = re.compile(r"\d{1,2}[:.：]\d\d[:.：]\d\d")
"""The time of day or a camera's timecode, which run like a match clock but are not one."""
_ASIDE = re.compile(
    r"[(\[（][^)\]）]*[)\]）]?"
    r"|\d+ ?['’′](?:\+\d+['’′]?)?|\d+ ?mins?\b|\d ?(?:st|nd|rd|th)\b(?: ?(?:qtr|quarter|per(?:iod)?|half)\b)?"
    r"|\b(?:[QP]|QTR ?)[1-4]\b|\b[1-4]Q\b|\b\d?OT\d?\b|\b(?:SOG|shots|fouls)[.: ]*\d+"
    r"|(?<![a-z])(?:agg(?:regate|r)?|global|gesamt|pens?)(?![a-z])[.: ]*(?:\d+ ?[-–:] ?\d+)?",
    re.IGNORECASE,
)
"""What is in brackets, a minute such as 58', a period such as Q2, and a labelled aggregate or tally."""
_AGGREGATE_HEADING = re.compile(r"\W*(?:agg(?:regate|r)?|global|gesamt)\W+[^\W\d]", re.IGNORECASE)
_SEPARATORS = "-–—:|/"


class Word(NamedTuple):
    kind: Literal["name", "number", "clock"]
    text: str
    left: float
    right: float
    """The middles of its first and last characters."""
    joined: bool = False
    """Whether a dash, a colon or a bar comes before it."""


class Scoreline(NamedTuple):
    teams: tuple[str, str]
    score: tuple[int, int]
    left: float
    right: float


def clock_seconds(text: str) -> int | None:
    """Return the match time in a scoreboard's text, such as `HAR 1-0 VAL 67:12`."""
    face = None if _WITH_HOURS.search(text) else _FACE.search(text)
    return int(face[1] or face[2]) * 60 + int(face[3]) if face else None


def last_seconds(text: str) -> int | None:
    """Return the time on a clock in its last minute, which it shows as `24.3` or `:24`."""
    found = _LAST_MINUTE.search(text)
    return int(found[1] or found[2]) if found else None


def text_of(glyphs: Sequence[Glyph], height: float) -> tuple[str, list[float]]:
    """Return a line's text with its spaces and zeros put right, and where each character stands."""
    spaced = _spaced(_with_zeros(_with_letter_o(glyphs, height), height), height)
    return "".join(glyph.character for glyph in spaced), [glyph.x for glyph in spaced]


def words_of(glyphs: Sequence[Glyph], height: float) -> list[Word]:
    """Return the words of a line of this height, in order, without aggregates and other asides."""
    text, places = text_of(glyphs, height)
    if _AGGREGATE_HEADING.match(text):
        return []
    for pattern in (_ASIDE, _WITH_HOURS):
        text = pattern.sub(lambda found: " " * len(found[0]), text)
    words = [Word("clock", at[0], places[at.start()], places[at.end() - 1]) for at in _FACE.finditer(text)]
    text = _FACE.sub(lambda found: " " * len(found[0]), text)
    # Alone, 1.0 is a score whose dash was misread.
    if not words and (at := _TENTHS.search(text)) and len(re.findall(r"\d+", text)) > 3:
        words.append(Word("clock", at[0], places[at.start()], places[at.end() - 1]))
        text = text[: at.start()] + " " * len(at[0]) + text[at.end() :]
    # A letter and two digits, as in S04, is a club with the year of its founding.
    for at in re.finditer(r"\b[A-Z]\d\d\b|\d+|[^\W\d_](?:[^\W\d_]|['’.&](?=[^\W\d_]))*", text):
        joined = text[: at.start()].rstrip().endswith(tuple(_SEPARATORS))
        kind: Literal["name", "number"] = "number" if at[0].isdecimal() else "name"
        words.append(Word(kind, at[0], places[at.start()], places[at.end() - 1], joined))
    return _with_whole_names(sorted(words, key=lambda word: word.left), height)


def scorelines(words: Sequence[Word], height: float) -> Iterator[Scoreline]:
    """Yield each `A 1-0 B`, `A 1 B 0` and `A B 1-0` in a line."""
    fields: list[list[Word]] = []
    for kind, run in groupby(
        (word for word in _without_shot_clock(words) if word.kind != "clock"), lambda word: word.kind
    ):
        together = list(run)
        fields += [together] if kind == "number" else [[word] for word in together]
    shape = "".join("N" if field[0].kind == "name" else "1" if len(field) == 1 else "2" for field in fields)
    has_clock = any(word.kind == "clock" for word in words)
    for found in re.finditer("N1N1|N[12]N|NN2(?!N)", shape):
        parts = fields[found.start() : found.end()]
        names = [part[0] for part in parts if part[0].kind == "name"]
        numbers = [part for part in parts if part[0].kind == "number"]
        pair = _pair([part[0] for part in numbers] if len(numbers) == 2 else numbers[0])
        farthest = _FARTHEST * height * (1 + has_clock)
        if pair and all(after[0].left - before[-1].right < farthest for before, after in pairwise(parts)):
            yield Scoreline((names[0].text, names[1].text), pair, parts[0][0].left, parts[-1][-1].right)


def team_and_points(words: Sequence[Word]) -> tuple[Word, Word] | None:
    """Return the first name that has a number after it: one line of a scoreboard with a line a team."""
    pairs = pairwise(words)
    return next(
        ((a, b) for a, b in pairs if (a.kind, b.kind) == ("name", "number") and len(b.text) < 4), None
    )


def _without_shot_clock(words: Sequence[Word]) -> Sequence[Word]:
    """In `A 55 B 60 5:32 24`, the last number is no part of the score."""
    shape = "".join({"name": "N", "number": "1", "clock": "C"}[word.kind] for word in words)
    found = re.search(r"N1N1(?:C(1)|(1)C)$", shape)
    at = found.start(found.lastindex or 0) if found else None
    return [word for row, word in enumerate(words) if row != at or word.joined]


def _pair(numbers: Sequence[Word]) -> tuple[int, int] | None:
    """The two scores among the numbers that stand together. A bar or a badge between them reads as 1 or 0."""
    texts = [number.text for number in numbers]
    if joined := [(a.text, b.text) for a, b in pairwise(numbers) if b.joined]:
        texts = list(joined[0])
    elif len(texts) == 1:
        texts = list(texts[0])
    if len(texts) == 3 and texts[1] in ("0", "1"):
        del texts[1]
    if len(texts) != 2 or any(len(text) > 3 for text in texts):
        return None
    return int(texts[0]), int(texts[1])


def _with_letter_o(glyphs: Sequence[Glyph], height: float) -> list[Glyph]:
    """A zero that is set tight against Latin letters, and against nothing else, is an O."""
    beside: list[str] = [""] * len(glyphs)
    for row, (before, after) in enumerate(pairwise(glyphs)):
        if not after.after_space and after.x - before.x < _TIGHT * height:
            beside[row] += after.character
            beside[row + 1] += before.character
    return [
        glyph._replace(character="O")
        if glyph.character == "0" and near.isalpha() and near.isascii()
        else glyph
        for glyph, near in zip(glyphs, beside, strict=True)
    ]


def _with_zeros(glyphs: Sequence[Glyph], height: float) -> list[Glyph]:
    """A letter O that touches no other letter is a zero."""

    def touch(a: Glyph, b: Glyph) -> bool:
        return (
            a.character.isalpha()
            and b.character.isalpha()
            and not b.after_space
            and b.x - a.x < _APART * height
        )

    runs: list[list[Glyph]] = []
    for glyph in glyphs:
        if runs and touch(runs[-1][-1], glyph):
            runs[-1].append(glyph)
        else:
            runs.append([glyph])
    return [
        glyph._replace(character="0") if all(one.character in "OoОо" for one in run) else glyph
        for run in runs
        for glyph in run
    ]


def _spaced(glyphs: Sequence[Glyph], height: float) -> list[Glyph]:
    spaced = list(glyphs[:1])
    for before, glyph in pairwise(glyphs):
        if glyph.after_space or glyph.x - before.x >= _OTHER_WORD * height:
            spaced.append(Glyph(" ", glyph.x))
        spaced.append(glyph)
    return spaced


def _with_whole_names(words: Sequence[Word], height: float) -> list[Word]:
    """Join the words of one name. A Latin letter by itself is part of a logo, or the v between two names."""
    whole: list[Word] = []
    for word in words:
        if word.kind == "name" and len(word.text) == 1 and word.text.isascii():
            continue
        last = whole[-1] if whole else None
        if last and last.kind == word.kind == "name" and not word.joined:
            spread = len(word.text) == 1 and not word.text.isupper() and not last.text.isascii()
            if word.left - last.right < (_SPACED_SCRIPT if spread else _OTHER_PANEL) * height:
                whole[-1] = last._replace(text=last.text + " " * (not spread) + word.text, right=word.right)
                continue
        whole.append(word)
    return whole
