"""Where analyses are kept: by the content of the file, and within a limit of size."""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path

from storyreel.files import cache_folder, require_file, write_text

LARGEST_CACHE = 2**30
MOST_NAMES = 10_000


def fingerprint(path: Path) -> str:
    """The file's SHA-256. It is remembered for as long as the file stays untouched."""
    status = require_file(path).stat()
    stamp = (path.resolve(), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    note = cache_folder() / "fingerprints" / hashlib.sha256(ascii(stamp).encode()).hexdigest()
    with suppress(OSError):
        if len(known := note.read_text("ascii", "ignore")) == 64:
            return known
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    write_text(note, digest)
    with suppress(OSError):  # Another process may be pruning too.
        for old in _newest_first(note.parent)[MOST_NAMES:]:
            old.unlink()
    return digest


def analysis_folder(*keys: object) -> Path:
    folder = cache_folder() / "scenes" / hashlib.sha256(repr(keys).encode()).hexdigest()[:32]
    if folder.is_dir():
        with suppress(OSError):
            folder.touch()
    return folder


def prune(kept: Path) -> None:
    """Remove the analyses that were used longest ago, down to the limit."""
    size = 0
    with suppress(OSError):
        for folder in _newest_first(kept.parent):
            size += sum(file.stat().st_size for file in folder.glob("*.npz"))
            if size > LARGEST_CACHE and folder != kept:
                shutil.rmtree(folder)


def _newest_first(folder: Path) -> list[Path]:
    return sorted(folder.iterdir(), key=lambda entry: -entry.stat().st_mtime_ns)
