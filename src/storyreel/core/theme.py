"""What a recording is about."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Theme:
    name: str
    """Words that a viewer can prefer or avoid."""
    time: float
    """A typical moment."""
    share: float
    """How much of the recording it takes."""
    pictured: bool = True
    """Whether the frame at `time` shows it."""
