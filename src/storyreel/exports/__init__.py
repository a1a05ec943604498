"""Writing a plan to a file, with a module for each format."""

import logging
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from storyreel.core.errors import StoryreelError
from storyreel.core.plan import FILE_EFFECTS, Plan
from storyreel.core.progress import Progress, silent
from storyreel.core.registry import load_class
from storyreel.core.stages import logged
from storyreel.exports.base import Exporter
from storyreel.storage.files import refuse_to_overwrite
from storyreel.storage.footage import refuse_replaced


class Format(NamedTuple):
    """An output format: where its exporter class is, and the suffixes that choose it."""

    exporter: str
    suffixes: tuple[str, ...]
    needs_video: bool = False

    def open(self, folder: Path, is_for_others: bool = False) -> Exporter:
        """Return an exporter that writes into `folder`."""
        exporter: Exporter = load_class(self.exporter)(folder)
        exporter.is_for_others = is_for_others
        return exporter


FORMATS = {
    "mp4": Format("storyreel.exports.mp4:Mp4Exporter", (".mp4", ".m4v", ".mov", ".m4a"), True),
    "hls": Format("storyreel.exports.hls:HlsExporter", (".m3u8",), True),
    "zip": Format("storyreel.exports.clips:ZipExporter", (".zip",), True),
    "json": Format("storyreel.exports.plan_json:PlanExporter", (".json",)),
    "md": Format("storyreel.exports.markdown:MarkdownExporter", (".md",)),
    "html": Format("storyreel.exports.html:HtmlExporter", (".html",)),
    "csv": Format("storyreel.exports.cut_table:CutTableExporter", (".csv",)),
    "otio": Format("storyreel.exports.otio:OtioExporter", (".otio",), True),
    "edl": Format("storyreel.exports.edl:EdlExporter", (".edl",), True),
    "fcpxml": Format("storyreel.exports.fcpxml:FcpxmlExporter", (".fcpxml",), True),
    "xml": Format("storyreel.exports.fcp7:Fcp7Exporter", (".xml",), True),
}

log = logging.getLogger(__name__)


def format_of(path: Path) -> Format:
    """Return the format that a file's suffix names."""
    by_suffix = {suffix: format for format in FORMATS.values() for suffix in format.suffixes}
    if path.suffix.lower() not in by_suffix:
        raise StoryreelError(f"{path}: its suffix names no format; use one of {' '.join(by_suffix)}")
    return by_suffix[path.suffix.lower()]


def check_output(path: Path, inputs: Iterable[str | Path], has_video: bool) -> None:
    """Raise `StoryreelError` if `path` cannot be written, so that a caller can check before any work."""
    format = format_of(path)
    if path.is_dir():
        raise StoryreelError(f"{path}: this is a folder; name a file")
    if format.needs_video and not has_video:
        raise StoryreelError(f"{path}: this format needs footage; give the video too")
    refuse_to_overwrite(path, inputs)


def save(plan: Plan, path: Path, progress: Progress = silent) -> Path:
    """Write the plan in the format that the suffix names, and return the path."""
    videos = {clip.video for clip in plan.clips}
    used = (plan.effects.get(name) for name in FILE_EFFECTS)
    check_output(path, [*plan.sources, *filter(None, (*videos, *used))], has_video=None not in videos)
    refuse_replaced(plan.clips)
    with logged(log, f"Writing {path}"), closing(format_of(path).open(path.absolute().parent)) as exporter:
        exporter.write(plan, path, progress)
    return path
