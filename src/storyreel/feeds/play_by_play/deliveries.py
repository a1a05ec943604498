"""From a cricket match's deliveries to its events, with the feats and the result that they add up to.

A ball from which nothing came gives no event. Deliveries have no times, so each ball is given the same.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from storyreel.core.event import DECISIVE, IMPORTANCE, REMARK
from storyreel.core.innings import ALL_OUT, BATTING, OVER, TOTAL
from storyreel.core.names import snake_case
from storyreel.core.timeline import Timeline
from storyreel.domains import load_domain
from storyreel.feeds.play_by_play.game import Game
from storyreel.feeds.source import FeedFile

Data = Mapping[str, Any]

BALL = 40.0
"""Nominal seconds from one ball to the next."""
_EXTRAS = {"wides": "wide", "noballs": "no_ball", "byes": "bye", "legbyes": "leg_bye", "penalty": "extras"}
_NOT_OUT = ("retired hurt", "retired not out")
_BOWLERS = ("bowled", "caught", "caught and bowled", "lbw", "stumped", "hit wicket")
_RESULTS = {"draw": "match drawn", "tie": "match tied", "no result": "no result"}
_FIFTY, _HAUL, _HAT_TRICK = 50, 5, 3
_FINISH = 18
"""A chase that is alive with so many balls left is a close one."""


def timeline_of(file: FeedFile, info: Data, innings: Sequence[Data]) -> Timeline:
    """Return a match's timeline, from its `info` and `innings` as Cricsheet's JSON has them."""
    domain = file.domain or load_domain("cricket")
    tie_break = next((number for number, one in enumerate(innings, 1) if one.get("super_over")), None)
    teams = list(dict.fromkeys([*(one["team"] for one in innings), *info["teams"]]))
    day = next((date.fromisoformat(str(one)) for one in info.get("dates", ())), None)
    game = Game(file, replace(domain, tally_period=tie_break), teams, day)
    scorers = [_Scorer(game, period, one, info) for period, one in enumerate(innings, 1)]
    for scorer in scorers:
        scorer.score()
    outcome = info.get("outcome") or {}
    _mark_finish(game, scorers, outcome)
    game.notes += _disagreements([one for one in scorers if not one.is_tie_break], outcome)
    return game.timeline(result=_result(outcome))


class _Scorer:
    """Keeps the book of one innings."""

    def __init__(self, game: Game, period: int, innings: Data, info: Data) -> None:
        self._game, self._period, self._innings = game, period, innings
        self.team, self.is_tie_break = innings["team"], bool(innings.get("super_over"))
        self._fielding = next((team for team in game.teams if team != self.team), None)
        self._per_over = int(info.get("balls_per_over") or 6)
        self.target = int(innings.get("target", {}).get("runs", 0))
        self._allowed = int(float(innings.get("target", {}).get("overs", 0))) * self._per_over
        self.runs = self.wickets = 0
        self._scores: Counter[str] = Counter()
        self._taken: Counter[str] = Counter()
        self._in_a_row: Counter[str] = Counter()
        self._time, self._over, self._balls = 0.0, "0.0", 0

    def score(self) -> None:
        penalties = self._innings.get("penalty_runs", {})
        self._award(int(penalties.get("pre", 0)))
        for over in self._innings.get("overs", ()):
            number, legal, slots = int(over["over"]), 0, []
            for ball in over["deliveries"]:
                slots.append(min(legal, self._per_over - 1))
                legal += _is_legal(ball)
            for row, (ball, slot) in enumerate(zip(over["deliveries"], slots, strict=True)):
                self._balls = number * self._per_over + slot
                # A wide shares its number, and so its time, with the ball that is bowled again.
                self._time = BALL * (self._balls + (slots[:row].count(slot) + 0.5) / slots.count(slot))
                self._over = f"{number}.{slot + 1}"
                self._deliver(ball)
        self._award(int(penalties.get("post", 0)))

    def _award(self, runs: int) -> None:
        if runs:
            self.runs += runs
            self._add("extras", self.team, None, {"runs": runs, "variant": "penalty"})

    def _deliver(self, ball: Data) -> None:
        batter, hit, runs = ball["batter"], int(ball["runs"]["batter"]), int(ball["runs"]["total"])
        pressure = self._pressure()
        self.runs += runs
        self._scores[batter] += hit
        if runs:
            is_boundary = hit in (4, 6) and str(ball["runs"].get("non_boundary", 0)).lower() in ("0", "false")
            extra = next((_EXTRAS.get(name, "extras") for name in ball.get("extras", ())), "extras")
            by_running = {1: "single", 2: "two", 3: "three"}.get(hit, "runs")
            kind = ("four" if hit == 4 else "six") if is_boundary else by_running if hit else extra
            score = self._scores[batter]
            mark = score // _FIFTY * _FIFTY if score // _FIFTY > (score - hit) // _FIFTY else 0
            # A batter who goes on to a big score is the story of the innings.
            importance = round(pressure * (1 + min(score, 100) / 200), 2)
            self._add(kind, self.team, batter if hit else None, {"runs": runs, IMPORTANCE: importance})
            if mark:
                feat = {"variant": mark if mark > 2 * _FIFTY else None}
                self._add("hundred" if mark > _FIFTY else "fifty", self.team, batter, feat)
        out = ball.get("wickets") or ()
        if any(wicket["kind"] in _BOWLERS for wicket in out):
            self._in_a_row[ball["bowler"]] += 1
        elif _is_legal(ball):
            self._in_a_row[ball["bowler"]] = 0
        for wicket in out:
            self._dismiss(wicket, ball["bowler"], pressure)

    def _dismiss(self, wicket: Data, bowler: str, pressure: float) -> None:
        how, batter = wicket["kind"], wicket["player_out"]
        if how in _NOT_OUT:
            self._add("retirement", self.team, batter, {})
            return
        self.wickets += 1
        score, is_bowlers = self._scores[batter], how in _BOWLERS
        self._taken[bowler] += is_bowlers
        fielder = next((one.get("name") for one in wicket.get("fielders", ())), None)
        feats = [
            *["completing a hat-trick"] * (is_bowlers and self._in_a_row[bowler] == _HAT_TRICK),
            *["a fifth wicket"] * (is_bowlers and self._taken[bowler] == _HAUL),
        ]
        details = {
            "variant": snake_case(how),
            "off": batter,
            "on": fielder,
            REMARK: ", ".join([f"{batter} out for {score or 'a duck'}", *feats]),
            IMPORTANCE: round(pressure * (1.2 - 0.05 * self.wickets + score / 60 + 2 * len(feats)), 2),
        }
        self._add("wicket", self._fielding, bowler if is_bowlers else fielder, details)

    def _pressure(self) -> float:
        left, needed = self._allowed - self._balls, self.target - self.runs
        return 3.0 if self.is_tie_break or (0 < left <= _FINISH and 0 < needed <= 3 * left + 3) else 1.0

    def _add(self, kind: str, team: str | None, player: str | None, details: Mapping[str, object]) -> None:
        state = {OVER: self._over, BATTING: self.team, TOTAL: f"{self.runs}/{min(self.wickets, ALL_OUT)}"}
        self._game.add(kind, self._period, self._time, {**details, **state}, team=team, player=player)


def _is_legal(ball: Data) -> bool:
    return not {"wides", "noballs"} & set(ball.get("extras", ()))


def _mark_finish(game: Game, scorers: Sequence[_Scorer], outcome: Data) -> None:
    """Mark the last event if it won the match: the winning runs, or the last wicket."""
    domain = game.domain
    counted = (
        one for one in reversed(game.events) if domain.is_a(one.type, *domain.scoring, *domain.dismissals)
    )
    if not (last := next(counted, None)):
        return
    final = scorers[-1]
    own = [one for one in scorers if one.is_tie_break == final.is_tie_break][
        -2 if final.is_tie_break else 0 :
    ]
    lead = sum(one.runs if one.team == final.team else -one.runs for one in own)
    needed = final.runs - final.target + 1 if final.target else lead
    is_out = game.domain.is_a(last.type, *game.domain.dismissals)
    winner = outcome.get("winner") or outcome.get("eliminator") or (last.team if not outcome else None)
    if len(own) < 2 or (len(own) == 3 and not is_out) or winner != last.team or last.period != len(scorers):
        return
    if is_out and final.wickets >= ALL_OUT and needed < 0:
        remark = "ending the match"
    elif not is_out and 0 < needed <= game.domain.points_of(last):
        remark = "the winning runs"
    else:
        return
    remarks = ", ".join(filter(None, [last.details.get(REMARK), remark]))
    game.events[last.id] = replace(last, details=last.details | {REMARK: remarks, DECISIVE: "yes"})


def _result(outcome: Data) -> str:
    method = f" ({outcome['method']})" if outcome.get("method") else ""
    if winner := outcome.get("winner"):
        by = outcome.get("by") or {}
        counts = [(int(by[unit]), unit) for unit in ("runs", "wickets") if unit in by]
        margins = ["an innings"] * ("innings" in by) + [
            f"{n} {unit[:-1] if n == 1 else unit}" for n, unit in counts
        ]
        return f"{winner} won" + f" by {' and '.join(margins)}" * bool(margins) + method
    if winner := outcome.get("eliminator") or outcome.get("bowl_out"):
        return f"tied, and {winner} won the tie-break"
    return _RESULTS.get(outcome.get("result") or "", "") + method


def _disagreements(scorers: Sequence[_Scorer], outcome: Data) -> list[str]:
    """Check the margin that the file states. One that a rain rule set cannot be checked."""
    by, winner = outcome.get("by") or {}, outcome.get("winner")
    if outcome.get("method") or not scorers:
        return []
    lead = sum(one.runs if one.team == (winner or scorers[0].team) else -one.runs for one in scorers)
    if "runs" in by:
        agrees = lead == int(by["runs"])
    elif "wickets" in by:
        agrees = lead > 0 and ALL_OUT - scorers[-1].wickets == int(by["wickets"])
    else:
        agrees = outcome.get("result") != "tie" or lead == 0
    return [f"The file says that {_result(outcome)}, but its deliveries do not add up to that."] * (
        not agrees
    )
