"""A plan as JSON. Nothing is lost: `load_plan` gives back what `plan_text` wrote."""

import json
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from storyreel.core import limits
from storyreel.core.errors import StoryreelError
from storyreel.core.plan import FILE_EFFECTS, Clip, Plan
from storyreel.core.time import LONGEST_TIME
from storyreel.storage.files import check_version, read_json, validated


def load_plan(source: str | Path) -> Plan:
    """Return the plan in a JSON file. The videos that it names are looked for from the file's own folder."""
    path = Path(source)
    data = read_json(path, _without_nulls)
    check_version(data, Plan.version, "plan", path)
    limits.CLIPS.check(len(clips) if isinstance(clips := data.get("clips"), list) else 0, path)
    plan = validated(Plan, data, path)
    if not plan.clips:
        raise StoryreelError(f"{path}: this plan has no clips; cut it again")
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
        effects=_with_files(plan.effects, lambda name: str(folder / name)),
    )


def plan_text(plan: Plan, path: Path, indent: int | None = None) -> str:
    """Return the content of a plan file that will be saved at `path`."""
    return json.dumps(plan_data(plan, path.absolute().parent), indent=indent, ensure_ascii=False) + "\n"


def plan_data(plan: Plan, folder: Path) -> dict[str, Any]:
    """Return the plan as JSON values. Paths under `folder` are made relative, so that it can be moved."""

    def named(file: str) -> str:
        whole = Path(file).absolute()
        return whole.relative_to(folder).as_posix() if whole.is_relative_to(folder) else str(whole)

    clips = [
        {
            **{
                name: value for name, value in _fields(clip).items() if name not in ("score", "crop") or value
            },
            "video": clip.video and named(clip.video),
            "events": [_fields(event) for event in clip.events],
        }
        for clip in plan.clips
    ]
    return {
        "version": plan.version,
        **{name: value for name, value in _fields(plan).items() if name != "effects"},
        **({"effects": _with_files(plan.effects, named)} if plan.effects else {}),
        "clips": clips,
        "sources": [named(file) for file in plan.sources],
    }


def _with_files(effects: dict[str, str], rename: Callable[[str], str]) -> dict[str, str]:
    return {name: rename(value) if name in FILE_EFFECTS else value for name, value in effects.items()}


def _fields(item: Any) -> dict[str, Any]:
    return {
        field.name: getattr(item, field.name) for field in fields(item) if field.metadata.get("stored", True)
    }


def _without_nulls(item: dict[str, Any]) -> dict[str, Any]:
    """Drop null values, so that those fields take their defaults."""
    return {name: value for name, value in item.items() if value is not None}


def _is_range(start: float | None, end: float | None) -> bool:
    return start is not None and end is not None and -LONGEST_TIME <= start < end <= LONGEST_TIME


def _located(clip: Clip, folder: Path) -> Clip:
    return replace(clip, video=str(folder / clip.video)) if clip.video else clip
