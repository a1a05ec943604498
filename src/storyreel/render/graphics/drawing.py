"""Drawing each graphic, and placing it clear of the buttons and text that a phone lays over a reel."""

import math
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageOps

from storyreel.render.brand import Brand, Colour, Stamped
from storyreel.render.graphics.fonts import Lettering, plain
from storyreel.render.graphics.kinds import Card, Graphic, Scoreline, Words

_WHITE, _BLACK = (255, 255, 255), (12, 12, 12)
_PANEL = 228
"""The opacity of the colour behind text."""
_LONGEST_TEXT, _MOST_LINES, _SMALLEST = 200, 3, 0.7


class Drawn(NamedTuple):
    """An RGBA picture, and the place of its top left corner in the frame."""

    image: Image.Image
    left: float
    top: float


class _Frame(NamedTuple):
    """The frame's size and its safe area, in pixels."""

    width: int
    height: int
    unit: float
    """The height of a caption's letters."""
    top: float
    bottom: float
    room: float
    """The width of a caption or a card."""

    @classmethod
    def of(cls, width: int, height: int) -> "_Frame":
        if height > 1.5 * width:
            return cls(width, height, 0.056 * width, 0.125 * height, 0.75 * height, 0.76 * width)
        unit = 0.054 * min(width, height)
        return cls(width, height, unit, 0.05 * height, 0.9 * height, min(0.86 * width, 28 * unit))


def draw(graphic: Graphic, brand: Brand, size: tuple[int, int]) -> Drawn:
    """Return a graphic for a frame of this size."""
    frame = _Frame.of(*size)
    if isinstance(graphic, Words):
        image = _labelled(graphic.label, _text_panel(graphic.text, frame.unit, brand, frame), brand, frame)
        return Drawn(image, (frame.width - image.width) / 2, frame.bottom - image.height)
    if isinstance(graphic, Scoreline):
        return _scoreline(graphic, brand, frame)
    if isinstance(graphic, Card):
        return _card(graphic, brand, frame)
    assert brand.logo
    return _logo(brand.logo, frame)


def _card(card: Card, brand: Brand, frame: _Frame) -> Drawn:
    if len(card.lines) == 1:  # Above the captions, and below a speaker's face.
        image = _labelled(
            card.label, _text_panel(card.lines[0], 1.35 * frame.unit, brand, frame), brand, frame
        )
        return Drawn(image, (frame.width - image.width) / 2, frame.bottom - 5.6 * frame.unit - image.height)
    unit, names = frame.unit, [plain(line)[:_LONGEST_TEXT] for line in card.lines]
    figures = Lettering(brand.font, 1.5 * unit)
    box = max((figures.width(points) + 1.2 * unit for points in card.points), default=0)
    width = min(frame.room, 15 * unit)
    letters = _fitting(brand, 1.25 * unit, max(names, key=len), width - box - 1.2 * unit)
    row = 2.3 * unit
    image = _panel(width, 2 * row + (0 if card.points else 0.8 * unit), brand.colour, unit)
    if card.points:
        image.alpha_composite(
            _panel(box, image.height, brand.accent, unit, 255), (image.width - math.ceil(box), 0)
        )
    else:
        small = Lettering(brand.font, 0.9 * unit)
        small.draw(
            image, (width - small.width("v")) / 2, image.height / 2 - 0.1 * unit, "v", _ink(brand.colour)
        )
    for number, middle in enumerate((0.54 * row, image.height - 0.54 * row)):
        name = letters.shortened(names[number], width - box - 1.2 * unit)
        left = 0.6 * unit if card.points else (width - letters.width(name)) / 2
        letters.draw(image, left, middle, name, _ink(brand.colour))
        for points in card.points[number : number + 1]:
            figures.draw(image, width - (box + figures.width(points)) / 2, middle, points, _ink(brand.accent))
    image = _labelled(" · ".join(filter(None, (card.label, card.note))), image, brand, frame)
    # High in the frame, where a match has its stands, and below the logo.
    return Drawn(
        image,
        (frame.width - image.width) / 2,
        frame.top + (2 * unit if brand.logo and frame.width < 1.3 * frame.height else 0),
    )


