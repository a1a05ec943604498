"""Turn an NHL play-by-play file into an event table: python nhl_to_events.py GAME.json.gz events.csv"""

import argparse
import csv
import gzip
import json
from collections.abc import Iterator
from pathlib import Path

ACTORS = ("scoring", "shooting", "committedBy", "hitting", "winning")
SHOOT_OUT = 99
"""The domain file's `tally_period`: play-off overtime can reach any small number."""
SHOOT_OUT_PACE = 30
"""The clock stands still in a shoot-out, so its attempts are placed this many seconds apart."""


def rows(game: dict) -> Iterator[list]:
    teams = {game[side]["id"]: game[side]["commonName"]["default"] for side in ("homeTeam", "awayTeam")}
    players = {
        spot["playerId"]: f"{spot['firstName']['default']} {spot['lastName']['default']}"
        for spot in game["rosterSpots"]
    }
    attempts = 0
    for play in game["plays"]:
        details = play.get("details", {})
        period, time = play["periodDescriptor"]["number"], play["timeInPeriod"]
        if play["periodDescriptor"]["periodType"] == "SO":
            period, time, attempts = SHOOT_OUT, attempts * SHOOT_OUT_PACE, attempts + 1
        actor = next(
            filter(None, (details.get(f"{role}PlayerId") for role in ACTORS)), details.get("playerId")
        )
        text = details.get("descKey") or details.get("shotType") or details.get("reason", "")
        team = teams.get(details.get("eventOwnerTeamId"))
        yield [period, time, play["typeDescKey"], team, players.get(actor), text.replace("-", " ")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", type=Path)
    parser.add_argument("table", type=Path)
    arguments = parser.parse_args()
    with (gzip.open if arguments.game.suffix == ".gz" else open)(arguments.game, "rb") as file:
        game = json.load(file)
    with arguments.table.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["period", "time", "type", "team", "player", "text"], *rows(game)])


if __name__ == "__main__":
    main()
