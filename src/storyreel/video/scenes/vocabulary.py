"""Everyday phrases that name themes, and against which a viewer's words are measured.

`python -m storyreel.video.scenes.vocabulary` writes the default encoder's embeddings of them, which ship.
"""

import functools
import hashlib

import numpy as np

from storyreel.core.arrays import Array
from storyreel.core.progress import Progress, silent
from storyreel.ranking.scenes.phrases import Vocabulary
from storyreel.storage.cache import Cache
from storyreel.video.scenes.encoder import Encoder, load_encoder
from storyreel.video.scenes.model import BUNDLED

SHIPPED = BUNDLED.parent


def vocabulary(encoder: Encoder, progress: Progress = silent) -> Vocabulary:
    """Return the phrases with this encoder's embeddings of them, which are worked out once."""
    name = _file_name(encoder)
    if (SHIPPED / name).is_file():
        return Vocabulary(_names(), np.load(SHIPPED / name).astype(np.float32))
    cache = Cache("vocabulary", name)
    if not (stored := cache.get("all")):
        cache.put("all", stored := {"embeddings": _embed(encoder, progress)})
    return Vocabulary(_names(), stored["embeddings"].astype(np.float32))


@functools.cache
def _names() -> list[str]:
    return (SHIPPED / "themes.txt").read_text("utf-8").splitlines()


def _file_name(encoder: Encoder) -> str:
    return f"themes-{hashlib.sha256(repr((encoder.fingerprint, _names())).encode()).hexdigest()[:12]}.npy"


def _embed(encoder: Encoder, progress: Progress) -> Array:
    rows = []
    for done, name in enumerate(_names(), 1):
        rows.append(encoder.phrase(name))
        progress("Learning the names of themes (once)", done / len(_names()))
    return np.array(rows, np.float16)


if __name__ == "__main__":
    default = load_encoder()
    np.save(SHIPPED / _file_name(default), _embed(default, silent))
