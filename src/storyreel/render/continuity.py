"""Continuity counters that run on from any transport segment to any other (ISO 13818-1; RFC 8216, 3.2).

A segment in a pool cannot know what comes before it. So each of its streams is brought to a multiple of 16
packets, and its four-bit counter starts from zero and comes back to it.
"""

from collections import Counter

_SIZE, _HEADER, _CYCLE = 188, 4, 16
_OPENS, _HAS_FIELD, _HAS_PAYLOAD = 0x40, 0x20, 0x10
_PES = b"\0\0\1"


def with_whole_cycles(stream: bytes) -> bytes:
    """Return the transport stream with the same content, and with counters that end where they begin."""
    packets = [stream[at : at + _SIZE] for at in range(0, len(stream), _SIZE)]
    counts = Counter(_pid(packet) for packet in packets if packet[3] & _HAS_PAYLOAD)
    lacking = {pid: -count % _CYCLE for pid, count in counts.items()}
    media = {_pid(one) for one in packets if one[1] & _OPENS and _payload(one).startswith(_PES)}
    filled: list[bytes] = []
    for packet in reversed(packets):
        pid, more = _pid(packet), [packet]
        if extra := lacking.get(pid):
            # A table may be repeated. Sound and picture must not be, so their last bytes are spread thinner.
            more = _spread(packet, extra) if pid in media else more * (1 + extra)
            lacking[pid] -= len(more) - 1
        filled += reversed(more)
    counts.clear()
    result = bytearray()
    for packet in reversed(filled):
        counts[_pid(packet)] += bool(packet[3] & _HAS_PAYLOAD)
        result += packet
        result[3 - _SIZE] = packet[3] & 0xF0 | (counts[_pid(packet)] - 1) % _CYCLE
    return bytes(result)


def _spread(packet: bytes, extra: int) -> list[bytes]:
    """The packet without its last bytes, and a packet for each of those. A PES header stays whole."""
    payload = _payload(packet)
    least = 9 + payload[8] + 1 if packet[1] & _OPENS else 1
    extra = min(extra, len(payload) - least)
    if extra <= 0:
        return [packet]
    field = packet[_HEADER + 1 : _SIZE - len(payload)]
    follower = bytes([packet[0], packet[1] & ~_OPENS, packet[2]])
    return [
        _packet(packet[:3], field, payload[:-extra]),
        *(_packet(follower, b"", bytes([byte])) for byte in payload[-extra:]),
    ]


def _packet(header: bytes, field: bytes, payload: bytes) -> bytes:
    room = _SIZE - _HEADER - 1 - len(payload)
    return (
        header
        + bytes([_HAS_FIELD | _HAS_PAYLOAD, room])
        + (field or b"\0").ljust(room, b"\xff")[:room]
        + payload
    )


def _pid(packet: bytes) -> int:
    return (packet[1] & 0x1F) << 8 | packet[2]


def _payload(packet: bytes) -> bytes:
    return packet[_HEADER + (1 + packet[_HEADER] if packet[3] & _HAS_FIELD else 0) :]
