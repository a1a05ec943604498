"""Profiles: one in a TOML file, or many in a folder or a CSV."""

import difflib
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from storyreel.core import limits
from storyreel.core.errors import StoryreelError
from storyreel.core.names import snake_case, words
from storyreel.core.profile import Profile, Verdict
from storyreel.core.time import parse_length
from storyreel.core.wording import listed
from storyreel.storage.files import check_version, read_toml, validated, write_text
from storyreel.storage.table import Row, Table, find_table, table_text

VERSION = 1
_KEYS = tuple(field.name for field in fields(Profile))
_LISTS = ("other_teams", "players", "events", "prefer", "avoid")
_ALIASES = {"people": "players", "player": "players", "other_team": "other_teams"}
_ID_HEADING = re.compile(
    r"(?:(?:viewer|fan|user|member|customer|account)_?)?id|(?:your_)?e_?mail(?:_address)?"
)
# A form's headings are phrases, such as "Your favourite players". The first key that has a word of it wins.
_HEADING_WORDS = {
    "avoid": "avoid dislike dislikes exclude skip hate",
    "other_teams": "other also second",
    "length": "length duration long minutes mins seconds",
    "players": "player players people person",
    "team": "team club side support supports",
    "events": "event events moments",
    "prefer": "prefer prefers preference preferences likes interests",
    "name": "name viewer fan",
}
_FILLING_WORDS = frozenset(
    words(
        "favourite favorite favourites favorites fav fave preferred your my the of to in do you is are which "
        "what who how reel video highlight highlights full first kind kinds type types s min teams things"
    )
)


@dataclass(frozen=True, slots=True)
class ProfileEntry:
    """One of many profiles. Errors are raised only by `load()`, so a bad one does not stop the others."""

    name: str
    """The file's stem, or the row's name (else `row-N`). Users' text: not unique, and no safe file name."""
    load: Callable[[], Profile]
    id: str = ""
    """What a table has that tells apart viewers of one name, such as an email address."""


def read_profile(path: str | Path) -> Profile:
    """Return the profile in a TOML file."""
    path = Path(path)
    data = read_toml(path)
    check_version(data, VERSION, "profile", path)
    return _profile(data, str(path))


def read_profiles(source: str | Path) -> Iterator[ProfileEntry]:
    """Yield an entry for each TOML file in a folder, or for each row of a CSV."""
    path = Path(source)
    if not path.is_dir() and path.suffix.lower() != ".toml":
        return _rows(path)
    files = [path] if path.is_file() else sorted(path.glob("[!.]*.[tT][oO][mM][lL]"))
    limits.PROFILES.check(len(files), path)
    if not files:
        raise StoryreelError(f"{path}: no profiles there; name a folder of .toml files, or a CSV")
    return (ProfileEntry(file.stem, partial(read_profile, file)) for file in files)


def write_profile(profile: Profile, path: str | Path) -> None:
    """Write the profile to a TOML file."""
    import tomli_w

    given = {key: value for key, value in asdict(profile).items() if value}
    write_text(Path(path), tomli_w.dumps({"version": VERSION, **given}))


def table_notes(source: str | Path) -> list[str]:
    """Return notes on the columns of a table of profiles that were matched by their words, or ignored."""
    path = Path(source)
    if path.is_dir() or path.suffix.lower() == ".toml":
        return []
    table = _table(path)
    headed = [
        (heading.strip()[:40], key) for heading, key in zip(table.headings, table.columns, strict=False)
    ]
    matched = [
        f"{heading!r} as {key}" for heading, key in headed if key in _KEYS and snake_case(heading) != key
    ]
    ignored = [
        repr(heading) for heading, key in headed if key and key not in (*_KEYS, "version", _id_column(table))
    ]
    notes = [f"{path.name}: read {', '.join(matched)}."] if matched else []
    if ignored:
        notes.append(
            f"{path.name}: ignored {listed(ignored, 10, ', ')}; the keys are {', '.join(_KEYS[:-1])}."
        )
    return notes


