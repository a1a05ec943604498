"""The JSON of Whisper, WhisperX, whisper.cpp, Transformers and OpenAI's service."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from storyreel.core import limits
from storyreel.core.errors import StoryreelError
from storyreel.core.speech import Speech
from storyreel.core.time import LONGEST_TIME
from storyreel.core.wording import listed
from storyreel.feeds.transcripts.timing import in_milliseconds, until
from storyreel.storage.files import validated

_LISTS = ("segments", "transcription", "speakers", "chunks", "utterances", "words")
"""The keys under which the programs list what was said, the most telling first."""


@dataclass
class _Word:
    word: str = ""
    start: float | None = None
    end: float | None = None


@dataclass
class _Segment:
    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | int | None = None
    words: list[_Word] | None = field(default_factory=list)


def whisper_segments(data: Any) -> list[Any] | None:
    """Return the segments in parsed JSON, or None if it is not a transcript."""
    if isinstance(data, dict):
        lists = [data[key] for key in _LISTS if isinstance(data.get(key), list)]
        return next(filter(None, map(whisper_segments, lists)), [] if lists and not any(lists) else None)
    first = [row for row in data[:3] if isinstance(row, dict)] if isinstance(data, list) else []
    is_speech = any(
        row.keys() & {"text", "word"}
        and str(row.get("type", "transcript")).startswith("transcript")
        and (row.keys() & {"start", "offsets"} or isinstance(row.get("timestamp"), list))
        for row in first
    )
    return data if is_speech else None


def read_whisper(rows: list[Any], path: Path) -> tuple[list[Speech], list[str]]:
    """Return the speech in Whisper's segments, and notes on any whose times are wrong."""
    limits.CUES.check(len(rows), path)
    segments = validated(list[_Segment], [*map(_in_one_form, rows)], path)
    spans = [(one.start, one.end, one.text) for one in segments if one.start is not None and one.end]
    unit = 1000 if in_milliseconds(spans) and not any("offsets" in row for row in rows) else 1
    starts = [None if one.start is None else one.start / unit for one in segments]
    speech, mended, lost = [], [], []
    for number, (segment, start) in enumerate(zip(segments, starts, strict=True), 1):
        if start is None or not 0 <= start <= LONGEST_TIME:
            lost.append(number)
            continue
        speaker = None if segment.speaker is None else str(segment.speaker)
        cue = Speech(start, -1.0 if segment.end is None else segment.end / unit, speaker, segment.text)
        if start <= cue.end <= LONGEST_TIME:
            speech += (unit == 1 and _timed_words(cue, segment.words or [])) or [cue]
        else:
            speech.append(until(cue, starts[number] if number < len(starts) else None))
            mended += [] if segment.end is None else [number]
    if len(lost + mended) * 2 > len(segments):
        first = segments[(number := min(lost + mended)) - 1]
        fault = "has no start" if first.start is None else f"runs from {first.start} to {first.end}"
        raise StoryreelError(f"{path}: segment {number} {fault}; times must be numbers of seconds")
    faults = (("with no start were left out", lost), ("that end before they start were given an end", mended))
    return speech, [
        f"{path.name}: segments {fault}: {listed([*map(str, numbers)], 5, ', ')}"
        for fault, numbers in faults
        if numbers
    ]


def _in_one_form(row: Any) -> Any:
    """Convert the milliseconds of whisper.cpp, the pairs of Transformers, and single words."""
    match row:
        case {"offsets": {"from": int(start) | float(start), "to": int(end) | float(end)}} if (
            abs(start) + abs(end) < 2**53
        ):
            return {**row, "start": start / 1000, "end": end / 1000}
        case {"timestamp": [start, end]}:
            return {**row, "start": start, "end": end}
        case {"word": word}:
            return {"text": word, **row}
    return row


def _timed_words(cue: Speech, words: list[_Word]) -> list[Speech]:
    """Return the segment's words with their own times, if they spell its text.

    WhisperX gives numerals no time.
    """
    if [word.word.strip() for word in words] != cue.text.split():
        return []
    timed, now = [], cue.start
    for word in words:
        start = word.start if word.start is not None and now <= word.start <= cue.end else now
        now = word.end if word.end is not None and start <= word.end <= cue.end else start
        timed.append(Speech(start, now, cue.speaker, word.word))
    return timed
