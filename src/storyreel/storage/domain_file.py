"""Domains as stored data: in a TOML file, in an ontology, or inside a model."""

from pathlib import Path
from typing import Any

from storyreel.core.ontology import Domain
from storyreel.storage.files import check_version, read_toml, validated

ONTOLOGY_SUFFIXES = (".owl", ".ttl", ".rdf")
SPOKEN = {
    "detectors": ["dialogue"],
    "ranker": "speech",
    "grouping": "threads",
    "styles": ["debate", "minutes"],
    "default_length": 300,
    # Speech takes a cut between sentences well, and padding badly, since it runs into other words.
    "join_gap": 1,
    "length_tolerance": 0.019,
    "padded": False,
    "searched": ["text", "topic"],
    "search_pictures": False,
    "mentions": True,
    "weighting": "duration",
    "quoted": True,
    "noun": "meeting",
    "person": "person",
}
"""The keys that `spoken = true` is short for."""


def read_domain_file(path: Path) -> Domain:
    """Return the domain in a TOML file or an OWL ontology."""
    if path.suffix.lower() in ONTOLOGY_SUFFIXES:
        from storyreel.storage.ontology_file import read_owl

        return domain_from_data(read_owl(path), path)
    return domain_from_data(read_toml(path), path)


def domain_from_data(data: dict[str, Any], path: Path) -> Domain:
    """Return the domain that parsed data describes. `path` is named in any error."""
    check_version(data, Domain.version, "domain", path)
    keys = dict(data)
    return validated(Domain, (SPOKEN if keys.pop("spoken", False) else {}) | keys, path)
