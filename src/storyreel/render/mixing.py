"""The sound effects that depend on the whole reel: one loudness for its sources, and its music."""

from functools import lru_cache

from storyreel.core.time import Span, merge_spans
from storyreel.render.effects.base import SoundEffect
from storyreel.render.effects.gain import Level
from storyreel.render.levels import TARGET, levelling, loudness
from storyreel.render.reel import Reel
from storyreel.video.probe import Source, probe
from storyreel.video.sound import samples
from storyreel.video.workers import Reader

_MUSIC, _MOST_GAIN = TARGET - 2, 30.0
_SHORTEST_BREAK = 1.2
"""Seconds. Music that swelled in a shorter pause would pump."""


def mixed(reel: Reel, music: str | None, reader: Reader) -> Reel:
    """Return the reel with its sources brought to one loudness, and with this music file under them."""
    used: dict[Source, list[tuple[float, float]]] = {}
    for take in reel.takes:
        used.setdefault(take.source, []).append((float(take.start), float(take.end)))
    gains = levelling(reader, used, reel.audio_track, reel.settings.channels, always=bool(music))
    beds = _music(reel, probe(music), reader) if music else [()] * len(reel.takes)
    takes = []
    for take, bed in zip(reel.takes, beds, strict=True):
        level = (Level(gains[take.source]),) if gains.get(take.source) else ()
        takes.append(take._replace(sound_effects=(*level, *take.sound_effects, *bed)))
    return reel._replace(takes=tuple(takes))


def _music(reel: Reel, music: Source, reader: Reader) -> list[tuple[SoundEffect, ...]]:
    from storyreel.render.effects.music import Music

    rate, starts, track = reel.settings.sample_rate, reel.starts(), music.track()
    assert track
    seconds = float(starts[-1])
    level = loudness(reader, music, track, [(0, min(seconds, music.duration))], reel.settings.channels)
    spoken = (
        Span(1, float(at) + since, float(at) + until)
        for take, at in zip(reel.takes, starts, strict=False)
        if take.source.has_audio
        for since, until in _speech(take.source, float(take.start), float(take.end), reel.audio_track)
    )
    speech = tuple((span.start, span.end) for span in merge_spans(spoken, gap=_SHORTEST_BREAK))
    decibels = round(min(_MUSIC - level, _MOST_GAIN), 1)
    return [
        (Music(music, decibels, rate, round(at * rate) - round(take.start * rate), seconds, speech),)
        for take, at in zip(reel.takes, starts, strict=False)
    ]


@lru_cache(maxsize=2048)
def _speech(source: Source, start: float, end: float, audio_track: int | None) -> list[tuple[float, float]]:
    """When somebody speaks, in seconds from `start`."""
    from storyreel.detectors.speech.voice import FRAME, RATE, levels, voice_probabilities, voiced

    sound = samples(source, start, end, RATE, audio_track)
    if len(sound) < 16 * FRAME:
        return []
    stretches = voiced(voice_probabilities(sound), levels(sound))
    return [(first * FRAME / RATE, last * FRAME / RATE) for first, last in stretches]
