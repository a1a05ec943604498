"""The cut table: a row of CSV for each clip."""

import csv
import io
import os
from pathlib import Path

from storyreel.core.plan import Clip, Plan
from storyreel.core.progress import Progress
from storyreel.exports.base import TextExporter
from storyreel.exports.templating import one_line
from storyreel.storage.footage import VIDEO_SUFFIXES, portable_names, remember


class CutTableExporter(TextExporter):
    def text(self, plan: Plan, path: Path, progress: Progress) -> str:
        videos = {clip.video for clip in plan.clips if clip.video}
        is_joined = len({file for file in plan.sources if Path(file).suffix.lower() in VIDEO_SUFFIXES}) > 1
        # A table without periods is in video time, which a shifted or joined recording's own times are not.
        in_video_time = (
            plan.on_video_clock
            and len(videos) < 2
            and not is_joined
            and all(
                clip.video_start is None or abs(clip.video_start - clip.start) < 1e-6 for clip in plan.clips
            )
        )
        columns = ["start", "end"] if in_video_time else ["period", "start", "end"]
        is_filmed = videos and not in_video_time
        columns += ["video", "video_start", "video_end", "reason", "fingerprint"] if is_filmed else ["reason"]
        table = io.StringIO()
        writer = csv.DictWriter(table, columns, extrasaction="ignore")
        writer.writeheader()
        names = portable_names(videos, path.parent)
        for video, fingerprint in {(clip.video, clip.fingerprint) for clip in plan.clips if is_filmed}:
            if video and fingerprint and os.path.isfile(video):
                remember(Path(video), fingerprint)
        writer.writerows(_row(clip, names.get(clip.video or "", "")) for clip in plan.clips)
        return table.getvalue()


def _row(clip: Clip, video: str) -> dict[str, object]:
    times = {name: getattr(clip, name) for name in ("start", "end", "video_start", "video_end")}
    return {
        "period": clip.period,
        **{name: f"{time:.6f}".rstrip("0").rstrip(".") for name, time in times.items() if time is not None},
        "video": as_text(video),
        "reason": as_text(clip.reason),
        "fingerprint": clip.fingerprint or "",
    }


def as_text(text: str) -> str:
    """Return the text as one line, with a leading `'` if a spreadsheet would run it as a formula."""
    line = one_line(text).strip()
    return f"'{line}" if line.startswith(("=", "+", "-", "@")) else line
