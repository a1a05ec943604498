"""Keeping a picture's shape when a broadcast changes it part-way, as from 16:9 to 4:3."""

from fractions import Fraction
from typing import Any

from av import VideoFrame
from av.filter import Graph

from storyreel.video.container import exact
from storyreel.video.probe import Source

_SAME_SHAPE = 0.03


class ShapeKeeper:
    """Boxes in black the frames whose shape is not that of the source's first one."""

    def __init__(self, source: Source, decoder: Any) -> None:
        self._source, self._decoder = source, decoder
        self._widening = Fraction(1)
        self._graph: Any = None

    def fitted(self, frame: VideoFrame) -> VideoFrame:
        """Return the frame in the source's own shape. Every frame must pass, in order, from a keyframe."""
        width, height = self._source.stored_size
        if frame.key_frame:  # A frame does not tell the shape of its pixels, which only a keyframe changes.
            pixels = (exact(self._decoder.sample_aspect_ratio) or 1) / self._source.pixel_shape
            self._widening, self._graph = Fraction(frame.width * height, frame.height * width) * pixels, None
        if abs(self._widening - 1) < _SAME_SHAPE:
            return frame
        if self._graph is None:
            inner = (
                (width * self._widening, height) if self._widening < 1 else (width, height / self._widening)
            )
            graph = self._graph = Graph()
            graph.threads = 1
            graph.link_nodes(
                graph.add_buffer(
                    width=frame.width,
                    height=frame.height,
                    format=frame.format,
                    time_base=self._source.time_base,
                ),
                graph.add("scale", "{}:{}:interl=-1".format(*(2 * round(side / 2) for side in inner))),
                graph.add("pad", f"{width + width % 2}:{height + height % 2}:-1:-1"),
                graph.add("buffersink"),
            ).configure()
        self._graph.push(frame)
        boxed: VideoFrame = self._graph.pull()
        return boxed
