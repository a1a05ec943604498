"""The settings that make a reel ready to post. A plan keeps them among its effects."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from pathlib import Path
from typing import Self

from storyreel.core.errors import StoryreelError
from storyreel.core.remedies import option
from storyreel.render.brand import Brand, checked_logo, read_brand

ASPECTS = {"9:16": Fraction(9, 16), "4:5": Fraction(4, 5), "1:1": Fraction(1), "16:9": Fraction(16, 9)}
SOURCE_ASPECT = "source"
ON, OFF, SCORE_ONLY = "on", "off", "score"
_CHOICES = {
    "aspect": (*ASPECTS, SOURCE_ASPECT),
    "titles": (ON, SCORE_ONLY, OFF),
    **dict.fromkeys(("captions", "keep_codec", "reencode"), (ON, OFF)),
}


@dataclass(frozen=True)
class Finish:
    """A reel's shape, its words on screen, its brand, its music and how it is encoded."""

    aspect: Fraction | None = None
    captions: bool = False
    titles: str = OFF
    heading: str = ""
    brand: Brand = Brand()
    music: str | None = None
    keep_codec: bool = False
    reencode: bool = False

    @classmethod
    def of(cls, effects: Mapping[str, str]) -> Self:
        """Return the settings among a plan's effects, having checked them and the files that they name."""
        for name, choices in _CHOICES.items():
            if effects.get(name, choices[0]) not in choices:
                raise StoryreelError(f"{option(name)} is one of {', '.join(choices)}, not {effects[name]!r}")
        brand = read_brand(Path(effects["brand"])) if "brand" in effects else Brand()
        if "logo" in effects:
            brand = replace(brand, logo=checked_logo(Path(effects["logo"])))
        if "music" in effects:
            from storyreel.video.probe import probe

            if not probe(effects["music"]).has_audio:
                raise StoryreelError(
                    f"{effects['music']}: it has no sound; give {option('music')} a piece of music"
                )
        heading = effects.get("heading", "")
        return cls(
            ASPECTS.get(effects.get("aspect", SOURCE_ASPECT)),
            effects.get("captions") == ON,
            effects.get("titles", ON if heading else OFF),
            heading,
            brand,
            effects.get("music"),
            effects.get("keep_codec") == ON,
            effects.get("reencode") == ON,
        )

    def for_sound(self) -> "Finish":
        """Return only the settings that can be heard."""
        return Finish(music=self.music)


NAMES = ("logo", *(each.name for each in fields(Finish)))
