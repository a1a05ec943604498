"""A name for a file's content, under which slow results are remembered."""

import hashlib
from pathlib import Path

_SAMPLES, _SAMPLE_BYTES = 64, 2**16


def fingerprint(path: Path) -> str:
    """Return a hash of its size and of samples from end to end. A copy has the same one."""
    size = path.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        for sample in range(_SAMPLES):
            file.seek(max(size - _SAMPLE_BYTES, 0) * sample // (_SAMPLES - 1))
            digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()[:32]
