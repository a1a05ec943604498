"""Why a file is no feed, in words that fit what it seems to be."""

import re

from storyreel.core.errors import StoryreelError
from storyreel.core.remedies import option
from storyreel.feeds.labels import domain_of_lines
from storyreel.feeds.logs.layout import Line, read_lines
from storyreel.feeds.logs.meaning import told
from storyreel.feeds.logs.phrases import Vocabulary
from storyreel.feeds.logs.stamps import TIME_OF_DAY
from storyreel.feeds.source import FeedFile

_SAMPLE = 200
_SPOKEN = re.compile(r"\b(?:I|you|we|us|let['’]?s|okay|thanks|yeah)\b", re.I)


def refusal(file: FeedFile) -> StoryreelError:
    """Return the error for a text that no reader took."""
    if re.match(r"\s*<(?:!doctype )?html", file.text, re.I):
        return StoryreelError(f"{file.path}: this is a web page; copy its text into a .txt file")
    if file.structured:
        return StoryreelError(
            f"{file.path}: not a known feed; give one from StatsBomb, Opta, Stats Perform, Wyscout, Sportec "
            "or Sportscode, a Whisper transcript, or a CSV with the columns time and type"
        )
    return StoryreelError(f"{file.path}: no events in it: {_cause(file)}")


def _cause(file: FeedFile) -> str:
    lines = read_lines("\n".join(file.text.split("\n", _SAMPLE)[:_SAMPLE]))
    timed = [line for line in lines if line.stamp]
    if not file.text.strip():
        return "it is empty"
    if timed and _is_talk(lines):
        return "it reads like a transcript, in a layout that is not known; export it as WebVTT or SRT"
    if timed:
        sport = f"the {file.domain.name} domain" if file.domain else "a bundled sport"
        return (
            f"few or none of its timed lines, such as {timed[0].text[:40]!r}, name something that {sport} "
            f"knows; write them like '12:30 goal Sam', or list your words in a file for {option('domain')}"
        )
    if sum(bool(TIME_OF_DAY.match(line)) for line in file.text.split("\n", _SAMPLE)) * 2 > len(lines):
        return (
            "its only times are times of day, at which its lines were posted; "
            "give each event its match minute or its time in the video, as in '12:30 goal Sam'"
        )
    if file.path.suffix.lower() in (".csv", ".tsv"):
        return "no row has a time; an event table needs the columns time and type"
    vocabulary = Vocabulary(file.domain or domain_of_lines([line.text for line in lines]))
    if 3 * sum(bool(told(line.text, vocabulary)) for line in lines) >= max(len(lines), 1):
        return "no line has a time; give each event one, as in '12:30 goal Sam'"
    return "no line has a time; give a log of timed events, or a transcript with times, such as WebVTT"


def _is_talk(lines: list[Line]) -> bool:
    """Return whether the lines are sentences, and many of them in the first or second person."""
    spoken = sum(bool(_SPOKEN.search(line.text)) for line in lines)
    sentences = sum(line.text.endswith((".", "?")) for line in lines)
    return 4 * spoken >= len(lines) and 3 * sentences >= len(lines)
