"""What each sentence of a meeting does, what it answers, and where the topic changes."""

import gzip
import json
from collections.abc import Sequence
from functools import cache

from storyreel.core.observation import Observation
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.detectors.base import Detector
from storyreel.detectors.dialogue.recogniser import Recogniser
from storyreel.domains import FOLDER
from storyreel.video.recording import Recording

__all__ = ["BUNDLED", "DialogueDetector", "Recogniser", "bundled_recogniser"]

BUNDLED = FOLDER / "meeting" / "recogniser.json.gz"


@cache
def bundled_recogniser() -> Recogniser:
    return Recogniser.from_data(json.loads(gzip.decompress(BUNDLED.read_bytes())))


class DialogueDetector(Detector):
    """Makes an observation of each sentence that is known to have been said. Each needs all the others."""

    name = "dialogue"

    def detect(self, recording: Recording, spans: Sequence[Span], known: Timeline) -> list[Observation]:
        found: list[Observation] = []
        for act in bundled_recogniser().recognise(known.speech) if known.speech else ():
            span = Span(act.period, act.time, act.latest)
            found.append(
                Observation(
                    self.name,
                    act.type,
                    span,
                    act.confidence,
                    lasts=True,
                    player=act.player,
                    text=act.text,
                    details=act.details,
                    causes=tuple(found[cause].id for cause in act.causes),
                    ordinal=found[-1].ordinal + 1 if found and found[-1].span.start == span.start else 0,
                )
            )
        return found
