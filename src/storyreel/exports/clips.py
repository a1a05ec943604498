"""Each clip as a video of its own, named by its reason: in a folder, or in a zip file."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar
from uuid import uuid4
from zipfile import ZipFile

from storyreel.core.errors import StoryreelError
from storyreel.core.plan import Plan
from storyreel.core.progress import Progress, silent
from storyreel.exports.base import Delivery
from storyreel.exports.mp4 import Mp4Exporter
from storyreel.render.composition import chapter_title
from storyreel.render.finish import ON, SCORE_ONLY
from storyreel.render.pieces import Damage
from storyreel.render.stored_pieces import Assembly
from storyreel.storage.file_names import safe_name
from storyreel.storage.files import atomic
from storyreel.video.workers import Reader

T = TypeVar("T")


def single_clips(plan: Plan) -> Iterator[tuple[str, Plan]]:
    """Yield a file name and a plan for each clip. Of the titles, a clip keeps only the running score."""
    if not plan.clips:
        raise StoryreelError("there are no clips to render: give a cut with at least one range")
    effects = plan.effects | ({"titles": SCORE_ONLY} if plan.effects.get("titles") == ON else {})
    digits = max(2, len(str(len(plan.clips))))
    for number, clip in enumerate(plan.clips, 1):
        title = chapter_title(plan, clip)
        name = safe_name(f"{number:0{digits}} {title.replace(':', ',').replace('/', '-')}")
        yield f"{name}.mp4", replace(plan, clips=(clip,), title=title, effects=effects)


def save_clips(plan: Plan, folder: Path, progress: Progress = silent) -> list[Path]:
    """Write each clip into `folder`, which is made if need be, and return the files."""
    return [single.save(folder / name, progress) for name, single in single_clips(plan)]


class ZipExporter(Mp4Exporter):
    """Writes the clips into one zip file, for a front that delivers one file."""

    def write(self, plan: Plan, path: Path, progress: Progress) -> None:
        render = super().write
        _zip(path, {name: partial(render, single, progress=progress) for name, single in single_clips(plan)})

    def deliver(self, plan: Plan, path: Path) -> Delivery:
        clips, needs, notes = {}, [], []
        for name, single in single_clips(plan):
            clips[name], pieces, remarks = self.assembly(single, path)
            needs += pieces
            notes += remarks
        return Delivery(_Archive(clips, path), needs, list(dict.fromkeys(notes)))


class _Archive(NamedTuple):
    """The task of joining stored pieces into one viewer's clips."""

    clips: dict[str, Assembly]
    path: Path

    @property
    def place(self) -> tuple[Path, float]:
        return self.path, 0.0

    def make(self, reader: Reader) -> list[Damage]:
        found = _zip(self.path, {name: assembly.join for name, assembly in self.clips.items()})
        return [one for damage in found for one in damage]


def _zip(path: Path, writers: Mapping[str, Callable[[Path], T]]) -> list[T]:
    """Put the file that each writer makes into a zip file, and return what the writers returned."""
    results = []
    with atomic(path) as scratch, ZipFile(scratch, "w") as archive:
        for name, write in writers.items():
            part = path.with_name(f".{uuid4().hex}.part")
            try:
                results.append(write(part))
                archive.write(part, name)
            finally:
                part.unlink(missing_ok=True)
    return results
