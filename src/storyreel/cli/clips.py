"""`--clips`, for the commands that write one plan."""

from pathlib import Path
from typing import TYPE_CHECKING

from storyreel.cli.terminal import printable, progress_bar
from storyreel.core.errors import StoryreelError

if TYPE_CHECKING:
    from storyreel.core.plan import Plan


def check_clips(folder: Path | None, has_video: bool) -> None:
    """Raise `StoryreelError` if clips cannot be written to this folder."""
    if folder and folder.exists() and not folder.is_dir():
        raise StoryreelError(f"{folder}: this is a file; give --clips a folder")
    if folder and not has_video:
        raise StoryreelError("--clips needs footage; give the video too")


def write_clips(plan: "Plan", folder: Path | None) -> None:
    """Write each clip as its own file, if there is a folder for them."""
    if folder:
        from storyreel.exports.clips import save_clips

        with progress_bar() as progress:
            files = save_clips(plan, folder, progress)
        for file in files:
            print(f"Wrote {printable(str(file))}")
