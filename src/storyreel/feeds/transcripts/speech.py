"""Words with their times, before anything is known about what they do."""

from typing import NamedTuple


class Speech(NamedTuple):
    """A cue, a word or a sentence."""

    start: float
    end: float
    speaker: str | None
    text: str
