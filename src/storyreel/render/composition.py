"""What to render, as data: ranges of files in order, each with its effects and its words."""

from dataclasses import dataclass
from typing import Self

from storyreel.core.errors import StoryreelError
from storyreel.core.plan import Clip, Plan
from storyreel.core.remedies import option
from storyreel.render.captions import captions
from storyreel.render.effects import effect_class, parse_effects
from storyreel.render.effects.base import Effect


@dataclass(frozen=True)
class Item:
    """One range of a video file, with its effects, chapter title and captions."""

    video: str
    start: float
    end: float
    """In the video's own time."""
    effects: tuple[Effect, ...] = ()
    chapter: str = ""
    captions: tuple[tuple[float, float, str], ...] = ()
    """Start, end and text, in seconds from the item's start."""


@dataclass(frozen=True)
class Composition:
    """The items of a reel in order, with its title and sound track."""

    items: tuple[Item, ...]
    title: str = ""
    audio_track: int | None = None

    @classmethod
    def of(cls, plan: Plan, with_captions: bool = True) -> Self:
        """Return the composition of a plan whose clips all have a place in a video."""
        if not plan.clips:
            raise StoryreelError("there are no clips to render: give a cut with at least one range")
        kinds = {effect_class(name): value for name, value in parse_effects(plan.effects).items()}
        items = []
        for number, clip in enumerate(plan.clips, 1):
            video, start, end = _range(number, clip)
            effects = tuple(kind.for_clip(kind.parse(value), start, end) for kind, value in kinds.items())
            words = tuple(captions(clip, spoken=plan.style != "highlights")) if with_captions else ()
            items.append(Item(video, start, end, effects, clip.reason, words))
        return cls(tuple(items), plan.title, plan.audio_track)


def _range(number: int, clip: Clip) -> tuple[str, float, float]:
    if clip.video is None or clip.video_start is None or clip.video_end is None:
        raise StoryreelError(f"clip {number} has no place in a video: give {option('video')}")
    if not clip.video_start < clip.video_end:
        raise StoryreelError(f"clip {number} does not end after it starts: check its times")
    return clip.video, clip.video_start, clip.video_end
