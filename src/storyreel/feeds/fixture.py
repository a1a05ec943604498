"""Who played and when, from a file name such as 2015-02-15_AC_Milan_v_Empoli."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from storyreel.core.names import NameMatcher

_DATE = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")
_VERSUS = re.compile(r"[ _-]vs?\.?[ _-]", re.IGNORECASE)
_SUFFIXES = re.compile(r"(\.events|\.speech)?\.\w{2,5}(\.gz)?$", re.IGNORECASE)
_WRITTEN_DATE = re.compile(r"\d{4}-\d\d-\d\d(?: - \d\d-\d\d)?|\d\d[.-]\d\d[.-]\d{4}")
_RESULT = re.compile(r"(.+?) (\d{1,3}) ?[-:–] ?(\d{1,3}) (.+)")


class Result(NamedTuple):
    """Two teams and their final score, home first."""

    teams: tuple[str, str]
    points: tuple[int, int]


def result_in(name: str) -> Result | None:
    """Return the result in a name such as `2020-01-04 Rovers 2-1 Wanderers`, or None."""
    found = _RESULT.fullmatch(_WRITTEN_DATE.sub("", name[:300].replace("_", " ")).strip(" -,"))
    return Result((found[1], found[4]), (int(found[2]), int(found[3]))) if found else None


def recording_name(path: Path) -> str:
    """Return the file's name without the suffixes of a feed."""
    return _SUFFIXES.sub("", path.name)


def date_in(name: str) -> date | None:
    """Return the date written as 2015-02-15 in a name, or None."""
    match = _DATE.search(name)
    try:
        return date.fromisoformat(match[0]) if match else None
    except ValueError:
        return None


def sides_in_name(name: str) -> tuple[str, ...]:
    """Return the two sides in a name such as `Rovers_v_Albion`, or nothing."""
    sides = tuple(side.replace("_", " ").strip(" -") for side in _VERSUS.split(_DATE.sub("", name)))
    return sides if len(sides) == 2 and all(sides) else ()


def spelled_as(fixture: Sequence[str], teams: Iterable[str], names: NameMatcher) -> tuple[str, ...]:
    """Return the fixture as the feed spells its teams, or nothing if the feed has others."""
    known = set(teams)
    sides = tuple(next(iter(names.resolve(side, known)), side) for side in fixture)
    return sides if len(set(sides)) == 2 and known <= set(sides) else ()


def home_and_away(name: str, teams: Iterable[str], names: NameMatcher) -> tuple[str, ...]:
    """Return the two teams in `name` as the feed spells them, or nothing if they are not its teams."""
    known = set(teams)
    return spelled_as(sides_in_name(name), known, names) if known else ()
