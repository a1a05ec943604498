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
    from storyreel.domains import load_domain
    from storyreel.storage.files import refuse_to_overwrite
    from storyreel.storage.ontology_file import write_domain

    refuse_to_overwrite(output, [source])
    domain = load_domain(source)
    write_domain(domain, output)
    print(printable(f"Wrote {output}: {domain.name}, with {len(domain.classes)} classes."))
