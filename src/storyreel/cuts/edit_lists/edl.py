"""The events of a CMX 3600 edit decision list."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.timecode import TIMECODE, Timebase, fields, is_drop_frame
from storyreel.cuts.edit_lists.use import GIVE_VIDEO
from storyreel.storage.files import read_text
from storyreel.video.probe import Source
from storyreel.video.timecode import numbering

_LONGEST_LINE = 2000
_EVENT = re.compile(rf"(\d+)\s+(\S+)\s+(\S+)\s+(?:\S+\s+){{1,3}}?((?:{TIMECODE}\s+){{3}}{TIMECODE})")
_SPEED = re.compile(rf"M2\s+\S+\s+-?(\d{{1,4}}(?:\.\d+)?)\s+({TIMECODE})")
_NOTE = re.compile(r"\*?\s*([A-Z][A-Z ]*):\s*(.*)")
_RATE = re.compile(r"[1-9]\d{0,5}(?:\.\d{1,9}|/[1-9]\d{0,3})?")
_BLACK = ("BL", "BLK", "BLACK")
_LIKELY_RATES = (25, 24, Fraction(30000, 1001), 50, Fraction(60000, 1001), 120)


@dataclass
class _Event:
    edl: "_List"
    number: str
    reel: str
    has_picture: bool
    drop_frame: bool
    timecodes: list[str]
    """Source in and out, then record in and out."""
    speed: float | None = None
    """Source frames a second, in slow or fast motion."""
    notes: dict[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        names = (self.notes.get(key) for key in ("TO CLIP NAME", "SOURCE FILE", "FROM CLIP NAME"))
        return next(filter(None, names), self.reel).strip()

    @property
    def is_retimed(self) -> bool:
        return self.speed is not None

    def frames(self, timebase: Timebase) -> tuple[int, int]:
        """How long it is in its source, and in the sequence. Timecode may pass midnight."""
        source_in, source_out, record_in, record_out = map(timebase.frame, self.timecodes)
        return (source_out - source_in) % timebase.day, (record_out - record_in) % timebase.day

    def video_times(self, source: Source | None, assume: Callable[[str], None]) -> tuple[float, float]:
        stated = self.edl.stated | self.notes
        own, first = numbering(source) if source else (None, 0)
        if _RATE.fullmatch(stated.get("FRAME RATE", "")):
            rate = Fraction(stated["FRAME RATE"])
        elif own:
            rate = own.rate
        else:
            rate = self.edl.likeliest_rate
            assume(f"{float(rate):.4g} frames a second")
        timebase = Timebase.of(rate, self.drop_frame)
        if max(fields(timecode)[3] for timecode in self.timecodes[:2]) >= timebase.nominal:
            raise StoryreelError(
                f"{self.edl.path}: event {self.number} counts more than {timebase.nominal} frames a second; "
                "export it at the video's rate"
            )
        if "SOURCE START" in stated:
            first = timebase.frame(stated["SOURCE START"])
        elif own and first:
            first = timebase.frame(own.timecode(first))
        elif not source:
            self.edl.require_zero_start(self.name)
            assume("a start timecode of zero")
        start = timebase.frame(self.timecodes[0]) - first
        start += timebase.day * (start < -timebase.day / 2)
        in_source, in_sequence = self.frames(timebase)
        if in_source > timebase.day / 2:
            raise StoryreelError(
                f"{self.edl.path}: event {self.number} ends before it starts; export it again"
            )
        frames = in_source if self.speed is None else max(1, round(in_sequence * self.speed / timebase.rate))
        return float(start / timebase.rate), float((start + frames) / timebase.rate)


@dataclass
class _List:
    path: Path
    events: list[_Event] = field(default_factory=list, repr=False)
    stated: dict[str, str] = field(default_factory=dict)
    """Notes above the first event, which hold for all."""

    @cached_property
    def likeliest_rate(self) -> Fraction:
        """One at which every frame number exists, and events are as long in source as in sequence."""
        highest = max(fields(timecode)[3] for event in self.events for timecode in event.timecodes)
        drop_frame = any(event.drop_frame for event in self.events)

        def misfit(timebase: Timebase) -> tuple[bool, bool, int]:
            uneven = sum(len(set(event.frames(timebase))) > 1 for event in self.events if event.speed is None)
            return highest >= timebase.nominal, timebase.drop_frame != drop_frame, uneven

        return min((Timebase.of(rate, drop_frame) for rate in _LIKELY_RATES), key=misfit).rate

    @cached_property
    def _used_in_first_hour(self) -> set[str]:
        return {event.name for event in self.events if not fields(event.timecodes[0])[0]}

    def require_zero_start(self, name: str) -> None:
        """Raise `StoryreelError` if the source's timecode is unlikely to start at zero."""
        if name not in self._used_in_first_hour:
            raise StoryreelError(
                f"{self.path}: it does not say where its video's timecode starts; {GIVE_VIDEO}, "
                'or add a line like "* SOURCE START: 01:00:00:00" under its title'
            )


def read_edl(path: Path) -> list[_Event]:
    """Return the EDL's picture events, or its sound events if it has no picture."""
    edl, drop_frame = _List(path), False
    events: list[_Event] = []
    latest: list[_Event] = []
    """The lines of the latest event: a dissolve has two, and so may picture and sound."""
    for place, text in enumerate(read_text(path).split("\n"), start=1):
        line = text[:_LONGEST_LINE].strip()
        if found := _EVENT.fullmatch(line):
            number, reel, channels, times = found.groups()
            has_picture = "V" in channels.upper() or channels.upper() == "B"
            event = _Event(edl, number, reel, has_picture, drop_frame or is_drop_frame(times), times.split())
            latest = [*latest[-7:], event] if latest and latest[-1].number == number else [event]
            events.append(event)
        elif found := _SPEED.fullmatch(line):
            for event in latest:
                event.speed = float(found[1]) if event.timecodes[0] == found[2] else event.speed
        elif line[:1].isdigit():
            raise StoryreelError(
                f"{path}, line {place}: not an event with four timecodes; export it as CMX 3600"
            )
        elif (found := _NOTE.fullmatch(line)) and found[1] == "FCM":
            drop_frame = found[2].upper().startswith("DROP")
        elif found:
            noted = latest[-1:] if found[1] == "TO CLIP NAME" else latest
            for notes in [event.notes for event in noted] or [edl.stated]:
                notes[found[1]] = found[2]
    shown = [e for e in events if e.reel.upper() not in _BLACK and e.timecodes[2] != e.timecodes[3]]
    edl.events = [event for event in shown if event.has_picture] or shown
    return edl.events
