"""The one CSV reader: tables as people and spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from storyreel.core.errors import StoryreelError
from storyreel.core.names import snake_case
from storyreel.storage.files import read_text
from storyreel.storage.spreadsheet import is_spreadsheet, read_sheets

SEPARATORS = ",;\t|"
MOST_TITLE_ROWS = 50
_HEAD_CHARACTERS = 65536
_LONGEST_HEADING = 100
_FENCE = ["```"]
"""What ends a table that was copied from a chat."""
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_MARKED_NUMBER = re.compile(r"-?(\d*)([.,])(\d+)")

T = TypeVar("T")


@dataclass(slots=True)
class Row:
    """One row's cells, with the file and line that it came from."""

    path: Path
    line: int
    cells: dict[str, str]
    """By column, trimmed; empty cells are left out."""
    fault: str = ""
    """Why the cells cannot be trusted."""

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def parse(self, column: str, parser: Callable[[str], T]) -> T:
        """Return `parser` applied to the cell. Any error is given the file, the line and the column."""
        try:
            return parser(self.cells.get(column, ""))
        except ValueError as error:
            raise self.error(
                f"{column}: {error}" if self[column] else f"{column} is empty; fill it in"
            ) from None

    def error(self, message: str) -> StoryreelError:
        """Return an error whose message starts with this row's file and line."""
        return StoryreelError(f"{self.path}, line {self.line}: {message}")


@dataclass(frozen=True)
class Table:
    """A CSV table. Iterating yields the rows that are not empty."""

    path: Path
    columns: tuple[str, ...]
    """In snake_case; a column without a heading has an empty name."""
    text: str
    separator: str
    header_line: int
    """The line of the headings, or of the first row if there are none."""
    headings: tuple[str, ...] = ()
    """As they are written."""
    has_headings: bool = True

    def titles(self) -> list[tuple[int, str]]:
        """Return the (line, text) of each row above the table."""
        rows = _first_rows(self.text, self.separator)
        above = ((line, ", ".join(filter(None, map(str.strip, cells)))) for line, cells in rows)
        return [(line, text) for line, text in above if text and line < self.header_line]

    def __iter__(self) -> Iterator[Row]:
        for row in self.unchecked_rows():
            if row.fault:
                raise row.error(row.fault)
            yield row

    def unchecked_rows(self) -> Iterator[Row]:
        """Yield the rows without raising on one that has a `fault`, so that the caller can skip it."""
        lines = islice(io.StringIO(self.text), self.header_line - 1, None)
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        header: list[str] = [] if self.has_headings else _FENCE
        ended = self.header_line - 1
        try:
            for values in reader:
                line, ended = ended + 1, self.header_line - 1 + reader.line_num
                header = header or values
                if values not in (header, _FENCE) and (row := self._row(line, values)):
                    yield row
        except csv.Error as error:
            raise StoryreelError(
                f"{self.path}, line {ended + 1}: broken CSV ({error}); check this row's quotation marks"
            ) from None

    def _row(self, line: int, values: list[str]) -> Row | None:
        cells = {
            column: trimmed
            for column, value in zip(self.columns, values, strict=False)
            if value and column and (trimmed := value.strip())
        }
        if len(values) > len(self.columns) and "".join(values[len(self.columns) :]).strip():
            fault = (
                f"more cells than headings; put quotation marks round any cell that holds {self.separator!r}"
            )
            return Row(self.path, line, cells, fault)
        is_rule = self.separator == "|" and not "".join(values).strip(" :-")
        return Row(self.path, line, cells) if cells and not is_rule else None


def table_text(path: Path) -> str:
    """Return the text of a CSV file, or a workbook's first sheet as such."""
    return next(iter(read_sheets(path).values())) if is_spreadsheet(path) else read_text(path)


def read_table(path: Path, required: Sequence[str] = (), aliases: Mapping[str, str] | None = None) -> Table:
    """Return the table whose headings include all of `required`. `aliases` maps other headings to ours."""
    text = table_text(path)
    if table := find_table(path, text, lambda columns: set(required) <= set(columns), aliases):
        return table
    first = next((line.strip() for line in text[:_HEAD_CHARACTERS].splitlines() if line.strip()), "")
    found = f"it starts with {first[:60]!r}" if first else "it is empty"
    raise StoryreelError(
        f"{path}: needs a row of headings with {', '.join(required) or 'a name'}, but {found}"
    )


