"""Reading and writing whole files safely."""

import atexit
import hashlib
import json
import os
import tomllib
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from storyreel.core.errors import StoryreelError
from storyreel.storage.text import decode

LARGEST_TEXT = 256 * 2**20
HASHED = "sha256:"

T = TypeVar("T")

_being_written: set[Path] = set()


def require_file(path: Path) -> Path:
    """Return the path, or raise `StoryreelError` if it is not a file."""
    if not path.is_file():
        raise StoryreelError(
            f"{path}: {'this is not a file' if path.exists() else 'no such file'}; check the name"
        )
    return path


def read_bytes(path: Path) -> bytes:
    """Return the file's content, or raise `StoryreelError` if it cannot be read."""
    if require_file(path).stat().st_size > LARGEST_TEXT:
        raise StoryreelError(
            f"{path}: over the limit of {LARGEST_TEXT // 2**20} MB for this kind of file; split it"
        )
    return path.read_bytes()


def read_text(path: Path) -> str:
    """Return the file's text, with plain line ends."""
    return decode(read_bytes(path), path).text


def read_json(path: Path, object_hook: Callable[[dict[str, Any]], Any] | None = None) -> Any:
    """Return the parsed content of a JSON file."""
    try:
        return json.loads(read_text(path), object_hook=object_hook)
    except (json.JSONDecodeError, RecursionError) as error:
        raise StoryreelError(f"{path}: not valid JSON ({error}); restore it or make it again") from None


def read_toml(path: Path) -> dict[str, Any]:
    """Return the parsed content of a TOML file."""
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise StoryreelError(f'{path}: not valid TOML ({error}); write lines like name = "Sam"') from None


def check_version(data: Any, newest: int, kind: str, path: Path) -> None:
    """Refuse a stored file that a later release wrote. A missing version means 1."""
    version = data.get("version", 1) if isinstance(data, dict) else None
    if not isinstance(version, int) or version < 1:
        raise StoryreelError(f"{path}: this is not a storyreel {kind}")
    if version > newest:
        raise StoryreelError(
            f"{path}: {kind} version {version} is newer than this release reads ({newest}); upgrade storyreel"
        )


@cache
def _adapter(kind: Any) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


def validated(kind: type[T], data: Any, path: Path) -> T:
    """Return a `kind` built from parsed data, or raise an error that names the first wrong field."""
    from pydantic import ValidationError

    try:
        return cast(T, _adapter(cast(Any, kind)).validate_python(data))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(str(part) for part in first["loc"])
        problem = (
            first["msg"].removeprefix("Value error, ").replace("Unexpected keyword argument", "no such key")
        )
        raise StoryreelError(": ".join(filter(None, (str(path), place, problem)))) from None


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write to, which is renamed to `path` once the block has finished."""
    scratch = path.with_name(f".{_tag(path.name)}{uuid.uuid4().hex[-16:]}.part")
    _being_written.add(scratch)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        os.replace(scratch, path)
    except OSError as error:
        raise StoryreelError(
            f"{path}: cannot be written ({error.strerror}); check the folder and its free space"
        ) from error
    finally:
        with suppress(OSError):
            scratch.unlink()
        _being_written.discard(scratch)


@atexit.register
def abandon_writing() -> None:
    """Remove the temporary files that any thread is still writing, since this process is about to end."""
    for scratch in tuple(_being_written):
        with suppress(OSError):
            scratch.unlink()


def remove_leftovers(paths: Iterable[Path]) -> None:
    """Remove what a killed process had half written of these files, and nothing else."""
    leftovers: dict[Path, list[Path]] = {}
    for path in paths:
        if path.parent not in leftovers:
            leftovers[path.parent] = list(path.parent.glob(".*.part"))
        for scratch in leftovers[path.parent]:
            if scratch.name.startswith(f".{_tag(path.name)}"):
                scratch.unlink(missing_ok=True)


def _tag(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]


def write_text(path: Path, text: str) -> None:
    """Write the text to the file atomically."""
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def hashed_path(path: str | Path) -> str:
    """Return a stand-in for a path, by which the file can be recognised but its folders cannot be read."""
    return f"{HASHED}{_tag(os.path.normcase(os.path.realpath(path)))}"


def refuse_to_overwrite(output: Path, inputs: Iterable[str | Path]) -> None:
    """Raise `StoryreelError` if the output is one of the inputs, each a path or a `hashed_path`."""
    # `absent/../input.csv` does not exist, until the folder is made for the output.
    target, hashed = os.path.realpath(output), hashed_path(output)
    if os.path.exists(target) and any(
        source == hashed or (os.path.exists(source) and os.path.samefile(target, source)) for source in inputs
    ):
        raise StoryreelError(f"{output}: this is one of the inputs; choose another name for the output")
