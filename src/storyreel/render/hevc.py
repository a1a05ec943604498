"""The little of HEVC's syntax that joining two encoders' streams needs (ITU-T H.265; ISO 14496-15).

Apple's players take only `hvc1`, in which every parameter set is in the file's header. So x265's sets, which
always have id 0, are renumbered.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from storyreel.render import nal
from storyreel.render.nal import Bits, Header
from storyreel.render.pieces import Unit

BLA, CRA, VPS, SPS, PPS, SEI = 18, 21, 32, 33, 34, 39
_KEYFRAMES = range(16, 24)
_KEPT = (*range(32), SEI, 40)
"""Slices and SEI. Dolby Vision's units are among the rest, as encoded frames would lack them."""
_MAIN_PROFILES = (1, 2)
_PROFILE_BITS = 96
_LIGHT_MESSAGES = (137, 144, 147, 148)
"""The SEI of the mastering display, the light level, another transfer function and the viewing room."""


class Ids(NamedTuple):
    """The ids of one encoding's parameter sets."""

    vps: int
    sps: int
    pps: int


def header(extradata: bytes) -> Header:
    """Return the header in a codec's extradata."""
    units, length_size = _header_units(extradata)
    return Header(tuple(filter(is_set, units)), length_size)


def kind(unit: bytes) -> int:
    """Return the type of a NAL unit, or -1 if it belongs to a further layer, such as a second eye's."""
    return unit[0] >> 1 & 0x3F if len(unit) > 2 and not (unit[0] & 1 or unit[1] & 0xF8) else -1


def is_set(unit: bytes) -> bool:
    """Return whether a unit is a parameter set."""
    return kind(unit) in (VPS, SPS, PPS)


def can_join(sets: Sequence[bytes]) -> bool:
    """Return whether these are the sets of Main or Main 10, and leave ids for our own."""
    profiles = {unit[3] & 0x1F for unit in sets if kind(unit) == SPS and len(unit) > 16}
    whole = bool(profiles) and set(map(kind, sets)) == {VPS, SPS, PPS}
    return whole and profiles.issubset(_MAIN_PROFILES) and len(free_ids(sets)) > 1


def is_intact(units: list[bytes]) -> bool:
    """Return whether the units hold a picture, with no sign of damage."""
    return nal.are_intact([unit for unit in units if 0 <= kind(unit) < VPS])


def is_entry(units: list[bytes]) -> bool:
    """Return whether a copy can begin with this picture, leaving out any that are shown before it."""
    return any(kind(unit) in _KEYFRAMES for unit in units)


def as_entry(units: list[bytes]) -> list[bytes]:
    """Return the picture that a copy begins with, as one that may follow any other.

    A CRA picture continues a sequence, and a BLA picture begins one. Neither may drop the frames before it.
    """
    return [
        bytes([(BLA if kind(unit) == CRA else kind(unit)) << 1, unit[1], unit[2] & ~0x40]) + unit[3:]
        if kind(unit) in _KEYFRAMES
        else unit
        for unit in units
    ]


def sample(units: Iterable[bytes]) -> bytes:
    """Return the units as an MP4 sample, without parameter sets, which go in the header."""
    return nal.with_lengths(unit for unit in units if kind(unit) in _KEPT)


def with_sets(packet: Unit, sets: Sequence[bytes]) -> Unit:
    """Return a packet, which repeats its sets if it is a keyframe. Firefox reads only the header's first."""
    return packet._replace(data=nal.with_lengths(sets) + packet.data) if packet.is_key else packet


def set_id(unit: bytes) -> int:
    """Return a parameter set's id."""
    if kind(unit) == VPS:
        return unit[2] >> 4
    return (_at_sps_id(unit) if kind(unit) == SPS else Bits(unit, 16)).golomb()


def free_ids(sets: Sequence[bytes]) -> list[Ids]:
    """Return ids that none of these parameter sets uses, and that `renumbered_slice` can write."""
    taken = {(kind(unit), set_id(unit)) for unit in sets}
    choices = {VPS: range(16), SPS: range(16), PPS: range(16, 31, 2)}
    free = ([one for one in numbers if (wanted, one) not in taken] for wanted, numbers in choices.items())
    return [Ids(*each) for each in zip(*free, strict=False)]


