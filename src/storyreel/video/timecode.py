"""How an editing program numbers the frames of a source."""

import re

from storyreel.core.timecode import TIMECODE, Timebase, is_drop_frame
from storyreel.video.probe import Source


def numbering(source: Source) -> tuple[Timebase, int]:
    """Return the source's timebase, and the number of its first frame.

    Without a timecode it counts from zero, in drop-frame where the rate has it.
    """
    start = source.timecode if re.fullmatch(TIMECODE, source.timecode or "") else None
    timebase = Timebase.of(source.rate, start is None or is_drop_frame(start))
    return timebase, timebase.frame(start) if start else 0
