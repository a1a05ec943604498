"""A ranker of stretches of video, and the file that stores it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from storyreel.core.errors import StoryreelError
from storyreel.files import LARGEST_TEXT, check_version, require_file, write_text
from storyreel.ranking.multiranker import MultiRanker

VERSION = 1
BUNDLED = Path(__file__).parents[2] / "domains" / "video" / "importance.json"


@dataclass(frozen=True)
class SceneModel:
    ranker: MultiRanker
    encoder: str = ""
    """The fingerprint of the encoder whose embeddings it learned from; empty for a benchmark's features."""

    def save(self, path: Path) -> None:
        data = {"version": VERSION, "method": "multiranker", "domain": "video", "encoder": self.encoder}
        write_text(path, json.dumps({**data, "ranker": self.ranker.to_data()}))

    @classmethod
    def load(cls, path: str | Path = BUNDLED) -> Self:
        try:
            with require_file(Path(path)).open("rb") as file:
                data = json.loads(file.read(LARGEST_TEXT))
            check_version(data, VERSION, "model", Path(path))
            return cls(MultiRanker.from_data(data["ranker"]), data["encoder"])
        except StoryreelError:
            raise
        except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
            raise StoryreelError(
                f"{path}: not a model for bare video, or damaged; add --events, or train it again"
            ) from None
