"""The broadcast's picture at any moment: live play, a replay, or the studio's card."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from storyreel.demo.play import STEPS, play_half
from storyreel.demo.script import REPLAY_DELAY, TEAMS, Broadcast, Moment, clock_face
from storyreel.demo.stadium import GROUND_WIDTH, HEIGHT, POSES, WIDTH, disc, figure, font, ground, project

_PANEL = "#10141f"
_CAPTION_SECONDS = 3.5
_KITS = [
    *(
        kit
        for team, keeper in zip(TEAMS, ("#ffd21f", "#19d3c5"), strict=True)
        for kit in [(keeper, keeper), *[(team.shirt, team.shorts)] * 10]
    ),
    ("#15151a", "#15151a"),
]


class Camera:
    """Draws the frames of a broadcast."""

    def __init__(self, broadcast: Broadcast) -> None:
        self.broadcast = broadcast
        self._moments = {period: [m for m in broadcast.moments if m.period == period] for period in (1, 2)}
        self._halves = {
            period: play_half(self._moments[period], seconds, seed=period)
            for period, seconds in enumerate(broadcast.halves, start=1)
        }

    def picture(self, video_time: float) -> Image.Image:
        """Return the frame at this video time."""
        broadcast = self.broadcast
        period = 1 + (video_time >= broadcast.kickoff[2])
        time = video_time - broadcast.kickoff[period]
        if time < 0:
            return _card("A fictional match", "v")
        if time >= broadcast.halves[period - 1]:
            return _card("Half-time", "{} - {}".format(*broadcast.score(period, time)))
        latest = next((moment for moment in reversed(self._moments[period]) if moment.time <= time), None)
        since = time - latest.time if latest else np.inf
        if latest and latest.kind == "goal" and 0 <= since - REPLAY_DELAY < broadcast.replay:
            slowly = latest.time - 3 + 4 * (since - REPLAY_DELAY) / broadcast.replay
            image = self._pitch(period, slowly).resize((WIDTH, HEIGHT), box=(80, 70, 560, 340))
            image.paste(_caption("REPLAY", "", "#ffffff"), (20, 14))
            return image
        image = self._pitch(period, time)
        clock = clock_face(period, time) if broadcast.clock else "LIVE"
        image.paste(_scoreboard(clock, broadcast.score(period, time)), (20, 14))
        if latest and since < _CAPTION_SECONDS:
            image.paste(_caption(*_words(latest)), (20, HEIGHT - 48))
        return image

    def _pitch(self, period: int, time: float) -> Image.Image:
        play, step = self._halves[period], int(time * STEPS)
        left = int(min(max(project(play.camera[step], 0)[0] - WIDTH / 2, 0), GROUND_WIDTH - WIDTH))
        image = ground().crop((left, 0, left + WIDTH, HEIGHT))

        def stand(sprite: Image.Image, column: float, row: float) -> None:
            image.paste(sprite, (int(column - left - sprite.width / 2), int(row - sprite.height + 2)), sprite)

        columns, rows, metres = (values.tolist() for values in project(*play.players[step].T))
        for player in sorted(range(len(rows)), key=rows.__getitem__):
            if -20 < columns[player] - left < WIDTH + 20:
                sprite = figure(*_KITS[player], round(metres[player] * 3.2), (step // 3 + player) % POSES)
                stand(sprite, columns[player], rows[player])
        x, y, height = play.ball[step].tolist()
        column, row, metre = project(x, y)
        stand(disc("#00000060", 8, 3), column + 1, row + 1)
        stand(disc("white", 7, 7), column, row - height * metre)
        return image


def _words(moment: Moment) -> tuple[str, str, str]:
    return {
        "goal": ("GOAL", moment.player, "#5df08a"),
        "save": ("SAVE", TEAMS[1 - moment.side].keeper, "#7cc4ff"),
        "miss": ("JUST WIDE", moment.player, "#ffffff"),
        "booking": ("YELLOW CARD", moment.player, "#ffd21f"),
        "sending_off": ("RED CARD", moment.player, "#ff6257"),
    }[moment.kind]


@lru_cache(maxsize=2)
def _scoreboard(clock: str, score: tuple[int, int]) -> Image.Image:
    image = Image.new("RGBA", (236, 28), _PANEL)
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, 70, 28), fill="#f2f4f8")
    draw.text((35, 14), clock, fill=_PANEL, font=font(18), anchor="mm")
    draw.text((154, 14), "{} - {}".format(*score), fill="white", font=font(18), anchor="mm")
    for team, x in zip(TEAMS, (102, 206), strict=True):
        draw.text((x, 13), team.initials, fill="white", font=font(15), anchor="mm")
        draw.rectangle((x - 18, 24, x + 18, 27), fill=team.shirt)
    return image


@lru_cache(maxsize=2)
def _caption(heading: str, name: str, colour: str) -> Image.Image:
    split = int(font(16).getlength(heading)) + 22
    image = Image.new("RGBA", (split + (int(font(16).getlength(name)) + 22 if name else 0), 28), _PANEL)
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, split, 28), fill=colour)
    draw.text((11, 14), heading, fill=_PANEL, font=font(16), anchor="lm")
    draw.text((split + 11, 14), name, fill="white", font=font(16), anchor="lm")
    return image


@lru_cache(maxsize=2)
def _card(heading: str, middle: str) -> Image.Image:
    image = Image.new("RGBA", (WIDTH, HEIGHT), _PANEL)
    draw = ImageDraw.Draw(image)
    draw.text((WIDTH / 2, 84), heading, fill="#9aa5bd", font=font(22), anchor="mm")
    draw.text((WIDTH / 2, 180), middle, fill="white", font=font(44), anchor="mm")
    for team, x in zip(TEAMS, (150, WIDTH - 150), strict=True):
        player = figure(team.shirt, team.shorts, 96, 1)
        image.paste(player, (x - 48, 124), player)
        draw.text((x, 250), team.name, fill="white", font=font(24), anchor="mm")
    return image
