"""The JSON of Whisper, WhisperX and whisper.cpp."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from storyreel.core.errors import StoryreelError
from storyreel.core.speech import Speech
from storyreel.core.time import LONGEST_TIME
from storyreel.storage.files import validated


@dataclass
class _Word:
    word: str = ""
    start: float | None = None
    end: float | None = None


@dataclass
class _Segment:
    start: float
    end: float
    text: str
    speaker: str | int | None = None
    words: list[_Word] | None = field(default_factory=list)


def whisper_segments(data: Any) -> list[Any] | None:
    """Return the segments in parsed JSON, or None if it is not a transcript."""
    if isinstance(data, dict):
        data = data.get("segments", data.get("transcription"))
        if data == []:
            return []
    first = [row for row in data[:3] if isinstance(row, dict)] if isinstance(data, list) else []
    is_speech = any(
        "text" in row and "type" not in row and row.keys() & {"start", "offsets"} for row in first
    )
    return data if is_speech else None


def read_whisper(segments: list[Any], path: Path) -> list[Speech]:
    """Return the speech in Whisper's segments. `path` is named in any error."""
    speech = []
    for number, segment in enumerate(validated(list[_Segment], [*map(_in_seconds, segments)], path), 1):
        if not 0 <= segment.start <= segment.end <= LONGEST_TIME:
            raise StoryreelError(
                f"{path}: segment {number} runs from {segment.start} to {segment.end}; times must be seconds"
            )
        speaker = None if segment.speaker is None else str(segment.speaker)
        speech += _timed_words(segment, speaker) or [
            Speech(segment.start, segment.end, speaker, segment.text)
        ]
    return speech


def _in_seconds(segment: Any) -> Any:
    """Convert a segment of whisper.cpp, which counts milliseconds, to seconds."""
    match segment:
        case {"offsets": {"from": int(start), "to": int(end)}} if max(abs(start), abs(end)) < 2**53:
            return {**segment, "start": start / 1000, "end": end / 1000}
    return segment


def _timed_words(segment: _Segment, speaker: str | None) -> list[Speech]:
    """Return the segment's words with their own times, if they spell its text.

    WhisperX gives numerals no time.
    """
    words = segment.words or []
    if [word.word.strip() for word in words] != segment.text.split():
        return []
    timed, now = [], segment.start
    for word in words:
        start = word.start if word.start is not None and now <= word.start <= segment.end else now
        now = word.end if word.end is not None and start <= word.end <= segment.end else start
        timed.append(Speech(start, now, speaker, word.word))
    return timed
