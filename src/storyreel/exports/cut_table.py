"""The cut table: a row of CSV for each clip."""

import csv
import io
from pathlib import Path

from storyreel.core.plan import Clip, Plan
from storyreel.core.progress import Progress
from storyreel.exports.base import TextExporter
from storyreel.exports.templating import one_line
from storyreel.storage.footage import distinct_names, relative_name


class CutTableExporter(TextExporter):
    def text(self, plan: Plan, path: Path, progress: Progress) -> str:
        # A table without periods is in video time, which a shifted or joined recording's own times are not.
        in_video_time = plan.on_video_clock and all(
            clip.video_start is None or abs(clip.video_start - clip.start) < 1e-6 for clip in plan.clips
        )
        columns = ["start", "end"] if in_video_time else ["period", "start", "end"]
        if not in_video_time and any(clip.video for clip in plan.clips):
            columns += ["video", "video_start", "video_end"]
        table = io.StringIO()
        writer = csv.DictWriter(table, [*columns, "reason"], extrasaction="ignore")
        writer.writeheader()
        names = distinct_names({clip.video for clip in plan.clips if clip.video})
        names = {video: relative_name(video, path.parent) or name for video, name in names.items()}
        writer.writerows(_row(clip, names.get(clip.video or "", "")) for clip in plan.clips)
        return table.getvalue()


def _row(clip: Clip, video: str) -> dict[str, object]:
    times = {name: getattr(clip, name) for name in ("start", "end", "video_start", "video_end")}
    return {
        "period": clip.period,
        **{name: f"{time:.6f}".rstrip("0").rstrip(".") for name, time in times.items() if time is not None},
        "video": as_text(video),
        "reason": as_text(clip.reason),
    }


def as_text(text: str) -> str:
    """Return the text as one line, with a leading `'` if a spreadsheet would run it as a formula."""
    line = one_line(text).strip()
    return f"'{line}" if line.startswith(("=", "+", "-", "@")) else line
