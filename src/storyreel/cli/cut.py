"""`storyreel cut`."""

from itertools import count
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from storyreel.cli import flags
from storyreel.cli.clips import check_clips, write_clips
from storyreel.cli.run_options import takes_options
from storyreel.cli.terminal import progress_bar, show_plan, write_outputs
from storyreel.pipeline.options import Options


@takes_options()
def cut(
    inputs: Annotated[
        list[Path] | None,
        Argument(metavar="INPUT...", help="A video or a feed; a recording's files, in order; or a folder."),
    ] = None,
    events: flags.Events = None,
    length: flags.Length = None,
    profile: Annotated[Path | None, Option(metavar="FILE", help="A viewer's taste, in TOML.")] = None,
    prefer: Annotated[
        list[str] | None, Option(metavar="TEXT", help="Something to show more of, in plain words.")
    ] = None,
    avoid: Annotated[
        list[str] | None, Option(metavar="TEXT", help="Something to leave out, in plain words.")
    ] = None,
    output: flags.Outputs = None,
    clips: flags.Clips = None,
    options: Options = Options(),
) -> None:
    """Make one viewer's highlights. With no -o, a video's reel is written beside it."""
    from storyreel.exports import check_output
    from storyreel.pipeline import analysis
    from storyreel.pipeline.inputs import split_inputs

    videos, _ = split_inputs(inputs, events, options.transcript)
    folders = [path.resolve() for path in inputs or () if path.is_dir()]
    outputs = output or [_beside(first) for first in [*folders, *videos][:1] if not clips]
    check_clips(clips, has_video=bool(videos))
    for path in outputs:
        check_output(
            path,
            [file for file in (*videos, *(inputs or ()), events, profile, *options.files) if file],
            has_video=bool(videos),
        )
    with progress_bar() as progress:
        plan = analysis.cut(
            inputs, events, length, profile, prefer or (), avoid or (), options=options, progress=progress
        )
    show_plan(plan)
    write_outputs(plan, outputs)
    write_clips(plan, clips)


def _beside(video: Path) -> Path:
    """A name that the user did not choose never replaces a file."""
    stem = video.name if video.is_dir() else video.stem
    names = (video.with_name(f"{stem}.reel{f'-{number}' if number > 1 else ''}.mp4") for number in count(1))
    return next(name for name in names if not name.exists())
