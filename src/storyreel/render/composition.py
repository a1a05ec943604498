"""What to render, as data: ranges of files in order, each with its effects and its words."""

from dataclasses import dataclass
from typing import Self

from storyreel.core.errors import StoryreelError
from storyreel.core.plan import Clip, CropPath, Plan
from storyreel.core.remedies import option
from storyreel.render.captions import Caption, captions
from storyreel.render.effects import effect_class, parse_effects
from storyreel.render.effects.base import Effect
from storyreel.render.finish import NAMES, OFF, ON, Finish
from storyreel.render.graphics.kinds import Timed
from storyreel.render.graphics.titles import titles


@dataclass(frozen=True)
class Item:
    """One range of a video file, with its effects, chapter title and captions."""

    video: str
    start: float
    end: float
    """In the video's own time."""
    effects: tuple[Effect, ...] = ()
    chapter: str = ""
    captions: tuple[Caption, ...] = ()
    titles: tuple[Timed, ...] = ()
    """Both in seconds from the item's start."""
    crop: CropPath = ()
    """The path that a user chose. Without one, a crop follows the subject."""


@dataclass(frozen=True)
class Composition:
    """The items of a reel in order, with its title, sound track and finish."""

    items: tuple[Item, ...]
    title: str = ""
    audio_track: int | None = None
    finish: Finish = Finish()
    has_events: bool = False

    @classmethod
    def of(cls, plan: Plan, with_captions: bool = True) -> Self:
        """Return the composition of a plan whose clips all have a place in a video."""
        if not plan.clips:
            raise StoryreelError("there are no clips to render: give a cut with at least one range")
        finish = Finish.of(plan.effects)
        own = parse_effects({name: value for name, value in plan.effects.items() if name not in NAMES})
        kinds = {effect_class(name): value for name, value in own.items()}
        titled = (
            titles(plan, finish.titles == ON, finish.heading)
            if finish.titles != OFF
            else [[]] * len(plan.clips)
        )
        items = []
        for number, clip in enumerate(plan.clips, 1):
            video, start, end = _range(number, clip)
            effects = tuple(kind.for_clip(kind.parse(value), start, end) for kind, value in kinds.items())
            words = captions(clip, plan.style != "highlights") if with_captions or finish.captions else []
            items.append(
                Item(
                    video,
                    start,
                    end,
                    effects,
                    chapter_title(plan, clip),
                    tuple(words),
                    tuple(titled[number - 1]),
                    clip.crop,
                )
            )
        return cls(
            tuple(items), plan.title, plan.audio_track, finish, any(clip.events for clip in plan.clips)
        )


def chapter_title(plan: Plan, clip: Clip) -> str:
    """Return a clip's reason. A meeting is sent on, so it gives the topic, and not the viewer's taste."""
    topics = (event.details.get("topic") for event in clip.events if plan.style != "highlights")
    return next(filter(None, topics), clip.reason)


def _range(number: int, clip: Clip) -> tuple[str, float, float]:
    if clip.video is None or clip.video_start is None or clip.video_end is None:
        raise StoryreelError(f"clip {number} has no place in a video: give {option('video')}")
    if not clip.video_start < clip.video_end:
        raise StoryreelError(f"clip {number} does not end after it starts: check its times")
    times = [time for time, _ in clip.crop]
    if times != sorted(times) or not all(centre is None or 0 <= centre <= 1 for _, centre in clip.crop):
        raise StoryreelError(f"clip {number}: its crop needs times in order, each with a centre from 0 to 1")
    return clip.video, clip.video_start, clip.video_end
