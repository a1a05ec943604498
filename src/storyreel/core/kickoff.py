"""Kick-off anchors as people give them."""

from collections.abc import Iterable, Mapping

from storyreel.core.errors import StoryreelError
from storyreel.core.remedies import option
from storyreel.core.time import parse_seconds

Anchor = float | tuple[int, float]
"""Seconds into the recording, or a file's number and seconds into that file."""
Kickoff = Mapping[int, Anchor | str] | Mapping[str, Anchor | str] | Iterable[str] | str


def parse_kickoff(given: Kickoff | None) -> dict[int, Anchor]:
    """Return the anchors by period in `{1: "12:34"}`, `{1: 754}` or `["1=12:34"]`."""
    written = [given] if isinstance(given, str) else given or ()
    pairs = (
        written.items() if isinstance(written, Mapping) else (item.partition("=")[::2] for item in written)
    )
    anchors: dict[int, Anchor] = {}
    for period, time in pairs:
        number = str(period).strip()
        if not number.isdecimal() or int(number) < 1 or time == "":
            raise StoryreelError(f"{option('kickoff', {period: time})} is not understood: {_remedy()}")
        if int(number) in anchors:
            raise StoryreelError(f"{option('kickoff')} gives period {number} twice: keep one")
        anchors[int(number)] = _anchor(time)
    return anchors


def _remedy() -> str:
    plain, in_file = option("kickoff", {1: "12:34"}), option("kickoff", {2: "2@0:35"})
    return f"write {plain}, or {in_file} for a time in the second file"


def _anchor(time: Anchor | str) -> Anchor:
    file, _, seconds = ("{}@{}".format(*time) if isinstance(time, tuple | list) else str(time)).rpartition(
        "@"
    )
    if file and not file.strip().isdecimal():
        raise StoryreelError(f"{option('kickoff')}: {file!r} is not a file's number: {_remedy()}")
    return (int(file), parse_seconds(seconds)) if file else parse_seconds(seconds)
