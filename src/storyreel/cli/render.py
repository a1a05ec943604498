"""`storyreel render`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from storyreel.cli import flags
from storyreel.cli.clips import check_clips, write_clips
from storyreel.cli.run_options import takes_options
from storyreel.cli.terminal import printable, progress_bar, write_outputs
from storyreel.core.errors import StoryreelError
from storyreel.pipeline.options import CODING, FINISHING, Options


@takes_options("kickoff", "audio_track", "effect", *FINISHING, *CODING)
def render(
    cut: Annotated[Path, Argument(metavar="CUT", help="A plan, a cut table, an EDL or an OTIO file.")],
    video: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="The footage, or its folder; repeat it for several files."),
    ] = None,
    output: flags.Outputs = None,
    clips: flags.Clips = None,
    options: Options = Options(),
) -> None:
    """Write a cut in other formats, taking its ranges exactly."""
    from storyreel.exports import check_output
    from storyreel.pipeline.existing_cut import load_cut

    output = output or []
    if not output and not clips:
        raise StoryreelError("nothing to write: add -o reel.mp4, or another output")
    with progress_bar() as progress:
        plan = load_cut(cut, video or (), options, progress)
    for path in output:
        check_output(path, plan.sources, has_video=all(clip.video for clip in plan.clips))
    check_clips(clips, has_video=all(clip.video for clip in plan.clips))
    for note in plan.notes:
        print(printable(note))
    write_outputs(plan, output)
    write_clips(plan, clips)
