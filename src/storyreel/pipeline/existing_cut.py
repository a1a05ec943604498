"""A plan or a cut table, aligned with its video, with its ranges taken exactly."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.core.plan import Clip, Plan
from storyreel.core.progress import Progress, silent
from storyreel.core.remedies import option
from storyreel.core.time import format_seconds
from storyreel.core.timeline import Timeline
from storyreel.domains import load_domain
from storyreel.pipeline.inputs import footage
from storyreel.pipeline.options import Options
from storyreel.pipeline.relinking import relinked
from storyreel.storage.files import require_file
from storyreel.storage.fingerprint import has_content, sized_fingerprint
from storyreel.storage.footage import locate

CLOCKED_DOMAIN = "soccer"
"""Whose periods an on-screen clock is read by, since a cut names no domain."""


def load_cut(
    cut: str | Path,
    videos: Sequence[str | Path] = (),
    options: Options = Options(),
    progress: Progress = silent,
) -> Plan:
    """Return the plan in a plan file, a cut table or an edit list.

    `videos` give a cut its footage, or replace the files that a plan names. Of the options, `kickoff`,
    `audio_track` and `effect` apply.
    """
    path = Path(cut)
    given = [video if video.is_dir() else require_file(video) for video in map(Path, videos)]
    chosen, left_out = footage(given, keep_order=True)
    files = [file.absolute() for file in chosen]
    plan = _read(path, files)
    named = dict.fromkeys(clip.video for clip in plan.clips if clip.video)
    sources = (*plan.sources, str(path.absolute()), *named, *map(str, files))
    plan = replace(
        plan,
        sources=sources,
        notes=(*plan.notes, *left_out),
        audio_track=options.audio_track or plan.audio_track,
        effects=plan.effects | options.effects,
    )
    if not files:
        return plan
    if not options.kickoff and all(clip.video_start is not None for clip in plan.clips):
        return relinked(plan, path, files, is_typed=path.suffix.lower() != ".json")
    if not options.kickoff and plan.on_video_clock and len(files) == 1:
        video, fingerprint = str(files[0]), sized_fingerprint(files[0])
        clips = (
            replace(clip, video=video, fingerprint=fingerprint, video_start=clip.start, video_end=clip.end)
            for clip in plan.clips
        )
        return replace(plan, clips=tuple(clips))
    return _align(plan, path, files, options, progress)


def _read(path: Path, videos: Sequence[Path]) -> Plan:
    if path.suffix.lower() == ".json":
        from storyreel.storage.plan_file import load_plan

        return load_plan(path)
    from storyreel.cuts.cut_table import read_cut

    table = read_cut(path, videos)
    clips = [Clip(*span, reason=f"Clip {number}") for number, span in enumerate(table.spans, 1)]
    found = cache(partial(locate, path.absolute().parent))
    for index, (name, start, end, fingerprint) in enumerate(table.filmed):
        video = str(found(name, fingerprint))
        clips[index] = replace(
            clips[index], video=video, video_start=start, video_end=end, fingerprint=fingerprint
        )
    return Plan(tuple(clips), title=path.stem, on_video_clock=table.on_video_clock)


def _align(plan: Plan, path: Path, files: Sequence[Path], options: Options, progress: Progress) -> Plan:
    from storyreel.pipeline.evidence import aligned
    from storyreel.timeline.alignment import outside_notes
    from storyreel.video.recording import Recording

    marks = [Event("clip", (clip.start + clip.end) / 2, clip.period) for clip in plan.clips]
    timeline = Timeline.of(load_domain(CLOCKED_DOMAIN), marks, on_video_clock=plan.on_video_clock)
    recording, notes = aligned(Recording(files), timeline, options, progress)
    notes += outside_notes(recording, timeline, bool(options.kickoff))
    clips = []
    for clip in plan.clips:
        parts = recording.place([clip])
        if sum(part.seconds for part in parts) < clip.seconds - 0.05:
            where = f"{format_seconds(clip.start)} to {format_seconds(clip.end)} of period {clip.period}"
            raise StoryreelError(
                f"{path}: the clip at {where} is not all in the video; "
                f"check {option('kickoff')} and {option('video')}"
            )
        clips += parts
        if clip.fingerprint and not any(
            has_content(Path(part.video or ""), clip.fingerprint) for part in parts
        ):
            name = Path(parts[0].video or "").name
            notes.append(f"{name} is not the video that period {clip.period} was cut from, but it is used.")
    return replace(plan, clips=tuple(clips), notes=(*plan.notes, *dict.fromkeys(notes)))
