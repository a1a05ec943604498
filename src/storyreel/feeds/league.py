"""Background knowledge (Dolbear 5.5): the table before a match, and how much teams and players matter."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from storyreel.core.errors import StoryreelError
from storyreel.core.names import NameMatcher, words
from storyreel.core.timeline import Timeline
from storyreel.storage.table import read_table

LONGEST_SEASON_DAYS = 400
CLOSE_SEASON_DAYS = 50
_NEAR_SPELLING = 88
_DATE_FORMS = ("%Y-%m-%d", "%d/%m/%Y", "%d/%m/%y", "%d.%m.%Y")
_RESULT_COLUMNS = ("date", "home", "away", "home_goals", "away_goals")
_RESULT_ALIASES = {
    **dict.fromkeys(["hometeam", "home_team"], "home"),
    **dict.fromkeys(["awayteam", "away_team"], "away"),
    **dict.fromkeys(["fthg", "hg", "home_score"], "home_goals"),
    **dict.fromkeys(["ftag", "ag", "away_score"], "away_goals"),
    **dict.fromkeys(["div", "division"], "league"),
}
_SQUAD_MEASURES = ("goals", "appearances")


class Result(NamedTuple):
    """The final score of one league match."""

    day: date
    home: str
    away: str
    home_goals: int
    away_goals: int


class Standing(NamedTuple):
    """A team's record in the league. Records sort by points, then goal difference, then goals."""

    points: int = 0
    difference: int = 0
    goals: int = 0


def league_table(season: Iterable[Result], day: date) -> dict[str, Standing]:
    """Return each team's standing on the morning of `day`, with the leader first."""
    table: dict[str, Standing] = {}
    for result in season:
        home, away = result.home_goals, result.away_goals
        for team, scored, conceded in ((result.home, home, away), (result.away, away, home)):
            points, difference, goals = table.setdefault(team, Standing())
            if result.day < day:
                won = 3 if scored > conceded else int(scored == conceded)
                table[team] = Standing(points + won, difference + scored - conceded, goals + scored)
    return dict(sorted(table.items(), key=lambda row: row[1], reverse=True))


def team_importance(table: dict[str, Standing], team: str) -> float:
    """Return the share of the other teams that are below this one. A tied team counts as half."""
    others = [standing for name, standing in table.items() if name != team]
    below = sum((standing < table[team]) + (standing == table[team]) / 2 for standing in others)
    return below / max(len(others), 1)


@dataclass(frozen=True)
class Background:
    """League results by season, and each player's importance."""

    seasons: Sequence[Sequence[Result]]
    players: dict[str, float]

    def applied_to(self, timeline: Timeline) -> Timeline:
        """Return the timeline with the importance of its teams and players."""
        importance, notes = dict(timeline.importance), timeline.notes
        if self.seasons:
            teams, complaint = self._teams(timeline)
            importance |= teams
            notes += (f"No league table for {timeline.name}: {complaint}",) if complaint else ()
        if self.players:
            named = {name for event in timeline.events for name in (event.player, *event.details.values())}
            for name in sorted(filter(None, named)):
                if len(known := timeline.domain.names.resolve(name, self.players)) == 1:
                    importance[name] = self.players[known[0]]
        return replace(timeline, importance=importance, notes=notes)

    def _teams(self, timeline: Timeline) -> tuple[dict[str, float], str]:
        day = timeline.played_on
        if day is None:
            return {}, "its date is unknown; start the feed's file name with it, like 2016-05-14"
        running = [
            season for season in self.seasons if -14 <= (day - season[0].day).days < LONGEST_SEASON_DAYS
        ]
        for season in sorted(running, key=lambda season: season[0].day, reverse=True):
            known = {team for result in season for team in (result.home, result.away)}
            spelled = {
                team: spelling
                for team in timeline.teams
                if (spelling := _spelling(team, known, timeline.domain.names))
            }
            if timeline.teams and len(set(spelled.values())) == len(timeline.teams):
                table = league_table(season, day)
                return {team: team_importance(table, spelling) for team, spelling in spelled.items()}, ""
        teams = " and ".join(timeline.teams) or "its teams"
        return {}, f"the results have no season with {teams} on {day}; check the season and the spellings"


