"""A report in one HTML file: a timeline, and each clip with its picture, its reason and its events."""

import io
import os
from base64 import b64encode
from itertools import groupby
from pathlib import Path
from typing import Any

from storyreel.core.errors import StoryreelError
from storyreel.core.event import Event
from storyreel.core.plan import Clip, Plan
from storyreel.core.progress import Progress
from storyreel.core.time import format_seconds
from storyreel.core.wording import describe
from storyreel.exports.base import TextExporter
from storyreel.exports.summary import clip_rows, extent, omissions
from storyreel.exports.templating import fill_template

_THUMBNAIL_WIDTH = 400
_TICKS = (10, 30, 60, 120, 300, 600, 900, 1800, 3600, 4 * 3600)
_MOST_TICKS = 8


class HtmlExporter(TextExporter):
    def text(self, plan: Plan, path: Path, progress: Progress) -> str:
        if plan.style != "highlights":
            from storyreel.exports.minutes import caution, sections

            title = plan.title or "Minutes"
            return fill_template("minutes.html", title=title, sections=sections(plan), caution=caution(plan))
        headings, rows = clip_rows(plan) if plan.clips else ([], [])
        notes = dict.fromkeys(omissions(plan))
        cards = []
        for number, (clip, row) in enumerate(zip(plan.clips, rows, strict=True), start=1):
            progress("Writing the report", number / len(rows))
            try:
                thumbnail = _thumbnail(clip)
            except StoryreelError as error:
                why = str(error).replace(f"{Path(clip.video or '').absolute().parent}{os.sep}", "")
                thumbnail, notes[f"A picture is missing. {why}"] = None, None
            cells = dict(zip(headings, row, strict=True))
            lines = [line for line, _ in groupby(_line(event) for event in clip.events)]
            cards.append({"clip": clip, "cells": cells, "thumbnail": thumbnail, "lines": lines})
        return fill_template(
            "report.html", plan=plan, extent=extent(plan), notes=notes, lanes=_lanes(plan), cards=cards
        )


def _line(event: Event) -> tuple[str, str, str]:
    """Return an event's time, heading and text. Text that already names the player gets no heading."""
    who = event.player or event.team
    return event.clock, "" if who and who in event.text else describe(event), event.text


def _lanes(plan: Plan) -> list[dict[str, Any]]:
    """A lane for each period, all on one scale. Positions are percentages of its width."""
    first = min([0.0, *(clip.start for clip in plan.clips)])
    reach = 1.02 * max([1.0, *(clip.end - first for clip in plan.clips)])
    step = next((step for step in _TICKS if reach / step <= _MOST_TICKS), int(reach))

    def at(time: float) -> float:
        return round(100 * (time - first) / reach, 3)

    return [
        {
            "period": period,
            "ticks": [
                (at(time), format_seconds(time)) for time in range(0, int(first + 0.94 * reach) + 1, step)
            ],
            "bars": [
                (number, at(clip.start), round(100 * clip.seconds / reach, 3), clip.reason)
                for number, clip in enumerate(plan.clips, start=1)
                if clip.period == period
            ],
        }
        for period in sorted({clip.period for clip in plan.clips})
    ]


def _thumbnail(clip: Clip) -> str | None:
    """The moment that the reason names, or else the middle, as a JPEG in a data URL."""
    if clip.video is None or clip.video_start is None:
        return None
    from PIL import Image

    from storyreel.video.frames import picture
    from storyreel.video.probe import probe

    source = probe(clip.video)
    if not source.has_video:
        return None
    named = [event.middle for event in clip.events if clip.reason.startswith(describe(event))]
    moment = named[0] if named and clip.start < named[0] < clip.end else (clip.start + clip.end) / 2
    jpeg = io.BytesIO()
    pixels = picture(source, clip.video_start + moment - clip.start, _THUMBNAIL_WIDTH)
    Image.fromarray(pixels).save(jpeg, "JPEG", quality=80)
    return f"data:image/jpeg;base64,{b64encode(jpeg.getvalue()).decode()}"
