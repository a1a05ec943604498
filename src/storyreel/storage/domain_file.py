"""Domains as stored data: in a TOML file, in an ontology, or inside a model."""

import tomllib
from pathlib import Path
from typing import Any

from storyreel.core.ontology import Domain, EventClass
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
    return validated(Domain, _expanded(data), path)


def read_bundled_domain(path: Path) -> Domain:
    """Return a bundled domain without validating it.

    The tests validate these, and loading the validator would take a fifth of a short run.
    """
    keys = _with_tuples(_expanded(tomllib.loads(path.read_text("utf-8"))))
    classes = {name: EventClass(**kind) for name, kind in keys.pop("classes", {}).items()}
    return Domain(classes=classes, **keys)


def _expanded(data: dict[str, Any]) -> dict[str, Any]:
    keys = dict(data)
    return (SPOKEN if keys.pop("spoken", False) else {}) | keys


def _with_tuples(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_tuples(each) for key, each in value.items()}
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value
