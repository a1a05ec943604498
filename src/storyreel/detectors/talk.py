"""Whether a recording is mostly talk, as a call, a lecture or a podcast is, from a few samples of it."""

import numpy as np

from storyreel.core.arrays import Array
from storyreel.detectors.surface import sampled_frames
from storyreel.storage.cache import Cache
from storyreel.storage.fingerprint import fingerprint
from storyreel.video.probe import Source

SAMPLES, SAMPLE_SECONDS = 12, 8.0
MOSTLY = 0.55
SAME_VIEW = 16.0
"""Two frames whose coarse brightness differs by less than this, out of 255, are from one camera."""
REPEATED_VIEWS = 0.6
_GRID = 8


def is_talk(source: Source, audio_track: int | None) -> bool:
    """Return whether somebody speaks for most of it, before pictures that keep to a few views.

    A film or a match may have as much speech, but its pictures are what it is watched for.
    """
    if _repeated(sampled_frames(source)) < REPEATED_VIEWS:
        return False
    cache = Cache("talk", SAMPLES, SAMPLE_SECONDS, fingerprint(source.path), audio_track)
    if not (stored := cache.get("all")):
        cache.put("all", stored := {"share": np.array(_spoken_share(source, audio_track))})
    return bool(stored["share"] >= MOSTLY)


def _repeated(frames: Array) -> float:
    """The share of frames that look like another, and not just like the one beside them."""
    if len(frames) < 3:
        return 0.0
    rows = np.array_split(frames[..., 2].astype(np.float32), min(_GRID, frames.shape[1]), axis=1)
    coarse = np.array(
        [[cell.mean(axis=(1, 2)) for cell in np.array_split(row, _GRID, axis=2)] for row in rows]
    )
    apart = np.abs(coarse[..., None] - coarse[..., None, :]).mean(axis=(0, 1))
    order = np.arange(len(frames))
    return float(((apart < SAME_VIEW) & (abs(order - order[:, None]) > 1)).any(axis=1).mean())


def _spoken_share(source: Source, audio_track: int | None) -> float:
    from storyreel.detectors.speech import voice
    from storyreel.video.sound import samples

    step = source.duration / SAMPLES
    seconds = min(step, SAMPLE_SECONDS)
    starts = (np.arange(SAMPLES) + 0.5) * step - seconds / 2
    sound = np.concatenate(
        [samples(source, at, at + seconds, voice.RATE, audio_track) for at in starts.tolist()]
    )
    return float(np.mean(voice.voice_probabilities(sound) >= voice.POSSIBLE))
