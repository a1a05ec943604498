"""The one size, rate, colour and sound that all of a reel's pieces share."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from storyreel.render.syntax import SYNTAXES
from storyreel.video.display import BT709, SDR, matrix_of, needs_mapping
from storyreel.video.probe import UNSPECIFIED, Colours, Source

TEN_BITS = "yuv420p10le"
_EIGHT_BITS = ("yuv420p", "yuvj420p")
_SMALLEST_HEVC = 32  # x265 needs one whole block.
_BLANK_SIZE = (640, 360)
_SHORT_SIDES = (720, 1080)
"""Of a reel in another shape: the least at which lettering is crisp, and the most that sites show."""


class Settings(NamedTuple):
    """The format of a reel's picture and sound."""

    size: tuple[int, int]
    rate: Fraction
    colours: Colours
    copied_sets: tuple[bytes, ...]
    """The parameter sets of the sources whose packets are copied."""
    sample_rate: int
    channels: int
    """0 for a reel with no sound."""
    draft: bool = False
    """Encode for speed and size, not for keeping."""
    reshaped: bool = False
    """Every frame is scaled into a shape that is not the sources' own."""
    codec: str = "h264"
    pixel_format: str = "yuv420p"
    as_stored: bool = False
    """Frames keep the turn, depth and colours that their sources share, and the reel's header says them."""

    @property
    def timescale(self) -> int:
        """Ticks a second: fine enough for any timing, with a whole number in each frame."""
        return self.rate.numerator * ceil(90000 / self.rate.numerator)

    def ticks(self, time: Fraction) -> int:
        """Return a time in seconds as ticks of `timescale`."""
        return round(time * self.timescale)

    def keeps_timing_of(self, source: Source) -> bool:
        """Return whether this source has the reel's frame rate, so that its frames keep their timing."""
        return source.rate == self.rate

    def copies(self, source: Source) -> bool:
        """Return whether this source's packets can go into the reel without being encoded again."""
        size = source.stored_size if self.as_stored else source.size
        alike = (size, source.rate, source.colours) == (self.size, self.rate, self.colours)
        return alike and bool(self.copied_sets) and _copyable_sets(source, self.as_stored) == self.copied_sets


def settings_for(
    sources: Sequence[Source], audio_track: int | None = None, aspect: Fraction | None = None
) -> Settings:
    """Return the settings of the largest picture that lies as most do, or in the shape `aspect`.

    `sources` has one for each clip.
    """
    tracks = [track for source in sources if source.has_audio and (track := source.track(audio_track))]
    sample_rate = 44100 if {track.rate for track in tracks} == {44100} else 48000
    channels = min(2, max((track.channels for track in tracks), default=0))
    portrait = 2 * sum(source.height > source.width for source in sources) > len(sources)
    lead = max(sources, key=lambda s: (s.has_video, (s.height > s.width) == portrait, s.width * s.height))
    if aspect and not (lead.has_video and has_shape(lead.size, aspect)):
        short = min(max(min(lead.size), _SHORT_SIDES[0]), _SHORT_SIDES[1]) // 72 * 72
        size = even((round(short * aspect), short) if aspect > 1 else (short, round(short / aspect)))
        colours = encoded_colours(lead) if lead.has_video else SDR
        return Settings(size, lead.rate, colours, (), sample_rate, channels, reshaped=True)
    if not lead.has_video:
        return Settings(_BLANK_SIZE, lead.rate, SDR, (), sample_rate, channels)
    sets = _copyable_sets(lead)
    colours = lead.colours if sets else encoded_colours(lead)
    return Settings(even(lead.size), lead.rate, colours, sets, sample_rate, channels)


def as_stored(settings: Settings, sources: Sequence[Source]) -> Settings | None:
    """Return settings that keep the sources' own codec and turn, if they share ones that can be copied."""
    lead = max(set(sources), key=lambda source: (sources.count(source), -sources.index(source)))
    forms = {(s.codec, s.size, s.turns, s.pixel_format, s.colours, s.interlaced) for s in sources}
    if len(forms) > 1 or not (sets := _copyable_sets(lead, as_stored=True)):
        return None
    return settings._replace(
        size=lead.stored_size,
        rate=lead.rate,
        colours=lead.colours,
        copied_sets=sets,
        codec=lead.codec,
        pixel_format=TEN_BITS if lead.pixel_format == TEN_BITS else "yuv420p",
        as_stored=True,
    )


def has_shape(size: tuple[int, int], aspect: Fraction) -> bool:
    """Return whether a picture has this width over height, to within the rounding of its sides."""
    return abs(size[0] - size[1] * aspect) <= 2


def encoded_colours(source: Source) -> Colours:
    """Return the colours to encode in: the source's own if ordinary screens show them correctly.

    The matrix is always stated.
    """
    if needs_mapping(source.colours):
        return SDR
    matrix = matrix_of(source.colours, source.stored_size[1])
    named = [UNSPECIFIED if code in (0, 3) else code for code in source.colours[1:3]]
    return Colours(matrix if matrix in (5, 6) else BT709, named[0], named[1])


def even(size: tuple[int, int]) -> tuple[int, int]:
    """Return the size rounded down to even numbers, and at least 2 by 2."""
    return max(2, size[0] // 2 * 2), max(2, size[1] // 2 * 2)


@lru_cache(maxsize=256)
def _copyable_sets(source: Source, as_stored: bool = False) -> tuple[bytes, ...]:
    """The parameter sets of a source that players show rightly as it is; else none."""
    if as_stored and source.codec == "hevc":
        shown = source.pixel_format in (*_EIGHT_BITS, TEN_BITS) and min(source.size) >= _SMALLEST_HEVC
    else:
        shown = source.codec == "h264" and source.pixel_format in _EIGHT_BITS
        shown &= not needs_mapping(source.colours)
    sideways = any(turn.startswith("transpose") for turn in source.turns)
    is_mirrored = len(source.turns) % 2  # Each filter is a mirror. Some players ignore one in a header.
    ordinary = (
        shown
        and source.stamp_lead is None  # Otherwise it has no times of showing.
        and source.size[:: -1 if sideways else 1] == source.stored_size == even(source.stored_size)
        and not (source.interlaced or (is_mirrored if as_stored else source.turns))
    )
    sets = SYNTAXES[source.codec].header(source.codec_header).sets if ordinary else ()
    return sets if sets and SYNTAXES[source.codec].can_join(sets) else ()
