"""Read a broadcast's on-screen clock from a few frames.

Finding text is slow and reading one small strip is quick, so the strip is found once.
"""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from storyreel.core.errors import StoryreelError, missing_extra
from storyreel.core.observation import CLOCK, Observation
from storyreel.core.progress import Progress
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.detectors.base import Detector
from storyreel.storage.cache import Cache
from storyreel.storage.fingerprint import fingerprint
from storyreel.video.frames import picture
from storyreel.video.probe import Source
from storyreel.video.recording import Recording

_WIDTH = 1280
_FEWEST_READINGS, _SECONDS_APART = 24, 120.0
_SEARCHED = (0.3, 0.75, 0.15, 0.62, 0.88, 0.42, 0.04)
"""Where to look for the strip, as shares of the video: in each half by turns, away from the break."""
_FACE = re.compile(r"(?:(?<![\d\-:])(1[0-3]\d)|(\d{1,2}))\s?[:.：]\s?([0-5]\d)")
_WITH_HOURS = re.compile(r"\d[:.：]\d\d[:.：]\d\d")
"""The time of day or a camera's timecode, which run like a match clock but are not one."""
_STAGE = "Reading the on-screen clock"

Reading = tuple[float, int]
Strip = tuple[slice, slice]


class ClockDetector(Detector):
    """Observes what the clock shows at moments all through each file. Some readings may be wrong."""

    name = "clock"

    def detect(self, recording: Recording, spans: Sequence[Span], known: Timeline) -> Iterator[Observation]:
        for placement, _ in recording.parts(spans):
            for time, shown in read_clock(recording.sources[placement.video], self.progress):
                moment = Span(placement.span.period, time - placement.offset, time - placement.offset)
                yield Observation(self.name, CLOCK, moment, details={"seconds": str(shown)})


def read_clock(source: Source, progress: Progress) -> list[Reading]:
    """Return video times from all through a file, each with the seconds that its clock shows then."""
    if not source.has_video:
        return []
    stored = Cache("clock", 1, fingerprint(source.path))
    if not (found := stored.get("all")):
        _engine()
        stored.put("all", found := {"readings": np.array(list(_readings(source, progress)))})
        progress(_STAGE, 1.0)
    return [(time, int(shown)) for time, shown in found["readings"].tolist()]


def clock_seconds(text: str) -> int | None:
    """The match time in a scoreboard's text, such as `HAR 1-0 VAL 67:12`."""
    face = None if _WITH_HOURS.search(text) else _FACE.search(text)
    return int(face[1] or face[2]) * 60 + int(face[3]) if face else None


def _readings(source: Source, progress: Progress) -> Iterator[Reading]:
    strip = _find_strip(source, progress)
    if strip is None:
        return
    count = max(_FEWEST_READINGS, round(source.duration / _SECONDS_APART))
    for number in range(count):
        progress(_STAGE, 0.3 + 0.7 * number / count)
        # Reading at ever different parts of a second tells when the clock ticks.
        time = min(int((number + 0.5) / count * source.duration) + number * 0.618 % 1, source.duration)
        if (shown := _read_strip(source, time, strip)) is not None:
            yield round(time, 3), shown


def _find_strip(source: Source, progress: Progress) -> Strip | None:
    for tried, share in enumerate(_SEARCHED):
        progress(_STAGE, 0.3 * tried / len(_SEARCHED))
        time = share * source.duration
        image = _frame(source, time)
        if image is None:
            continue
        found = _engine()(image, use_det=True, use_cls=False, use_rec=True)
        for box, text in zip(found.boxes, found.txts, strict=True) if found.txts else ():
            shown = clock_seconds(text)
            if shown is not None and _runs(source, strip := _around(box), time, shown):
                return strip
    return None


def _around(box: NDArray[np.float32]) -> Strip:
    (left, top), (right, bottom) = box.min(axis=0), box.max(axis=0)
    margin = (bottom - top) / 6
    return (
        slice(max(0, round(top - margin / 2)), round(bottom + margin / 2)),
        slice(max(0, round(left - margin)), round(right + margin)),
    )


def _runs(source: Source, strip: Strip, time: float, shown: int) -> bool:
    """Whether it keeps time, unlike a score or the time of day."""
    steps = (step for step in (3, -3) if 0 <= time + step <= source.duration)
    readings = ((step, _read_strip(source, time + step, strip)) for step in steps)
    return any(later is not None and abs(later - shown - step) <= 1 for step, later in readings)


def _read_strip(source: Source, time: float, strip: Strip) -> int | None:
    image = _frame(source, time)
    if image is None:
        return None
    found = _engine()(np.ascontiguousarray(image[strip]), use_det=False, use_cls=False, use_rec=True)
    return clock_seconds(" ".join(getattr(found, "txts", None) or ()))


def _frame(source: Source, time: float) -> NDArray[np.uint8] | None:
    try:
        return np.ascontiguousarray(picture(source, time, _WIDTH)[..., ::-1])
    except StoryreelError:
        return None


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        from rapidocr import RapidOCR
    except ImportError:
        raise missing_extra("clock", "reading them from the on-screen clock") from None
    settings = {"Global.log_level": "critical", "Det.limit_type": "max", "Global.max_side_len": 960}
    return RapidOCR(params=settings)
