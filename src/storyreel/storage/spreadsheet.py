"""A workbook's sheets as CSV text, so that the one table reader serves both."""

import csv
import io
import re
import zipfile
from datetime import datetime, time, timedelta
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.storage.files import read_bytes

SPREADSHEET_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
LARGEST_UNPACKED = 64 * 2**20
MOST_CELLS = 20_000_000
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\b[^>]*?\br="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>')
_EPOCH = datetime(1899, 12, 31)


def is_spreadsheet(path: Path) -> bool:
    """Return whether the file's name marks it as a workbook."""
    return path.suffix.lower() in SPREADSHEET_SUFFIXES


def read_sheets(path: Path) -> dict[str, str]:
    """Return each sheet that is not empty as CSV text, by name. A line of it is a row of the sheet."""
    from python_calamine import CalamineError, CalamineWorkbook

    data = io.BytesIO(read_bytes(path))
    try:
        if zipfile.is_zipfile(data):
            _check_size(data, path)
        data.seek(0)
        book = CalamineWorkbook.from_filelike(data)
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(False)
            for name in book.sheet_names
        }
    except (CalamineError, zipfile.BadZipFile, OSError):
        raise StoryreelError(
            f"{path}: not a workbook that can be opened; save it again as .xlsx or CSV, without a password"
        ) from None
    texts = {}
    for name, rows in sheets.items():
        if rows:
            text = io.StringIO()
            csv.writer(text, lineterminator="\n").writerows(map(_as_typed, row) for row in rows)
            texts[name] = text.getvalue()
    if not texts:
        raise StoryreelError(f"{path}: every sheet is empty; fill one in")
    return texts


def _check_size(data: io.BytesIO, path: Path) -> None:
    """A sheet is held as a full rectangle, so one far cell in a small file could take all the memory."""
    with zipfile.ZipFile(data) as archive:
        if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED:
            raise StoryreelError(f"{path}: it unpacks to over {LARGEST_UNPACKED // 2**20} MB; save it as CSV")
        for name in archive.namelist():
            if cells := "worksheets/" in name and _FILLED_CELL.findall(archive.read(name)):
                letters = max((len(column), column) for column, _ in cells)[1]
                width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
                if width * max(int(row) for _, row in cells) > MOST_CELLS:
                    raise StoryreelError(
                        f"{path}: a sheet spans over the limit of {MOST_CELLS:,} cells; delete its far cells"
                    )


def _as_typed(cell: object) -> str:
    if isinstance(cell, datetime) and cell.year <= _EPOCH.year + 1:
        cell -= _EPOCH
    if isinstance(cell, time):
        cell = datetime.combine(_EPOCH, cell) - _EPOCH
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(cell.total_seconds(), 3), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    return f"{cell:.12g}" if isinstance(cell, float) else " ".join(str(cell).splitlines())
