"""A ranker of stretches of video, and the file that stores it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from storyreel.core.errors import StoryreelError
from storyreel.ranking.multiranker import MultiRanker
from storyreel.sealed import read_sealed, write_sealed

BUNDLED = Path(__file__).parents[2] / "domains" / "video" / "importance.json"


@dataclass(frozen=True)
class SceneModel:
    ranker: MultiRanker
    encoder: str = ""
    """The fingerprint of the encoder whose embeddings it learned from; empty for a benchmark's features."""

    def save(self, path: Path) -> None:
        data = {"method": "multiranker", "domain": "video", "encoder": self.encoder}
        write_sealed(path, {**data, "ranker": self.ranker.to_data()})

    @classmethod
    def load(cls, path: str | Path = BUNDLED) -> Self:
        data = read_sealed(Path(path))
        if "encoder" not in data:
            raise StoryreelError(f"{path}: not a model for bare video; add --events, or train one on videos")
        return cls(MultiRanker.from_data(data["ranker"]), data["encoder"])
