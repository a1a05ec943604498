"""`storyreel ontology`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from storyreel.cli.terminal import printable


def ontology(
    source: Annotated[
        str, Argument(metavar="SOURCE", help="soccer, meeting, a domain file, or an OWL file.")
    ],
    output: Annotated[
        Path, Option("-o", "--output", metavar="OUT", help="A .toml, .owl (RDF/XML) or .ttl (Turtle) file.")
    ],
) -> None:
    """Convert a domain to or from OWL."""
    from storyreel.api.reading import read_domain
    from storyreel.feeds.owl import write_domain
    from storyreel.files import refuse_to_overwrite

    refuse_to_overwrite(output, [source])
    domain = read_domain(source)
    write_domain(domain, output)
    print(printable(f"Wrote {output}: {domain.name}, with {len(domain.classes)} classes."))
