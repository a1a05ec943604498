"""Bundled domains, a folder each: `domain.toml` and the fitted models."""

from functools import cache
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import Domain
from storyreel.files import check_version, read_toml, validated

FOLDER = Path(__file__).parent


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in FOLDER.glob("*/domain.toml"))


def load_domain(source: str | Path | Domain) -> Domain:
    """A bundled domain by name, or a domain file."""
    if isinstance(source, Domain):
        return source
    if source in bundled_names():
        return _bundled(str(source))
    if not Path(source).is_file():
        raise StoryreelError(
            f"{source}: no such domain; name a domain file, or one of {', '.join(bundled_names())}"
        )
    return _read(Path(source))


@cache
def _bundled(name: str) -> Domain:
    return _read(FOLDER / name / "domain.toml")


def _read(path: Path) -> Domain:
    data = read_toml(path)
    check_version(data, Domain.version, "domain", path)
    return validated(Domain, data, path)
