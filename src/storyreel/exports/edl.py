"""A CMX 3600 edit decision list."""

from pathlib import Path

from storyreel.core.errors import StoryreelError
from storyreel.core.plan import Plan
from storyreel.core.progress import Progress
from storyreel.exports.base import TextExporter
from storyreel.exports.edit import Edit, Media
from storyreel.exports.templating import one_line
from storyreel.storage.footage import distinct_names

_LONGEST_TITLE = 70


class EdlExporter(TextExporter):
    def text(self, plan: Plan, path: Path, progress: Progress) -> str:
        edit = Edit.of(plan, path)
        timebase = edit.timebase
        if any(media.timebase != timebase for media in edit.media):
            raise StoryreelError(
                f"{path}: an EDL has one kind of timecode, and these videos differ; "
                "write .otio, .fcpxml or .xml"
            )
        lines = [
            f"TITLE: {edit.title[:_LONGEST_TITLE]}",
            f"FCM: {'' if timebase.drop_frame else 'NON-'}DROP FRAME",
        ]
        names = distinct_names(media.source.path for media in edit.media)
        for number, cut in enumerate(edit.cuts, start=1):
            media = cut.media
            name = names[str(media.source.path)]
            frames = (
                media.first + cut.source_in,
                media.first + cut.source_out,
                cut.record_in,
                cut.record_out,
            )
            times = " ".join(map(timebase.timecode, frames))
            lines += [
                "",
                f"{number:03}  AX       {_channels(media):<5} C        {times}",
                f"* FROM CLIP NAME: {media.source.path.name}",
                *[f"* SOURCE FILE: {name}"] * (name != media.source.path.name),
                f"* COMMENT: {cut.name}",
                # The format has no field for these two, which a reader without the video needs.
                f"* SOURCE START: {timebase.timecode(media.first)}",
                f"* FRAME RATE: {timebase.rate}",
                *(f"* LOC: {timebase.timecode(at)} RED     {name}" for name, _, at in cut.markers),
            ]
        return "".join(f"{one_line(line)}\r\n" for line in lines)


def _channels(media: Media) -> str:
    return (("V", "B", "AA/V") if media.source.has_video else ("", "A", "AA"))[min(media.channels, 2)]