def find_table(
    path: Path, text: str, fits: Callable[[Sequence[str]], bool], aliases: Mapping[str, str] | None = None
) -> Table | None:
    """Return the table in `text` under the first row of headings that `fits` accepts, or None."""
    table = None
    for separator in _separators_in(text):
        for line, values in _first_rows(text, separator):
            if table and line > table.header_line:
                break
            columns = _columns(values, aliases or {})
            if any(columns) and fits(columns):
                if not table or line < table.header_line or len(columns) > len(table.columns):
                    table = Table(path, columns, text, separator, line, tuple(values))
                break
    if table and (twice := [name for name in table.columns if name and table.columns.count(name) > 1]):
        raise StoryreelError(f"{path}, line {table.header_line}: two columns are {twice[0]!r}; rename one")
    return table


def find_table_by_rows(
    path: Path, text: str, is_row: Callable[[Sequence[str]], bool], aliases: Mapping[str, str] | None = None
) -> Table | None:
    """Return the table whose rows `is_row` accepts, under any headings or none, or None.

    Most lines from its first row on must be such rows, and of one width.
    """
    best: tuple[int, Table] | None = None
    for separator in _separators_in(text):
        filled = [(line, [*map(str.strip, cells)]) for line, cells in _first_rows(text, separator)]
        filled = [(line, cells) for line, cells in filled if "".join(cells).strip(" :-`")]
        rows = [index for index, (_, cells) in enumerate(filled) if len(cells) > 1 and is_row(cells)]
        if not rows:
            continue
        width, count = Counter(len(filled[index][1]) for index in rows).most_common(1)[0]
        first = next(index for index in rows if sum(map(bool, filled[index][1])) > 1 or index == rows[-1])
        above = next((one for one in reversed(filled[:first]) if sum(map(bool, one[1])) > 1), None)
        if above and len(above[1]) < width:
            above = None
        if 2 * len(rows) <= len(filled) - first or (not above and count < max(len(rows), 2)):
            continue
        line, headings = above or (filled[first][0], [""] * width)
        named = _columns([_CAMEL.sub(" ", one) for one in headings], aliases or {}) + ("",) * len(headings)
        columns = tuple(
            name if name and name not in named[:index] else f"column_{index + 1}"
            for index, name in enumerate(named[: len(headings)])
        )
        if not best or count * width > best[0]:
            best = count * width, Table(path, columns, text, separator, line, tuple(headings), bool(above))
    return best[1] if best else None


def refuse_grouped_thousands(table: Table, rows: Iterable[Row], columns: Sequence[str]) -> None:
    """Raise an error on seconds such as `1,250`, unless other cells show that the mark is a decimal one."""
    doubtful: dict[str, tuple[Row, str]] = {}
    decimal_marks = set()
    for row in rows:
        for column in columns:
            if column in row.cells and (match := _MARKED_NUMBER.fullmatch(row.cells[column])):
                whole, mark, rest = match.groups()
                if len(rest) == 3 and len(whole) <= 3 and 1 <= int(whole or 0) < 360:
                    doubtful.setdefault(mark, (row, column))
                else:
                    decimal_marks.add(mark)
    if table.separator != ";" and "," not in decimal_marks:
        decimal_marks.add(".")
    for mark, (row, column) in doubtful.items():
        if mark not in decimal_marks:
            written = row[column]
            raise row.error(
                f"{column}: {written!r} may be read two ways; "
                f"write {written.replace(mark, '')} or {written}0, whichever is meant"
            )


def _separators_in(text: str) -> list[str]:
    """Return the separators worth trying. The first always is, for a table of one column."""
    head = "".join(islice(io.StringIO(text[:_HEAD_CHARACTERS]), 4 * MOST_TITLE_ROWS))
    return [SEPARATORS[0], *(one for one in SEPARATORS[1:] if one in head)]


def _first_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text[:_HEAD_CHARACTERS]), delimiter=separator, skipinitialspace=True)
    ended = 0
    for values in islice(reader, MOST_TITLE_ROWS):
        yield ended + 1, values
        ended = reader.line_num


def _columns(headings: list[str], aliases: Mapping[str, str]) -> tuple[str, ...]:
    """Return our name for each heading. An alias is not applied if another column already has that name."""
    names = [snake_case(heading[:_LONGEST_HEADING]) for heading in headings]
    while names and not names[-1]:
        names.pop()
    for index, name in enumerate(names):
        if name in aliases and aliases[name] not in names:
            names[index] = aliases[name]
    return tuple(names)
