"""Drawn scoreboards: varied ones for the real reader, and a code of grey cells for a stand-in."""

import io
import random
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from support.media import make_video

from storyreel.detectors.scoreboard import ocr
from storyreel.detectors.scoreboard.ocr import Box, Glyph

TEAMS = ("HAR", "VAL", "OLD", "ROM", "POR", "S04", "INT", "Rovers", "Old Town", "ALBION", "Real Norte", "GIO")
ARRANGEMENTS = (
    [["{clock}", "{a}", "{x} - {y}", "{b}"]],
    [["{a}", "{x}-{y}", "{b}", "{clock}"]],
    [["{clock}", "{a}", "{x}", "{y}", "{b}"]],
    [["{a}", "{x} : {y}", "{b}"], ["{clock}"]],
    [["TV7", "{a}", "{x} | {y}", "{b}", "{clock}"]],
    [["{a}", "{x}", "{clock}", "{y}", "{b}"]],
    [["{a}", "{x}", "{b}", "{y}", "{clock}"]],
    [["{clock}", "{a} - {b}", "{x}:{y}"]],
    [["{a}", "{x}", "{clock}"], ["{b}", "{y}"]],
    [["{clock}", "{a}", "{x} - {y}", "{b}", "(4-3)"]],
    [["{clock}", "{a}", "{x} - {y}", "{b}"], ["AGG 4-3"]],
)
_COLOURS = (("#10141f", "white"), ("#f2f4f8", "#10141f"), ("#a01020", "white"), ("#ffd21f", "black"))


class Drawn(NamedTuple):
    picture: np.ndarray
    teams: tuple[str, str]
    score: tuple[int, int]
    clock: int


def drawn_scoreboard(seed, font=ImageFont.load_default):
    """A 1280 x 720 picture with a scoreboard of a random size, place and colouring, lightly compressed."""
    rng = random.Random(seed)
    teams, clock = tuple(rng.sample(TEAMS, 2)), rng.randrange(5400)
    score = rng.choice((0, 0, 1, 1, 2, 3, 4, 7)), rng.choice((0, 0, 1, 1, 2, 3, 5, 6))
    size = rng.randrange(17, 33)
    face, padding, height = font(size), size * rng.uniform(0.4, 0.8), round(size * 1.5)
    values = dict(zip("abxy", (*teams, *score), strict=True), clock=f"{clock // 60:02}:{clock % 60:02}")
    rows = [[cell.format(**values) for cell in row] for row in ARRANGEMENTS[seed % len(ARRANGEMENTS)]]
    widths = [
        max(face.getlength(row[column]) for row in rows if row[column:]) + 2 * padding
        for column in range(len(rows[0]))
    ]
    left = rng.choice((50, 640 - sum(widths) / 2, 1230 - sum(widths)))
    top = rng.choice((36, 36, 690 - height * len(rows)))
    grass = np.random.default_rng(seed).normal((60, 130, 60), 22, (45, 80, 3)).clip(0, 255).astype(np.uint8)
    image = Image.fromarray(grass).resize((1280, 720), Image.Resampling.BICUBIC)
    draw = ImageDraw.Draw(image)
    draw.text((300, 250), "WIN 2 TICKETS TODAY", fill="white", font=font(30))
    schemes = rng.choices(_COLOURS, k=2)
    for line, row in enumerate(rows):
        for column, text in enumerate(row):
            (panel, ink), x, y = schemes[text[0].isdigit()], left + sum(widths[:column]), top + line * height
            draw.rectangle((x, y, x + widths[column], y + height), fill=panel)
            draw.text((x + padding, y + height / 2), text, fill=ink, font=face, anchor="lm")
    image.save(compressed := io.BytesIO(), "JPEG", quality=60)
    return Drawn(np.asarray(Image.open(compressed)), teams, score, clock)


_ALPHABET = "0123456789:-()ABCDEFGHIJKLMNOPQRSTUV"
_SIZE, _ZOOM, _CELL, _LINE = (320, 180), 4, 4, 8
_GREY = np.arange(6) * 50


def coded_broadcast(path, seconds, lines_at, rate=1, gop=4):
    """Write a video whose text `stand_in` reads. `lines_at(time)` maps the numbers of lines to their text."""

    def draw(number, size):
        picture = np.full((size[1], size[0], 3), (0, 160, 0), np.uint8)
        for line, text in lines_at(number / rate).items():
            for column, character in enumerate(text):
                if character != " ":
                    cell = picture[line * _LINE :, column * _CELL :][:_LINE, :_CELL]
                    cell[: _LINE // 2], cell[_LINE // 2 :] = _GREY[
                        list(divmod(_ALPHABET.index(character), 6))
                    ]
        return picture

    options = {"preset": "ultrafast", "crf": "8"}
    return make_video(path, seconds, rate, _SIZE, draw=draw, sound=None, gop=gop, options=options)


def stand_in(monkeypatch):
    """Put a reader of `coded_broadcast` in the real one's place, and return the boxes that it reads."""
    width, height, calls = _CELL * _ZOOM, _LINE * _ZOOM, []

    def cells(picture, top):
        upper, lower = (picture[top + rise, width // 2 :: width].astype(int) for rise in (8, 24))
        for column in np.flatnonzero(np.ptp(upper, axis=1) < 60).tolist():
            index = round(upper[column].mean() / 50) * 6 + round(lower[column].mean() / 50)
            yield Glyph(_ALPHABET[index], (column + 0.5) * width)

    def find_text(picture):
        lines = ((top, list(cells(picture, top))) for top in range(0, len(picture) - height, height))
        return [
            Box(int(line[0].x) - 8, top, int(line[-1].x) + 8, top + height) for top, line in lines if line
        ]

    def read_line(picture, box):
        calls.append(box)
        return [glyph for glyph in cells(picture, box.top) if box.left <= glyph.x <= box.right]

    monkeypatch.setattr(ocr, "find_text", find_text)
    monkeypatch.setattr(ocr, "read_line", read_line)
    return calls
