"""A ranker of stretches of video, and the file that stores it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import Domain
from storyreel.core.remedies import option
from storyreel.domains import FOLDER, WITHOUT_FEED, load_domain
from storyreel.ranking.multiranker import MultiRanker
from storyreel.storage.model_file import read_model_file, write_model_file

BUNDLED = FOLDER / WITHOUT_FEED / "importance.json"


@dataclass(frozen=True)
class SceneModel:
    ranker: MultiRanker
    encoder: str = ""
    """The fingerprint of the encoder whose embeddings it learned from; empty for a benchmark's features."""

    method: ClassVar[str] = "multiranker"

    @property
    def domain(self) -> Domain:
        return load_domain(WITHOUT_FEED)

    def save(self, path: Path) -> None:
        data = {"method": self.method, "domain": WITHOUT_FEED, "encoder": self.encoder}
        write_model_file(path, {**data, "ranker": self.ranker.to_data()})

    @classmethod
    def load(cls, path: str | Path = BUNDLED) -> Self:
        """Return the model in a file, or else the bundled one."""
        return cls.from_data(read_model_file(Path(path)), Path(path))

    @classmethod
    def from_data(cls, data: dict[str, Any], path: Path) -> Self:
        if "encoder" not in data:
            raise StoryreelError(
                f"{path}: not a model for bare video; add {option('events')}, or train one on videos"
            )
        return cls(MultiRanker.from_data(data["ranker"]), data["encoder"])
