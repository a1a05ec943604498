"""Generated games in the leagues' own formats, and drawn broadcasts of them."""

import json
import random

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from support.media import make_video


def saved(path, data):
    path.write_text(json.dumps(data))
    return path


def nba_live(plays, quarter=720, periods=4, game_id="0022400001"):
    """Each play is (period, seconds left, BOS or LAL, points). Boston is at home."""
    score, actions = {"BOS": 0, "LAL": 0}, []

    def add(period, left, kind, **fields):
        clock = f"PT{int(left // 60):02}M{left % 60:05.2f}S"
        actions.append(
            {"actionNumber": len(actions), "period": period, "clock": clock, "actionType": kind, **fields}
            | {"scoreHome": str(score["BOS"]), "scoreAway": str(score["LAL"])}
        )

    for period in range(1, periods + 1):
        add(period, quarter if period <= 4 else 300, "period", subType="start")
        for _, left, team, points in (play for play in plays if play[0] == period):
            score[team] += points
            kind = {1: "freethrow", 2: "2pt", 3: "3pt"}[points]
            add(period, left, kind, teamTricode=team, playerNameI=f"A. {team.title()}", shotResult="Made")
        add(period, 0, "timeout", teamTricode="BOS")
        add(period, 0, "period", subType="end")
    return {"game": {"gameId": game_id, "actions": actions}}


def nhl(plays, score, game_type=2):
    """Each play is (period, its type, time, kind, 1 for home or 2 for away, situation)."""

    def side(id, place, name, goals):
        names = {"placeName": {"default": place}, "commonName": {"default": name}}
        return {"id": id, "abbrev": place[:3].upper(), "score": goals, **names}

    return {
        "gameType": game_type,
        "gameState": "OFF",
        "homeTeam": side(1, "Harbour", "Seals", score[0]),
        "awayTeam": side(2, "Valley", "Elks", score[1]),
        "rosterSpots": [
            {"teamId": id, "playerId": id, "firstName": {"default": "Al"}, "lastName": {"default": name}}
            for id, name in ((1, "Seal"), (2, "Elk"))
        ],
        "plays": [
            {
                "periodDescriptor": {"number": period, "periodType": period_type},
                "timeInPeriod": time,
                "typeDescKey": kind,
                "situationCode": situation,
                "details": {"eventOwnerTeamId": team, "scoringPlayerId": team, "shootingPlayerId": team},
            }
            for period, period_type, time, kind, team, situation in plays
        ],
    }


def innings(team, balls, **more):
    """`balls` is a scorer's shorthand: runs, `W` for a wicket, `w` for a wide and `b` for four byes."""
    overs, legal, batter = {}, 0, 1
    for mark in balls:
        hit, extra = int(mark) if mark.isdigit() else 0, {"w": 1, "b": 4}.get(mark, 0)
        ball = {"batter": f"{team} {batter}", "bowler": "Quick", "non_striker": "Other"}
        ball["runs"] = {"batter": hit, "extras": extra, "total": hit + extra}
        if extra:
            ball["extras"] = {"wides" if mark == "w" else "byes": extra}
        if mark == "W":
            ball["wickets"], batter = [{"kind": "bowled", "player_out": ball["batter"]}], batter + 1
        overs.setdefault(legal // 6, []).append(ball)
        legal += mark != "w"
    return {"team": team, "overs": [{"over": n, "deliveries": own} for n, own in overs.items()], **more}


def cricsheet(played, outcome):
    info = {"teams": ["Hills", "Vale"], "dates": ["2024-06-01"], "outcome": outcome}
    return {"meta": {"data_version": "1.1.0"}, "info": info, "innings": played}


def stopping_game(seed, periods=4, quarter=120):
    """Return a game's plays, the video time of each, and (period, seconds left, score) for each second."""
    rng, score, plays, times, frames = random.Random(seed), [0, 0], [], [], []

    def show(seconds, runs):
        nonlocal left
        for _ in range(seconds):
            frames.append((period, left, tuple(score)))
            left -= runs

    def scored(points):
        side = rng.randrange(2)
        plays.append((period, left, ("BOS", "LAL")[side], points))
        times.append(len(frames))
        show(2, points > 1)
        score[side] += points

    for period in range(1, periods + 1):  # noqa: B007
        left = quarter
        show(12, False)
        while left > 30:
            show(rng.randrange(10, 22), True)
            if rng.random() < 0.7:
                scored(rng.choice((2, 2, 3)))
                show(3, True)
            else:
                show(rng.randrange(15, 25), False)
                scored(1)
                show(rng.randrange(8, 30), False)
        show(left, True)
        show(6, False)
        frames += [None] * 30
    return plays, times, frames


def drawn_broadcast(path, seconds, rows_at, size=15, corner=(40, 300), colour=(70, 140, 60)):
    """Write a video of one frame a second. `rows_at(second)` gives rows of (width, text) panels."""
    font, height = ImageFont.load_default(size), round(1.5 * size)

    def draw(second, _):
        image = Image.new("RGB", (640, 360), colour)
        pen = ImageDraw.Draw(image)
        for line, row in enumerate(rows_at(second)):
            x, y = corner[0], corner[1] + line * height
            for column, (width, text) in enumerate(row):
                panel, ink = (("#10141f", "white"), ("#f2f4f8", "#10141f"))[column % 2]
                pen.rectangle((x, y, x + width, y + height), fill=panel)
                pen.text((x + width / 2, y + height / 2), text, fill=ink, font=font, anchor="mm")
                x += width
        return np.asarray(image)

    options = {"preset": "ultrafast", "crf": "24"}
    return make_video(path, seconds, 1, (640, 360), draw=draw, sound=None, gop=2, options=options)
