"""Everyday phrases that name themes, and against which a viewer's words are measured.

`python -m storyreel.video.scenes.vocabulary` writes the default encoder's embeddings of them, which ship.
"""

import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from storyreel.core.arrays import Array
from storyreel.core.progress import Progress, silent
from storyreel.files import atomic, cache_folder
from storyreel.video.scenes.encoder import Encoder, load_encoder
from storyreel.video.scenes.model import BUNDLED

SHIPPED = BUNDLED.parent


class Vocabulary(NamedTuple):
    names: list[str]
    embeddings: Array

    def nearest(self, embedding: Array) -> str:
        return self.names[int(np.argmax(self.embeddings @ embedding))]


def vocabulary(encoder: Encoder, progress: Progress = silent) -> Vocabulary:
    cached = cache_folder() / "encoders" / _file_name(encoder)
    for path in (SHIPPED / cached.name, cached):
        with suppress(OSError, ValueError, EOFError):
            return Vocabulary(_names(), np.load(path).astype(np.float32))
    _write(encoder, cached, progress)
    return Vocabulary(_names(), np.load(cached).astype(np.float32))


@cache
def _names() -> list[str]:
    return (SHIPPED / "themes.txt").read_text("utf-8").splitlines()


def _file_name(encoder: Encoder) -> str:
    return f"themes-{hashlib.sha256(repr((encoder.fingerprint, _names())).encode()).hexdigest()[:12]}.npy"


def _write(encoder: Encoder, path: Path, progress: Progress) -> None:
    rows = []
    for done, name in enumerate(_names(), 1):
        rows.append(encoder.phrase(name))
        progress("Learning the names of themes (once)", done / len(_names()))
    with atomic(path) as scratch, scratch.open("wb") as file:
        np.save(file, np.array(rows, np.float16))


if __name__ == "__main__":
    default = load_encoder()
    _write(default, SHIPPED / _file_name(default), silent)
