"""`storyreel detect`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from storyreel.cli.run_options import takes_options
from storyreel.cli.terminal import printable, progress_bar
from storyreel.core.errors import StoryreelError
from storyreel.pipeline.options import Options


@takes_options("domain", "transcript", "lineup", "spotter", "speech_model", "audio_track")
def detect(
    source: Annotated[Path, Argument(metavar="INPUT", help="A recording, or the transcript of one.")],
    output: Annotated[
        Path, Option("-o", "--output", metavar="OUT.csv", help="The event table, which `cut --events` reads.")
    ],
    options: Options = Options(),
) -> None:
    """Write the events that can be found in a recording, to correct and give back."""
    from storyreel.core.wording import listed
    from storyreel.exports.event_table import event_table
    from storyreel.pipeline import analysis
    from storyreel.storage.files import refuse_to_overwrite, write_text

    if output.suffix.lower() != ".csv":
        raise StoryreelError(f"{output}: the events are written as a table; end its name with .csv")
    refuse_to_overwrite(output, [source, *options.files])
    with progress_bar() as progress:
        timeline = analysis.detect(source, options=options, progress=progress)
    write_text(output, event_table(timeline))
    found = Counter(event.type for event in timeline.events if not event.is_suspected)
    counts = listed([f"{name} {count}" for name, count in sorted(found.items())], len(found), ", ")
    suspected = len(timeline.events) - found.total()
    for line in (
        f"Found: {counts or 'nothing'}. Only suspected: {suspected}.",
        *timeline.notes,
        f"Wrote {output}",
    ):
        print(printable(line))
