"""From frames as stored to frames as shown: deinterlaced, upright, scaled, and in the wanted colours."""

from typing import Any

import av
from av import VideoFrame
from av.filter import Graph

from storyreel.video.probe import UNSPECIFIED, Colours, Source

BT709, BT601 = 1, 6
SDR = Colours(BT709, BT709, BT709)
_WIDE_PRIMARIES = (9, 11, 12)


class Look:
    """A filter graph, built again whenever the source changes its size or format mid-stream."""

    def __init__(
        self,
        source: Source,
        size: tuple[int, int],
        colours: Colours,
        pixel_format: str = "yuv420p",
        moving: bool = True,
    ) -> None:
        self._source = source
        deinterlace = ["bwdif=mode=send_frame"] if moving and source.interlaced else []
        self._filters = [*deinterlace, *source.turns, *_fitting(source, size, colours, pixel_format)]
        self._graph: Any = None
        self._shape: tuple[object, ...] = ()

    def push(self, frame: VideoFrame | None) -> list[VideoFrame]:
        """The frames that are ready once this one is in. None ends the stream."""
        ready = []
        if frame is not None:
            shape = (frame.width, frame.height, frame.format.name)
            if shape != self._shape:
                ready = self.push(None)
                self._graph, self._shape = self._build(frame), shape
        elif self._graph is None:
            return []
        self._graph.push(frame)
        while True:
            try:
                shown = self._graph.pull()
            except (av.BlockingIOError, av.EOFError):
                return ready
            shown.pts = round(shown.pts * shown.time_base / self._source.time_base)  # bwdif halves the unit.
            ready.append(shown)

    def _build(self, frame: VideoFrame) -> Graph:
        graph = Graph()
        graph.threads = 1
        entry = graph.add_buffer(
            width=frame.width, height=frame.height, format=frame.format, time_base=self._source.time_base
        )
        nodes = [graph.add(*step.split("=", 1)) for step in self._filters]
        graph.link_nodes(entry, *nodes, graph.add("buffersink")).configure()
        return graph


def needs_mapping(colours: Colours) -> bool:
    """Whether ordinary screens would show these colours wrongly."""
    return colours.is_hdr or colours.primaries in _WIDE_PRIMARIES


def matrix_of(colours: Colours, height: int) -> int:
    """The matrix that players assume: where none is named, they go by the picture's height."""
    if colours.matrix in (0, UNSPECIFIED):
        return BT709 if height > 576 else BT601
    return colours.matrix


def _fitting(source: Source, size: tuple[int, int], colours: Colours, pixel_format: str) -> list[str]:
    width, height = size
    zoom = min(width / source.width, height / source.height)
    inner = [2 * round(side * zoom / 2) for side in source.size]
    boxed = pixel_format != "rgb24" and max(width - inner[0], height - inner[1]) > 2
    scale = [f"w={min(inner[0], width)}:h={min(inner[1], height)}" if boxed else f"w={width}:h={height}"]
    if not av.VideoFormat(source.pixel_format).is_rgb:
        scale.append(f"in_color_matrix={matrix_of(source.colours, source.stored_size[1])}")
    if pixel_format != "rgb24":
        scale.append(f"out_color_matrix={matrix_of(colours, height)}")
        scale.append(f"out_range={'pc' if colours.full_range else 'tv'}")
    if needs_mapping(source.colours) and source.colours != colours:
        scale.append("out_primaries=bt709:out_transfer=bt709:intent=perceptual")
    pad = [f"pad={width}:{height}:-1:-1"] if boxed else []
    return [f"scale={':'.join(scale)}", f"format={pixel_format}", *pad]
