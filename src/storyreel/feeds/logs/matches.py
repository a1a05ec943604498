"""A log that holds several matches, whose scores must not be added up in silence."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import Domain
from storyreel.core.wording import listed
from storyreel.feeds.logs.columns import MATCH_COLUMN
from storyreel.feeds.logs.entry import Entry
from storyreel.feeds.logs.layout import Line
from storyreel.feeds.logs.score_lines import find_fixture
from storyreel.storage.table import Row


def matches_in_rows(read: Sequence[tuple[Row, Entry]], columns: Sequence[str]) -> list[str]:
    """Return the values of a column such as `Opponent`, if the time starts again wherever it changes."""
    for column in filter(MATCH_COLUMN.fullmatch, columns):
        filled = [(row[column], (entry.period, entry.time)) for row, entry in read if row[column]]
        names = [name for name, _ in groupby(name for name, _ in filled)]
        restarts = sum(b < a for (one, a), (other, b) in pairwise(filled) if one != other)
        if len(set(names)) == len(names) < len(filled) and 2 * restarts >= len(names) - 1 > 0:
            return names
    return []


def matches_in_lines(lines: Sequence[Line], entries: Sequence[Entry], domain: Domain) -> list[str]:
    """Return the different titles under which someone scores."""
    titles = [
        (line, sides)
        for line in lines
        if not line.stamp and len(line.text.split()) <= 8 and (sides := find_fixture(line.text))
    ]
    scores = [entry.line for entry in entries if entry.points(domain)]
    ends = [*(line.number for line, _ in titles[1:]), lines[-1].number + 1]
    return list(
        {
            sides: line.text
            for (line, sides), end in zip(titles, ends, strict=False)
            if any(line.number < number < end for number in scores)
        }.values()
    )


def several_matches(path: Path, names: Sequence[str], on_video_clock: bool) -> list[str]:
    """Refuse several matches on one match clock. In one video they can be cut, so return a note."""
    if len(names) < 2:
        return []
    shown = listed([repr(name[:30]) for name in names], 3, ", ")
    if not on_video_clock:
        raise StoryreelError(f"{path}: it holds {len(names)} matches ({shown}); give each a file of its own")
    return [
        f"It holds {len(names)} matches ({shown}), and the score adds them up; give each a file of its own."
    ]