def _key_of(column: str) -> str:
    """Return the key that a heading such as `Favourite team` stands for, or else the heading."""
    said = set(column.split("_")) - _FILLING_WORDS
    keys = [key for key, some in _HEADING_WORDS.items() if said & set(some.split())]
    if column in _KEYS or not keys or not said <= set(" ".join(_HEADING_WORDS.values()).split()):
        return column
    return column if keys[0] == "other_teams" and not re.search("team|club", column) else keys[0]


def _table(path: Path) -> Table:
    table = find_table(
        path, table_text(path), lambda columns: not set(map(_key_of, columns)).isdisjoint(_KEYS), _ALIASES
    )
    if table is None:
        raise StoryreelError(f"{path}: needs a row of headings such as name, length, team, players, events")
    limits.PROFILES.check(table.text.count("\n") - table.header_line, path)
    columns = list(table.columns)
    for index, column in enumerate(table.columns):
        if (key := _key_of(column)) not in columns:
            columns[index] = key
        # A customer list has columns of its own, such as an address; only a near miss is a mistake.
        elif key not in _KEYS and difflib.get_close_matches(column, _KEYS, cutoff=0.75):
            raise _unknown_key(column, str(path))
    return replace(table, columns=tuple(columns))


def _rows(path: Path) -> Iterator[ProfileEntry]:
    table = _table(path)
    in_minutes = any(
        key == "length" and not {"minutes", "mins", "min"}.isdisjoint(words(heading))
        for heading, key in zip(table.headings, table.columns, strict=False)
    )
    if next(table.unchecked_rows(), None) is None:
        raise StoryreelError(f"{path}: no profiles under its headings; add one row for each viewer")
    id_column = _id_column(table)
    return (
        ProfileEntry(
            row["name"] or f"row-{number}",
            partial(_row_profile, row, in_minutes),
            row[id_column] if id_column else "",
        )
        for number, row in enumerate(table.unchecked_rows(), 1)
    )


def _id_column(table: Table) -> str | None:
    """An id is preferred to an address, which its owner may change."""
    return min(
        filter(_ID_HEADING.fullmatch, table.columns), key=lambda column: "mail" in column, default=None
    )


def _row_profile(row: Row, in_minutes: bool) -> Profile:
    if row.fault:
        raise row.error(row.fault)
    if row["version"] not in ("", str(VERSION)):
        raise row.error(
            f"profile version {row['version'][:20]} is not one that this release reads ({VERSION})"
        )
    data = {key: _items(cell) if key in _LISTS else cell for key, cell in row.cells.items() if key in _KEYS}
    if in_minutes and re.fullmatch(r"[\d.,]+", row["length"]):
        data["length"] = f"{row['length']}m"
    return _profile(data, f"{row.path}, line {row.line}")


def _items(cell: str) -> list[str]:
    """Split a cell at `;` or `|`, or at commas if it has neither."""
    return re.split(r"[;|\n]", cell) if re.search(r"[;|\n]", cell) else cell.split(",")


def _profile(data: Mapping[str, Any], place: str) -> Profile:
    values: dict[str, Any] = {}
    for written, value in data.items():
        key = _ALIASES.get(snake_case(written), snake_case(written))
        if key == "version":
            continue
        if key not in _KEYS:
            raise _unknown_key(written, place)
        if key == "feedback":
            values[key] = validated(tuple[Verdict, ...], value, Path(place))
            continue
        try:
            values[key] = values.get(key, ()) + _texts(value) if key in _LISTS else _single(key, value)
        except StoryreelError as error:
            raise StoryreelError(f"{place}: {written}: {error}") from None
    return Profile(**{key: value for key, value in values.items() if value})


def _single(key: str, value: Any) -> str | float:
    if key == "length":
        return parse_length(value)
    if not isinstance(value, str):
        raise StoryreelError("write one name, in quotation marks")
    return value.strip()


def _texts(value: Any) -> tuple[str, ...]:
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise StoryreelError('write a list like ["one", "another"]')
    return tuple(item.strip() for item in items if item.strip())


def _unknown_key(key: str, place: str) -> StoryreelError:
    near = difflib.get_close_matches(snake_case(key), [*_KEYS, "people"], n=1)
    remedy = f"did you mean {near[0]!r}?" if near else f"use {', '.join(_KEYS[:-1])}"
    return StoryreelError(f"{place}: a profile has no {key[:40]!r}; {remedy}")
