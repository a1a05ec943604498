"""NAL units, which are the parts of an H.264 or HEVC packet: their framing, and their bits."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_START = b"\0\0\1"


class Header(NamedTuple):
    """A stream's parameter sets, and how its packets are framed."""

    sets: tuple[bytes, ...]
    length_size: int
    """Bytes in the length before each unit; 0 where start codes part them."""


class Bits:
    """Reads and changes the fields of one unit, from its start onwards."""

    def __init__(self, unit: bytes, at: int) -> None:
        """The first field is `at` bits into the unit."""
        data = unit.replace(b"\0\0\3", b"\0\0")
        self._bits, self.at = f"{int.from_bytes(data):0{8 * len(data)}b}", at

    def read(self, count: int) -> int:
        """Return the next field of `count` bits. Past the end, it is zero."""
        self.at += count
        return int(self._bits[self.at - count : self.at] or "0", 2)

    def golomb(self) -> int:
        """Return the next Exp-Golomb number."""
        return self.read(2 * max(0, self._bits.find("1", self.at) - self.at) + 1) - 1

    def write(self, bits: str, over: int = 0) -> None:
        """Put these bits in the place of the next `over` bits."""
        self._bits = self._bits[: self.at] + bits + self._bits[self.at + over :]
        self.at += len(bits)

    def rewrite_golomb(self, number: int) -> None:
        """Replace the next Exp-Golomb number."""
        start, _ = self.at, self.golomb()
        over, self.at = self.at - start, start
        self.write(f"{number + 1:b}".zfill(2 * (number + 1).bit_length() - 1), over)

    def unit(self) -> bytes:
        """Return the unit as it now is."""
        bits = self._bits.rstrip("0")
        data = (int(bits, 2) << -len(bits) % 8).to_bytes(-(-len(bits) // 8))
        return re.sub(b"\0\0(?=[\0-\3])", b"\0\0\3", data)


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


def listed(record: bytes, at: int, count: int) -> tuple[list[bytes], int]:
    """Return `count` units from this place in an avcC or hvcC record, and the place after them."""
    units = []
    for _ in range(count):
        size = int.from_bytes(record[at : at + 2])
        units.append(record[at + 2 : at + 2 + size].rstrip(b"\0"))
        at += 2 + size
    return [unit for unit in units if unit], at


def are_intact(slices: list[bytes]) -> bool:
    """Return whether there are slices, and they hold no run of zeros, which is a sign of damage."""
    return bool(slices) and not any(unit[0] & 0x80 or bytes(32) in unit.rstrip(b"\0") for unit in slices)


def with_lengths(units: Iterable[bytes], length_size: int = 4) -> bytes:
    """Return the units with its length before each, as MP4 holds them."""
    return b"".join(part for unit in units for part in (len(unit).to_bytes(length_size), unit))


def with_start_codes(units: Iterable[bytes]) -> bytes:
    """Return the units as an Annex B byte stream."""
    return b"".join(part for unit in units for part in (b"\0" + _START, unit))
