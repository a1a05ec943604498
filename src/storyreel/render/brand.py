"""A club's colours, font and logo, and the small file that keeps them."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from storyreel.core.errors import StoryreelError
from storyreel.storage.files import check_version, read_toml, require_file

Colour = tuple[int, int, int]
LARGEST_LOGO = 8192
_KEYS = ("colour", "accent", "font", "logo")


class Stamped(NamedTuple):
    """A file, with the size and modification time that tell when pieces made from it are stale."""

    path: str
    stamp: tuple[int, int]

    @classmethod
    def of(cls, path: Path) -> "Stamped":
        status = require_file(path).stat()
        return cls(str(path.absolute()), (status.st_size, status.st_mtime_ns))


@dataclass(frozen=True)
class Brand:
    """How graphics look. Text is white or black, whichever can be read on the colour behind it."""

    colour: Colour = (16, 22, 34)
    accent: Colour = (255, 204, 51)
    font: Stamped | None = None
    logo: Stamped | None = None


def read_brand(path: Path) -> Brand:
    """Return the brand in a TOML file. Its font and logo are files in its folder, or below it."""
    from PIL import ImageColor, ImageFont

    data = {key.lower().replace("color", "colour"): value for key, value in read_toml(path).items()}
    check_version(data, 1, "brand", path)
    for key, value in data.items():
        if key != "version" and (key not in _KEYS or not isinstance(value, str)):
            raise StoryreelError(f"{path}: {key}: the keys are {', '.join(_KEYS)}, each with text in quotes")

    def colour(key: str, usual: Colour) -> Colour:
        try:
            red, green, blue, *_ = ImageColor.getrgb(data[key].strip()) if key in data else usual
        except ValueError:
            raise StoryreelError(f'{path}: {key}: write a colour like "#c8102e" or "navy"') from None
        return red, green, blue

    def file(key: str) -> Path:
        # A brand may come from someone else, and must not put this machine's other pictures in a reel.
        if not (path.parent / data[key]).resolve().is_relative_to(path.parent.resolve()):
            raise StoryreelError(
                f"{path}: {key}: put the file in the brand's folder, and give its name there"
            )
        return path.parent / data[key]

    font = Stamped.of(file("font")) if "font" in data else None
    if font:
        try:
            ImageFont.truetype(font.path)
        except OSError:
            raise StoryreelError(f"{font.path}: this is not a font; give a .ttf or .otf file") from None
    logo = checked_logo(file("logo")) if "logo" in data else None
    return Brand(colour("colour", Brand.colour), colour("accent", Brand.accent), font, logo)


def checked_logo(path: Path) -> Stamped:
    """Return the file, or raise `StoryreelError` unless it is a picture that can be read."""
    return _checked(Stamped.of(path))


@lru_cache(maxsize=8)
def _checked(logo: Stamped) -> Stamped:
    from PIL import Image

    too_large = StoryreelError(f"{logo.path}: a logo may be {LARGEST_LOGO} pixels each way; scale it down")
    try:
        with Image.open(logo.path, formats=("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")) as image:
            if max(image.size) > LARGEST_LOGO:
                raise too_large
            image.load()
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise StoryreelError(
            f"{logo.path}: this is not a picture that can be read; save the logo as PNG"
        ) from None
    return logo
