"""Bundled domains, a folder each: `domain.toml` and the fitted models."""

from collections.abc import Collection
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
    return list(_names_in(FOLDER))


@cache
def _names_in(folder: Path) -> list[str]:
    return sorted(path.parent.name for path in folder.glob("*/domain.toml"))


def is_bundled(domain: Domain) -> bool:
    """Return whether this is a bundled domain, and not a user's own that shares its name."""
    return domain.name in bundled_names() and domain == _bundled(domain.name)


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


def recognise_domain(labels: Collection[str]) -> Domain:
    """Return the bundled domain that knows most of a log's labels.

    Sports share words such as goal and penalty, so one with `signs` needs one of those, and loses a tie.
    """

    def fit(domain: Domain) -> tuple[bool, int, bool]:
        known = [kind for kind in map(domain.classify, labels) if kind[0] in domain.classes]
        signed = any(
            domain.is_a(name, *domain.signs) or f"{name}/{variant}" in domain.signs for name, variant in known
        )
        return signed or not domain.signs, len(known), not domain.signs

    return max(map(load_domain, bundled_names()), key=fit)


@cache
def _bundled(name: str) -> Domain:
    return read_bundled_domain(FOLDER / name / "domain.toml")
