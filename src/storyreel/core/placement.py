"""Where event time lies in video files."""

from dataclasses import dataclass

from storyreel.core.time import Span


@dataclass(frozen=True, slots=True)
class Placement:
    """`span` was filmed in `video`, where video time is event time plus `offset`.

    A period has one placement, or several in a row when it runs across a camera's chunks.
    """

    span: Span
    video: str
    offset: float
