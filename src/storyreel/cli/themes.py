"""`storyreel themes`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from storyreel.cli import flags
from storyreel.cli.terminal import progress_bar


def themes(
    video: Annotated[Path, Argument(metavar="VIDEO", help="Any video.")],
    output: Annotated[
        Path | None,
        Option("-o", "--output", metavar="IMAGE", help="A .jpg or .png with a thumbnail of each theme."),
    ] = None,
    encoder: flags.Encoder = None,
) -> None:
    """List what a video shows, under names that `cut --prefer` and `--avoid` accept."""
    from storyreel.core.time import format_seconds
    from storyreel.exports.theme_sheet import write_sheet
    from storyreel.pipeline.analysis import analyse
    from storyreel.video.probe import probe

    source = probe(video)
    with progress_bar() as progress:
        found = analyse(video, encoder=encoder, progress=progress).valuer.themes()
    for theme in found:
        echo(f"{theme.share:4.0%}  {format_seconds(theme.time):>7}  {theme.name}")
    if output:
        write_sheet(source, found, output)
        echo(f"Wrote {output}")
