"""The fitted model that hears events in commentary, and its file."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Self

from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import Domain
from storyreel.core.remedies import option
from storyreel.detectors.commentary import METHOD
from storyreel.detectors.commentary.network import Network
from storyreel.detectors.commentary.rates import Rates
from storyreel.detectors.commentary.spotting import Check
from storyreel.detectors.commentary.terms import Vocabulary, Word
from storyreel.domains import FOLDER, bundled_names
from storyreel.storage.model_file import read_model_file, write_model_file

MARGIN = 30
"""Seconds before the first word and after the last in which something may have happened."""


@dataclass(frozen=True)
class Spotter:
    domain: str
    vocabulary: Vocabulary
    classes: list[str]
    """Those that the networks know, in the order of their outputs. A variant is written `shot/on_target`."""
    networks: list[Network]
    checks: dict[str, Check]
    """For each class that is reported when there is no feed."""
    gaps: dict[str, list[float]]
    """For two classes, joined by a space: how much likelier than chance each gap between them is."""
    knows_interest: bool
    """Whether it learned from editors' cuts."""

    def rates(self, words: Sequence[Word]) -> Rates:
        """Return what the networks make of one period's words, of which there must be some."""
        start = math.floor(min(word.time for word in words)) - MARGIN
        length = math.ceil(max(word.time for word in words)) + MARGIN - start
        return Rates.of(self.networks, self.vocabulary.entries(words, start, length), start, length)

    def save(self, path: Path) -> None:
        data = {
            "method": METHOD,
            "domain": self.domain,
            "terms": self.vocabulary.terms,
            "classes": self.classes,
            "networks": [network.to_data() for network in self.networks],
            "checks": {name: asdict(check) for name, check in self.checks.items()},
            "gaps": self.gaps,
            "knows_interest": self.knows_interest,
        }
        write_model_file(path, data)

    @classmethod
    def load(cls, path: Path) -> Self:
        data = read_model_file(path)
        if data.get("method") != METHOD:
            raise StoryreelError(f"{path}: not a spotter; train one with {option('method', METHOD)}")
        return cls(
            data["domain"],
            Vocabulary(data["terms"]),
            data["classes"],
            [Network.from_data(network) for network in data["networks"]],
            {name: Check(**check) for name, check in data["checks"].items()},
            data["gaps"],
            data["knows_interest"],
        )


def spotter_for(domain: Domain, path: str | Path | None = None) -> Spotter:
    """Return the spotter in this file, or else the one that is bundled for the domain."""
    if not path:
        return _bundled(domain.name)
    spotter = Spotter.load(Path(path))
    if spotter.domain != domain.name:
        raise StoryreelError(
            f"{path}: this spotter is for {spotter.domain}, not {domain.name}; train another"
        )
    return spotter


@cache
def _bundled(domain: str) -> Spotter:
    if domain not in bundled_names() or not (path := FOLDER / domain / "spotter.json.gz").is_file():
        raise StoryreelError(
            f"no spotter is bundled for {domain}: train one with {option('method', METHOD)}, "
            f"and give it as {option('spotter')}"
        )
    return Spotter.load(path)
