"""What every detector offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import ClassVar, Protocol

from storyreel.core.observation import Observation
from storyreel.core.progress import Progress, silent
from storyreel.core.time import Span
from storyreel.core.timeline import Timeline
from storyreel.video.recording import Recording


class DetectorOptions(Protocol):
    """The part of a run's options that detectors read."""

    @property
    def encoder(self) -> str | Path | None: ...

    @property
    def speech_model(self) -> str | Path | None: ...

    @property
    def spotter(self) -> str | Path | None: ...


class Detector(ABC):
    """Finds one kind of evidence. It keeps anything slow in `storage.cache`, a chunk at a time."""

    name: ClassVar[str]

    def __init__(self, options: DetectorOptions, progress: Progress = silent) -> None:
        self.options, self.progress = options, progress

    def spans(self, recording: Recording, known: Timeline) -> list[Span]:
        """Return where it is worth looking, given what is known. By default that is everywhere."""
        return recording.spans

    @abstractmethod
    def detect(self, recording: Recording, spans: Sequence[Span], known: Timeline) -> Iterable[Observation]:
        """Return what the recording shows in `spans`, timed as they are.

        `known` is the feed, with what earlier detectors found. With no video, the recording has no files.
        """
