"""FCPXML 1.8, for Final Cut Pro and DaVinci Resolve."""

from pathlib import Path

from storyreel.core.plan import Plan
from storyreel.core.progress import Progress
from storyreel.core.timecode import Timebase
from storyreel.exports.base import TextExporter
from storyreel.exports.edit import Edit
from storyreel.exports.templating import fill_template


class FcpxmlExporter(TextExporter):
    def text(self, plan: Plan, path: Path, progress: Progress) -> str:
        return fill_template(
            "fcpxml.xml", edit=Edit.of(plan, path, self.is_for_others), seconds=_seconds, named=_named
        )


def _named(name: str) -> str:
    """Final Cut refuses a name with a slash, so it gets the division slash, which looks the same."""
    return name.replace("/", "\N{DIVISION SLASH}")


def _seconds(frames: int, timebase: Timebase) -> str:
    """A whole number of frames as rational seconds; Final Cut rejects a time that is off the frame grid."""
    return f"{frames * timebase.rate.denominator}/{timebase.rate.numerator}s" if frames else "0s"
