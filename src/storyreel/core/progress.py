"""How long work reports itself. A callback cancels the work by raising."""

from collections.abc import Callable
from typing import Self

Progress = Callable[[str, float], None]
"""Called with the name of a stage and the fraction of it that is done."""


class Download(str):
    """A stage in which a model is downloaded. It is reported before any request, so a front can ask first."""

    name: str
    size: str
    purpose: str
    """As in "to hear speech"."""

    @classmethod
    def of(cls, name: str, megabytes: int, purpose: str) -> Self:
        stage = cls(f"Downloading {name} ({megabytes:,} MB, once)")
        stage.name, stage.size, stage.purpose = name, f"{megabytes:,} MB", purpose
        return stage

    def failure(self, remedy: str = "") -> str:
        """Return the message for a download that failed, with any other way to get the model."""
        return (
            f"cannot download {self.name} ({self.size}, once, {self.purpose}): check the connection, "
            f"any proxy and the free space, and try again{remedy and f'; or {remedy}'}"
        )


def silent(stage: str, done: float) -> None:
    """The default: report to nobody."""
