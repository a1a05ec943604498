"""An editor's own cut, from a CMX 3600 EDL or an OpenTimelineIO file."""

import warnings
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from storyreel.core import limits
from storyreel.core.errors import StoryreelError
from storyreel.core.time import Span, format_seconds
from storyreel.cuts.edit_lists.use import Use
from storyreel.cuts.matching import files_named, path_parts, same_sources
from storyreel.video.probe import Source, probe


def read_edit_list(path: Path, video: Path | Sequence[Path] | None = None) -> list[Span]:
    """Return the ranges that an edit list shows, in its order and in video time.

    Several videos count as one recording. The frame rate and start timecode come from the list, or else from
    the video. That is the video given, or the one that the list names, if it is in the same folder.
    """
    sources = [probe(file) for file in ([video] if isinstance(video, str | Path) else video or ())]
    uses = _read(path)
    limits.CLIPS.check(len(uses), path)
    if not uses:
        raise StoryreelError(f"{path}: no clips in it; export the finished sequence as CMX 3600 EDL or OTIO")
    files = _match(uses, sources, path)
    starts = list(accumulate((source.duration for source in sources), initial=0.0))
    spans = []
    for use in uses:
        if use.name in files:
            source = sources[files[use.name]] if sources else _beside(path, use.name)
            start, end = use.video_times(source)
            if start < -0.001 or (source and start >= source.duration):
                raise StoryreelError(
                    f"{path}: a clip at {format_seconds(start)} lies outside its video; check the video, and "
                    "that it still has the start timecode that the list was made with"
                )
            spans.append(Span(1, starts[files[use.name]] + max(start, 0.0), starts[files[use.name]] + end))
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
    seconds: Counter[str] = Counter()
    for use in uses:
        seconds[spellings[use.name]] += round(use.seconds)
    return {name: 0 for name, spelling in spellings.items() if spelling == seconds.most_common(1)[0][0]}


def _beside(path: Path, name: str) -> Source | None:
    try:
        return probe(path.parent / path_parts(name)[-1])
    except (StoryreelError, OSError):
        return None
