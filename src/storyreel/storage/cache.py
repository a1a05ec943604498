"""The one cache: slow results, kept by chunk under the content of their inputs. It is safe to delete."""

import atexit
import hashlib
import logging
import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from storyreel.core.arrays import Array
from storyreel.core.errors import StoryreelError
from storyreel.storage.files import atomic

LARGEST_CACHE = 2**30
"""Bytes of analyses. Prepared models are not counted, and are never removed."""

log = logging.getLogger(__name__)


def cache_folder() -> Path:
    """Return the folder that `STORYREEL_CACHE` names, or else the user's cache folder."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("STORYREEL_CACHE") or user_cache_path("storyreel"))


def model_folder(name: str) -> Path:
    """Return where a model that was prepared from a download is kept."""
    folder = cache_folder() / "encoders" / name
    # A cache that is read-only may still hold the model.
    return folder if os.path.isdir(folder) and any(folder.glob("*.json")) else writable(folder.parent) / name


def writable(folder: Path) -> Path:
    """Return the folder if files can be written there, and otherwise one that lasts as long as this run."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        log.info("Nothing is kept in %s: %s", folder, error)
        return _for_this_run()
    return folder


@cache
def _for_this_run() -> Path:
    folder = tempfile.mkdtemp(prefix="storyreel-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


class Cache:
    """The chunks of one analysis. `keys` are plain values that name all that its results depend on."""

    def __init__(self, *keys: object) -> None:
        self._folder = cache_folder() / "analyses" / hashlib.sha256(ascii(keys).encode()).hexdigest()[:32]
        with suppress(OSError):
            os.utime(self._folder)

    def get(self, chunk: object) -> dict[str, Array] | None:
        """Return a chunk's arrays, or None if it is absent or damaged."""
        try:
            with np.load(self._folder / f"{chunk}.npz") as stored:
                return dict(stored)
        except (OSError, ValueError, TypeError, EOFError, BadZipFile):
            return None

    def put(self, chunk: object, arrays: Mapping[str, Array]) -> None:
        """Keep a chunk. Where the cache cannot be written, the run goes on without it."""
        is_new = not self._folder.is_dir()
        try:
            with atomic(self._folder / f"{chunk}.npz") as scratch, scratch.open("wb") as file:
                np.savez(file, **arrays)  # type: ignore[arg-type]
        except StoryreelError as error:
            log.info("Not cached: %s", error)
        if is_new:
            self._prune()

    def _prune(self) -> None:
        """Remove the analyses that were used longest ago, down to the limit."""
        size = 0
        with suppress(OSError):  # Another process may be pruning too.
            for folder in sorted(self._folder.parent.iterdir(), key=lambda entry: -entry.stat().st_mtime_ns):
                size += sum(file.stat().st_size for file in folder.glob("*.npz"))
                if size > LARGEST_CACHE and folder != self._folder:
                    shutil.rmtree(folder)
