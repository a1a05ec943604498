"""storyreel propose-mapping"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from storyreel.cli.flags import DomainName


def propose_mapping(
    feeds: Annotated[list[Path], Argument(metavar="FEED...", help="Logs from the domain that has no model.")],
    onto: Annotated[str, Option(metavar="NAME", help="A bundled domain, or a model file.")] = "soccer",
    domain: DomainName = None,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="FILE", help="A .toml for --mapping.")
    ] = None,
) -> None:
    """Propose a mapping onto another domain, from which events follow which."""
    from storyreel.training import mapping

    print(mapping.propose_mapping(feeds, onto, domain, output), end="")
