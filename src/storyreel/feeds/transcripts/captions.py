"""Cues with a start and an end: WebVTT, SRT, SBV, and what Whisper prints as it works."""

import html
import re
from pathlib import Path
from typing import NamedTuple

from storyreel.core.errors import StoryreelError
from storyreel.core.speech import Speech
from storyreel.core.time import parse_seconds
from storyreel.feeds.transcripts.speakers import are_names, with_speakers
from storyreel.feeds.transcripts.timing import shared

_TIME = r"\d{1,4}:\d[\d:.,]{0,12}"
_SECONDS = r"\d{1,6}\.\d{1,6}s"
_ARROW = r"[ \t]*(?:--?>|[–—]>|→)[ \t]*"
# The groups of each are the start, the end, and any text on the same line.
_TIMINGS = tuple(
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        rf"^[ \t]*({_TIME}|[^\s\[]{{0,20}}(?= --> {_TIME})){_ARROW}(\S*)().*",
        r"^[ \t]*(\d+:\d\d:\d\d\.\d+),(\d+:\d\d:\d\d\.\d+)()[ \t]*$",
        rf"^[ \t]*\[({_TIME}|{_SECONDS}){_ARROW}([^\]\n]{{0,20}})\](.*)",
    )
)
_PRINTED = _TIMINGS[2]
_HEAD = 8000
_CLOCK = re.compile(rf"{_TIME}|{_SECONDS}")
_UNPADDED = re.compile(r"\d+:\d:\d+\.\d{1,3}|\d+:\d+:\d\.\d{1,3}")
_IDENTIFIER = re.compile(r"\d+|[\da-f-]{36}\S*")
_ASIDE = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[^\s>]{0,80})?\s([^>]{0,200})>")
_MARKUP = re.compile(r"</?(?:[a-zA-Z]{1,5}(?:[.\s][^<>]{0,200})?|\d[\d:.]{4,12})>|\{\\[^}]{0,80}\}")
_FLASH = 0.05
"""YouTube holds each finished line for less than this, in a cue of its own."""


class _Block(NamedTuple):
    """One cue as it is written."""

    start: str
    end: str
    lines: list[str]


def has_cues(text: str) -> bool:
    """Return whether the text is in one of the caption formats."""
    return text.lstrip().startswith("WEBVTT") or any(timing.search(text, 0, _HEAD) for timing in _TIMINGS)


def read_captions(text: str, path: Path) -> tuple[list[Speech], list[str]]:
    """Return the cues with their speakers, and notes on anything that could not be read."""
    timing = max(_TIMINGS, key=lambda one: len(one.findall(text, 0, _HEAD)))
    blocks, strays = _blocks(text, timing)
    is_vtt = text.lstrip().startswith("WEBVTT")
    named = not is_vtt and are_names([block.lines[0] if block.lines[1:] else "" for block in blocks])
    # Teams has written 1.050 s as 0:0:1.50.
    stamps = [stamp for block in blocks for stamp in block[:2]]
    unpadded = any(map(_UNPADDED.fullmatch, stamps)) and any(stamp[-4:-3] == "." for stamp in stamps)
    cues, lost = [], 0
    for start, end, lines in blocks:
        span = _seconds(start, unpadded), _seconds(end, unpadded)
        if span[0] is None or span[1] is None or span[1] < span[0]:
            lost += 1
        else:
            name, said = (lines[0], lines[1:]) if named and lines[1:] else ("", lines)
            cues += shared(Speech(span[0], span[1], None, ""), _voices("\n".join(said), name))
    notes = [f"{path.name}: {lost} of {len(blocks)} cues have a broken time and were left out"] * (lost > 0)
    if strays:
        notes.append(
            f"{path.name}: lines outside any cue were left out ({len(strays)}), such as {strays[0][:40]!r}"
        )
    return with_speakers(_without_rolling(cues)), notes


def _blocks(text: str, timing: re.Pattern[str]) -> tuple[list[_Block], list[str]]:
    """The cues, and the lines that belong to none. Only an empty line after its text ends a cue."""
    head, *parts = timing.split(text)
    starts, ends, inline, bodies = (parts[field::4] for field in range(4))
    if timing is _PRINTED:
        # The other lines are the program's own messages.
        return [_Block(a, b, [said.strip()]) for a, b, said in zip(starts, ends, inline, strict=True)], []
    numbered = _IDENTIFIER.fullmatch(head.strip().rpartition("\n")[2].strip()) is not None
    double_spaced = sum(body.startswith("\n\n") for body in bodies) * 2 > len(bodies)
    blocks, strays = [], []
    for number, (start, end, body) in enumerate(zip(starts, ends, bodies, strict=True), 1):
        body = _without_identifier(body, numbered) if number < len(bodies) else body
        first, *later = re.split(r"\n\n+|\n\s*\n(?=NOTE\b)", body.strip())
        if body.startswith("\n\n") and _ASIDE.match(first):
            first = ""
        after = [line for one in later if not _ASIDE.match(one) for line in _lines(one)]
        blocks.append(_Block(start, end, _lines(first) + (after if double_spaced else [])))
        strays += [] if double_spaced else after
    return blocks, strays


def _lines(text: str) -> list[str]:
    return [stripped for line in text.split("\n") if (stripped := line.strip())]


def _without_identifier(body: str, numbered: bool) -> str:
    """Remove the next cue's number or name from the text that lies between two timings."""
    before, _, last = body.rstrip().rpartition("\n")
    touches_next = body[len(body.rstrip()) :].count("\n") == 1
    set_apart = touches_next and not before.rpartition("\n")[2].strip()
    if _IDENTIFIER.fullmatch(last.strip()):
        return before if numbered or set_apart else body
    return before if set_apart and before.strip() else body


def _seconds(stamp: str, unpadded: bool) -> float | None:
    if unpadded and "." in stamp:
        whole, _, milliseconds = stamp.rpartition(".")
        stamp = f"{whole}.{milliseconds:0>3}"
    try:
        return parse_seconds(stamp) if _CLOCK.fullmatch(stamp.strip()) else None
    except StoryreelError:
        return None


def _voices(raw: str, speaker: str) -> list[tuple[str | None, str]]:
    """Split a cue's text among its speakers."""
    parts = _VOICE.split(raw)
    return [
        (html.unescape(name).strip() or None, text)
        for name, marked in zip([speaker, *parts[1::2]], parts[::2], strict=True)
        if (text := html.unescape(_MARKUP.sub("", marked)).strip())
    ]


def _without_rolling(cues: list[Speech]) -> list[Speech]:
    """Remove the repeats in scrolling captions, where each cue repeats the line before it."""
    repeats = [
        index
        for index in range(1, len(cues))
        if cues[index].text.split("\n")[0] == cues[index - 1].text.split("\n")[-1]
    ]
    flashes = sum(cues[index].end - cues[index].start < _FLASH for index in repeats)
    scrolls = len(repeats) * 2 > len(cues) and any("\n" in cue.text for cue in cues)
    if not scrolls and flashes * 4 <= len(cues):
        return cues
    fresh = {index: cues[index].text.partition("\n")[2] for index in repeats}
    return [cue._replace(text=text) for index, cue in enumerate(cues) if (text := fresh.get(index, cue.text))]
