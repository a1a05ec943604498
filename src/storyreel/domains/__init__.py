"""Bundled domains, a folder each: `domain.toml` and the fitted models."""

from functools import cache
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import Domain
from storyreel.storage.domain_file import read_bundled_domain, read_domain_file

FOLDER = Path(__file__).parent
WITHOUT_FEED = "video"
"""The domain of a recording that comes with no feed."""
WITH_TRANSCRIPT = "meeting"
"""The domain of a transcript that comes with no feed."""


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in FOLDER.glob("*/domain.toml"))


def load_domain(source: str | Path | Domain) -> Domain:
    """Return the bundled domain of this name, or the one in this domain file or OWL ontology."""
    if isinstance(source, Domain):
        return source
    if str(source) in bundled_names():
        return _bundled(str(source))
    if not Path(source).is_file():
        raise StoryreelError(
            f"{source}: no such domain; name a domain file, or one of {', '.join(bundled_names())}"
        )
    return read_domain_file(Path(source))


@cache
def _bundled(name: str) -> Domain:
    return read_bundled_domain(FOLDER / name / "domain.toml")
