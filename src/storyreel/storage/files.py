"""Reading and writing whole files safely."""

import json
import os
import tomllib
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from storyreel.core.errors import StoryreelError
from storyreel.storage.text import decode

LARGEST_TEXT = 256 * 2**20

T = TypeVar("T")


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


def validated(kind: type[T], data: Any, path: Path) -> T:
    """Return a `kind` built from parsed data, or raise an error that names the first wrong field."""
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(kind).validate_python(data)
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
    scratch = path.with_name(f".{uuid.uuid4().hex}.part")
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


def write_text(path: Path, text: str) -> None:
    """Write the text to the file atomically."""
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def refuse_to_overwrite(output: Path, inputs: Iterable[str | Path]) -> None:
    """Raise `StoryreelError` if the output is one of the inputs."""
    if output.exists() and any(Path(source).exists() and output.samefile(source) for source in inputs):
        raise StoryreelError(f"{output}: this is one of the inputs; choose another name for the output")
