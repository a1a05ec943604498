"""The little of H.264's syntax that joining two encoders' streams needs (ITU-T H.264; ISO 14496-15)."""

from collections.abc import Iterable
from typing import NamedTuple

IDR, SPS, PPS = 5, 7, 8
_SLICES = (1, IDR)
_DELIMITER, _FILLER = 9, 12
_START = b"\0\0\1"
_HIGH_PROFILE = 100
_COMMON_PROFILES = (66, 77, _HIGH_PROFILE)


class Header(NamedTuple):
    """A stream's parameter sets, and how its packets are framed."""

    sets: tuple[bytes, ...]
    length_size: int
    """Bytes in the length before each unit; 0 where start codes part them."""

    @classmethod
    def parse(cls, extradata: bytes) -> "Header":
        """Return the header in a codec's extradata."""
        if len(extradata) < 7 or extradata[0] != 1:
            return cls(tuple(unit for unit in split(extradata, 0) if kind(unit) in (SPS, PPS)), 0)
        sets, at = [], 5
        for mask in (0x1F, 0xFF):
            count, at = int.from_bytes(extradata[at : at + 1]) & mask, at + 1
            for _ in range(count):
                size = int.from_bytes(extradata[at : at + 2])
                sets.append(extradata[at + 2 : at + 2 + size].rstrip(b"\0"))
                at += 2 + size
        return cls(tuple(unit for unit in sets if unit), (extradata[4] & 3) + 1)

    @property
    def plays_everywhere(self) -> bool:
        profiles = [unit[1] for unit in self.sets if kind(unit) == SPS and len(unit) > 4]
        has_pps = any(kind(unit) == PPS for unit in self.sets)
        return has_pps and bool(profiles) and all(profile in _COMMON_PROFILES for profile in profiles)


def kind(unit: bytes) -> int:
    """Return the type of a NAL unit."""
    return unit[0] & 0x1F


def split(data: bytes, length_size: int) -> list[bytes]:
    """Return a packet's NAL units, or none if its framing is broken."""
    if not length_size:
        return [unit for part in data.split(_START)[1:] if (unit := part.rstrip(b"\0"))]
    units, at = [], 0
    while at < len(data):
        size = int.from_bytes(data[at : at + length_size])
        at += length_size + size
        if not size or at > len(data):
            return []
        units.append(data[at - size : at])
    return units


def is_intact(units: list[bytes]) -> bool:
    """Return whether the units hold a picture and no run of zeros, which is a sign of damage."""
    slices = [unit for unit in units if kind(unit) in _SLICES]
    return bool(slices) and not any(unit[0] & 0x80 or bytes(32) in unit.rstrip(b"\0") for unit in slices)


def sample(units: Iterable[bytes]) -> bytes:
    """Return the units as an MP4 sample, without parameter sets, which go in the header."""
    kept = (unit for unit in units if kind(unit) not in (SPS, PPS, _DELIMITER, _FILLER))
    return b"".join(part for unit in kept for part in (len(unit).to_bytes(4), unit))


def free_ids(sets: Iterable[bytes]) -> list[int]:
    """Return the ids that none of these parameter sets uses."""
    taken = {_golomb(unit[4:8] if kind(unit) == SPS else unit[1:5]) for unit in sets}
    return [number for number in range(32) if number not in taken]


def configuration(sets: Iterable[bytes]) -> bytes:
    """Return the avcC record that holds these parameter sets, and asks for a decoder that can play each."""
    distinct = list(dict.fromkeys(sets))
    sequences, pictures = ([unit for unit in distinct if kind(unit) == wanted] for wanted in (SPS, PPS))
    profile, level = (max(unit[place] for unit in sequences) for place in (1, 3))
    constraints = 0xFF
    for unit in sequences:
        constraints &= unit[2]
    record = bytes([1, profile, constraints, level, 0xFF, 0xE0 | len(sequences)])
    record += _listed(sequences) + bytes([len(pictures)]) + _listed(pictures)
    return record + (b"\xfd\xf8\xf8\x00" if profile == _HIGH_PROFILE else b"")  # 4:2:0, 8 bits.


def with_start_codes(units: Iterable[bytes]) -> bytes:
    """Return the units as an Annex B byte stream."""
    return b"".join(part for unit in units for part in (b"\0" + _START, unit))


def _listed(units: list[bytes]) -> bytes:
    return b"".join(len(unit).to_bytes(2) + unit for unit in units)


def _golomb(data: bytes) -> int:
    bits = int.from_bytes(data.ljust(4, b"\0"))
    zeros = 32 - bits.bit_length()
    return (bits >> max(0, 31 - 2 * zeros)) - 1
