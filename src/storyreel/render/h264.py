"""The little of H.264's syntax that joining two encoders' streams needs (ITU-T H.264; ISO 14496-15)."""

from collections.abc import Iterable, Sequence

from storyreel.render import nal
from storyreel.render.nal import Bits, Header
from storyreel.render.pieces import Unit

IDR, SPS, PPS = 5, 7, 8
_SLICES = (1, IDR)
_DELIMITER, _FILLER = 9, 12
_BASELINE, _MAIN, _HIGH = 66, 77, 100
_OBEYS_BASELINE, _OBEYS_MAIN = 0x80, 0x40
_HIGH_FORMAT = "0101100"
"""The fields that High adds to an SPS: 4:2:0, 8 bits, lossy, and no scaling matrix."""
_LONGEST_START = 32  # Bytes of a slice up to its IDR id.


def header(extradata: bytes) -> Header:
    """Return the header in a codec's extradata."""
    if len(extradata) < 7 or extradata[0] != 1:
        return Header(tuple(filter(is_set, nal.split(extradata, 0))), 0)
    sequences, at = nal.listed(extradata, 6, extradata[5] & 0x1F)
    pictures, _ = nal.listed(extradata, at + 1, int.from_bytes(extradata[at : at + 1]))
    return Header((*sequences, *pictures), (extradata[4] & 3) + 1)


def kind(unit: bytes) -> int:
    """Return the type of a NAL unit."""
    return unit[0] & 0x1F


def is_set(unit: bytes) -> bool:
    """Return whether a unit is a parameter set."""
    return kind(unit) in (SPS, PPS)


def can_join(sets: Sequence[bytes]) -> bool:
    """Return whether every player takes a stream with these sets, and they leave ids for our own."""
    profiles = {unit[1] for unit in sets if kind(unit) == SPS and len(unit) > 4}
    common = bool(profiles) and profiles <= {_BASELINE, _MAIN, _HIGH}
    return common and any(kind(unit) == PPS for unit in sets) and len(free_ids(sets)) > 1


def is_intact(units: list[bytes]) -> bool:
    """Return whether the units hold a picture, with no sign of damage."""
    return nal.are_intact([unit for unit in units if kind(unit) in _SLICES])


def is_entry(units: list[bytes]) -> bool:
    """Return whether a copy can begin with this picture."""
    return any(kind(unit) == IDR for unit in units)


def as_entry(units: list[bytes]) -> list[bytes]:
    """Return the picture that a copy begins with, as one that may follow any other."""
    return units


def sample(units: Iterable[bytes]) -> bytes:
    """Return the units as an MP4 sample, without parameter sets, which go in the header."""
    return nal.with_lengths(unit for unit in units if kind(unit) not in (SPS, PPS, _DELIMITER, _FILLER))


def set_id(unit: bytes) -> int:
    """Return a parameter set's id."""
    return Bits(unit, 32 if kind(unit) == SPS else 8).golomb()


def free_ids(sets: Iterable[bytes]) -> list[int]:
    """Return the ids that none of these parameter sets uses."""
    taken = set(map(set_id, sets))
    return [number for number in range(32) if number not in taken]


def profile_name(sets: Sequence[bytes]) -> str:
    """Return the name of the profile whose tools a stream with these sets keeps to."""
    profile, constraints, _ = _demands(sets)
    if profile == _BASELINE or constraints & _OBEYS_BASELINE:
        return "baseline"
    return "main" if profile == _MAIN or constraints & _OBEYS_MAIN else "high"


def declared_like(sets: Iterable[bytes], model: Sequence[bytes]) -> tuple[bytes, ...]:
    """Return x264's sets, declaring the profile and level of `model`. They must use no tool beyond it."""

    def declared(unit: bytes) -> bytes:
        demands = _demands(model)
        bits = Bits(unit[:1] + demands + unit[4:], 32)
        bits.golomb()
        bits.write(_HIGH_FORMAT * (demands[0] == _HIGH != unit[1]))
        return bits.unit()

    return tuple(declared(unit) if kind(unit) == SPS else unit for unit in sets)