def coded_size(sets: Sequence[bytes]) -> tuple[int, int]:
    """Return the width and height of the stream's pictures, with their padding."""
    bits = _at_sps_id(_first_sps(sets))
    _id, _chroma, width, height = (bits.golomb() for _ in range(4))
    return width, height


def renumbered_set(unit: bytes, ids: Ids, model: Sequence[bytes]) -> bytes:
    """Return one of x265's sets with these ids, declaring the profile, tier and level of `model`."""
    bits = Bits(unit, 16)
    if kind(unit) == PPS:
        bits.rewrite_golomb(ids.pps)
        bits.rewrite_golomb(ids.sps)
        return bits.unit()
    bits.write(f"{ids.vps:04b}", 4)
    bits.read(4 if kind(unit) == SPS else 28)
    bits.write(f"{_profile(model):0{_PROFILE_BITS}b}", _PROFILE_BITS)
    if kind(unit) == SPS:
        bits.rewrite_golomb(ids.sps)
    return bits.unit()


def renumbered_slice(unit: bytes, ids: Ids) -> bytes:
    """Return one of x265's units, which now names the PPS in `ids` if it is a slice.

    An even id from 16 to 30 adds just one byte, which is not zero, so the rest of the slice stays as it is.
    """
    if not 0 <= kind(unit) < VPS:
        return unit
    after = 6 - (kind(unit) in _KEYFRAMES)  # Bits of the first byte that follow the id.
    start = (unit[2] >> after + 1 << 9 | ids.pps + 1) << after | unit[2] & (1 << after) - 1
    return unit[:2] + start.to_bytes(2) + unit[3:]


def light_messages(extradata: bytes, keyframe: bytes) -> list[bytes]:
    """Return the SEI units, in a stream's header or its first packet, that say how to show its HDR."""
    units, length_size = _header_units(extradata)
    units += nal.split(keyframe, length_size)
    return [unit for unit in units if kind(unit) == SEI and unit[2] in _LIGHT_MESSAGES]


def configuration(units: Iterable[bytes], depth: int) -> bytes:
    """Return the hvcC record that holds these parameter sets and SEI units, for 4:2:0 of `depth` bits."""
    distinct = list(dict.fromkeys(units))
    layers = max((unit[2] >> 1 & 7) + 1 for unit in distinct if kind(unit) == SPS)
    arrays = []
    for wanted in sorted(set(map(kind, distinct))):
        members = [unit for unit in distinct if kind(unit) == wanted]
        members = members if wanted == SEI else sorted(members, key=set_id)
        is_complete = wanted != SEI
        arrays.append(bytes([is_complete << 7 | wanted, 0, len(members)]) + nal.with_lengths(members, 2))
    record = b"\1" + _profile(distinct).to_bytes(_PROFILE_BITS // 8) + b"\xf0\0\xfc\xfd"
    return record + bytes([*[0xF8 | depth - 8] * 2, 0, 0, layers << 3 | 3, len(arrays)]) + b"".join(arrays)


def _header_units(extradata: bytes) -> tuple[list[bytes], int]:
    if len(extradata) < 23 or extradata[0] != 1:
        return nal.split(extradata, 0), 0
    units, at = [], 23
    for _ in range(extradata[22]):
        more, at = nal.listed(extradata, at + 3, int.from_bytes(extradata[at + 1 : at + 3]))
        units += more
    return units, (extradata[21] & 3) + 1


def _first_sps(sets: Sequence[bytes]) -> bytes:
    return next(unit for unit in sets if kind(unit) == SPS)


def _profile(sets: Sequence[bytes]) -> int:
    """The general profile, tier and level."""
    return Bits(_first_sps(sets), 24).read(_PROFILE_BITS)


def _at_sps_id(sps: bytes) -> Bits:
    bits, further_layers = Bits(sps, 24 + _PROFILE_BITS), sps[2] >> 1 & 7
    present = [(bits.read(1), bits.read(1)) for _ in range(8 if further_layers else 0)][:further_layers]
    bits.read(sum(88 * profile + 8 * level for profile, level in present))
    return bits
