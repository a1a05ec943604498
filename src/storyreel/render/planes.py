"""A frame's planes as arrays."""

from typing import Any

import numpy as np
from av import VideoFrame

from storyreel.core.arrays import Array


def planes_of(frame: VideoFrame) -> list[Array]:
    """Return views of an 8-bit frame's planes. Write only to a frame that no decoder or filter holds."""
    planes: Any = frame.planes
    return [
        np.frombuffer(plane, np.uint8).reshape(plane.height, plane.line_size)[:, : plane.width]
        for plane in planes
    ]
