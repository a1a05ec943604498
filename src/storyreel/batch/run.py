"""A batch: analyse each recording once, plan for every viewer, and deliver."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

from storyreel.batch import executors
from storyreel.batch.manifest import Match
from storyreel.batch.queue import Order, OrderQueue
from storyreel.batch.register import Register, known_as
from storyreel.batch.report import (
    REGISTER_NAME,
    REPORT_NAME,
    SERVED_FORMAT,
    Entry,
    Report,
    ReportWriter,
    private_folder,
    refuse_other_report,
)
from storyreel.core.errors import StoryreelError
from storyreel.core.plan import Plan
from storyreel.core.profile import Profile
from storyreel.core.progress import Progress, silent
from storyreel.core.remedies import option
from storyreel.core.time import parse_length
from storyreel.exports import FORMATS, Format
from storyreel.exports.base import Exporter
from storyreel.exports.cut_table import as_text
from storyreel.exports.hls import SEGMENTS_FOLDER
from storyreel.exports.mp4 import WORK_FOLDER
from storyreel.pipeline.analysis import analyse
from storyreel.pipeline.inputs import split_inputs
from storyreel.pipeline.options import Options
from storyreel.pipeline.story import Story
from storyreel.pipeline.valuers.followed import NotInRecording
from storyreel.render.pieces import describe_damage
from storyreel.render.tasks import FAILURES
from storyreel.storage.files import atomic, refuse_to_overwrite, remove_leftovers
from storyreel.storage.footage import refuse_replaced
from storyreel.storage.profile_file import ProfileEntry, read_profiles, table_notes

_REMEMBERED_PLANS = 512


def run_batch(
    matches: Match | Sequence[Match],
    profiles: str | Path,
    output: str | Path,
    *,
    format: str = "mp4",
    length: float | str | None = None,
    round_up: bool = False,
    scheduler: str | None = None,
    workers: int | None = None,
    progress: Progress = silent,
    options: Options | None = None,
    **choices: Any,
) -> Report:
    """Write a file for each profile, and return what became of each.

    Args:
        matches: One recording; or several, which get a folder each in the output.
        profiles: A folder of profiles, or a CSV with a row for each.
        format: A name from `exports.FORMATS`.
        length: One length for all, in place of each profile's own.
        round_up: Make one reel for each viewer across all the recordings.
        scheduler: The address of a Dask cluster to encode on.
        workers: How many local processes encode. They are new processes, so a script calls this under
            `if __name__ == "__main__":`.
        options: As for `analyse`, with the same keywords.
    """
    if format not in FORMATS:
        raise StoryreelError(f"{option('format')} is one of {', '.join(FORMATS)}, not {format!r}")
    options = replace(options or Options(), **choices)
    listed = [matches] if isinstance(matches, Match) else list(matches)
    if options.transcript and len(listed) > 1:
        raise StoryreelError(
            f"{option('transcript')} belongs to one recording: leave it out, or run each alone"
        )
    folder, profiles = Path(output).resolve(), Path(profiles)
    if folder.exists() and not folder.is_dir():
        raise StoryreelError(f"{output}: this is a file; name a folder for the viewers' files")
    inputs = [profiles, *(file for match in listed for file in match.files)]
    inputs += options.files
    private, is_served = private_folder(folder, format), format == SERVED_FORMAT
    report = Report(private / REPORT_NAME)
    refuse_to_overwrite(report.path, inputs)
    refuse_other_report(report.path)
    seconds = None if length is None else parse_length(length)
    viewers = Counter(known_as(as_text(viewer.name)) for viewer in read_profiles(profiles))
    total = viewers.total() * (1 if round_up else len(listed))
    folder.mkdir(parents=True, exist_ok=True)
    private.mkdir(0o700, parents=True, exist_ok=True)
    report.notes += table_notes(profiles)
    with (
        (private / REGISTER_NAME).open("a+", encoding="utf-8", errors="replace") as lines,
        closing(FORMATS[format].open(folder, is_for_others=True)) as exporter,
        executors.cluster(scheduler) if scheduler else executors.local(workers) as executor,
    ):
        register = Register(folder, lines, report.path, unguessable=is_served)
        planner = _OrderPlanner(
            folder,
            profiles,
            register,
            partial(
                register.namer,
                suffix=FORMATS[format].suffixes[0],
                viewers=viewers,
                inputs=[*inputs, report.path],
            ),
            FORMATS[format],
            exporter,
            seconds,
            options,
            report,
            progress,
        )
        orders = (
            planner.round_up(listed)
            if round_up
            else planner.each(listed, apart=not isinstance(matches, Match))
        )
        queue = OrderQueue(executor)
        with (
            atomic(report.path) as scratch,
            scratch.open("w", encoding="utf-8", errors="replace", newline="") as file,
        ):
            writer = ReportWriter(report, file)
            for done, entry in enumerate(queue.run(orders), 1):
                writer.add(entry)
                if entry.file:
                    register.finish(entry.file)
                progress("Delivering", min(done / total, 1.0))
    remove_leftovers(chain([report.path], register.files, queue.shared_files))
    for leftover in folder.glob(f"{WORK_FOLDER}/receipts/.*.part"):
        leftover.unlink(missing_ok=True)
    report.shared_files_made = queue.shared_files_made
    report.notes += describe_damage(sorted(queue.damage))
    return report


@dataclass
class _OrderPlanner:
    """Turns recordings and profiles into orders, and anything bad among them into a failed entry."""

    folder: Path
    profiles: Path
    register: Register
    namer: Callable[[Path], Callable[[ProfileEntry, Profile], Path]]
    format: Format
    exporter: Exporter
    length: float | None
    options: Options
    report: Report
    progress: Progress

    def each(self, matches: Sequence[Match], apart: bool) -> Iterator[Order | Entry]:
        folders = self.register.folders(matches, [SEGMENTS_FOLDER, REPORT_NAME]) if apart else [self.folder]
        for match, folder in zip(matches, folders, strict=True):
            try:
                story = self._story(match)
            except FAILURES as error:
                yield Entry(match.label, "", "failed", message=str(error))
                continue
            yield from self._orders(
                match.label, folder, partial(story.plan, outlook=False), story.template.notes
            )

    def round_up(self, matches: Sequence[Match]) -> Iterator[Order | Entry]:
        from storyreel.batch.round_up import RoundUp

        stories = []
        for match in matches:
            try:
                stories.append((match.label, self._story(match)))
            except NotInRecording:
                continue
            except FAILURES as error:
                yield Entry(match.label, "", "failed", message=str(error))
        if stories:
            yield from self._orders("round-up", self.folder, RoundUp(stories).plan, ())
        elif only := " or ".join(self.options.followed):
            remedy = f"check {option('only')}"
            yield Entry("round-up", "", "failed", message=f"{only} is in none of the recordings; {remedy}")

    def _story(self, match: Match) -> Story:
        if match.fault:
            raise StoryreelError(match.fault)
        videos, feed = split_inputs(match.videos, match.events)
        if not videos and self.format.needs_video:
            raise StoryreelError(
                f"{feed}: reels need footage; give its video, or use {option('format', 'json')}"
            )
        kickoff = (match.kickoff if videos else None) or self.options.kickoff
        story = analyse(
            match.videos, match.events, options=self.options, kickoff=kickoff, progress=self.progress
        )
        self.report.notes += [f"{match.label}: {note}" for note in story.template.notes]
        return story

    def _orders(
        self,
        label: str,
        folder: Path,
        planner: Callable[[Profile, float | None], Plan],
        common_notes: Sequence[str],
    ) -> Iterator[Order | Entry]:
        """Yield an order for each viewer. `common_notes` are left out, since the report gives them once."""
        planned = lru_cache(maxsize=_REMEMBERED_PLANS)(planner)
        path_for = self.namer(folder)
        for viewer in read_profiles(self.profiles):
            try:
                profile = viewer.load()
                plan = replace(planned(replace(profile, name=""), self.length), viewer=profile.name)
                refuse_replaced(plan.clips)
                path = path_for(viewer, profile)
                delivery = self.exporter.deliver(plan, path).unless_present(path)
            except FAILURES as error:
                yield Entry(label, viewer.name, "failed", message=str(error))
                continue
            notes = " ".join(note for note in (*plan.notes, *delivery.notes) if note not in common_notes)
            file = path.relative_to(self.folder).as_posix()
            if delivery.content is not None:
                self.register.begin(file)
            yield Order(Entry(label, viewer.name, "", file, notes), path, delivery)
