"""Who an event was by, from the known names that are heard around it, or misheard."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from storyreel.core.arrays import Floats
from storyreel.detectors.commentary.terms import Word, spelling

ALIKE, SHORTEST_NAME = 78, 4
"""How alike two sounds must be, of 100. A name with few letters must sound the same."""
BEFORE, AFTER = 4.0, 25.0
"""Seconds around an event in which a name counts. It counts for most just after."""
CLEAR_LEAD, LEAST_HEARD = 2.0, 1.5
"""A name is given if it is heard this many times as much as any other, and at least this much."""
_SOUNDS = str.maketrans({"c": "k", "q": "k", "z": "s", "w": "v", "y": "i", "j": "i", "h": None})


class Mentions:
    """When each of some names is said."""

    def __init__(self, words: Sequence[Word], names: Iterable[str]) -> None:
        from rapidfuzz import fuzz, process

        parts = {name: {_sound(part) for part in name.replace("-", " ").split()} for name in names}
        uses = Counter(part for own in parts.values() for part in own)
        # A first name that two players share, or the "United" of two teams, names neither.
        owners = {
            part: name for name, own in parts.items() for part in own if uses[part] == 1 and len(part) > 2
        }
        has_capitals = any(word.text.istitle() for word in words)
        heard: dict[str, str | None] = {}
        self._times: dict[str, list[float]] = {name: [] for name in parts}
        for word in words:
            if word.text not in heard:
                sound = _sound(word.text)
                loose = len(sound) > SHORTEST_NAME and word.text[0].isupper()
                best = process.extractOne(
                    sound, list(owners), scorer=fuzz.ratio, score_cutoff=ALIKE if loose else 100
                )
                common = has_capitals and word.text.islower() and len(sound) <= SHORTEST_NAME
                heard[word.text] = owners[best[0]] if best and not common else None
            # A first name and a surname are one mention.
            if (name := heard[word.text]) and not any(
                word.time - last < 0.7 for last in self._times[name][-1:]
            ):
                self._times[name].append(word.time)

    def around(self, time: float) -> dict[str, float]:
        """Return how much each name is heard around a time."""
        return {
            name: sum(
                1 - max(said - time, 0) / (1.5 * AFTER) for said in times if -BEFORE <= said - time <= AFTER
            )
            for name, times in self._times.items()
        }

    def near(self, name: str | None, start: float, seconds: int) -> Floats:
        """Return 1 for each of so many seconds that is close to a mention of the name, and else 0."""
        gaps = np.array(self._times.get(name or "", []))[:, None] - start - np.arange(seconds)
        return ((gaps > -BEFORE) & (gaps < 2 * BEFORE)).any(axis=0).astype(float)


def clear_leader(heard: Mapping[str, float]) -> str | None:
    """Return the name that is heard far more than any other, if there is one."""
    first, second, *_ = [*sorted(heard.values(), reverse=True), 0.0, 0.0]
    return max(heard, key=heard.__getitem__) if first >= max(CLEAR_LEAD * second, LEAST_HEARD) else None


def _sound(word: str) -> str:
    return spelling(spelling(word).replace("ph", "f").translate(_SOUNDS))
