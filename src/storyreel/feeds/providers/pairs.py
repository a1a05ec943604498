"""Which provider wrote a file, and which other file completes it."""

import difflib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from storyreel.core.errors import StoryreelError
from storyreel.core.remedies import option
from storyreel.feeds.structured import first_bytes, read_unpacked

MOST_NEIGHBOURS = 200
_HEAD = 65536
_SUFFIXES = (".json", ".xml", ".gz")


@dataclass(frozen=True)
class Provider:
    """The patterns by which one provider's files are recognised and paired."""

    name: str
    loader: str
    """The function that reads its files, as "module:function" in this package."""
    events: str
    """A pattern that marks its event file."""
    lineup: str | None = None
    """One that marks its line-up file, if it has one."""
    files: tuple[str, str] = ("event", "line-up")
    """What the provider calls the two."""
    teams: str = ""
    """A pattern that captures ids which the two files share, the teams' first."""
    match: str | None = None
    """One that captures the match's id."""


STATSBOMB = Provider(
    "StatsBomb",
    "statsbomb:load",
    events=r'"possession_team"\s*:',
    lineup=r'"team_name"\s*:',
    teams=r'"team_id"\s*:\s*(\d+)|"team"\s*:\s*\{[^{}]{0,999}?"id"\s*:\s*(\d+)',
)
OPTA = Provider(
    "Opta",
    "opta:load_opta",
    events=r"<Games\b",
    lineup=r"<SoccerFeed\b",
    files=("F24 event", "F7 line-up"),
    teams=r'(?:home|away)_team_id="(\d+)"|<TeamData\b[^<>]{0,999}?TeamRef="t(\d+)"',
    match=r'<Game\b[^<>]{0,999}?\sid="(\d+)"|<SoccerDocument\b[^<>]{0,999}?uID="f(\d+)"',
)
STATS_PERFORM = Provider(
    "Stats Perform",
    "opta:load_stats_perform",
    events=r'"contestantId"\s*:[^{}\[\]]{0,999}?"timeStamp"\s*:|<event\b[^<>]{0,999}?contestantId=',
    lineup=r'"matchInfo"\s*:|<matchInfo\b',
    files=("MA3 event", "MA1 line-up"),
    teams=r'"contestant"\s*:\s*\[\s*\{[^{}]{0,999}?"id"\s*:\s*"(\w+)"|<contestant\b[^<>]{0,999}?\sid="(\w+)"',
    match=r'"matchInfo"\s*:\s*\{\s*"id"\s*:\s*"(\w+)"|<matchInfo\b[^<>]{0,999}?\sid="(\w+)"',
)
SPORTEC = Provider(
    "Sportec",
    "sportec:load",
    events=r"<Event\b[^<>]{0,999}?EventTime=",
    lineup=r"<MatchInformation\b",
    files=("event", "match information"),
    teams=r'"(DFL-CLU-\w+)"',
    match=r'MatchId="([\w-]+)"',
)
WYSCOUT = Provider("Wyscout", "wyscout:load", events=r'"matchPeriod"\s*:')
_PROVIDERS = (WYSCOUT, STATSBOMB, OPTA, STATS_PERFORM, SPORTEC)


class ProviderFile(NamedTuple):
    """An event file or a line-up file, with the provider and the match that it belongs to."""

    path: Path
    provider: Provider
    has_events: bool
    teams: frozenset[str]
    match: str


def recognise(path: Path, text: str) -> ProviderFile | None:
    """Return which provider and match a file's text belongs to, or None if it is no provider's."""
    for has_events in (True, False):
        for provider in _PROVIDERS:
            mark = provider.events if has_events else provider.lineup
            if mark and re.search(mark, text):
                teams = _captured(provider.teams, text[:_HEAD])[:2] if provider.teams else []
                # Where the files do not say which match they are of, the digits of their names do.
                ids = _captured(provider.match, text[:_HEAD])[:1] if provider.match else []
                match = ids or re.findall(r"\d+", path.name)
                return ProviderFile(path, provider, has_events, frozenset(teams), " ".join(match))
    return None


def companion_file(recognised: ProviderFile, given: Path | None) -> Path:
    """Return the line-up file for an event file, or the reverse. `given` is one that the user named."""
    wanted = f"{recognised.provider.name} {recognised.provider.files[recognised.has_events]} file"
    if given:
        other = recognise(given, read_unpacked(given))
        if not other or not _completes(other, recognised):
            raise StoryreelError(f"{given}: this is not the {wanted} of the match in {recognised.path.name}")
        return given
    found = []
    for path in _neighbours(recognised.path):
        if (other := _peek(path)) and _completes(other, recognised):
            if other.match == recognised.match:
                return path
            found.append(path)
    if len(found) == 1 and not (recognised.provider.match and not recognised.has_events):
        return found[0]
    remedy = f"name it with {option('lineup')}" if recognised.has_events else "give that file as the feed"
    raise StoryreelError(
        f"{recognised.path}: its {wanted} is needed too; put it in the same folder, or {remedy}"
    )


def _captured(pattern: str, text: str) -> list[str]:
    return list(dict.fromkeys(match[match.lastindex or 0] for match in re.finditer(pattern, text)))


def _completes(other: ProviderFile, recognised: ProviderFile) -> bool:
    same_teams = other.teams <= recognised.teams or recognised.teams <= other.teams
    return other.provider == recognised.provider and other.has_events != recognised.has_events and same_teams


def _neighbours(path: Path) -> list[Path]:
    """Return the files that might complete this one.

    Its counterpart in StatsBomb's open-data layout comes first, and then the files beside it, with the most
    similar name first.
    """
    folder = path.absolute().parent
    twins = [folder.parent / name / path.name for name in ("lineups", "events") if name != folder.name]
    beside = {other.name for other in folder.iterdir() if other.suffix.lower() in _SUFFIXES} - {path.name}
    alike = difflib.get_close_matches(path.name, beside, n=MOST_NEIGHBOURS, cutoff=0)
    return [other for other in (*twins, *(folder / name for name in alike)) if other.is_file()]


def _peek(path: Path) -> ProviderFile | None:
    try:
        # The marks are ASCII, so dropping zero bytes serves for every encoding.
        return recognise(path, first_bytes(path, _HEAD).replace(b"\0", b"").decode("latin-1"))
    except StoryreelError:
        return None
