"""WebVTT, SRT and SBV."""

import html
import io
import re
from collections import Counter
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.speech import Speech
from storyreel.core.time import parse_seconds

_TIME = r"\d{1,4}:\d[\d:.,]{0,12}"
_TIMINGS = {
    "srt": re.compile(rf"^[ \t]*{_TIME}[ \t]*--?>.*", re.MULTILINE),
    "sbv": re.compile(r"^[ \t]*\d+:\d\d:\d\d\.\d+,\d+:\d\d:\d\d\.\d+", re.MULTILINE),
}
_VOICE = re.compile(r"<v(?:\.[^\s>]{0,80})?\s([^>]{0,200})>")
_MARKUP = re.compile(r"</?(?:[a-zA-Z]{1,5}(?:[.\s][^<>]{0,200})?|\d[\d:.]{4,12})>|\{\\[^}]{0,80}\}")
_LABEL = re.compile(r"(?:>>\s*|-\s+)?(?:\(([^()\n]{1,60})\)\n|\[?([^:\n?!]{1,80}?)\]?[:：](?:\s+|$))")
_LONGEST_UNUSUAL_NAME = 4


def caption_format(text: str) -> str | None:
    """Return the name of the text's caption format, such as "vtt", or None."""
    if text.lstrip().startswith("WEBVTT"):
        return "vtt"
    return next((name for name, timing in _TIMINGS.items() if timing.search(text, 0, 2000)), None)


def read_captions(text: str, path: Path) -> tuple[list[Speech], list[str]]:
    """Return the cues with their speakers, and a note on any that could not be read."""
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    kind = caption_format(text) or {".srt": "srt", ".sbv": "sbv"}.get(path.suffix.lower(), "vtt")
    tidy = "\n".join(line.strip() for line in text.strip().split("\n"))
    try:
        captions = webvtt.from_buffer(io.StringIO(tidy), format=kind).captions
        timed = [(parse_seconds(cue.start), parse_seconds(cue.end), cue.raw_text) for cue in captions]
    except (MalformedFileError, MalformedCaptionError, ValueError) as error:
        raise StoryreelError(
            f"{path}: not valid {kind.upper()} ({str(error)[:120]}); export the transcript again"
        ) from None
    cues = [cue for start, end, raw in timed if end >= start for cue in _voices(start, end, raw)]
    written = len(_TIMINGS.get(kind, _TIMINGS["srt"]).findall(tidy))
    lost = written - sum(end >= start for start, end, _ in timed)
    notes = [f"{path.name}: {lost} of {written} cues have a broken time and were left out"] * (lost > 0)
    return _with_labels(_without_rolling(cues)), notes


def _voices(start: float, end: float, raw: str) -> list[Speech]:
    """Split a cue among its speakers, who share its time in proportion to their text."""
    parts = _VOICE.split(raw)
    said = [
        (html.unescape(name).strip() or None, text)
        for name, marked in zip(["", *parts[1::2]], parts[::2], strict=True)
        if (text := html.unescape(_MARKUP.sub("", marked)).strip())
    ]
    pace = (end - start) / max(1, sum(len(text) for _, text in said))
    cues = []
    for name, text in said:
        cues.append(Speech(start, min(end, start + pace * len(text)), name, text))
        start = cues[-1].end
    return cues


def _without_rolling(cues: list[Speech]) -> list[Speech]:
    """Remove the repeats in scrolling captions, where each cue repeats the line before it."""
    repeats = [
        index
        for index in range(1, len(cues))
        if cues[index].text.split("\n")[0] == cues[index - 1].text.split("\n")[-1]
    ]
    if len(repeats) * 2 <= len(cues) or not any("\n" in cue.text for cue in cues):
        return cues
    fresh = {index: cues[index].text.partition("\n")[2] for index in repeats}
    return [cue._replace(text=text) for index, cue in enumerate(cues) if (text := fresh.get(index, cue.text))]


def _with_labels(cues: list[Speech]) -> list[Speech]:
    """Read "Name: text" as a speaker, if the file uses that form. A name applies until the next one."""
    if sum(cue.speaker is not None for cue in cues) * 2 > len(cues):
        return cues
    labels = [_LABEL.match(cue.text) for cue in cues]
    names = [(label[1] or label[2]).strip() if label else None for label in labels]
    counts = Counter(name for name in names if name)
    on_every_cue = counts.total() * 2 > len(cues)
    if not on_every_cue:
        counts = Counter({name: count for name, count in counts.items() if _is_capitalised(name)})
        if not any(count > 1 for count in counts.values()) or not (names[0] or len(counts) > 1):
            return cues
    speaker, labelled = None, []
    for cue, label, name in zip(cues, labels, names, strict=True):
        if label and name in counts:
            speaker, cue = name, cue._replace(text=cue.text[label.end() :])
        labelled.append(cue._replace(speaker=cue.speaker or speaker))
    return labelled


def _is_capitalised(name: str) -> bool:
    parts = name.split()
    return len(parts) <= _LONGEST_UNUSUAL_NAME and not (parts[0][0].islower() or parts[-1][0].islower())
