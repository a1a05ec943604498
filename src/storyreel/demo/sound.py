"""A crowd that murmurs, gasps at a chance and roars at a goal, and the referee's whistle."""

import numpy as np
from numpy.typing import NDArray

from storyreel.demo.script import Broadcast

RATE = 24_000

_MURMUR = 0.025
_REACTIONS = {"goal": (6.0, 4.0), "save": (2.5, 1.2), "miss": (2.5, 1.2)}
"""How many murmurs louder the crowd gets, and for how many seconds before it starts to fade."""
_LOOP_SECONDS = 13


class Crowd:
    """Generates the sound of a broadcast."""

    def __init__(self, broadcast: Broadcast) -> None:
        self._broadcast = broadcast
        hertz = np.fft.rfftfreq(_LOOP_SECONDS * RATE, 1 / RATE)
        vowel = hertz / (1 + (hertz / 450) ** 3)
        voices = np.fft.irfft(vowel * np.exp(2j * np.pi * np.random.default_rng(0).random(len(hertz))))
        self._voices = voices / voices.std()
        fouls = [broadcast.video_time(moment) for moment in broadcast.moments if not moment.is_shot]
        self._whistles = [*broadcast.kickoff.values(), *fouls]

    def second(self, number: int) -> NDArray[np.float32]:
        """Return the samples of this second of the video."""
        times = number + np.arange(RATE) / RATE
        level = 1 + 0.15 * np.sin(0.7 * times) + 0.1 * np.sin(0.23 * times + 1)
        for moment in self._broadcast.moments:
            since = times - self._broadcast.video_time(moment)
            if moment.is_shot and -1 < since[0] < 20:
                louder, held = _REACTIONS[moment.kind]
                level += louder * np.clip(since / 0.5, 0, 1) * np.exp(-np.maximum(since - held, 0) / 1.5)
        sound = _MURMUR * level * self._voices.reshape(_LOOP_SECONDS, RATE)[number % _LOOP_SECONDS]
        for blown in self._whistles:
            if -1 < number - blown < 1:
                breath = np.clip(np.minimum(times - blown, blown + 0.45 - times) / 0.04, 0, 1)
                sound += 0.04 * breath * np.sin(2 * np.pi * 2900 * times + 3 * np.sin(2 * np.pi * 30 * times))
        return np.clip(sound, -1, 1).astype(np.float32)
