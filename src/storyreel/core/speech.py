"""Words with their times, before anything is known about what they do."""

import re
import unicodedata
from typing import NamedTuple


class Speech(NamedTuple):
    """A cue, a word or a sentence."""

    start: float
    end: float
    speaker: str | None
    text: str
    period: int = 1


def tidied(speech: Speech) -> Speech:
    """One spelling for each name and word, without the codes that a terminal leaves."""
    return speech._replace(speaker=_plain(speech.speaker or "") or None, text=_plain(speech.text))


def _plain(text: str) -> str:
    return " ".join(re.sub(r"\x1b\[[\d;]*m|[\x00-\x08\x1b]", "", unicodedata.normalize("NFC", text)).split())
