"""Event feeds of StatsBomb, Opta, Stats Perform, Wyscout and Sportec, through kloppy, and of Metrica."""

import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name

from storyreel.core import limits
from storyreel.core.errors import StoryreelError, missing_extra
from storyreel.core.event import Event
from storyreel.core.ontology import Domain
from storyreel.core.time import LONGEST_TIME
from storyreel.core.timeline import Timeline
from storyreel.core.wording import listed
from storyreel.domains import load_domain
from storyreel.feeds.final_score import score_notes
from storyreel.feeds.fixture import date_in, recording_name
from storyreel.feeds.match_clock import running_clock_offsets
from storyreel.feeds.providers import metrica
from storyreel.feeds.providers.action import TOUCH, Action, Match
from storyreel.feeds.providers.incidents import complete
from storyreel.feeds.providers.loading import File
from storyreel.feeds.providers.moves import group_moves, threat
from storyreel.feeds.providers.pairs import ProviderFile, companion_file
from storyreel.feeds.providers.sentences import sentence
from storyreel.feeds.source import FeedFile
from storyreel.feeds.structured import read_unpacked
from storyreel.storage.table import find_table

_SHORTEST_HALF = 35 * 60.0


def read_provider(
    recognised: ProviderFile, text: str, domain: Domain | None = None, lineup: Path | None = None
) -> Timeline:
    """Return the timeline of a provider's feed.

    `recognised` is either file of the provider's pair, and `text` is its content. `lineup` names the line-up
    file, if it is not beside the events.
    """
    if find_spec("kloppy") is None:
        raise missing_extra("providers", f"{recognised.path}: a feed from {recognised.provider.name}")
    given = other = File(recognised.path, text)
    if recognised.provider.lineup:
        path = companion_file(recognised, lineup)
        other = File(path, read_unpacked(path))
    events, squads = (given, other) if recognised.has_events else (other, given)
    limits.EVENTS.check(len(re.findall(recognised.provider.events, events.text)), events.path)
    return _timeline(_load(recognised, events, squads), events.path, domain)


def read_metrica(file: FeedFile) -> Timeline | None:
    """Return the timeline of Metrica's event CSV, or None if the file is not one."""
    table = None if file.structured else find_table(file.path, file.text, metrica.COLUMNS.issubset)
    return _timeline(metrica.load(table), file.path, file.domain) if table else None


def _load(recognised: ProviderFile, events: File, squads: File) -> Match:
    try:
        with warnings.catch_warnings(action="ignore"):
            match: Match = resolve_name(f"{__name__}.{recognised.provider.loader}")(events, squads)
    except StoryreelError:
        raise
    except Exception as error:  # kloppy meets a damaged file with any exception at all.
        files = events.path if events == squads else f"{events.path} and {squads.path}"
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:120]
        raise StoryreelError(
            f"{files}: damaged, or not laid out as {recognised.provider.name}'s feeds are ({cause}); "
            "download it again"
        ) from None
    if not all(isinstance(name, str) and name for name in match.teams) or len(set(match.teams)) != 2:
        raise StoryreelError(f"{squads.path}: it does not name two teams; download it again")
    if not all(abs(action.time) < LONGEST_TIME for action in match.actions):
        raise StoryreelError(f"{events.path}: its times are not those of one match; download it again")
    return match


def _timeline(match: Match, path: Path, domain: Domain | None) -> Timeline:
    soccer = load_domain("soccer")
    actions = _in_order(complete(_in_order(_from_kick_off(match.actions, soccer)), match.teams))
    group_moves(actions)
    rows = [_event(action, match.teams) for action in actions if action.type != TOUCH]
    name = recording_name(path)
    timeline = Timeline.of(soccer, rows, match.teams, name=name, played_on=match.played_on or date_in(name))
    notes = (*match.notes, *score_notes(timeline, match.score, "The provider"), *_gaps(timeline, match))
    if domain:
        timeline = replace(timeline, domain=domain).with_events(timeline.events)
    return replace(timeline, notes=notes)


def _gaps(timeline: Timeline, match: Match) -> Iterator[str]:
    """Notes on what the feed does not tell."""
    if unnamed := [event.clock for event in timeline.events if event.type == "goal" and not event.player]:
        yield f"The feed names no scorer at {listed(unnamed, 5, ', ')}."
    last = timeline.events[-1] if timeline.events else None
    if last and not match.score and (last.period, last.time) < (2, _SHORTEST_HALF):
        yield f"The feed stops at {last.clock} and states no result, so the score may not be the final one."


def _from_kick_off(actions: list[Action], soccer: Domain) -> list[Action]:
    offsets = running_clock_offsets(((action.period, action.time) for action in actions), soccer)
    for action in actions:
        action.time = round(max(action.time - offsets.get(action.period, 0.0), 0.0), 3)
    return actions


def _in_order(actions: list[Action]) -> list[Action]:
    return sorted(actions, key=lambda action: (action.period, action.time))


def _event(action: Action, teams: Sequence[str]) -> Event:
    details = {slot: value for slot, value in action.details.items() if value}
    if worth := round(threat(action), 3):
        details["threat"] = str(worth)
    if action.expected_goals is not None and action.type != "save":
        details["xg"] = f"{action.expected_goals:.3f}"
    credited = (
        next(team for team in reversed(teams) if team != action.team)
        if "own_goal" in details
        else action.team
    )
    return Event(
        action.type,
        action.time,
        action.period,
        team=None if action.type == "ball_out" else credited,
        player=None if action.type == "ball_out" else action.player,
        text=sentence(action),
        details=details,
        group=action.group,
    )
