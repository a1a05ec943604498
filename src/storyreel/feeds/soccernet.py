"""SoccerNet's label files: actions, ball actions, captions, and a spotter's predictions."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path
from typing import Any

from storyreel.core import limits
from storyreel.core.errors import StoryreelError
from storyreel.core.event import COMMENTARY, Event
from storyreel.core.names import snake_case
from storyreel.core.ontology import Domain
from storyreel.core.time import LONGEST_TIME
from storyreel.core.timeline import Timeline
from storyreel.domains import load_domain
from storyreel.feeds.final_score import score_notes
from storyreel.feeds.fixture import date_in, recording_name, result_in
from storyreel.feeds.labels import choose_domain
from storyreel.feeds.source import FeedFile
from storyreel.feeds.structured import parse_json
from storyreel.storage.files import validated

_GAME_TIME = re.compile(r"\s*([1-9])\s*-\s*(\d{1,3}):(\d\d?)\s*")
_SCORE = re.compile(r"(\d{1,2})\s*[-:]\s*(\d{1,2})")
_LONGEST_HALF = 70 * 60.0
_FAINTEST = 0.1
"""Spotters write thousands of predictions that are less likely than this."""
# The labels of version 1, of the captions and of the ball actions. Those of version 2 are the domain's own.
_LABELS = {
    "soccer_ball": "goal",
    "soccer_ball_own": "own goal",
    "y_card": "yellow card",
    "r_card": "red card",
    "yr_card": "second yellow",
    "substitution_in": "substitution",
    "drive": "dribble",
    "high_pass": "pass",
    "out": "ball out",
    "ball_player_block": "block",
    "player_successful_tackle": "tackle",
}
_CAPTIONED = ("goal", "booking", "sending_off", "substitution", "corner", "penalty", "delay")


@dataclass
class _Label:
    gameTime: str
    label: str = ""
    position: float | None = None
    team: str | None = None
    visibility: str = ""
    confidence: float = 1.0
    description: str = ""


def read_soccernet(file: FeedFile) -> Timeline | None:
    """Return the timeline of a SoccerNet label file, or None if the file is not one."""
    if not file.structured or '"gameTime"' not in file.text:
        return None
    match = parse_json(file.text, file.path)
    rows = match.get("annotations", match.get("predictions")) if isinstance(match, dict) else None
    if not isinstance(rows, list):
        return None
    limits.EVENTS.check(len(rows), file.path)
    labels = validated(list[_Label], rows, file.path)
    name, teams, stated, played_on = _fixture(match, file.path)
    domain = file.domain or load_domain("soccer")
    events = [
        _event(label, teams, domain, f"{file.path}, label {number}") for number, label in enumerate(labels, 1)
    ]
    likely = [event for event in events if event.confidence >= _FAINTEST]
    notes = choose_domain({event.type for event in likely}, domain)[1]
    if faint := len(events) - len(likely):
        notes += (f"{faint} predictions with a confidence under {_FAINTEST} were left out.",)
    if any(label.team in ("left", "right") for label in labels):
        notes += ("The labels name ends of the pitch and not teams, so no score is kept.",)
    has_teams = any(event.team for event in likely)
    timeline = Timeline.of(
        domain,
        likely,
        teams if has_teams else (),
        # Ball actions are timed in one video of the whole match, and all written as of the first half.
        on_video_clock={event.period for event in events} == {1}
        and max(event.time for event in events) > _LONGEST_HALF,
        name=name,
        played_on=played_on,
    )
    return replace(timeline, notes=notes + score_notes(timeline, stated, "The label file"))


def _fixture(
    match: dict[str, Any], path: Path
) -> tuple[str, tuple[str, str], tuple[int, int] | None, date | None]:
    """The match's name, teams, score and date: from its own keys, or else from the name of its folder."""
    names = (str(match.get("UrlLocal") or "").rstrip("/").rpartition("/")[2], path.absolute().parent.name)
    name = next(filter(result_in, names), recording_name(path))
    result = result_in(name)
    home, away = result.teams if result else ("Home", "Away")
    teams = str(match.get("gameHomeTeam") or home), str(match.get("gameAwayTeam") or away)
    score = _SCORE.match(str(match.get("gameScore") or match.get("score") or ""))
    played_on = date_in(name)
    with suppress(ValueError):
        played_on = datetime.strptime(str(match.get("gameDate"))[:10], "%d/%m/%Y").date()
    stated = (int(score[1]), int(score[2])) if score else result.points if result else None
    return name, teams, stated, played_on


def _event(label: _Label, teams: tuple[str, str], domain: Domain, place: str) -> Event:
    clock = _GAME_TIME.fullmatch(label.gameTime)
    if not clock:
        raise StoryreelError(f"{place}: {label.gameTime[:40]!r} is not a gameTime: write it like 1 - 12:34")
    time = int(clock[2]) * 60.0 + int(clock[3])
    if label.position is not None and 0 < label.position / 1000 < LONGEST_TIME:
        time = label.position / 1000
    if not 0 <= label.confidence <= 1:
        raise StoryreelError(f"{place}: its confidence must be a number from 0 to 1")
    kind, variant = domain.classify(_LABELS.get(snake_case(label.label), label.label))
    team = {"home": teams[0], "away": teams[1]}.get(label.team or "")
    if label.description:
        # A caption writes "Ann Lee (Rovers)", and the first one named is the one who acted.
        named = [one for one in re.findall(r"\(([^()]+)\)", label.description) if one in teams]
        team = team or (teams[teams.index(named[0]) - (variant == "own_goal")] if named else None)
        kind = kind if domain.is_a(kind, *_CAPTIONED) else COMMENTARY
    details = {"variant": variant or "", "visibility": label.visibility}
    return Event(
        kind or COMMENTARY,
        time,
        int(clock[1]),
        team=team,
        text=label.description,
        details={slot: value for slot, value in details.items() if value},
        confidence=label.confidence,
    )
