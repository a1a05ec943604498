"""Event feeds of StatsBomb, Opta, Stats Perform, Wyscout and Sportec, through kloppy."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from storyreel.core.errors import StoryreelError, missing_extra
from storyreel.core.event import Event
from storyreel.core.ontology import Domain
from storyreel.core.score import running_scores
from storyreel.core.time import LONGEST_TIME
from storyreel.core.timeline import Timeline
from storyreel.domains import load_domain
from storyreel.feeds.fixture import date_in, recording_name
from storyreel.feeds.match_clock import running_clock_offsets
from storyreel.feeds.providers.action import TOUCH, Action
from storyreel.feeds.providers.incidents import complete
from storyreel.feeds.providers.loaders import LOADERS, File, Loaded
from storyreel.feeds.providers.moves import group_moves, threat
from storyreel.feeds.providers.pairs import ProviderFile, companion_file
from storyreel.feeds.providers.sentences import sentence
from storyreel.feeds.structured import read_unpacked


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
    dataset, actions = _load(recognised, events, squads)
    teams = [team.name for team in dataset.metadata.teams]
    soccer = load_domain("soccer")
    actions = _in_order(complete(_in_order(_from_kick_off(actions, soccer)), teams))
    group_moves(actions)
    name, started = recording_name(events.path), dataset.metadata.date
    rows = [_event(action, teams) for action in actions if action.type != TOUCH]
    timeline = Timeline.of(
        domain or soccer,
        rows,
        teams,
        name=name,
        played_on=started.date() if started else date_in(name),
    )
    counted = running_scores(soccer, rows, teams)[-1]
    return replace(timeline, notes=_score_notes(dataset.metadata.score, *counted.points))


def _load(recognised: ProviderFile, events: File, squads: File) -> Loaded:
    try:
        with warnings.catch_warnings(action="ignore"):
            loaded = LOADERS[recognised.provider](events, squads)
    except StoryreelError:
        raise
    except Exception as error:  # kloppy meets a damaged file with any exception at all.
        files = events.path if events == squads else f"{events.path} and {squads.path}"
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:120]
        raise StoryreelError(
            f"{files}: not a whole {recognised.provider.name} feed ({cause}); download it again"
        ) from None
    names = [team.name for team in loaded.dataset.metadata.teams]
    if not all(isinstance(name, str) and name for name in names) or len(set(names)) != 2:
        raise StoryreelError(f"{squads.path}: it does not name two teams; download it again")
    if not all(abs(action.time) < LONGEST_TIME for action in loaded.actions):
        raise StoryreelError(f"{events.path}: its times are not those of one match; download it again")
    return loaded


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


def _score_notes(stated: Any, home: int, away: int) -> tuple[str, ...]:
    if not stated or stated.home is None or (stated.home, stated.away) == (home, away):
        return ()
    return (
        f"The line-up file gives the score as {stated.home}-{stated.away}, but the goals in the feed make "
        f"{home}-{away}; the feed may be only a part of the match.",
    )
