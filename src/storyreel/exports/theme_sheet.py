"""A contact sheet of a video's themes."""

from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

from storyreel.core.errors import StoryreelError
from storyreel.core.theme import Theme
from storyreel.core.time import format_seconds
from storyreel.storage.files import atomic, refuse_to_overwrite
from storyreel.video.frames import picture
from storyreel.video.probe import Source

FORMATS = {".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG"}
WIDTH, HEIGHT, CAPTION, GAP, COLUMNS = 384, 216, 36, 12, 3


def write_sheet(source: Source, themes: Sequence[Theme], path: Path) -> None:
    """Write an image with a thumbnail of each theme to `path`."""
    if path.suffix.lower() not in FORMATS:
        raise StoryreelError(f"{path}: thumbnails are written as a picture; end the name in .jpg or .png")
    refuse_to_overwrite(path, [source.path])
    columns, rows = min(len(themes), COLUMNS), -(-len(themes) // COLUMNS)
    sheet = Image.new("RGB", (GAP + columns * (WIDTH + GAP), GAP + rows * (HEIGHT + CAPTION)), "white")
    for place, theme in enumerate(themes):
        left, top = GAP + place % COLUMNS * (WIDTH + GAP), GAP + place // COLUMNS * (HEIGHT + CAPTION)
        sheet.paste(
            ImageOps.pad(Image.fromarray(picture(source, theme.time, WIDTH)), (WIDTH, HEIGHT)), (left, top)
        )
        caption = f"{theme.name} ({theme.share:.0%}, at {format_seconds(theme.time)})"
        ImageDraw.Draw(sheet).text((left, top + HEIGHT + 5), caption, "black", font_size=17)
    with atomic(path) as scratch:
        sheet.save(scratch, FORMATS[path.suffix.lower()])
