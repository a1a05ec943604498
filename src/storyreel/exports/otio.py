"""An OpenTimelineIO timeline."""

from pathlib import Path
from typing import Any

import opentimelineio as otio
from opentimelineio.opentime import RationalTime, TimeRange

from storyreel.core.plan import Plan
from storyreel.core.progress import Progress
from storyreel.exports.base import TextExporter
from storyreel.exports.edit import Cut, Edit
from storyreel.exports.templating import one_line


class OtioExporter(TextExporter):
    def text(self, plan: Plan, path: Path, progress: Progress) -> str:
        edit = Edit.of(plan, path, self.is_for_others)
        timeline = otio.schema.Timeline(
            one_line(edit.title), global_start_time=RationalTime(0, float(edit.timebase.rate))
        )
        holds = {
            "Video": [cut.media.source.has_video for cut in edit.cuts],
            "Audio": [cut.media.source.has_audio for cut in edit.cuts],
        }
        for kind, present in holds.items():
            if any(present):
                items = [_item(cut, there, kind) for cut, there in zip(edit.cuts, present, strict=True)]
                timeline.tracks.append(otio.schema.Track(f"{kind[0]}1", items, kind=kind))
        return otio.core.serialize_json_to_string(timeline) + "\n"


def _item(cut: Cut, present: bool, kind: str) -> Any:
    media = cut.media

    def frames(first: int, count: int) -> Any:
        return TimeRange(*(RationalTime(value, float(media.timebase.rate)) for value in (first, count)))

    shown = frames(media.first + cut.source_in, cut.source_out - cut.source_in)
    if not present:
        return otio.schema.Gap(duration=shown.duration)
    file = otio.schema.ExternalReference(media.url, frames(media.first, media.frames))
    file.name = one_line(media.source.path.name)
    clip = otio.schema.Clip(one_line(cut.name), file, shown)
    if kind == "Video" or not media.source.has_video:
        for name, frame, _ in cut.markers:
            clip.markers.append(otio.schema.Marker(one_line(name), frames(media.first + frame, 0)))
    return clip
