"""The road of `storyreel batch`: analyse each recording once, plan for every viewer, and deliver."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from storyreel.api.cutting import analyse, split_inputs
from storyreel.api.story import Story
from storyreel.batch import executors
from storyreel.batch.deliveries import Format, PlanFiles
from storyreel.batch.hls import SEGMENTS_FOLDER, Playlists
from storyreel.batch.manifest import Match
from storyreel.batch.mp4 import Mp4Files
from storyreel.batch.names import Names
from storyreel.batch.pipeline import Order, Pipeline
from storyreel.batch.report import REPORT_NAME, Entry, Report, ReportWriter
from storyreel.batch.tasks import FAILURES
from storyreel.core.errors import StoryreelError
from storyreel.core.plan import Plan
from storyreel.core.profile import Profile
from storyreel.core.progress import Progress, silent
from storyreel.core.time import parse_length
from storyreel.feeds.profile_file import read_profiles
from storyreel.files import atomic, refuse_to_overwrite
from storyreel.video.pieces import describe_damage
from storyreel.video.workers import Reader

FORMATS: dict[str, Callable[[Path, Reader], Format]] = {
    "mp4": Mp4Files,
    "hls": Playlists,
    "json": lambda folder, reader: PlanFiles(),
}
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
    **options: Any,
) -> Report:
    """A file for each profile, in a folder for each match if a list of them is given.

    With `round_up`, each viewer has one reel across them all. `options` are those of `analyse`. Local workers
    are new processes, so a script calls this under `if __name__ == "__main__":`.
    """
    if format not in FORMATS:
        raise StoryreelError(f"--format is mp4, hls or json, not {format!r}")
    listed = [matches] if isinstance(matches, Match) else list(matches)
    folder, profiles = Path(output).absolute(), Path(profiles)
    if folder.exists() and not folder.is_dir():
        raise StoryreelError(f"{output}: this is a file; name a folder for the viewers' files")
    inputs = [profiles, *(file for match in listed for file in match.files)]
    inputs += [value for value in options.values() if isinstance(value, Path)]
    report = Report(folder / REPORT_NAME)
    refuse_to_overwrite(report.path, inputs)
    seconds = None if length is None else parse_length(length)
    total = sum(1 for _ in read_profiles(profiles)) * (1 if round_up else len(listed))
    with (
        Reader() as reader,
        executors.cluster(scheduler) if scheduler else executors.local(workers) as executor,
    ):
        desk = _Desk(
            folder, profiles, FORMATS[format](folder, reader), seconds, inputs, options, report, progress
        )
        orders = (
            desk.round_up(listed) if round_up else desk.each(listed, apart=not isinstance(matches, Match))
        )
        pipeline = Pipeline(executor)
        with (
            atomic(report.path) as scratch,
            scratch.open("w", encoding="utf-8", errors="replace", newline="") as file,
        ):
            writer = ReportWriter(report, file)
            for done, entry in enumerate(pipeline.run(orders), 1):
                writer.add(entry)
                progress("Delivering", min(done / total, 1.0))
    # What a killed run or worker had half written.
    for leftover in folder.rglob(f".{'[0-9a-f]' * 32}.part"):
        leftover.unlink(missing_ok=True)
    report.shared_files_made = pipeline.shared_files_made
    report.notes += describe_damage(sorted(pipeline.damage))
    return report


@dataclass
class _Desk:
    """Turns recordings and profiles into orders, and anything bad among them into a failed entry."""

    folder: Path
    profiles: Path
    format: Format
    length: float | None
    inputs: list[Path]
    options: dict[str, Any]
    report: Report
    progress: Progress

    def each(self, matches: Sequence[Match], apart: bool) -> Iterator[Order | Entry]:
        folders = Names([SEGMENTS_FOLDER, REPORT_NAME])
        for match in matches:
            folder = self.folder / folders.claim(match.label) if apart else self.folder
            try:
                story = self._story(match, self.options)
            except FAILURES as error:
                yield Entry(match.label, "", "failed", message=str(error))
                continue
            yield from self._orders(
                match.label, folder, partial(story.plan, outlook=False), story.blank.notes
            )

    def round_up(self, matches: Sequence[Match]) -> Iterator[Order | Entry]:
        from storyreel.batch.round_up import RoundUp, narrowed

        only, stories = self.options.get("only"), []
        for match in matches:
            try:
                story = narrowed(self._story(match, {**self.options, "only": None}), only)
            except FAILURES as error:
                yield Entry(match.label, "", "failed", message=str(error))
                continue
            stories += [(match.label, story)] if story else []
        if stories:
            yield from self._orders("round-up", self.folder, RoundUp(stories).plan, ())
        elif only:
            yield Entry(
                "round-up", "", "failed", message=f"{only} is in none of the recordings; check --only"
            )

    def _story(self, match: Match, options: dict[str, Any]) -> Story:
        if match.fault:
            raise StoryreelError(match.fault)
        videos, feed = split_inputs(match.videos, match.events)
        if not videos and not isinstance(self.format, PlanFiles):
            raise StoryreelError(f"{feed}: reels need footage; give its video, or use --format json")
        story = analyse(videos, feed, kickoff=match.kickoff, progress=self.progress, **options)
        self.report.notes += [f"{match.label}: {note}" for note in story.blank.notes]
        return story

    def _orders(
        self, label: str, folder: Path, planner: Callable[[Profile, float | None], Plan], told: Sequence[str]
    ) -> Iterator[Order | Entry]:
        """`told` are the notes that every plan has, and that the report gives once."""
        planned = lru_cache(maxsize=_REMEMBERED_PLANS)(planner)
        suffix = self.format.suffix
        files = (
            file for given in self.inputs for file in (given.parent.resolve() / given.name, given.resolve())
        )
        names = Names(f.stem for f in files if f.parent == folder.resolve() and f.suffix.lower() == suffix)
        for viewer in read_profiles(self.profiles):
            path = folder / f"{names.claim(viewer.name)}{suffix}"
            try:
                profile = viewer.load()
                plan = replace(planned(replace(profile, name=""), self.length), viewer=profile.name)
                delivery = self.format.deliver(plan, path)
            except FAILURES as error:
                yield Entry(label, viewer.name, "failed", message=str(error))
                continue
            notes = " ".join(note for note in (*plan.notes, *delivery.notes) if note not in told)
            yield Order(
                Entry(label, viewer.name, "", path.relative_to(self.folder).as_posix(), notes), path, delivery
            )
