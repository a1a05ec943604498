"""Options that several subcommands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Events = Annotated[
    Path | None, Option(metavar="FEED", help="A ticker, event table, provider feed or transcript.")
]
Length = Annotated[str | None, Option(metavar="TIME", help="The most that a reel may last: 90s, 3m, 1:30.")]
Kickoffs = Annotated[
    list[str] | None,
    Option(
        metavar="PERIOD=TIME",
        help="The video time at which a period starts: 1=12:34. With several files: 2=2@0:35.",
    ),
]
Method = Annotated[
    str | None,
    Option(metavar="NAME", help="editor (the default), markov, cbr, kmeans, multiranker or rarity."),
]
ModelFile = Annotated[Path | None, Option(metavar="FILE", help="A model that `storyreel train` made.")]
DomainName = Annotated[
    str | None, Option(metavar="FILE", help="A domain file or OWL ontology, or soccer or meeting.")
]
Results = Annotated[
    Path | None, Option(metavar="CSV", help="League results, for the table before the match.")
]
Squads = Annotated[Path | None, Option(metavar="CSV", help="Players and their importance.")]
Encoder = Annotated[
    Path | None, Option(metavar="FOLDER", help="A local copy of the SigLIP model, in place of the download.")
]
AudioTrack = Annotated[
    int | None,
    Option(min=1, metavar="N", help="The sound track to use, from 1, in place of the default one."),
]
Outputs = Annotated[
    list[Path] | None,
    Option(
        "-o",
        "--output",
        metavar="OUT",
        help="A file to write: .mp4 .m4a .json .md .html .csv .otio .edl .fcpxml .xml.",
    ),
]
