"""What a plan says to a reader, shared by the terminal and the pages."""

import re

from storyreel.core.plan import Clip, Plan
from storyreel.core.time import format_seconds
from storyreel.core.wording import describe
from storyreel.storage.footage import distinct_names

_OMISSION = re.compile(r"((?:Missing from this reel|Outside the video): .+?)(?: A length of .*)?$")


def headline(plan: Plan) -> str:
    """Return the plan's title, with the viewer's name if it has one."""
    title = plan.title or "Highlights"
    return f"{title}, for {plan.viewer}" if plan.viewer else title


def extent(plan: Plan) -> str:
    """Return the number of clips and their length. It is all that a page for others says of its making."""
    return f"{len(plan.clips)} clip{'' if len(plan.clips) == 1 else 's'}, {format_seconds(plan.seconds)}"


def omissions(plan: Plan) -> list[str]:
    """Return the notes that a reader needs too: which events that matter the reel lacks, with no remedy."""
    found = (_OMISSION.match(note) for note in plan.notes)
    return [note[1] for note in found if note]


def facts(plan: Plan) -> list[str]:
    """Return lines on the length, utility and coherence, and on what one more minute would add."""
    line = extent(plan) + (f" of the {format_seconds(plan.length)} asked." if plan.length else ".")
    if plan.utility is not None and plan.coherence is not None:
        utility = f"{plan.utility:g}" if plan.utility else "0 (no favourites shown)"
        line += f" Utility {utility}, coherence {plan.coherence:.2f}."
    return [line, *([f"One more minute would add: {plan.one_more_minute}."] if plan.one_more_minute else [])]


def clip_rows(plan: Plan) -> tuple[list[str], list[list[str]]]:
    """Return the headings and a row for each clip, without the columns that would be empty."""
    reel_times = [0.0]
    for clip in plan.clips[:-1]:
        reel_times.append(reel_times[-1] + clip.seconds)
    # Among several files, a time in one of them says more than a time in them all.
    files = distinct_names({clip.video for clip in plan.clips if clip.video and plan.on_video_clock})
    files = files if len(files) > 1 else {}
    columns = {
        "Reel": [format_seconds(time) for time in reel_times],
        "File": [files.get(clip.video or "", "") for clip in plan.clips],
        "When": [
            format_seconds(clip.video_start or 0) if files else _when(clip, plan) for clip in plan.clips
        ],
        "Video": [
            "" if plan.on_video_clock or clip.video_start is None else format_seconds(clip.video_start)
            for clip in plan.clips
        ],
        "Length": [f"{clip.seconds:.0f} s" for clip in plan.clips],
        "Score": [score_figures(clip) for clip in plan.clips],
        "Why": [clip.reason for clip in plan.clips],
    }
    filled = {heading: cells for heading, cells in columns.items() if any(cells)}
    return list(filled), [list(row) for row in zip(*filled.values(), strict=True)]


def escape_markdown(text: str) -> str:
    """Return the text with Markdown's special characters escaped."""
    return re.sub(r"([\\`*_\[\]<>|&#~])", r"\\\1", " ".join(text.split()))


def _when(clip: Clip, plan: Plan) -> str:
    if plan.on_video_clock:
        return format_seconds(clip.start)
    clocks = [event.clock for event in clip.events if event.clock]
    if not clocks:
        return "" if plan.method else f"period {clip.period}, {format_seconds(clip.start)}"
    if clocks[0] != clocks[-1] and clip.seconds >= 60:
        return f"{clocks[0]}-{clocks[-1]}"
    return next((event.clock for event in clip.events if clip.reason.startswith(describe(event))), clocks[0])


def score_figures(clip: Clip) -> str:
    """Return the score after a clip, without the teams' names, which the headline has."""
    return ", then ".join(re.findall(r"(?<= )\d+[-/]\d+\b", clip.events[-1].score)) if clip.events else ""
