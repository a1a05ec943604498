"""What each sentence of a meeting does, what it answers, and where the topic changes."""

import gzip
import json
from functools import cache

from storyreel.domains import FOLDER
from storyreel.feeds.transcripts.recognition.recogniser import Labelled, Recogniser

__all__ = ["BUNDLED", "Labelled", "Recogniser", "bundled_recogniser"]

BUNDLED = FOLDER / "meeting" / "recogniser.json.gz"


@cache
def bundled_recogniser() -> Recogniser:
    return Recogniser.from_data(json.loads(gzip.decompress(BUNDLED.read_bytes())))