def _scoreline(score: Scoreline, brand: Brand, frame: _Frame) -> Drawn:
    unit, names = frame.unit, [plain(name)[:_LONGEST_TEXT] for name in (score.home, score.away)]
    is_narrow = frame.width < 1.3 * frame.height
    figures, gap, height = Lettering(brand.font, 0.9 * unit), 0.35 * unit, 1.5 * unit
    box = figures.width(score.figures) + 2 * gap
    room = (
        (0.9 * frame.width - 3 * unit * bool(brand.logo) if is_narrow else 0.5 * frame.width) - box - 4 * gap
    )
    letters = _fitting(brand, 0.72 * unit, "".join(names), room)
    home = letters.shortened(names[0], max(room / 2, room - letters.width(names[1])) + 1)
    away = letters.shortened(names[1], room - letters.width(home) + 1)
    middle = letters.width(home) + 2 * gap
    image = _panel(middle + box + letters.width(away) + 2 * gap, height, brand.colour, unit)
    ImageDraw.Draw(image).rectangle((middle, 0, middle + box, image.height), brand.accent)
    letters.draw(image, gap, height / 2, home, _ink(brand.colour))
    figures.draw(image, middle + gap, height / 2, score.figures, _ink(brand.accent))
    letters.draw(image, middle + box + gap, height / 2, away, _ink(brand.colour))
    if score.note:
        image = _stacked(image, _tag(score.note, brand, frame))
    beside_logo = is_narrow and brand.logo
    return Drawn(image, 0.05 * frame.width if beside_logo else (frame.width - image.width) / 2, frame.top)


def _logo(logo: Stamped, frame: _Frame) -> Drawn:
    with Image.open(logo.path) as opened:
        image = (ImageOps.exif_transpose(opened) or opened).convert("RGBA")
    image = image.crop(image.getbbox())
    zoom = 2.6 * frame.unit / max(image.size)
    size = max(1, round(image.width * zoom)), max(1, round(image.height * zoom))
    image = image.resize(size, Image.Resampling.LANCZOS)
    top = frame.top + min(0.75 * frame.unit - image.height / 2, 0)
    return Drawn(image, frame.width - 0.9 * frame.unit - image.width, top)


def _text_panel(text: str, size: float, brand: Brand, frame: _Frame) -> Image.Image:
    text, gap = plain(text)[:_LONGEST_TEXT], 0.45 * frame.unit
    room = frame.room - 2 * gap
    for scale, most in ((1, 2), (0.88, 2), (0.88, _MOST_LINES), (_SMALLEST, _MOST_LINES)):
        letters = Lettering(brand.font, size * scale)
        lines = letters.wrapped(text, room)
        if len(lines) <= most and max(map(letters.width, lines)) <= room:
            break
    lines[_MOST_LINES - 1 :] = [" ".join(lines[_MOST_LINES - 1 :])] * (len(lines) >= _MOST_LINES)
    lines, row = [letters.shortened(line, room) for line in lines], 1.28 * letters.size
    image = _panel(
        max(map(letters.width, lines)) + 2 * gap, row * len(lines) + gap * 1.2, brand.colour, frame.unit
    )
    for number, line in enumerate(lines):
        left, middle = (image.width - letters.width(line)) / 2, 0.55 * gap + row * (number + 0.5)
        letters.draw(image, left, middle, line, _ink(brand.colour))
    return image


def _labelled(label: str, image: Image.Image, brand: Brand, frame: _Frame) -> Image.Image:
    return _stacked(_tag(label, brand, frame), image) if label.strip() else image


def _tag(text: str, brand: Brand, frame: _Frame) -> Image.Image:
    letters, gap = Lettering(brand.font, 0.72 * frame.unit), 0.4 * frame.unit
    text = letters.shortened(plain(text)[:_LONGEST_TEXT], frame.room - 2 * gap)
    image = _panel(letters.width(text) + 2 * gap, 1.2 * frame.unit, brand.accent, frame.unit, 255)
    letters.draw(image, gap, image.height / 2, text, _ink(brand.accent))
    return image


def _stacked(upper: Image.Image, lower: Image.Image) -> Image.Image:
    image = Image.new("RGBA", (max(upper.width, lower.width), upper.height + lower.height))
    for part, top in ((upper, 0), (lower, upper.height)):
        image.paste(part, ((image.width - part.width) // 2, top))
    return image


def _panel(width: float, height: float, colour: Colour, unit: float, opacity: int = _PANEL) -> Image.Image:
    size = math.ceil(width), math.ceil(height)
    shape = Image.new("L", (2 * size[0], 2 * size[1]))  # Drawn large, so that its corners are smooth.
    ImageDraw.Draw(shape).rounded_rectangle((0, 0, shape.width - 1, shape.height - 1), 0.4 * unit, opacity)
    image = Image.new("RGBA", size, colour)
    image.putalpha(shape.reduce(2))
    return image


def _fitting(brand: Brand, size: float, text: str, room: float) -> Lettering:
    wanted = max(Lettering(brand.font, size).width(text), 1)
    return Lettering(brand.font, int(size * min(max(0.98 * room / wanted, _SMALLEST), 1)))


def _ink(behind: Colour) -> Colour:
    """White or black, whichever has more contrast."""
    luminance = sum(
        share * (level / 255) ** 2.2 for share, level in zip((0.21, 0.72, 0.07), behind, strict=True)
    )
    return _BLACK if luminance > 0.22 else _WHITE
