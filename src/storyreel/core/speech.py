"""Words with their times, before anything is known about what they do."""

import re
import unicodedata
from typing import NamedTuple

SPEECH_MODELS = {"tiny": 151, "base": 290, "small": 967, "medium": 3060, "large-v3-turbo": 1620}
"""The sizes of Whisper, with the megabytes of their downloads."""
DEFAULT_SPEECH_MODEL = "base"
TURN = "turn"
"""The detail of an utterance that starts the turn of a speaker who is not named."""


class Speech(NamedTuple):
    """A cue, a word or a sentence."""

    start: float
    end: float
    speaker: str | None
    text: str
    period: int = 1
    starts_turn: bool = False
    """The transcript marks a change of speaker here, without a name."""


def tidied(speech: Speech) -> Speech:
    """One spelling for each name and word, without the codes that a terminal leaves."""
    return speech._replace(speaker=_plain(speech.speaker or "") or None, text=_plain(speech.text))


def _plain(text: str) -> str:
    return " ".join(re.sub(r"\x1b\[[\d;]*m|[\x00-\x08\x1b]", "", unicodedata.normalize("NFC", text)).split())
