"""Joining MP4 files from a pool of pieces on disk, each of which is made once."""

import json
import shutil
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from storyreel.core.errors import StoryreelError
from storyreel.render.mux import Labels, write_mp4
from storyreel.render.pieces import Coded, Damage, Piece, Unit
from storyreel.render.reel import Reel
from storyreel.render.tasks import digest
from storyreel.storage.files import atomic, write_text
from storyreel.video.workers import Reader


class StoredPiece(NamedTuple):
    """A piece and its file, which holds a line of JSON that lists the packets, and then their bytes."""

    piece: Piece
    path: Path

    @classmethod
    def of(cls, piece: Piece, work: Path) -> "StoredPiece":
        """Return the piece with the path of its file in the `work` folder."""
        return cls(piece, work / "pieces" / digest(*piece.identity))

    @property
    def place(self) -> tuple[Path, float]:
        return self.piece.place

    def make(self, reader: Reader) -> list[Damage]:
        units, damage = self.piece.make(reader)
        listing = json.dumps([[(tick, is_key, len(data)) for tick, is_key, data in units], damage])
        with atomic(self.path) as scratch:
            scratch.write_bytes(b"".join([listing.encode(), b"\n", *(unit.data for unit in units)]))
        return damage

    def load(self) -> Coded:
        """Return the packets in the file."""
        line, _, data = self.path.read_bytes().partition(b"\n")
        listed, damage = json.loads(line) if data else ([], [])
        edges = [0, *accumulate(size for _, _, size in listed)]
        if not data or edges[-1] != len(data):  # A power cut can leave a renamed file short.
            self.path.unlink(missing_ok=True)
            raise StoryreelError(f"{self.path}: this stored piece was incomplete; run the batch again")
        units = [
            Unit(tick, key, data[a:b]) for (tick, key, _), (a, b) in zip(listed, pairwise(edges), strict=True)
        ]
        return Coded(units, [Damage(*one) for one in damage])


class Assembly(NamedTuple):
    """The task of joining stored pieces into one viewer's MP4 file."""

    reel: Reel
    labels: Labels
    recipe: str
    path: Path
    work: Path
    twin: Path | None
    """Another viewer's file that, once made, is the same reel."""

    @property
    def place(self) -> tuple[Path, float]:
        return Path(self.recipe), 0.0

    def make(self, reader: Reader) -> list[Damage]:
        damage = []
        if self.twin and is_current(self.twin, self.recipe, self.work):
            with atomic(self.path) as scratch:
                shutil.copyfile(self.twin, scratch)
        else:
            damage = self.join(self.path)
        write_text(_receipt(self.path, self.work), _receipt_text(self.path, self.recipe))
        return damage

    def join(self, path: Path) -> list[Damage]:
        """Write the reel to `path`, and return the damage that was found in making its pieces."""
        made = ((placed, StoredPiece.of(placed.piece, self.work).load()) for placed in self.reel.pieces())
        return write_mp4(path, self.reel, self.labels, made)


def is_current(path: Path, recipe: str, work: Path) -> bool:
    """Return whether the file is there, was made to this recipe, and has not changed since."""
    receipt = _receipt(path, work)
    return path.is_file() and receipt.is_file() and receipt.read_text() == _receipt_text(path, recipe)


def _receipt(path: Path, work: Path) -> Path:
    return work / "receipts" / digest(path.relative_to(work.parent).as_posix())


def _receipt_text(path: Path, recipe: str) -> str:
    status = path.stat()
    return f"{recipe} {status.st_size} {status.st_mtime_ns}"
