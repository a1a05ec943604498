"""A stand-in for Whisper and its voice detector, for recordings in which each word is a tone."""

import numpy as np
from support.media import make_video

from storyreel.detectors.speech import detector, voice, whisper
from storyreel.detectors.speech.voice import FRAME, RATE
from storyreel.detectors.speech.whisper import Encoded
from storyreel.detectors.speech.words import Word

WORD_SECONDS = 0.4
_STEP = 160


def pitch(time):
    return 500 + 50 * (round(2 * time) % 60)


def text_at(time):
    """A word is named after its pitch, which tells when it was said."""
    return f"w{pitch(time)}"


def talk(path, *tracks, seconds):
    """Write a sound file. A track is the times at which its words start, in halves of a second."""

    def signal(starts):
        def sound(times):
            halves = np.floor(2 * times) / 2
            sounding = np.isin(halves, starts) & (times - halves < WORD_SECONDS)
            return 0.5 * np.sin(2 * np.pi * (500 + 50 * (2 * halves % 60)) * times) * sounding

        return sound

    sounds = list(map(signal, tracks))
    return make_video(path, seconds, draw=None, sound=sounds, audio_codec="pcm_s16le", sample_rate=RATE)


class ToneReader:
    workers = 2

    def __init__(self):
        self.windows = []
        """The seconds of each that it was given."""
        self.languages = lambda: {"en": 1.0}

    def encode(self, sound):
        assert len(sound) <= 30 * RATE
        self.windows.append(len(sound) / RATE)
        return Encoded(sound, len(sound) / RATE, self.languages())

    def decode(self, batch, language, attempt=0):
        return [list(self._words(one.states, language)) for one in batch]

    def _words(self, sound, language):
        loud = np.abs(sound[: len(sound) // _STEP * _STEP]).reshape(-1, _STEP).max(axis=1) > 0.1
        edges = np.flatnonzero(np.diff(loud, prepend=False, append=False)) * _STEP
        for first, last in edges.reshape(-1, 2):
            hertz = np.abs(np.fft.rfft(sound[first:last], RATE)).argmax()
            yield Word(first / RATE, last / RATE, f" w{50 * round(hertz / 50)}", 0.9, language)


def stand_in(monkeypatch):
    """Put a `ToneReader` in the model's place, and return it."""
    reader = ToneReader()
    monkeypatch.setattr(detector, "prepared_model", lambda *arguments: None)
    monkeypatch.setattr(whisper, "Whisper", lambda folder: reader)
    monkeypatch.setattr(
        voice, "voice_probabilities", lambda sound: 1.0 * (np.abs(sound).reshape(-1, FRAME).max(axis=1) > 0.1)
    )
    return reader
