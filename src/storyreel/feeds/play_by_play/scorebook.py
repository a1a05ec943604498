"""Anyone's table of cricket that gives the over and no time: every ball, or only those worth seeing."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from storyreel.core.errors import StoryreelError
from storyreel.core.event import REMARK
from storyreel.core.innings import ALL_OUT, BALLS_IN_OVER, BATTING, OVER, TOTAL
from storyreel.core.names import snake_case
from storyreel.core.timeline import Timeline
from storyreel.domains import load_domain
from storyreel.feeds.logs.overs import find_total, total_notes
from storyreel.feeds.play_by_play.deliveries import BALL
from storyreel.feeds.play_by_play.game import Game
from storyreel.feeds.source import FeedFile
from storyreel.storage.table import Row, find_table

_ALIASES = {
    **dict.fromkeys(["overs", "ov"], "over"),
    **dict.fromkeys(["inning", "inns"], "innings"),
    **dict.fromkeys(["batsman", "striker"], "batter"),
    **dict.fromkeys(["batsman_runs", "batter_runs"], "runs_off_bat"),
    "extra_runs": "extras",
    "batting": "batting_team",
}
_LABELS = (
    "dismissal_kind",
    "wicket_type",
    "how_out",
    "event",
    "type",
    "what",
    "outcome",
    "result",
    "extras_type",
)
_TIMES = frozenset({"time", "timestamp", "video_time", "start", "start_time"})
_NOTHING = ("", "na", "nan", "none", "null", "0", "no", "false")
_SUM = re.compile(r"(?i)total|sum\b")
_FULLEST = 0.8
"""A table with rows for this share of the balls bowled is taken to list every run."""


class _Ball(NamedTuple):
    innings: int
    number: int
    """Balls bowled before it."""
    row: Row


def read_scorebook(file: FeedFile) -> Timeline | None:
    """Return the timeline of a table whose rows are placed by their over, or None for any other file."""
    return None if file.structured else read_overs(file, file.text)


def read_overs(file: FeedFile, text: str) -> Timeline | None:
    """Return the same as `read_scorebook`, from `text`, which is the file's or one of its sheets'."""

    def fits(columns: Sequence[str]) -> bool:
        tells = not {"runs", "runs_off_bat", "total_runs", *_LABELS}.isdisjoint(columns)
        is_placed = "over" in columns or ("ball" in columns and not {"batter", "bowler"}.isdisjoint(columns))
        return is_placed and tells and _TIMES.isdisjoint(columns)

    if not (table := find_table(file.path, text, fits, _ALIASES)):
        return None
    if "over" not in table.columns:
        table = replace(table, columns=tuple("over" if one == "ball" else one for one in table.columns))
    rows, remarks = [], table.titles()
    for row in table:
        said = " ".join(row.cells.values())
        if not row["over"][:1].isdecimal() and (find_total(said) or len(row.cells) == 1 or _SUM.match(said)):
            remarks.append((row.line, said))
        else:
            rows.append(row)
    if len(matches := {row["match_id"] for row in rows}) > 1:
        raise StoryreelError(f"{file.path}: it holds {len(matches)} matches; give the rows of one")
    sides = (name for row in rows for name in (_batting(row), row["bowling_team"]) if name)
    game = Game(file, file.domain or load_domain("cricket"), list(dict.fromkeys(sides)))
    balls = _balls(rows)
    innings = [list(own) for _, own in groupby(balls, lambda ball: ball.innings)]
    is_whole = len(balls) >= _FULLEST * sum(own[-1].number + 1 for own in innings)
    for own in innings:
        _add_innings(game, own, is_whole)
    timeline = game.timeline()
    return replace(timeline, notes=(*timeline.notes, *total_notes(timeline, remarks)))


def _batting(row: Row) -> str:
    return row["batting_team"] or row["team"]


def _balls(rows: Sequence[Row]) -> list[_Ball]:
    """With no column for it, an innings begins where the overs start again."""
    from_zero = any(row["over"] == "0" for row in rows)
    balls: list[_Ball] = []
    for row in rows:
        if not (written := re.fullmatch(r"(\d{1,3})(?:[.,](\d{1,2}))?", row["over"])):
            raise row.error(f"{row['over'][:20]!r} is not an over: write it like 12.3")
        over, ball = int(written[1]), int(written[2] or 0)
        if written[2] is None and row["ball"].isdecimal():
            over, ball = over - (not from_zero), int(row["ball"][:2])
        number = max(over * BALLS_IN_OVER + min(ball, BALLS_IN_OVER) - 1, 0)
        stated = re.match(r"\d", row["innings"])
        follows = balls[-1].innings + (number < balls[-1].number) if balls else 1
        balls.append(_Ball(max(int(stated[0]), 1) if stated else follows, number, row))
    return sorted(balls, key=lambda ball: ball[:2])


def _add_innings(game: Game, balls: Sequence[_Ball], is_whole: bool) -> None:
    domain, total, wickets = game.domain, 0, 0
    # Beside a wicket, a `team` may be either side.
    names = Counter(_batting(ball.row) for ball in balls if _runs(ball.row) or ball.row["batting_team"])
    batting = max(names, key=names.__getitem__, default=_batting(balls[0].row)) or None
    fielding = next((team for team in game.teams if team != batting), None)
    for (period, number), run in groupby(balls, lambda ball: ball[:2]):
        alike = list(run)
        for place, (_, _, row) in enumerate(alike):
            label, runs = _label(row, game), _runs(row)
            kind = domain.classify(label)[0]
            runs = domain.points(kind) if runs is None else runs
            is_out = domain.is_a(kind, *domain.dismissals)
            if kind not in domain.classes:
                game.unknown[label] += 1
            if not (runs or (domain.worth(kind) and not domain.points(kind))):
                continue
            total, wickets = total + runs, min(wickets + is_out, ALL_OUT)
            batter = (
                row["player_dismissed"] if is_out and _is_said(row["player_dismissed"]) else row["batter"]
            )
            details = {OVER: f"{number // BALLS_IN_OVER}.{number % BALLS_IN_OVER + 1}", BATTING: batting}
            details |= {domain.points_name: str(runs), TOTAL: f"{total}/{wickets}" if is_whole else None}
            details |= {"off": batter, REMARK: batter and f"{batter} out"} if is_out else {}
            by_bowler = domain.classify(label)[1] != "run_out"
            player = (row["bowler"] * by_bowler if is_out else batter) or row["player"] or row["who"]
            game.add(
                label if kind in domain.classes else "runs",
                period,
                BALL * (number + (place + 0.5) / len(alike)),
                details,
                team=fielding if is_out else batting,
                player=player or None,
            )


def _is_said(cell: str) -> bool:
    return snake_case(cell) not in _NOTHING


def _label(row: Row, game: Game) -> str:
    said = next((row[column] for column in _LABELS if _is_said(row[column])), "")
    if said.upper() == "W" or (not said and any(_is_said(row[name]) for name in ("wicket", "is_wicket"))):
        return "wicket"
    if said and not said.isdecimal():
        return said
    hit = _whole(row["runs_off_bat"] or said or row["runs"]) or 0
    named = (name for name in game.domain.scoring if hit > 1 and game.domain.points(name) == hit)
    return next(named, "runs" if hit or not _runs(row) else "extras")


def _runs(row: Row) -> int | None:
    """All the runs from a ball, if the row states them."""
    if (total := _whole(row["total_runs"])) is not None:
        return total
    hit = (_whole(row[column]) for column in ("runs_off_bat", "runs", *_LABELS))
    parts = [next((runs for runs in hit if runs is not None), None), _whole(row["extras"])]
    return None if parts == [None, None] else sum(filter(None, parts))


def _whole(cell: str) -> int | None:
    return int(cell) if cell.isdecimal() and len(cell) < 3 else None
