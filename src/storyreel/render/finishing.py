"""The picture effects that a reel's finish asks for: each clip's crop, and its graphics."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

from storyreel.core.plan import CropPath
from storyreel.core.progress import Progress
from storyreel.core.remedies import option
from storyreel.core.time import Span
from storyreel.render.captions import Caption, one_at_a_time, phrases
from storyreel.render.composition import Composition, Item
from storyreel.render.graphics.kinds import Logo, Timed, Words, text_of
from storyreel.render.settings import Settings, has_shape
from storyreel.video.probe import Source

_Range = tuple[Source, float, float]


def finished(
    composition: Composition, sources: Mapping[str, Source], settings: Settings, progress: Progress
) -> tuple[list[Item], list[str]]:
    """Return the items with their crops and overlays among their effects, and any notes for the user."""
    items, finish, notes = list(composition.items), composition.finish, []
    if finish.captions and not composition.has_events:
        items = _with_heard_captions(items, composition.audio_track, progress)
    if finish.captions and not any(caption.is_burned for item in items for caption in item.captions):
        notes.append(f"{option('captions')} had nothing to show: the clips hold no events and no speech")
    if finish.aspect:
        items = _cropped(items, sources, settings, finish.aspect, progress)
    graphics = [_graphics(item, finish.captions, bool(finish.brand.logo)) for item in items]
    if any(graphics):
        from storyreel.render.effects.overlay import Overlay
        from storyreel.render.graphics.fonts import lettering_notes

        items = [
            replace(item, effects=(*item.effects, Overlay(its, finish.brand, settings.colours)))
            for item, its in zip(items, graphics, strict=True)
        ]
        written = " ".join(text_of(timed.graphic) for its in graphics for timed in its)
        notes += lettering_notes(written, finish.brand.font)
    return items, notes


def _graphics(item: Item, with_captions: bool, with_logo: bool) -> tuple[Timed, ...]:
    """In video time. One that is up at an end of the clip runs on, as that end may move to a frame's edge."""
    words = [
        Timed(each.start, each.end, Words(each.text, each.heading))
        for each in item.captions
        if with_captions and each.is_burned
    ]
    return tuple(
        Timed(
            round(item.start + start, 4) if start > 0 else -math.inf,
            round(item.start + end, 4) if item.start + end < item.end - 1e-3 else math.inf,
            graphic,
        )
        for start, end, graphic in (*[Timed(0, math.inf, Logo())] * with_logo, *item.titles, *words)
    )


def _cropped(
    items: Sequence[Item],
    sources: Mapping[str, Source],
    settings: Settings,
    aspect: Fraction,
    progress: Progress,
) -> list[Item]:
    ranges = {
        item: (source, max(item.start, 0.0), min(item.end, source.duration))
        for item in items
        if (source := sources[item.video]).has_video and not has_shape(source.size, aspect)
    }
    if not ranges:
        return list(items)
    from storyreel.render.effects.crop import Crop
    from storyreel.render.framing import crop_paths

    known = _paths(aspect)
    unknown = list(dict.fromkeys(one for item, one in ranges.items() if not item.crop and one not in known))
    known.update(zip(unknown, crop_paths(unknown, float(aspect), progress), strict=True))
    return [
        replace(item, effects=(Crop(settings.size, item.crop or known[ranges[item]]), *item.effects))
        if item in ranges
        else item
        for item in items
    ]


@lru_cache(maxsize=1)
def _paths(aspect: Fraction) -> dict[_Range, CropPath]:
    """An audience asks for the same ranges again and again."""
    return {}


class _DefaultModels:
    encoder = speech_model = spotter = None


def _with_heard_captions(items: Sequence[Item], audio_track: int | None, progress: Progress) -> list[Item]:
    """A cut with no events has no words, so its clips are listened to."""
    from storyreel.detectors.speech.detector import SpeechDetector
    from storyreel.video.recording import Recording

    listener, captioned = SpeechDetector(_DefaultModels(), progress), []
    for item in items:
        said: list[Caption] = []
        for heard in listener.listen(
            Recording([Path(item.video)], audio_track), [Span(1, item.start, item.end)]
        ):
            said += phrases(heard.text, heard.span.start - item.start, heard.span.end - item.start)
        captioned.append(
            replace(item, captions=tuple(one_at_a_time(said, item.end - item.start)) or item.captions)
        )
    return captioned
