"""From ranges of sources to the list of pieces that make one reel."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from heapq import merge
from itertools import accumulate, pairwise
from typing import NamedTuple

from storyreel.render.picture_pieces import PicturePiece
from storyreel.render.settings import Settings
from storyreel.render.sound_pieces import PACKET, SoundPiece, Stretch, reel_sound
from storyreel.render.takes import Take


class Placed(NamedTuple):
    """A piece, and where it starts in the reel."""

    at: int
    """Ticks from the start of the reel: those of the picture, or samples."""
    piece: PicturePiece | SoundPiece


class Reel(NamedTuple):
    """The takes of one reel in order, with the settings that they share."""

    settings: Settings
    takes: tuple[Take, ...]
    audio_track: int | None = None
    with_picture: bool = True
    slip: int = 0
    """Samples by which a clip's sound may be moved so that other reels can share it."""

    @property
    def pictures(self) -> list[PicturePiece]:
        return [piece for take in self.takes for cell in take.cells for piece in cell] * self.with_picture

    def starts(self) -> list[Fraction]:
        """The reel time at which each take begins, and then that at which the last one ends."""
        ticks = self.settings.ticks
        lengths = (ticks(take.end) - ticks(take.start) for take in self.takes)
        return [Fraction(tick, self.settings.timescale) for tick in accumulate(lengths, initial=0)]

    def pieces(self) -> list[Placed]:
        """Return the pieces of picture and sound, in the order in which they begin."""
        pictures = _in_a_row(self.pictures, 0)
        sounds = _in_a_row(self._sounds(), -PACKET)
        return list(merge(pictures, sounds, key=self.seconds))

    def seconds(self, placed: Placed) -> float:
        """Return the reel time at which a piece begins."""
        is_sound = isinstance(placed.piece, SoundPiece)
        return placed.at / (self.settings.sample_rate if is_sound else self.settings.timescale)

    def _sounds(self) -> list[SoundPiece]:
        if not self.settings.channels:
            return []
        # Lengths come from the running total, so that rounding never adds up to a drift.
        samples = [round(time * self.settings.sample_rate) for time in self.starts()]
        stretches = []
        for take, (since, until) in zip(self.takes, pairwise(samples), strict=True):
            track = take.source.track(self.audio_track) if take.source.has_audio else None
            first = round(take.start * self.settings.sample_rate)
            stretches.append(
                Stretch(take.source, track, first, first + until - since, effects=take.sound_effects)
            )
        return reel_sound(stretches, self.settings, self.slip)


def _in_a_row(pieces: Sequence[PicturePiece | SoundPiece], at: int) -> Iterator[Placed]:
    for piece in pieces:
        yield Placed(at, piece)
        at += piece.ticks
