"""Who is speaking, where a transcript writes that in its text."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from storyreel.core.speech import Speech
from storyreel.feeds.transcripts.timing import shared

_CHANGE = ">>"
"""The captioners' mark for a change of speaker. With a number, it stands for a speaker who is not named."""
_BEFORE_CHANGE = re.compile(r"\s+(?=>>)")
_MARKED = re.compile(r"^>>|\n>>|[.?!] >> ")
"""Elsewhere in a line, and nowhere else, it may be a part of what was said."""
_LABEL = re.compile(r"(?:>>+\s*|-\s+)?(?:\(([^()\n]{1,60})\)\n|\[?([^:\n?!]{1,80}?)\]?[:：](?:\s+|$))")
_NUMBERED = re.compile(r"^[\[(](speaker[ _][\d?]{1,3})[\])]:?\s*", re.IGNORECASE)
_NOT_IN_A_NAME = re.compile(r"[:?!]|\d{4}|\w{3}\.$|,$|^[\W\d]")
_LONGEST_UNUSUAL_NAME = 4


def with_speakers(cues: list[Speech]) -> list[Speech]:
    """Return the cues with the speakers that their text names or marks, and without those names and marks."""
    if any(_MARKED.search(cue.text) for cue in cues):
        cues = [
            part
            for cue in cues
            for part in shared(cue, [(cue.speaker, text) for text in _BEFORE_CHANGE.split(cue.text)])
        ]
    names = _names(cues)
    speaker, labelled = None, []
    for number, (cue, (name, skipped)) in enumerate(zip(cues, names, strict=True)):
        if name:
            speaker, cue = name, cue._replace(text=cue.text[skipped:])
        elif cue.text.startswith(_CHANGE):
            speaker, cue = f"{_CHANGE}{number}", cue._replace(text=cue.text.lstrip("> "))
        labelled.append(cue._replace(speaker=cue.speaker or speaker))
    return labelled


def without_stand_ins(speech: Iterable[Speech]) -> list[Speech]:
    """Return the speech with no speaker where only a change was marked, and that change as `starts_turn`."""
    said, seen = [], set()
    for one in speech:
        is_stand_in = (one.speaker or "").startswith(_CHANGE)
        said.append(one._replace(speaker=None, starts_turn=one.speaker not in seen) if is_stand_in else one)
        seen.add(one.speaker)
    return said


def is_name(text: str) -> bool:
    """Return whether the text looks like a name even if it is seen only once."""
    return _is_capitalised(text) and not _NOT_IN_A_NAME.search(text)


def are_names(lines: Sequence[str]) -> bool:
    """Return whether these lines, one from each turn, are the speakers' names."""
    counts = Counter(lines)
    named = sum(
        is_name(line) or (counts[line] > 2 and line[:1].isalpha() and len(line) < 60) for line in lines
    )
    return named > 0.9 * len(lines) and (len(lines) < 10 or len(counts) < 0.8 * len(lines))


def _names(cues: list[Speech]) -> list[tuple[str | None, int]]:
    """Each cue's name and the characters that it takes up, if the file uses the form "Name: text"."""
    nobody: list[tuple[str | None, int]] = [(None, 0)] * len(cues)
    if sum(cue.speaker is not None for cue in cues) * 2 > len(cues):
        return nobody
    labels = [_NUMBERED.match(cue.text) or _LABEL.match(cue.text) for cue in cues]
    found = [(label[label.lastindex or 0].strip(), label.end()) if label else ("", 0) for label in labels]
    counts = Counter(name for name, _ in found if name)
    if counts.total() * 2 <= len(cues):
        counts = Counter({name: count for name, count in counts.items() if _is_capitalised(name)})
        if not any(count > 1 for count in counts.values()) or not (found[0][0] or len(counts) > 1):
            return nobody
    return [(name, skipped) if name in counts else (None, 0) for name, skipped in found]


def _is_capitalised(name: str) -> bool:
    parts = name.split()
    return 0 < len(parts) <= _LONGEST_UNUSUAL_NAME and not (parts[0][0].islower() or parts[-1][0].islower())
