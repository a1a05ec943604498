"""`storyreel themes`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from storyreel.cli import options
from storyreel.cli.terminal import progress_bar


def themes(
    video: Annotated[Path, Argument(metavar="VIDEO", help="Any video.")],
    output: Annotated[
        Path | None,
        Option("-o", "--output", metavar="IMAGE", help="A .jpg or .png with a thumbnail of each theme."),
    ] = None,
    encoder: options.Encoder = None,
) -> None:
    """List what a video shows, under names that `cut --prefer` and `--avoid` accept."""
    from storyreel.api.scenes import Scenes
    from storyreel.core.time import format_seconds

    with progress_bar() as progress:
        scenes = Scenes.analyse(video, encoder, progress=progress)
    for theme in scenes.themes():
        echo(f"{theme.share:4.0%}  {format_seconds(theme.time):>7}  {theme.name}")
    if output:
        scenes.save_themes(output)
        echo(f"Wrote {output}")
