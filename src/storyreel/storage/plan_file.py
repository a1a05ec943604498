"""A plan as JSON, which may be passed on: `load_plan` gives back what `plan_text` wrote."""

import json
import os
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from storyreel.core import limits
from storyreel.core.errors import StoryreelError
from storyreel.core.plan import FILE_EFFECTS, Plan
from storyreel.core.time import LONGEST_TIME
from storyreel.storage.files import HASHED, check_version, hashed_path, read_json, validated
from storyreel.storage.fingerprint import sized_fingerprint
from storyreel.storage.footage import locate, relative_name, remember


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
    folder = Path(os.path.realpath(path.parent))
    videos = {key: str(locate(folder, *key)) for key in _footage(plan)}
    known = validated(dict[str, str], data.get("fingerprints", {}), path)
    return replace(
        plan,
        version=Plan.version,
        clips=tuple(
            replace(clip, video=videos[clip.video, clip.fingerprint]) if clip.video else clip
            for clip in plan.clips
        ),
        sources=tuple(name if name.startswith(HASHED) else str(folder / name) for name in plan.sources),
        effects=plan.effects
        | {name: str(locate(folder, file, known.get(name))) for name, file in _files(plan)},
    )


def plan_text(plan: Plan, path: Path, indent: int | None = None) -> str:
    """Return the content of a plan file that will be saved at `path`."""
    return json.dumps(plan_data(plan, path.absolute().parent), indent=indent, ensure_ascii=False) + "\n"


def plan_data(plan: Plan, folder: Path) -> dict[str, Any]:
    """Return the plan as JSON values, for a file in `folder`. They name no folder outside it."""
    videos = {
        key: dict(zip(("video", "fingerprint"), _stored(folder, *key), strict=True)) for key in _footage(plan)
    }
    files = {name: _stored(folder, file, None) for name, file in _files(plan)}
    clips = [
        {
            **{
                name: value for name, value in _fields(clip).items() if name not in ("score", "crop") or value
            },
            **(videos[clip.video, clip.fingerprint] if clip.video else {}),
            "events": [_fields(event) for event in clip.events],
        }
        for clip in plan.clips
    ]
    return {
        "version": plan.version,
        **{name: value for name, value in _fields(plan).items() if name != "effects"},
        **(
            {"effects": plan.effects | {name: file for name, (file, _) in files.items()}}
            if plan.effects
            else {}
        ),
        **({"fingerprints": {name: content for name, (_, content) in files.items()}} if files else {}),
        "clips": clips,
        "sources": [
            file if file.startswith(HASHED) else relative_name(file, folder) or hashed_path(file)
            for file in plan.sources
        ],
    }


def _files(plan: Plan) -> list[tuple[str, str]]:
    return [(name, value) for name, value in plan.effects.items() if name in FILE_EFFECTS]


def _footage(plan: Plan) -> set[tuple[str, str | None]]:
    return {(clip.video, clip.fingerprint) for clip in plan.clips if clip.video}


def _stored(folder: Path, path: str, fingerprint: str | None) -> tuple[str, str | None]:
    """The name and the fingerprint by which a file is found again."""
    file, name = Path(path), relative_name(path, folder)
    if file.is_file():
        fingerprint = fingerprint or sized_fingerprint(file)
        if not name:
            remember(file, fingerprint)
    return name or file.name, fingerprint


def _fields(item: Any) -> dict[str, Any]:
    return {
        field.name: getattr(item, field.name) for field in fields(item) if field.metadata.get("stored", True)
    }


def _without_nulls(item: dict[str, Any]) -> dict[str, Any]:
    """Drop null values, so that those fields take their defaults."""
    return {name: value for name, value in item.items() if value is not None}


def _is_range(start: float | None, end: float | None) -> bool:
    return start is not None and end is not None and -LONGEST_TIME <= start < end <= LONGEST_TIME
