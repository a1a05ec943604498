"""What is said in a recording, as short phrases with the times of their words."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np

from storyreel.core.observation import SPEECH, Observation
from storyreel.core.placement import Placement
from storyreel.core.time import Span, intersect, merge_spans, total_seconds
from storyreel.core.timeline import Timeline
from storyreel.detectors.base import Detector
from storyreel.detectors.speech.model import model_name, prepared_model
from storyreel.detectors.speech.store import WordStore
from storyreel.detectors.speech.words import Word, is_credible, phrases, text_of
from storyreel.storage.cache import Cache
from storyreel.storage.fingerprint import fingerprint
from storyreel.video.recording import Recording

if TYPE_CHECKING:
    from storyreel.detectors.speech.whisper import Recogniser
    from storyreel.video.probe import Source, Track

VERSION = 1
"""Raise it when a change would alter the words that are cached."""
MARGIN = 1.0
"""Seconds that are listened to on either side of a span, so that a word on its edge is heard whole."""
WELL_TIMED = 10.0
"""Seconds of doubt in a feed's time that commentary cannot much better."""
AROUND, AROUND_MUST_KEEP = 10.0, 20.0
"""Seconds that are listened to around an event's minute: tickers run late, and so do commentators."""


class SpeechDetector(Detector):
    name = "speech"

    def spans(self, recording: Recording, known: Timeline) -> list[Span]:
        """With a feed, the time around each roughly timed event that matters. With none, everywhere."""
        if not known.has_feed:
            return recording.spans
        domain = known.domain
        return merge_spans(
            Span(event.period, event.time - around, event.latest + around)
            for event in known.events
            for around in [AROUND_MUST_KEEP if domain.tier(event.type) else AROUND]
            if event.precision > WELL_TIMED
            and (domain.tier(event.type) or domain.is_a(event.type, *domain.chances, *domain.announced))
        )

    def detect(self, recording: Recording, spans: Sequence[Span], known: Timeline) -> Iterator[Observation]:
        """Raises `ModelUnavailableError` if there is speech that is not cached, and no model to be had."""
        return iter(()) if known.speech else self.listen(recording, spans)

    def listen(self, recording: Recording, spans: Sequence[Span]) -> Iterator[Observation]:
        """Yield the phrases in these spans, in order."""
        spans = merge_spans(spans)
        placed = list(recording.parts(spans))
        done, total = 0.0, sum(part.span.seconds for _, parts in placed for part in parts)
        for placement, parts in placed:
            source = recording.sources[placement.video]
            ranges = [Span(1, max(part.start, 0.0), part.end) for part in parts]
            seconds = total_seconds(ranges)

            def report(share: float, done: float = done, seconds: float = seconds) -> None:
                self.progress("Listening to the speech", min((done + share * seconds) / total, 1.0))

            if source.has_audio and (track := source.track(recording.audio_track)):
                keys = VERSION, model_name(self.options.speech_model), fingerprint(source.path), track.stream
                store = WordStore(Cache(self.name, *keys))
                if missing := store.missing(ranges):
                    self._hear(source, track, missing, store, report)
                for part in ranges:
                    for phrase in filter(is_credible, phrases(store.words([part]))):
                        yield self._observed(phrase, placement)
            done += seconds

    @cached_property
    def _recogniser(self) -> "Recogniser":
        from storyreel.detectors.speech.whisper import Whisper

        return Whisper(prepared_model(self.options.speech_model, self.progress))

    @cached_property
    def _votes(self) -> dict[str, float]:
        """The evidence on the language, which is carried from one file to the next."""
        return {}

    def _hear(
        self,
        source: "Source",
        track: "Track",
        missing: list[Span],
        store: WordStore,
        report: Callable[[float], None],
    ) -> None:
        """Put these ranges in the store, a batch at a time."""
        from storyreel.detectors.speech.listening import recognised, speech_in

        wider = merge_spans(
            Span(1, max(start - MARGIN, 0.0), min(end + MARGIN, source.duration)) for _, start, end in missing
        )

        def reached(time: float) -> None:
            report(total_seconds(intersect(wider, [Span(1, 0.0, time)])) / total_seconds(wider))

        stretches, saved = speech_in(source, track, wider, reached), 0.0
        with (
            closing(stretches),
            closing(recognised(stretches, lambda: self._recogniser, self._votes)) as found,
        ):
            for until, words in found:
                store.add(intersect(missing, [Span(1, saved, until)]), words)
                saved = until
        store.add(intersect(missing, [Span(1, saved, math.inf)]), [])
        report(1.0)

    def _observed(self, phrase: Sequence[Word], placement: Placement) -> Observation:
        period, first, last = placement.span
        starts, ends = (np.array([word[:2] for word in phrase]).T - placement.offset).clip(first, last)
        probabilities = [word.probability for word in phrase]
        return Observation(
            self.name,
            SPEECH,
            Span(period, float(starts[0]), float(ends.max())),
            fmean(probabilities),
            lasts=True,
            text=text_of(phrase),
            details={"language": phrase[0].language},
            samples={
                "words": [word.text for word in phrase],
                "starts": starts,
                "ends": ends,
                "probabilities": np.array(probabilities),
            },
        )
