"""The things that are drawn once: the ground, as the main camera sees it, and the figures on it."""

from functools import cache
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from storyreel.demo.play import GOAL_LINE, TOUCHLINE
from storyreel.demo.script import TEAMS

WIDTH, HEIGHT = 640, 360
GROUND_WIDTH = 1280
POSES = 4

_FINE = 3
"""Drawn this many times too large and then reduced, for smooth lines."""
_BOARDS = (78, 96)


def project(x: Any, y: Any) -> tuple[Any, Any, Any]:
    """Return the column and row of a spot on the pitch, and the pixels that a metre takes there."""
    metre = 1150 / (130 - y)
    return GROUND_WIDTH / 2 + x * metre, 46 * metre - 212, metre


@cache
def font(size: int) -> Any:
    """Return the font at this size."""
    return ImageFont.load_default(size)


@cache
def ground() -> Image.Image:
    """Return the picture of the empty ground."""
    image = Image.new("RGBA", (GROUND_WIDTH * _FINE, HEIGHT * _FINE), "#2c7a3b")
    draw = ImageDraw.Draw(image)
    for stripe, x in enumerate(np.arange(-GOAL_LINE, GOAL_LINE, 7.5)):
        draw.polygon(_box(x, x + 7.5, TOUCHLINE), fill=("#3c9a4b", "#358f44")[stripe % 2])
    _draw_markings(draw)
    _draw_stand(draw)
    return image.reduce(_FINE)


@cache
def figure(shirt: str, shorts: str, height: int, pose: int) -> Image.Image:
    """Return a picture of a running player, whose feet are at the middle of the bottom edge."""
    image = Image.new("RGBA", (96, 96))
    draw = ImageDraw.Draw(image)
    stride, skin = (5, 12, 17, 12)[pose], "#e3b48e"
    draw.ellipse((26, 84, 78, 95), fill=(0, 0, 0, 70))
    for way in (-1, 1):
        draw.line((48 + 4 * way, 58, 48 + stride * way, 89), fill=skin, width=8)
        draw.line((48 + 10 * way, 28, 48 + (27 - stride / 2) * way, 50), fill=skin, width=6)
    draw.rounded_rectangle((36, 48, 60, 67), 4, fill=shorts)
    draw.rounded_rectangle((34, 21, 62, 54), 7, fill=shirt)
    draw.ellipse((39, 3, 57, 22), fill=skin)
    draw.chord((39, 2, 57, 20), 180, 360, fill="#3a2a20")
    return image.resize((height, height), Image.Resampling.LANCZOS)


@cache
def disc(colour: str, width: int, height: int) -> Image.Image:
    """Return a picture of a filled ellipse on a transparent background."""
    image = Image.new("RGBA", (width * _FINE, height * _FINE))
    ImageDraw.Draw(image).ellipse((0, 0, image.width - 1, image.height - 1), fill=colour)
    return image.reduce(_FINE)


def _point(x: float, y: float, height: float = 0.0) -> tuple[float, float]:
    column, row, metre = project(x, y)
    return column * _FINE, (row - height * metre) * _FINE


def _box(left: float, right: float, half_width: float) -> list[tuple[float, float]]:
    corners = ((left, -half_width), (right, -half_width), (right, half_width), (left, half_width))
    return [_point(x, y) for x, y in (*corners, corners[0])]


def _draw_markings(draw: ImageDraw.ImageDraw) -> None:
    turn = np.linspace(0, 2 * np.pi, 121)
    circle = list(zip(9.15 * np.cos(turn), 9.15 * np.sin(turn), strict=True))
    lines = [[_point(x, y) for x, y in circle]]
    for way in (-1, 1):
        end, back = way * GOAL_LINE, way * (GOAL_LINE + 2.6)
        lines += [_box(0, end, TOUCHLINE), _box(way * 36, end, 20.15), _box(way * 47, end, 9.15)]
        lines.append([_point(way * (41.5 + x), y) for x, y in circle if x <= -5.4])
        for y in np.linspace(-4.5, 4.5, 13):
            draw.line([_point(end, y, 3), _point(back, y, 2.4), _point(back, y)], fill="#c4dcc8", width=2)
        for height in np.linspace(0, 2.4, 6):
            sides = [(end, -4.5), (back, -4.5), (back, 4.5), (end, 4.5)]
            draw.line([_point(x, y, height) for x, y in sides], fill="#c4dcc8", width=2)
        posts = [_point(end, -4.5), _point(end, -4.5, 3), _point(end, 4.5, 3), _point(end, 4.5)]
        draw.line(posts, fill="white", width=7, joint="curve")
    for line in lines:
        draw.line(line, fill="#e4f2e4", width=4)


def _draw_stand(draw: ImageDraw.ImageDraw) -> None:
    rng = np.random.default_rng(0)
    width, (top, bottom) = GROUND_WIDTH * _FINE, (edge * _FINE for edge in _BOARDS)
    draw.rectangle((0, 0, width, top), fill="#1b2130")
    for row, y in enumerate(range(-8, top, 24)):
        for x in range(row % 2 * 11, width, 22):
            if x % 480 > 30:
                colours = (TEAMS[x > 0.7 * width].shirt, "#39435c", "#515d7a", "#8b93a7")
                draw.rounded_rectangle((x, y + 10, x + 16, y + 26), 5, fill=colours[rng.integers(4)])
                draw.ellipse((x + 3, y, x + 13, y + 11), fill=("#b08d70", "#7a5a43")[rng.integers(2)])
    draw.rectangle((0, 0, width, bottom - top), fill="#141925")
    for board, x in enumerate(range(0, width, 480)):
        paper, ink = (("#f2f4f8", "#1b2130"), ("#12305e", "#ffffff"))[board % 2]
        draw.rectangle((x, top, x + 480, bottom), fill=paper)
        words = ("storyreel", "HARBOUR PARK")[board % 2]
        draw.text((x + 240, (top + bottom) / 2), words, fill=ink, font=font(36), anchor="mm")