def configuration(sets: Iterable[bytes]) -> bytes:
    """Return the avcC record that holds these parameter sets, and asks for a decoder that can play each."""
    distinct = sorted(dict.fromkeys(sets), key=set_id)
    sequences, pictures = ([unit for unit in distinct if kind(unit) == wanted] for wanted in (SPS, PPS))
    record = bytes([1, *_demands(sequences), 0xFF, 0xE0 | len(sequences)]) + nal.with_lengths(sequences, 2)
    record += bytes([len(pictures)]) + nal.with_lengths(pictures, 2)
    return record + (b"\xfd\xf8\xf8\x00" if record[1] == _HIGH else b"")  # 4:2:0, 8 bits.


class IdrIds:
    """Keeps the rule that two IDR pictures in a row have different ids, lest they be taken for one."""

    def __init__(self, sets: Sequence[bytes]) -> None:
        gaps = {set_id(unit): _bits_before_idr_id(unit) for unit in sets if kind(unit) == SPS}
        pictures = (Bits(unit, 8) for unit in sets if kind(unit) == PPS)
        self._gaps = {
            one: gaps.get(of, 0) for one, of in ((bits.golomb(), bits.golomb()) for bits in pictures)
        }
        self._previous: int | None = None

    def following(self, packet: Unit) -> Unit:
        """Return the stream's next packet, with another id if it needs one."""
        units = nal.split(packet.data, 4) if packet.is_key else []
        found = next(
            (self._at_id(unit[:_LONGEST_START]).golomb() for unit in units if kind(unit) == IDR), None
        )
        if found is not None and found == self._previous:
            # This id is a byte longer or shorter, so what follows it keeps its alignment.
            found = (found + 1) * 16 - 1 if found < 255 else (found + 1) // 16 - 1
            data = nal.with_lengths(self._with_id(one, found) if kind(one) == IDR else one for one in units)
            packet = packet._replace(data=data)
        self._previous = found
        return packet

    def _at_id(self, unit: bytes) -> Bits:
        bits = Bits(unit, 8)
        _first_block, _type, pps = (bits.golomb() for _ in range(3))
        bits.read(self._gaps.get(pps, 0))
        return bits

    def _with_id(self, unit: bytes, number: int) -> bytes:
        bits = self._at_id(unit)
        bits.rewrite_golomb(number)
        return bits.unit()


def _demands(sets: Sequence[bytes]) -> bytes:
    """The profile, constraints and level of a decoder that can play each of these sets."""
    sequences = [unit for unit in sets if kind(unit) == SPS]
    constraints = 0xFF
    for unit in sequences:
        constraints &= unit[2]
    return bytes([max(unit[1] for unit in sequences), constraints, max(unit[3] for unit in sequences)])


def _bits_before_idr_id(sps: bytes) -> int:
    """The length of a slice's frame number and field flag (7.3.2.1.1)."""
    bits = Bits(sps, 32)
    bits.golomb()
    if sps[1] == _HIGH:
        _chroma, _luma_depth, _chroma_depth, _lossless = (
            bits.golomb(),
            bits.golomb(),
            bits.golomb(),
            bits.read(1),
        )
        for size in (*[16] * 6, 64, 64) * bits.read(1):
            scale = 8
            for _ in range(size * bits.read(1)):
                step = bits.golomb()
                if not (scale := (scale + ((step + 1) // 2 if step % 2 else -step // 2)) % 256):
                    break
    frame_number, order_type = bits.golomb() + 4, bits.golomb()
    if order_type == 0:
        bits.golomb()
    elif order_type == 1:
        *_, cycle = bits.read(1), bits.golomb(), bits.golomb(), bits.golomb()
        for _ in range(min(cycle, 255)):
            bits.golomb()
    *_, only_frames = bits.golomb(), bits.read(1), bits.golomb(), bits.golomb(), bits.read(1)
    return frame_number + (not only_frames)
