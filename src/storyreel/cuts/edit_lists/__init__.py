"""An editor's own cut, from a CMX 3600 EDL or an OpenTimelineIO file."""

import warnings
from collections.abc import Sequence
from itertools import accumulate
from mimetypes import guess_type
from pathlib import Path

from storyreel.core import limits
from storyreel.core.errors import StoryreelError
from storyreel.core.time import Span, format_seconds
from storyreel.core.wording import listed
from storyreel.cuts.edit_lists.use import GIVE_VIDEO, Use
from storyreel.cuts.matching import files_named, path_parts, same_sources
from storyreel.video.probe import Source, probe


def read_edit_list(
    path: Path, video: Path | Sequence[Path] | None = None, may_assume: bool = False
) -> list[Span]:
    """Return the ranges that an edit list shows, in its order and in video time.

    Several videos count as one recording. The frame rate and start timecode come from the list, or else from
    the video. That is the video given, or the one that the list names, if it is in the same folder.
    With neither, the list is refused, unless it `may_assume` them: enough to learn from, but not to cut by.
    """
    sources = [probe(file) for file in ([video] if isinstance(video, str | Path) else video or ())]
    uses = _read(path)
    limits.CLIPS.check(len(uses), path)
    if not uses:
        raise StoryreelError(f"{path}: no clips in it; export the finished sequence as CMX 3600 EDL or OTIO")
    files = _match(uses, sources, path)
    starts = list(accumulate((source.duration for source in sources), initial=0.0))
    spans, assumed = [], dict[str, None]()
    for use in uses:
        if use.name in files:
            source = sources[files[use.name]] if sources else _beside(path, use.name)
            start, end = use.video_times(source, assumed.setdefault)
            if start < -0.001 or (source and start >= source.duration):
                raise StoryreelError(
                    f"{path}: a clip at {format_seconds(start)} lies outside its video; check the video, and "
                    "that it still has the start timecode that the list was made with"
                )
            spans.append(Span(1, starts[files[use.name]] + max(start, 0.0), starts[files[use.name]] + end))
    if assumed and not may_assume:
        raise StoryreelError(f"{path}: its timecodes cannot be placed without its video; {GIVE_VIDEO}")
    if assumed:
        warnings.warn(f"{path}: it is assumed to have {' and '.join(assumed)}; {GIVE_VIDEO}", stacklevel=2)
    if any(use.is_retimed for use in uses if use.name in files):
        warnings.warn(f"{path}: its slow or fast motion plays at normal speed", stacklevel=2)
    if others := sorted({path_parts(use.name)[-1] or "unnamed" for use in uses if use.name not in files}):
        warnings.warn(f"{path}: clips from other sources are left out: {', '.join(others[:5])}", stacklevel=2)
    return spans


def _read(path: Path) -> Sequence[Use]:
    if path.suffix.lower() == ".otio":
        from storyreel.cuts.edit_lists.otio import read_otio

        return read_otio(path)
    from storyreel.cuts.edit_lists.edl import read_edl

    return read_edl(path)


def _match(uses: Sequence[Use], sources: Sequence[Source], path: Path) -> dict[str, int]:
    """The list's names for the recording, and which of its files each is. Titles and music are left out."""
    spellings = same_sources(use.name for use in uses)
    paths = [source.path for source in sources]
    fits = {name: files_named(name, paths) for name in dict.fromkeys(spellings.values())}
    for name, fit in fits.items():
        # Two sources of one name must not become one file.
        rivals = [
            other for other in fits if fits[other] == fit and path_parts(other)[-1] == path_parts(name)[-1]
        ]
        if len(fit) > 1 or (fit and len(rivals) > 1):
            raise StoryreelError(
                f"{path}: it is not clear which video is {name}; "
                "give each video of that name, in the folder that the list names"
            )
    if named := {name: fits[spelling][0] for name, spelling in spellings.items() if fits[spelling]}:
        return named
    if len(sources) > 1:
        raise StoryreelError(f"{path}: it names none of these videos; give them the names that it uses")
    only = _only_footage(list(fits), path, has_video=bool(sources))
    return {name: 0 for name, spelling in spellings.items() if spelling == only}


def _only_footage(names: Sequence[str], path: Path, has_video: bool) -> str:
    """The one source that can be the recording, where no video has the name of any."""
    kinds = {name: guess_type(path_parts(name)[-1])[0] or "" for name in names}
    footage = [name for name in names if not kinds[name].startswith(("image", "audio"))] or names
    if not has_video:
        footage = [name for name in footage if files_named(name, [path])] or footage
    if len(footage) > 1:
        found = listed([path_parts(name)[-1] or "unnamed" for name in footage], 5, ", ")
        remedy = (
            "give the video the name that the list has for it"
            if has_video
            else "give the list its video's name"
        )
        raise StoryreelError(f"{path}: it uses {found}, and it is not clear which is the recording; {remedy}")
    return footage[0]


def _beside(path: Path, name: str) -> Source | None:
    try:
        return probe(path.parent / path_parts(name)[-1])
    except (StoryreelError, OSError):
        return None
