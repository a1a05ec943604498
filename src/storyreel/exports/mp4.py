"""The reel itself, with a chapter for each clip and a subtitle track."""

import warnings
from dataclasses import replace
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.plan import Plan
from storyreel.core.progress import Progress
from storyreel.exports.base import Delivery, Exporter
from storyreel.render.composition import Composition
from storyreel.render.layout import labels_of, lay_out
from storyreel.render.pieces import describe_damage
from storyreel.render.run import render
from storyreel.render.stored_pieces import Assembly, StoredPiece, is_current
from storyreel.render.tasks import digest
from storyreel.video.workers import Reader

WORK_FOLDER = ".storyreel"
SLIP = 256
"""Samples, about 5 ms: with that much play, two encodings of a stretch of sound serve every reel."""


class Mp4Exporter(Exporter):
    """Renders one reel directly, or the reels of a batch from a shared pool of pieces."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._reader = Reader()
        self._first_with: dict[str, Path] = {}

    def write(self, plan: Plan, path: Path, progress: Progress) -> None:
        composition, with_picture = Composition.of(plan), path.suffix.lower() != ".m4a"
        if not with_picture:
            composition = replace(composition, finish=composition.finish.for_sound())
        layout = lay_out(composition, self._reader, progress)
        self._reader.close()
        reel = layout.reel._replace(with_picture=with_picture)
        if not reel.with_picture and not reel.settings.channels:
            raise StoryreelError(f"{path}: the recording has no sound; write an .mp4 instead")
        damage = render(reel, labels_of(plan.title, layout), path, progress)
        for note in (*layout.notes, *describe_damage(damage)):
            warnings.warn(note, stacklevel=2)

    def deliver(self, plan: Plan, path: Path) -> Delivery:
        assembly, needs, notes = self.assembly(plan, path)
        first = self._first_with.setdefault(assembly.recipe, path)
        if is_current(path, assembly.recipe, assembly.work):
            return Delivery(None, notes=notes)
        return Delivery(assembly._replace(twin=None if first == path else first), needs, notes)

    def assembly(self, plan: Plan, path: Path) -> tuple[Assembly, list[StoredPiece], list[str]]:
        """Return the task that joins a reel, the pieces that it needs, and any notes."""
        layout, work = lay_out(Composition.of(plan), self._reader), self.folder / WORK_FOLDER
        reel, labels = layout.reel._replace(slip=SLIP), labels_of(plan.title, layout)
        needs = [StoredPiece.of(placed.piece, work) for placed in reel.pieces()]
        recipe = digest([need.path.name for need in needs], labels)
        return Assembly(reel, labels, recipe, path, work, None), needs, layout.notes

    def close(self) -> None:
        self._reader.close()
