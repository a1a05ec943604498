"""Putting the videos that the user names in the place of those that a cut names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from storyreel.core.errors import StoryreelError
from storyreel.core.plan import Clip, Plan
from storyreel.core.remedies import option
from storyreel.cuts.matching import files_named
from storyreel.storage.fingerprint import has_content, sized_fingerprint
from storyreel.storage.footage import distinct_names

Key = TypeVar("Key")
Footage = tuple[str, str | None]
"""A video as a cut knows it: its path, and its fingerprint if it has one."""


def relinked(plan: Plan, cut: Path, files: Sequence[Path], is_typed: bool = False) -> Plan:
    """Return the plan with its clips in these files, and a note on each that is not the one it was cut from.

    Files are matched by content, then by name, and only then by their order in the recording. Where
    people may have typed the names, as in a table, a name that fits just one file comes first.
    """
    named = list(dict.fromkeys(_footage(clip) for clip in sorted(plan.clips, key=lambda clip: clip.span)))
    names, labels = distinct_names(video for video, _ in named), distinct_names(files)
    found = {one: file for one in named for file in files[::-1] if one[1] and has_content(file, one[1])}
    clear = _by_name({video: video for video in names}, files) if is_typed else {}
    found |= {one: clear[one[0]] for one in named if one[0] in clear}
    same = {one for one, file in found.items() if one[1] and has_content(file, one[1])}
    spare = [file for file in files if file not in found.values()]
    found |= _by_name({one: one[0] for one in named if one not in found}, spare)
    left, spare = [one for one in named if one not in found], [f for f in spare if f not in found.values()]
    if left and spare and len(left) != len(spare):
        raise StoryreelError(
            f"{cut}: it is not clear which file stands for {names[left[0][0]]}; give {option('video')} once "
            f"for each of {', '.join(names[video] for video, _ in left[:5])}, by name or in that order"
        )
    guessed = dict(zip(left, spare, strict=False))
    found |= guessed
    notes = [
        f"{labels[str(file)]} is not the video that the plan was cut from; it is used for {names[one[0]]}."
        if one[1]
        else f"{labels[str(file)]} is used for {names[one[0]]}, by its place in the order."
        for one, file in found.items()
        if one not in same and (one[1] or (one in guessed and len(guessed) > 1))
    ]
    clips = (
        replace(clip, video=str(file), fingerprint=sized_fingerprint(file))
        if (file := found.get(_footage(clip)))
        else clip
        for clip in plan.clips
    )
    return replace(plan, clips=tuple(clips), notes=(*plan.notes, *notes))


def _by_name(names: Mapping[Key, str], files: Sequence[Path]) -> dict[Key, Path]:
    """The file for each name that fits just one, which no other name fits."""
    fits = {key: files_named(name, files) for key, name in names.items()}
    return {key: files[fit[0]] for key, fit in fits.items() if len(fit) == 1 == [*fits.values()].count(fit)}


def _footage(clip: Clip) -> Footage:
    return clip.video or "", clip.fingerprint
