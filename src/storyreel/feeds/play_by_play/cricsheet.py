"""Cricsheet's matches: JSON, the older YAML, and both layouts of CSV. Each is brought to the JSON's shape."""

import csv
import io
from collections.abc import Iterator, Mapping
from typing import Any

from storyreel.core.errors import StoryreelError
from storyreel.core.timeline import Timeline
from storyreel.feeds.play_by_play.deliveries import timeline_of
from storyreel.feeds.source import FeedFile
from storyreel.feeds.structured import parse_json

_EXTRAS = ("wides", "noballs", "byes", "legbyes", "penalty")
_BALL_ROW = (
    *("row", "innings", "ball", "batting_team", "striker", "non_striker", "bowler", "runs_off_bat", "extras"),
    *_EXTRAS,
    *("wicket_type", "player_dismissed"),
)
_EARLY_BALL_ROW = tuple(name for name in _BALL_ROW if name not in _EXTRAS)
_LARGEST_YAML = 4 * 2**20
"""A Test match takes under 1 MB."""


def read_json(file: FeedFile) -> Timeline:
    """Return the timeline of a match in JSON."""
    return _read(file, parse_json(file.text, file.path))


def read_yaml(file: FeedFile) -> Timeline:
    """Return the timeline of a match in YAML."""
    import yaml

    if len(file.text) > _LARGEST_YAML:
        raise StoryreelError(f"{file.path}: over the limit of {_LARGEST_YAML // 2**20} MB; give one match")
    try:
        if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(file.text) if "*" in file.text):
            raise ValueError("it has aliases")
        # Every value stays text, so that ball 0.10 is not taken for ball 0.1.
        return _read(file, yaml.load(file.text, yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(" ".join(str(error).split())) from None


def read_rows(file: FeedFile) -> Timeline:
    """Return the timeline of the CSV whose rows begin with `info` or `ball`."""
    rows = list(_rows(file))
    balls = [
        dict(zip(_BALL_ROW if len(row) >= len(_BALL_ROW) else _EARLY_BALL_ROW, row, strict=False))
        for row in rows
        if row[0] == "ball"
    ]
    if not balls:
        raise StoryreelError(f"{file.path}: this is a match's details; give the file of its deliveries")
    said = {row[1]: row[2] for row in rows if row[0] == "info" and len(row) > 2}
    margins = {
        unit: said[f"winner_{unit}"] for unit in ("innings", "runs", "wickets") if f"winner_{unit}" in said
    }
    outcome = {key: said[key] for key in ("winner", "method", "eliminator") if key in said}
    info = {
        "teams": [row[2] for row in rows if row[:2] == ["info", "team"]],
        "dates": [row[2].replace("/", "-") for row in rows if row[:2] == ["info", "date"]],
        "balls_per_over": said.get("balls_per_over"),
        "outcome": outcome | {"by": margins, "result": said.get("outcome")},
    }
    return timeline_of(file, info, _innings_of_rows(balls))


def read_columns(file: FeedFile) -> Timeline:
    """Return the timeline of the CSV that has a heading for each column. It does not state the result."""
    headings, *rows = _rows(file)
    balls = [dict(zip(headings, row, strict=False)) for row in rows]
    if len(matches := {ball.get("match_id") for ball in balls}) > 1:
        raise StoryreelError(f"{file.path}: it holds {len(matches)} matches; give the file of one")
    teams = dict.fromkeys(ball[side] for ball in balls for side in ("batting_team", "bowling_team"))
    return timeline_of(file, {"teams": list(teams)}, _innings_of_rows(balls))


def _rows(file: FeedFile) -> Iterator[list[str]]:
    separator = max(",;\t", key=file.text.lstrip().partition("\n")[0].count)
    try:
        yield from filter(any, csv.reader(io.StringIO(file.text), delimiter=separator))
    except csv.Error as error:
        raise ValueError(error) from None


def _read(file: FeedFile, data: Mapping[str, Any]) -> Timeline:
    innings = [one if "team" in one else _from_early(*next(iter(one.items()))) for one in data["innings"]]
    return timeline_of(file, data["info"], innings)


def _from_early(name: str, innings: Mapping[str, Any]) -> dict[str, Any]:
    """The early shape names each innings, and keys each delivery by its over and ball."""
    overs: dict[int, list[dict[str, Any]]] = {}
    for entry in innings.get("deliveries") or ():
        ((number, ball),) = entry.items()
        out = ball.get("wicket") or ball.get("wickets") or []
        wickets = [
            one | {"fielders": [{"name": name} for name in one.get("fielders", ())]}
            for one in (out if isinstance(out, list) else [out])
        ]
        runs = ball["runs"] | {"batter": ball["runs"]["batsman"]}
        overs.setdefault(int(float(number)), []).append(
            ball | {"batter": ball["batsman"], "runs": runs, "wickets": wickets}
        )
    return {**innings, "super_over": "super" in name.lower(), "overs": _listed(overs)}


def _innings_of_rows(balls: list[dict[str, str]]) -> list[dict[str, Any]]:
    innings: dict[tuple[int, str], dict[int, list[dict[str, Any]]]] = {}
    for ball in balls:
        hit, extra = int(ball["runs_off_bat"]), int(ball["extras"] or 0)
        delivery = {
            "batter": ball["striker"],
            "bowler": ball["bowler"],
            "runs": {"batter": hit, "total": hit + extra},
            "extras": {name: ball[name] for name in _EXTRAS if ball.get(name) not in (None, "", "0")},
            "wickets": [
                {"kind": ball[f"{which}wicket_type"], "player_out": ball[f"{which}player_dismissed"]}
                for which in ("", "other_")
                if ball.get(f"{which}wicket_type")
            ],
        }
        overs = innings.setdefault((int(ball["innings"]), ball["batting_team"]), {})
        overs.setdefault(int(float(ball["ball"].replace(",", "."))), []).append(delivery)
    # These layouts do not mark a super over, but no third innings of a long match is a single over.
    is_short = all(set(overs) == {0} for (number, _), overs in innings.items() if number > 2)
    return [
        {"team": team, "super_over": number > 2 and is_short and len(innings) > 3, "overs": _listed(overs)}
        for (number, team), overs in innings.items()
    ]


def _listed(overs: Mapping[int, list[dict[str, Any]]]) -> list[dict[str, Any]]:
    return [{"over": over, "deliveries": balls} for over, balls in overs.items()]
