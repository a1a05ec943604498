"""A name for a file's content, under which slow results are remembered and a plan knows its footage."""

import hashlib
from functools import lru_cache
from pathlib import Path

_SAMPLES, _SAMPLE_BYTES = 64, 2**16


def fingerprint(path: Path, size: int | None = None) -> str:
    """Return a hash of the file's size and of samples from end to end. A copy has the same one.

    With `size`, it is the fingerprint that the file had when it was that many bytes long.
    """
    status = path.stat()
    version = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return _sampled(path.absolute(), status.st_size if size is None else size, version)


def sized_fingerprint(path: Path) -> str:
    """Return the file's size and fingerprint, in the form that `has_content` reads."""
    size = path.stat().st_size
    return f"{size}-{fingerprint(path, size)}"


def has_content(path: Path, sized: str) -> bool:
    """Return whether this is the file that `sized_fingerprint` described, or that file with more added."""
    size, _, wanted = sized.partition("-")
    try:
        return 0 <= int(size) <= path.stat().st_size and fingerprint(path, int(size)) == wanted
    except (OSError, ValueError):
        return False


@lru_cache(maxsize=8192)
def _sampled(path: Path, size: int, version: object) -> str:
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        for sample in range(_SAMPLES):
            file.seek(max(size - _SAMPLE_BYTES, 0) * sample // (_SAMPLES - 1))
            digest.update(file.read(min(_SAMPLE_BYTES, size)))
    return digest.hexdigest()[:32]
