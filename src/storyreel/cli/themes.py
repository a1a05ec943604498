"""`storyreel themes`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from storyreel.cli import flags
from storyreel.cli.terminal import progress_bar


def themes(
    video: Annotated[
        Path, Argument(metavar="INPUT", help="Any video, or a meeting's recording or transcript.")
    ],
    output: Annotated[
        Path | None,
        Option("-o", "--output", metavar="IMAGE", help="A .jpg or .png with a thumbnail of each theme."),
    ] = None,
    encoder: flags.Encoder = None,
) -> None:
    """List a video's themes or a meeting's topics, in words that `cut --prefer` and `--avoid` accept."""
    from storyreel.core.errors import StoryreelError
    from storyreel.core.time import format_seconds
    from storyreel.exports.theme_sheet import write_sheet
    from storyreel.feeds import is_feed
    from storyreel.pipeline.analysis import analyse
    from storyreel.video.probe import probe

    if output and is_feed(video):
        raise StoryreelError(f"{video}: a transcript has no pictures; leave out -o")
    with progress_bar() as progress:
        found = analyse(video, encoder=encoder, progress=progress).valuer.themes()
    for theme in found:
        echo(f"{theme.share:4.0%}  {format_seconds(theme.time):>7}  {theme.name}")
    if output:
        write_sheet(probe(video), found, output)
        echo(f"Wrote {output}")
