"""Reading a plan back from its JSON file."""

from dataclasses import replace
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.plan import Clip, Plan
from storyreel.core.time import LONGEST_TIME
from storyreel.files import check_version, read_json, validated


def load_plan(source: str | Path) -> Plan:
    """A video's name in the file counts from the plan's own folder."""
    path = Path(source)
    data = read_json(path)
    check_version(data, Plan.version, "plan", path)
    plan = validated(Plan, data, path)
    if not plan.clips:
        raise StoryreelError(f"{path}: this plan has no clips; make it again with storyreel cut")
    for number, clip in enumerate(plan.clips, 1):
        if not _is_range(clip.start, clip.end) or (
            clip.video and not _is_range(clip.video_start, clip.video_end)
        ):
            raise StoryreelError(
                f"{path}: clip {number}: its times must be seconds, each end after its start"
            )
    folder = path.absolute().parent
    return replace(
        plan,
        clips=tuple(_located(clip, folder) for clip in plan.clips),
        sources=tuple(str(folder / name) for name in plan.sources),
    )


def _is_range(start: float | None, end: float | None) -> bool:
    return start is not None and end is not None and -LONGEST_TIME <= start < end <= LONGEST_TIME


def _located(clip: Clip, folder: Path) -> Clip:
    return replace(clip, video=str(folder / clip.video)) if clip.video else clip
