"""From frames as stored to frames as shown: deinterlaced, upright, scaled, and in the wanted colours."""

from typing import Any

import av
from av import VideoFrame
from av.filter import Graph

from storyreel.video.probe import UNSPECIFIED, Colours, Source

BT709, BT601 = 1, 6
SDR = Colours(BT709, BT709, BT709)
_BT2020 = 9


class DisplayFilter:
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
        """Add a frame, and return the frames that are now ready. None ends the stream."""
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
        nodes = [self._add(graph, *step.split("=", 1)) for step in self._filters]
        graph.link_nodes(entry, *nodes, graph.add("buffersink")).configure()
        return graph

    def _add(self, graph: Graph, name: str, arguments: str | None = None) -> Any:
        if name != "lut3d":
            return graph.add(name, arguments)
        from storyreel.video.tone_map import table_file

        with table_file(self._source.colours) as table:
            return graph.add(name, file=str(table))


def needs_mapping(colours: Colours) -> bool:
    """Return whether ordinary screens would show these colours wrongly."""
    return colours.is_hdr or colours.primaries == _BT2020


def matrix_of(colours: Colours, height: int) -> int:
    """Return the colour matrix that players assume. If none is named, they choose by the picture's height."""
    if colours.matrix in (0, UNSPECIFIED):
        return BT709 if height > 576 else BT601
    return colours.matrix


def _fitting(source: Source, size: tuple[int, int], colours: Colours, pixel_format: str) -> list[str]:
    width, height = size
    zoom = min(width / source.width, height / source.height)
    inner = [min(2 * round(side * zoom / 2) or 2, room) for side, room in zip(source.size, size, strict=True)]
    boxed = pixel_format != "rgb24" and max(width - inner[0], height - inner[1]) > 2
    reading = f"w={inner[0]}:h={inner[1]}" if boxed else f"w={width}:h={height}"
    if not av.VideoFormat(source.pixel_format).is_rgb:
        reading += f":in_color_matrix={matrix_of(source.colours, source.stored_size[1])}"
    writing = (
        f"out_color_matrix={matrix_of(colours, height)}:out_range={'pc' if colours.full_range else 'tv'}"
    )
    if needs_mapping(source.colours):
        retag = "setparams=color_primaries=bt709:color_trc=bt709"
        steps = [f"scale={reading}", "format=gbrp10le", "lut3d", retag, f"scale={writing}"]
    else:
        steps = [f"scale={reading}:{writing}"]
    return [*steps, f"format={pixel_format}", *[f"pad={width}:{height}:-1:-1"] * boxed]
