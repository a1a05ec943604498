"""From sampled frames to shots, each with its flaw if it has one."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from storyreel.core.arrays import Array
from storyreel.core.errors import StoryreelError
from storyreel.core.observation import SHOT, UNREADABLE, Observation
from storyreel.core.placement import Placement
from storyreel.core.remedies import option
from storyreel.core.time import Span, subtract
from storyreel.core.timeline import Timeline
from storyreel.detectors.base import Detector
from storyreel.detectors.shots.changes import SPIKE, SURE_CUT
from storyreel.detectors.shots.samples import SAME_SHOT, UNSEEN, Samples, sample_videos
from storyreel.detectors.shots.sampling import STEP
from storyreel.detectors.shots.thumbnails import BLACK, BLACK_LEVEL, BLURRED, FLAWLESS, FROZEN
from storyreel.video.recording import Recording
from storyreel.video.scenes import encoder

FLAWS = {BLACK: "black or blank", BLURRED: "blurred", FROZEN: "frozen"}
FROZEN_CHANGE = 3
SAME_PICTURE, OTHER_SHOT = 0.96, 0.6
"""Cosines between neighbours: above the first there is no cut, and below the second there is one."""
LEAST_FLAWLESS_SHARE = 0.1


class ShotDetector(Detector):
    name = "shots"

    def detect(self, recording: Recording, spans: Sequence[Span], known: Timeline) -> Iterator[Observation]:
        placed = list(recording.parts(spans))
        sources = [recording.sources[placement.video] for placement, _ in placed]
        for (placement, _), source in zip(placed, sources, strict=True):
            if not source.has_video:
                raise StoryreelError(
                    f"{placement.video}: it has sound but no picture; add a transcript as {option('events')}"
                )
        if not placed:
            return
        model = encoder.load_encoder(self.options.encoder, self.progress)
        ranges = [[(part.start, part.end) for part in parts] for _, parts in placed]
        sampled = sample_videos(
            list(zip(sources, ranges, strict=True)), model, self.progress, recording.audio_track
        )
        all_dark = all(_is_dark(samples) for samples in sampled if len(samples.times))
        for (placement, parts), source, samples in zip(placed, sources, sampled, strict=True):
            shots = []
            if len(samples.times):
                # Among other files, one that is dark throughout was filmed in a pocket.
                flaws = samples.flaws if _is_dark(samples) and not all_dark else _flaws(samples)
                shots = list(self._shots(samples, flaws, source.duration, placement))
            yield from shots
            unseen = subtract([part.span for part in parts], _seen(shots))
            yield from (Observation(self.name, UNREADABLE, span, lasts=True) for span in unseen)

    def _shots(
        self, samples: Samples, flaws: Array, duration: float, placement: Placement
    ) -> Iterator[Observation]:
        period, offset = placement.span.period, placement.offset
        extents, opens_shot = _divide(samples, flaws, duration)
        grey = samples.cells.mean(axis=3, dtype=np.float32)
        columns = {
            "times": samples.times - offset,
            "extents": extents - offset,
            "embeddings": samples.embeddings,
            "loudness": samples.loudness,
            "brightness": grey.mean(axis=(1, 2)),
            "contrast": grey.std(axis=(1, 2)),
            "opens_run": np.append(True, np.diff(samples.times) > UNSEEN),
        }
        for first, last in pairwise([0, *np.flatnonzero(opens_shot), len(flaws)]):
            yield Observation(
                self.name,
                SHOT,
                Span(period, float(extents[first, 0]) - offset, float(extents[last - 1, 1]) - offset),
                lasts=True,
                details={"flaw": FLAWS[flaws[first]]} if flaws[first] != FLAWLESS else {},
                samples={name: column[first:last] for name, column in columns.items()},
            )


def _seen(shots: Sequence[Observation]) -> list[Span]:
    """The shots, joined across their cuts but not across time that has no samples."""
    seen: list[Span] = []
    for shot in shots:
        follows = seen and not shot.samples["opens_run"][0]
        seen.append(seen.pop()._replace(end=shot.span.end) if follows else shot.span)
    return seen


def _divide(samples: Samples, flaws: Array, duration: float) -> tuple[Array, Array]:
    """For each sample: the time that it stands for, and whether it is the first of a shot."""
    times = samples.times
    alike = np.sum(samples.embeddings[1:] * samples.embeddings[:-1], axis=1)
    unseen = np.diff(times) > UNSEEN
    cuts = samples.cuts.reshape(-1, 3)
    first, last = (np.searchsorted(cuts[:, 1], side, "right") for side in (times[:-1], times[1:]))
    ends, starts = (times[:-1] + times[1:]) / 2, (times[:-1] + times[1:]) / 2
    opens_shot = np.zeros(len(times), bool)
    for gap in range(len(alike)):
        between, flaw_changes = cuts[first[gap] : last[gap]], flaws[gap] != flaws[gap + 1]
        strongest = between[:, 2].max(initial=0)
        differs = flaw_changes or alike[gap] < (SAME_PICTURE if strongest >= SURE_CUT else SAME_SHOT)
        # A freeze or a loss of focus sets in without a cut, so there only a sure one is believed.
        if differs and strongest >= (SURE_CUT if flaw_changes else SPIKE) and not unseen[gap]:
            # With several likely cuts, the time between them belongs to neither shot.
            between = between[between[:, 2] >= min(0.7 * strongest, SURE_CUT)]
            ends[gap], starts[gap] = max(between[0, 0], times[gap]), between[-1, 1]
        elif alike[gap] < OTHER_SHOT or flaw_changes or unseen[gap]:
            ends[gap], starts[gap] = times[gap], times[gap + 1]
        else:
            continue
        opens_shot[gap + 1] = True
    begin = 0.0 if times[0] <= STEP else times[0]
    finish = duration if duration - times[-1] <= 1.5 * STEP else times[-1]
    extents = np.column_stack([np.append(begin, starts), np.append(ends, finish)])
    return extents, opens_shot


def _is_dark(samples: Samples) -> bool:
    return bool(np.all(samples.flaws == BLACK) and samples.cells.mean() < BLACK_LEVEL)


def _flaws(samples: Samples) -> Array:
    still = np.abs(np.diff(samples.cells.astype(np.int16), axis=0)).max(axis=(1, 2, 3)) <= FROZEN_CHANGE
    frozen = np.append(still, False) | np.append(False, still)
    flaws = np.where(frozen & (samples.flaws == FLAWLESS), FROZEN, samples.flaws)
    # Slides are frozen by nature, and some footage is soft or dark throughout: then that is no flaw.
    for pardoned in (flaws, samples.flaws):
        if np.mean(pardoned == FLAWLESS) >= LEAST_FLAWLESS_SHARE:
            return pardoned
    return np.full(len(flaws), FLAWLESS)
