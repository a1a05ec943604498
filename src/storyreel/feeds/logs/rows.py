"""A table's rows: which are events, whose they are, and what their other cells say."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from storyreel.core.errors import StoryreelError
from storyreel.core.event import COMMENTARY
from storyreel.core.names import words
from storyreel.feeds.fixture import sides_in_name, spelled_as
from storyreel.feeds.logs.columns import OUTCOME, SIDE, TICK, TICKED
from storyreel.feeds.logs.entry import THEM, US, Entry
from storyreel.feeds.logs.names import AWAY, HOME, likely_teams, side_word
from storyreel.feeds.logs.phrases import Vocabulary
from storyreel.feeds.logs.score_lines import HALF_TIME, StatedScore, find_score
from storyreel.feeds.logs.stamps import split_period
from storyreel.feeds.logs.untimed import stated_fixture
from storyreel.storage.table import Row, Table

_NOT_DETAILS = frozenset(
    {"period", "time", "end", "type", "team", "player", "text", "confidence", "group", "added", "second"}
    | {"home_team", "away_team", "home_points", "away_points"}
)
_RESULT = re.compile(r"(?:[hf][./]?t|half.?time|full.?time|final|result|total)\b", re.I)


def event_rows(table: Table, every: Iterable[Row]) -> tuple[list[Row], list[tuple[int, str]]]:
    """Return the rows of events, and the (line, text) of titles, results and other remarks around them.

    A remark such as `2nd half` gives the period of the rows under it.
    """
    rows, remarks, period = [], table.titles(), None
    for row in every:
        if remark := _remark(row):
            period = split_period(remark)[0] or (2 if period == 1 and HALF_TIME.match(remark) else period)
            remarks.append((row.line, remark))
        else:
            rows.append(row)
            if period and "period" not in table.columns:
                row.cells["period"] = str(period)
    if period and "period" not in table.columns:
        for row in rows:
            row.cells.setdefault("period", "1")
    return rows, remarks


def _remark(row: Row) -> str | None:
    """Return the text of a row that is no event: a lone cell, a period's heading or a result."""
    if len(row.cells) > 1 and (row.cells.get("time") or row["minute"])[:1].isdigit():
        return None
    text = " ".join(row.cells.values())
    period, rest = split_period(text)
    is_lone = len(row.cells) == 1 and "type" not in row.cells and not re.fullmatch(r"[\d\W]+", text)
    return text if is_lone or _RESULT.match(text) or (period and not rest) else None


def split_sides(rows: list[Row]) -> list[Row]:
    """Return a row for each cell under a side's name, with that team and the cell as its description."""
    split = []
    for row in rows:
        own = {name: cell for name, cell in row.cells.items() if name.startswith(SIDE)}
        shared = {name: cell for name, cell in row.cells.items() if name not in own}
        said = [{"team": name.removeprefix(SIDE), "text": cell} for name, cell in own.items()]
        split += [replace(row, cells=shared | cells) for cells in said] or [row]
    return split


def spell_alike(rows: list[Row], column: str) -> None:
    """Give each name in the column its commonest spelling, so that `ROVERS` and `Rovers.` become `Rovers`."""
    spellings = Counter(row.cells[column] for row in rows if column in row.cells)
    usual = {words(name) or name: name for name, _ in reversed(spellings.most_common())}
    if len(usual) < len(spellings):
        for row in rows:
            if name := row[column]:
                row.cells[column] = usual[words(name) or name]


def table_teams(
    rows: list[Row], remarks: list[str], name: str, vocabulary: Vocabulary
) -> tuple[tuple[str, ...], bool]:
    """Return the teams, and whether the first is known to be at home. `Us` and `Home` become those names."""
    for row in rows:
        if "at_home" in row.cells:
            row.cells.setdefault("team", HOME if TICKED.fullmatch(row.cells.pop("at_home")) else AWAY)
    named = list(dict.fromkeys(row.cells["team"] for row in rows if "team" in row.cells))
    meant = {
        team: word for team in named if (word := side_word(team)) and (len(team) > 1 or "B" not in named)
    }
    for row in rows if meant else ():
        if row["team"] in meant:
            row.cells["team"] = meant[row["team"]]
    named = [team for team in named if team not in meant]
    first = next((row for row in rows if "home_team" in row.cells and row["away_team"]), None)
    texts = [] if named or meant else [row["type"] or row["text"] for row in rows]
    stated = (first["home_team"], first["away_team"]) if first else stated_fixture(remarks, texts, named)
    for fixture in (stated, sides_in_name(name) if named or meant else ()):
        if sides := spelled_as(fixture, named, vocabulary.domain.names):
            return sides, True
    if {HOME, AWAY} & set(meant.values()) and not named:
        return (HOME, AWAY), True
    if texts and vocabulary.domain.scoring:
        return likely_teams(
            [text for text in dict.fromkeys(texts) if not vocabulary.label(text)], vocabulary
        ), False
    return tuple(team for team in named if team not in (US, THEM)), False


def completed(read: list[tuple[Row, Entry]], columns: Sequence[str]) -> list[Entry]:
    """Return the entries with what their rows' other cells say."""
    details = [one for one in columns if one and one not in _NOT_DETAILS and not one.startswith(TICK)]
    groups = dict.fromkeys(row["group"] for row, _ in read) if "group" in columns else {}
    numbers = {group: number for number, group in enumerate(groups)}
    has_scores = "score" in columns or "home_points" in columns
    previous = None
    for row, entry in read:
        cells = row.cells
        if details:
            kept = (one for one in details if one in cells and (one != "minute" or "time" in cells))
            entry.details = {one.removeprefix(OUTCOME): cells[one] for one in kept} | entry.details
        if "confidence" in cells:
            entry.confidence = row.parse("confidence", _parse_confidence)
        if "group" in cells:
            entry.group = numbers[cells["group"]]
        if has_scores and row is not previous:
            entry.score = _score(row) or entry.score
        previous = row
    return [entry for _, entry in read if entry.type != COMMENTARY or entry.text or entry.score]


def _score(row: Row) -> StatedScore | None:
    if row["home_points"].isdecimal() and row["away_points"].isdecimal():
        return StatedScore((int(row["home_points"][:3]), int(row["away_points"][:3])))
    return find_score(row["score"]) if row["score"] else None


def _parse_confidence(written: str) -> float:
    try:
        value = float(written.removesuffix("%").replace(",", ".")) / (100 if written.endswith("%") else 1)
    except ValueError:
        value = -1.0
    if not 0 <= value <= 1:
        raise StoryreelError(f"{written[:40]!r} is not a number from 0 to 1")
    return value
