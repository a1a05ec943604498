"""Who played and when, from a file name such as 2015-02-15_AC_Milan_v_Empoli."""

import re
from collections.abc import Iterable
from datetime import date
from pathlib import Path

from storyreel.core.names import NameMatcher

_DATE = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")
_VERSUS = re.compile(r"[ _-]vs?\.?[ _-]", re.IGNORECASE)
_SUFFIXES = re.compile(r"(\.events|\.speech)?\.\w{2,5}(\.gz)?$", re.IGNORECASE)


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


def home_and_away(name: str, teams: Iterable[str], names: NameMatcher) -> tuple[str, ...]:
    """Return the two teams in `name` as the feed spells them, or nothing if they are not its teams."""
    sides = [side.replace("_", " ").strip(" -") for side in _VERSUS.split(_DATE.sub("", name))]
    known = set(teams)
    if len(sides) != 2 or not known:
        return ()
    home, away = (next(iter(names.resolve(side, known)), side) for side in sides)
    return (home, away) if home != away and known <= {home, away} else ()
