"""Views of a plan, one module per format. Each has `write(plan, path, progress)`."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.plan import Plan
from storyreel.core.progress import Progress, silent
from storyreel.files import refuse_to_overwrite

FORMATS = {
    ".mp4": "mp4",
    ".m4v": "mp4",
    ".mov": "mp4",
    ".m4a": "mp4",
    ".json": "plan_json",
    ".md": "markdown",
    ".html": "html",
    ".csv": "cut_table",
    ".otio": "otio",
    ".edl": "edl",
    ".fcpxml": "fcpxml",
    ".xml": "fcp7",
}


def check_output(path: Path, inputs: Iterable[str | Path], has_video: bool) -> None:
    """Refuse a name that cannot be written, so that a command can ask before it starts any work."""
    if path.suffix.lower() not in FORMATS:
        raise StoryreelError(f"{path}: its suffix names no format; use one of {' '.join(FORMATS)}")
    if path.is_dir():
        raise StoryreelError(f"{path}: this is a folder; name a file")
    if not has_video and FORMATS[path.suffix.lower()] == "mp4":
        raise StoryreelError(
            f"{path}: a reel needs footage; give cut a video as its INPUT, or render a --video"
        )
    refuse_to_overwrite(path, inputs)


def save(plan: Plan, path: Path, progress: Progress = silent) -> Path:
    videos = {clip.video for clip in plan.clips}
    check_output(path, [*plan.sources, *filter(None, videos)], has_video=None not in videos)
    import_module(f"storyreel.exports.{FORMATS[path.suffix.lower()]}").write(plan, path, progress)
    return path
