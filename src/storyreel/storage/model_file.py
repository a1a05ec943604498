"""Model files: JSON with a version, and a checksum so that a damaged file is refused."""

import gzip
import json
import zlib
from pathlib import Path
from typing import Any

from storyreel.core.errors import StoryreelError
from storyreel.storage.files import LARGEST_TEXT, atomic, check_version, require_file

VERSION = 1


def write_model_file(path: Path, data: dict[str, Any]) -> None:
    """Write a model's data with its version and checksum, gzipped if the name ends in .gz."""
    content = _compact({"version": VERSION, "checksum": zlib.crc32(_compact(data)), **data})
    with atomic(path) as scratch:
        scratch.write_bytes(gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)


def read_model_file(path: Path) -> dict[str, Any]:
    """Return a model's data, having checked its version and checksum."""
    refusal = StoryreelError(f"{path}: not a model, or damaged; train it again")
    require_file(path)
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
            content = file.read(LARGEST_TEXT)
        stored = json.loads(content)
    except (ValueError, RecursionError, EOFError, gzip.BadGzipFile, zlib.error):
        raise refusal from None
    check_version(stored, VERSION, "model", path)
    data = {key: value for key, value in stored.items() if key not in ("version", "checksum")}
    # As it was written, the data follows the first two keys. Only a reformatted file is serialised again.
    checksum = stored.get("checksum")
    as_written = b"{" + content.removeprefix(_compact({"version": VERSION, "checksum": checksum})[:-1] + b",")
    if checksum != zlib.crc32(as_written) and checksum != zlib.crc32(_compact(data)):
        raise refusal
    return data


def _compact(data: dict[str, Any]) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode()
