"""Final Cut Pro 7 XML, which Premiere Pro imports."""

from pathlib import Path

from storyreel.core.plan import Plan
from storyreel.core.progress import Progress
from storyreel.exports.edit import Edit
from storyreel.exports.templating import write_template


def write(plan: Plan, path: Path, progress: Progress) -> None:
    edit = Edit.of(plan, path)
    # Track 0 is the picture, and tracks 1 and 2 are the first two channels of sound.
    filled = [
        [track for track in range(min(cut.media.channels, 2) + 1) if track or cut.media.source.has_video]
        for cut in edit.cuts
    ]
    tracks = {track: [row for row, its in enumerate(filled) if track in its] for track in range(3)}
    write_template("fcp7.xml", path, edit=edit, filled=filled, tracks=tracks, described=set())
