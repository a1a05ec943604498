"""`storyreel batch`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from storyreel.cli import flags
from storyreel.cli.run_options import takes_options
from storyreel.cli.terminal import printable, progress_bar
from storyreel.core.errors import StoryreelError
from storyreel.pipeline.options import Options

if TYPE_CHECKING:
    from storyreel.batch import Report


@takes_options()
def batch(
    inputs: Annotated[
        list[Path],
        Argument(
            metavar="INPUT...", help="A recording, as for cut; or a CSV with video, events and kickoff."
        ),
    ],
    profiles: Annotated[Path, Option(metavar="DIR_OR_CSV", help="A folder of profiles, or a row for each.")],
    output: Annotated[Path, Option("-o", "--output", metavar="DIR", help="Where the viewers' files go.")],
    events: flags.Events = None,
    format: Annotated[
        str,
        Option(
            metavar="NAME",
            help="mp4; hls (shared segments); json (plans); or a page or edit list, by its suffix.",
        ),
    ] = "mp4",
    length: flags.Length = None,
    round_up: Annotated[
        bool, Option("--round-up", help="One reel a viewer, across all the recordings.")
    ] = False,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Encode on a Dask cluster that sees the same files.")
    ] = None,
    workers: Annotated[
        int | None, Option(min=1, metavar="N", help="Local processes; one a core if not given.")
    ] = None,
    options: Options = Options(),
) -> None:
    """Make a reel for every viewer. Run it again to resume, or after a change."""
    from storyreel.batch import Match, read_manifest, run_batch
    from storyreel.batch.manifest import is_manifest
    from storyreel.batch.report import REPORT_NAME, private_folder
    from storyreel.storage.files import refuse_to_overwrite

    refuse_to_overwrite(private_folder(output, format) / REPORT_NAME, inputs)
    many = len(inputs) == 1 and is_manifest(inputs[0])
    if many and (events or options.kickoff):
        raise StoryreelError(
            f"{inputs[0]}: a manifest gives each recording's events and kickoff in its own row"
        )
    with progress_bar() as progress:
        report = run_batch(
            read_manifest(inputs[0]) if many else Match(inputs, events),
            profiles,
            output,
            format=format,
            length=length,
            round_up=round_up,
            scheduler=scheduler,
            workers=workers,
            progress=progress,
            options=options,
        )
    _show(report)
    if report.failures:
        raise Exit(1)


def _show(report: "Report") -> None:
    for note in report.notes:
        print(printable(note))
    for entry in report.failures:
        print(
            printable(f"storyreel: {entry.viewer or entry.recording} failed: {entry.message}"),
            file=sys.stderr,
        )
    counts = ", ".join(f"{report.counts[status]} {status}" for status in ("written", "unchanged", "failed"))
    print(f"{counts}; {report.shared_files_made} shared pieces made. See {printable(str(report.path))}")
