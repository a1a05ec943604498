"""The plan itself, as JSON. Nothing is lost: `load_plan` gives the same plan back."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any

from storyreel.core.plan import Plan
from storyreel.core.progress import Progress
from storyreel.files import write_text


def write(plan: Plan, path: Path, progress: Progress) -> None:
    write_text(path, plan_text(plan, path, indent=1))


def plan_text(plan: Plan, path: Path, indent: int | None = None) -> str:
    """Unindented text is several times quicker to make, which counts for a whole audience."""
    return json.dumps(plan_data(plan, path.absolute().parent), indent=indent, ensure_ascii=False) + "\n"


def plan_data(plan: Plan, folder: Path) -> dict[str, Any]:
    """Files under `folder` are named from there, so that the folder can move."""

    def named(file: str) -> str:
        whole = Path(file).absolute()
        return whole.relative_to(folder).as_posix() if whole.is_relative_to(folder) else str(whole)

    clips = [
        {
            **_fields(clip),
            "video": clip.video and named(clip.video),
            "events": [_fields(event) for event in clip.events],
        }
        for clip in plan.clips
    ]
    return {
        "version": plan.version,
        **_fields(plan),
        "clips": clips,
        "sources": [named(file) for file in plan.sources],
    }


def _fields(item: Any) -> dict[str, Any]:
    return {field.name: getattr(item, field.name) for field in fields(item)}
