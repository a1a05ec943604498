"""Final Cut Pro 7 XML, which Premiere Pro imports."""

from pathlib import Path

from storyreel.core.plan import Plan
from storyreel.core.progress import Progress
from storyreel.exports.base import TextExporter
from storyreel.exports.edit import Edit
from storyreel.exports.templating import fill_template


class Fcp7Exporter(TextExporter):
    def text(self, plan: Plan, path: Path, progress: Progress) -> str:
        edit = Edit.of(plan, path, self.is_for_others)
        # Track 0 is the picture, and tracks 1 and 2 are the first two channels of sound.
        filled = [
            [track for track in range(min(cut.media.channels, 2) + 1) if track or cut.media.source.has_video]
            for cut in edit.cuts
        ]
        tracks = {track: [row for row, its in enumerate(filled) if track in its] for track in range(3)}
        return fill_template("fcp7.xml", edit=edit, filled=filled, tracks=tracks, described=set())
