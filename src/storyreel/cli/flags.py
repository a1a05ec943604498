"""Flags that several subcommands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from storyreel.cli.run_options import flag

Events = Annotated[
    Path | None, Option(metavar="FEED", help="A ticker, event table, provider feed or transcript.")
]
Length = Annotated[str | None, Option(metavar="TIME", help="The most that a reel may last: 90s, 3m, 1:30.")]
Method = Annotated[str | None, flag("method")]
ModelFile = Annotated[Path | None, flag("model")]
SpotterFile = Annotated[Path | None, flag("spotter")]
DomainName = Annotated[str | None, flag("domain")]
Results = Annotated[Path | None, flag("results")]
Squads = Annotated[Path | None, flag("squads")]
Encoder = Annotated[Path | None, flag("encoder")]
Outputs = Annotated[
    list[Path] | None,
    Option(
        "-o",
        "--output",
        metavar="OUT",
        help="A file to write: .mp4 .m4a .json .md .html .csv .otio .edl .fcpxml .xml .m3u8 .zip.",
    ),
]
Clips = Annotated[
    Path | None, Option(metavar="FOLDER", help="Write each clip here as its own file, named by its reason.")
]
