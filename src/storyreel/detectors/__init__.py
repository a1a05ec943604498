"""From a recording to observations, with a module for each kind of evidence."""

import logging

from storyreel.core.observation import Observation
from storyreel.core.progress import Progress
from storyreel.core.registry import load_part
from storyreel.core.stages import logged
from storyreel.core.timeline import Timeline
from storyreel.detectors.base import DetectorOptions
from storyreel.video.recording import Recording

DETECTORS = {
    "clock": "storyreel.detectors.scoreboard.clock:ClockDetector",
    "commentary": "storyreel.detectors.commentary.detector:CommentaryDetector",
    "crowd": "storyreel.detectors.crowd:CrowdDetector",
    "dialogue": "storyreel.detectors.dialogue:DialogueDetector",
    "game_clock": "storyreel.detectors.scoreboard.clock:GameClockDetector",
    "innings": "storyreel.detectors.scoreboard.innings:InningsDetector",
    "replays": "storyreel.detectors.replays.detector:ReplayDetector",
    "roars": "storyreel.detectors.roars:RoarDetector",
    "scoreboard": "storyreel.detectors.scoreboard.detector:ScoreboardDetector",
    "shots": "storyreel.detectors.shots.detector:ShotDetector",
    "speech": "storyreel.detectors.speech.detector:SpeechDetector",
    "totals": "storyreel.detectors.scoreboard.innings:TotalDetector",
}

log = logging.getLogger(__name__)


def observe(
    name: str, recording: Recording, known: Timeline, options: DetectorOptions, progress: Progress
) -> list[Observation]:
    """Run the detector of this name wherever it finds it worth looking, and return its observations."""
    with logged(log, f"The {name} detector"):
        detector = load_part(DETECTORS, name, "detector")(options, progress)
        observations = list(detector.detect(recording, detector.spans(recording, known), known))
        log.info("The %s detector made %d observations", name, len(observations))
    return observations
