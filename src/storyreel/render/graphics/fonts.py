"""Lettering in any script: the brand's font, then DejaVu Sans Bold from matplotlib, then the system's."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, features

from storyreel.core.wording import listed
from storyreel.render.brand import Colour, Stamped

_MOST_NAMED = 5
_UNITS = re.compile(r"[\u3000-\u9fff][、。！？」）]*\s*|[^\s\u3000-\u9fff]+\s*")
_SHAPED = re.compile("[\u0590-\u0eff\u1000-\u109f\u1780-\u17ff]")
"""Scripts that run from right to left, or whose letters join or change places."""


class Lettering:
    """Measures, wraps and draws text at one size."""

    def __init__(self, font: Stamped | None, size: float) -> None:
        self._font, self.size = font, max(round(size), 4)

    def width(self, text: str) -> float:
        return sum(face.getlength(run) for face, run in self._runs(text))

    def wrapped(self, text: str, width: float) -> list[str]:
        """Return the fewest lines that fit, as even as they can be."""
        units = [
            part
            for unit in _UNITS.findall(text)
            for part in (unit if self.width(unit) > 1.5 * width else [unit])
        ]
        widths = [(self.width(unit), self.width(unit.rstrip())) for unit in units]

        def lines(room: float) -> list[str]:
            made, used = [""], 0.0
            for unit, (whole, inked) in zip(units, widths, strict=True):
                if used and used + inked > room:
                    made, used = [*made, ""], 0.0
                made[-1] += unit
                used += whole
            return [line.strip() for line in made]

        fewest = len(lines(width))
        return next(made for share in range(10, 21) if len(made := lines(width * share / 20)) <= fewest)

    def shortened(self, text: str, width: float) -> str:
        """Return the text, cut short with an ellipsis if it is too wide."""
        while len(text) > 1 and self.width(text) > width:
            text = text[:-2].rstrip() + "…"
        return text

    def draw(self, image: Image.Image, x: float, middle: float, text: str, colour: Colour) -> None:
        """Draw one line from `x`, with its capitals centred on the height `middle`."""
        for face, run in self._runs(text):
            ImageDraw.Draw(image).text((x, middle + 0.36 * self.size), run, colour, face, "ls")
            x += face.getlength(run)

    def _runs(self, text: str) -> list[tuple[ImageFont.FreeTypeFont, str]]:
        """The text's runs in one font each, from left to right."""
        files: list[str] = []
        for letter in text:
            stays = files and not letter.isalnum() and ord(letter) in _letters(files[-1])
            files.append(files[-1] if stays else _file_for(letter, self._font) or _bundled())
        runs = [
            (ImageFont.truetype(file, self.size), "".join(letter for _, letter in run))
            for file, run in groupby(zip(files, text, strict=True), lambda pair: pair[0])
        ]
        directions = (
            way for letter in text if (way := unicodedata.bidirectional(letter)) in ("L", "R", "AL")
        )
        return runs if next(directions, "L") == "L" else runs[::-1]


def plain(text: str) -> str:
    """Return the text on one line, with its accents composed."""
    composed = unicodedata.normalize("NFC", " ".join(text.split()))
    return "".join(letter for letter in composed if unicodedata.category(letter) not in ("Cc", "Cs"))


def lettering_notes(text: str, font: Stamped | None) -> list[str]:
    """Return a line that names any letters that cannot be drawn rightly, with the remedy."""
    letters = [letter for letter in dict.fromkeys(plain(text)) if unicodedata.category(letter) != "Cf"]
    notes = []
    if lacking := [letter for letter in letters if not _file_for(letter, font)]:
        names = [
            f"{letter} (U+{ord(letter):04X} {unicodedata.name(letter, 'unnamed')})" for letter in lacking
        ]
        notes.append(
            f"no font has {listed(names, _MOST_NAMED, ', ')}, so a box is drawn; "
            "install a font for that script, such as Noto Sans, or name one in a brand file"
        )
    if (shaped := _SHAPED.search(text)) and not features.check("raqm"):
        notes.append(
            f"{shaped[0]} and its script cannot be joined or ordered rightly; install the FriBiDi library"
        )
    return notes


@lru_cache(maxsize=16384)
def _file_for(letter: str, font: Stamped | None) -> str | None:
    return next((file for file in _files(font) if ord(letter) in _letters(file)), None)


def _files(font: Stamped | None) -> Iterator[str]:
    if font:
        yield font.path
    yield _bundled()
    yield from _system_fonts()


@cache
def _bundled() -> str:
    package = find_spec("matplotlib")  # Importing it would take longer than drawing does.
    return str(Path((package and package.origin) or "").parent / "mpl-data/fonts/ttf/DejaVuSans-Bold.ttf")


@cache
def _system_fonts() -> list[str]:
    from matplotlib.font_manager import findSystemFonts

    def unlikeness(file: str) -> tuple[bool, ...]:
        name = Path(file).name.lower()
        return bool(re.search("italic|oblique|mono", name)), "sans" not in name, "bold" not in name

    real = (file for file in findSystemFonts() if "lastresort" not in file.lower())
    return sorted(real, key=lambda file: (unlikeness(file), file))


@cache
def _letters(file: str) -> frozenset[int]:
    """The code points that a font has; none if it cannot be read, or cannot be drawn at any size."""
    from fontTools.ttLib import TTFont

    logging.getLogger("fontTools").setLevel(logging.ERROR)
    try:
        ImageFont.truetype(file, 37)
        with TTFont(file, fontNumber=0, lazy=True) as font:
            # Glyphs' real names are not needed, and are slow to read.
            font.setGlyphOrder([str(number) for number in range(font["maxp"].numGlyphs)])
            return frozenset(font.getBestCmap() or ())
    except Exception:  # A damaged font can fail in any way.
        return frozenset()
