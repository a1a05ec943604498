"""A good transcript as a small speech model might have heard it."""

from collections.abc import Sequence
from random import Random

from storyreel.core.speech import Speech

LONGEST_JOINED = 12.0


def misheard(speech: Sequence[Speech], rate: float, seed: int = 0) -> list[Speech]:
    """Return the speech with about this share of its words wrong, and with looser times.

    Whole phrases are lost, as when a shout is taken for noise. Words are lost, misspelled, split, run
    together or replaced. Some phrases lose their punctuation, and some are joined to the one before.
    """
    dice = Random(seed)
    said = [word for phrase in speech for word in phrase.text.split()]
    heard: list[Speech] = []
    for phrase in speech:
        if dice.random() < rate / 6:
            continue
        text = "".join(
            _mistaken(word, said, dice) if dice.random() < rate * 0.75 else f"{word} "
            for word in phrase.text.split()
        ).strip()
        if dice.random() < rate:
            text = text.replace("!", ".")
        shift = dice.gauss(0, rate)
        start, end = phrase.start + shift, phrase.end + shift
        last = heard[-1] if heard and heard[-1].period == phrase.period else None
        if (
            last
            and abs(start - last.end) < 1
            and 0 < end - last.start < LONGEST_JOINED
            and dice.random() < rate
        ):
            heard[-1] = last._replace(end=end, text=f"{last.text} {text}")
        elif text:
            heard.append(phrase._replace(start=start, end=end, text=text))
    return heard


def _mistaken(word: str, said: Sequence[str], dice: Random) -> str:
    draw, at = dice.random(), dice.randrange(len(word))
    if draw < 0.2:
        return ""
    if draw < 0.5:
        return f"{dice.choice(said)} "
    if draw < 0.58:
        return word
    if draw < 0.66:
        return f"{word[:at]} {word[at:]} "
    return f"{word[:at]}{dice.choice(dice.choice(said)).lower()}{word[at + dice.randrange(3) :]} "