def with_background(
    timeline: Timeline, results: str | Path | None, squads: str | Path | None = None
) -> Timeline:
    """Return the timeline with the importance of its teams and players, read from these files."""
    return read_background(results, squads).applied_to(timeline)


def read_background(results: str | Path | None, squads: str | Path | None = None) -> Background:
    """Return the background in league results and squads. Each is a CSV file, or a folder of them."""
    seasons = [season for path in _tables(results) for season in _read_seasons(path)]
    players = {name: worth for path in _tables(squads) for name, worth in _read_squads(path).items()}
    return Background(seasons, players)


def _tables(source: str | Path | None) -> list[Path]:
    if source is None or not Path(source).is_dir():
        return [Path(source)] if source else []
    if paths := sorted(Path(source).glob("[!.]*.[cC][sS][vV]")):
        return paths
    raise StoryreelError(f"{source}: no CSV files in this folder; check the name")


def _read_seasons(path: Path) -> list[list[Result]]:
    leagues: dict[str, list[Result]] = defaultdict(list)
    for row in read_table(path, _RESULT_COLUMNS, _RESULT_ALIASES):
        if row["home_goals"] or row["away_goals"]:  # a fixture still to be played has no score
            goals = row.parse("home_goals", _count), row.parse("away_goals", _count)
            leagues[row["league"]].append(Result(row.parse("date", _day), row["home"], row["away"], *goals))
    if not leagues:
        raise StoryreelError(f"{path}: no results in it; add rows with a date, two teams and their goals")
    return [season for results in leagues.values() for season in _split_seasons(sorted(results))]


def _split_seasons(results: list[Result]) -> list[list[Result]]:
    """Split results into seasons at each close season, but not at a winter break."""
    if (results[-1].day - results[0].day).days < LONGEST_SEASON_DAYS:
        return [results]
    seasons: list[list[Result]] = []
    for result in results:
        if not seasons or (result.day - seasons[-1][-1].day).days > CLOSE_SEASON_DAYS:
            seasons.append([])
        seasons[-1].append(result)
    return seasons


def _read_squads(path: Path) -> dict[str, float]:
    """Return each player's `importance` as given, or else from goals and appearances."""
    table = read_table(path, ("player",), {"name": "player", "apps": "appearances"})
    rows = [row for row in table if row["player"]]
    if "importance" in table.columns:
        return {row["player"]: row.parse("importance", _share) for row in rows if row["importance"]}
    measures = [measure for measure in _SQUAD_MEASURES if measure in table.columns]
    if not measures:
        raise StoryreelError(f"{path}: needs a column named importance, goals or appearances beside player")
    importance = dict.fromkeys((row["player"] for row in rows), 0.0)
    for measure in measures:
        counts = {row["player"]: row.parse(measure, _count) for row in rows if row[measure]}
        most = max([*counts.values(), 1])
        for player, count in counts.items():
            importance[player] += count / most / len(measures)
    return importance


def _spelling(team: str, known: Collection[str], names: NameMatcher) -> str | None:
    """Return the results' name for a team, such as "Espanol" for "Espanyol", or None."""
    from rapidfuzz import fuzz, process

    if len(found := names.resolve(team, known)) == 1:
        return found[0]
    near = process.extractOne(
        team,
        sorted(known),
        scorer=fuzz.ratio,
        processor=lambda name: " ".join(words(name)),
        score_cutoff=_NEAR_SPELLING,
    )
    return near[0] if near else None


def _day(text: str) -> date:
    for form in _DATE_FORMS:
        with suppress(ValueError):
            return datetime.strptime(re.split("[ T]", text)[0], form).date()
    raise ValueError(f"{text[:40]!r} is not a date; write it like 2016-05-14 or 14/05/2016")


def _count(text: str) -> int:
    if not (whole := re.fullmatch(r"(\d{1,6})(?:\.0*)?", text)):
        raise ValueError(f"{text[:40]!r} is not a whole number")
    return int(whole[1])


def _share(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (share := float(text.replace(",", "."))) <= 1:
            return share
    raise ValueError(f"{text[:40]!r} is not a number from 0 to 1")
