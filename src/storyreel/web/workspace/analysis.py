"""What is known of a project's recording. Only a change of its files or options analyses it again."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from storyreel.core.profile import Profile
from storyreel.core.progress import Progress
from storyreel.core.timeline import Timeline
from storyreel.domains import load_domain
from storyreel.feeds import read_feed
from storyreel.pipeline import models
from storyreel.pipeline.analysis import analyse
from storyreel.pipeline.options import FINISHING, SPECS, Options
from storyreel.pipeline.story import Story
from storyreel.timeline.anchors import KickoffNeeded
from storyreel.video.recording import Recording
from storyreel.web.workspace.chart import Chart
from storyreel.web.workspace.corrections import Corrected, Correction, corrected
from storyreel.web.workspace.folder import Folder
from storyreel.web.workspace.footage import Footage
from storyreel.web.workspace.projects import Project
from storyreel.web.workspace.state import digest

USUAL_LENGTHS = (*range(30, 301, 30), 420)
"""A ranker may rank anew for a much longer reel. That is done on opening, so that dragging never waits."""
TAGGED_SPORT = "soccer"
_RENDERING = (*FINISHING, "effect")


@dataclass(frozen=True)
class Found:
    """What the files and options give, before anyone has corrected it."""

    stamp: str
    options: Options
    timeline: Timeline
    recording: Recording
    story: Story | None = None
    unplaced: str = ""
    """Why the feed cannot be laid over its video yet."""


@dataclass(frozen=True)
class Analysis:
    """What was found, with its corrections. There is no story while it `needs` something."""

    stamp: str
    found: Found
    footage: Footage
    corrected: Corrected
    story: Story | None
    chart: Chart

    @property
    def timeline(self) -> Timeline:
        return self.corrected.timeline

    @property
    def needs(self) -> Literal["kickoffs", "tags", ""]:
        return "kickoffs" if self.found.unplaced else "" if self.story else "tags"


class Analyser:
    """Keeps a project's latest analysis."""

    def __init__(self, folder: Folder, progress: Progress) -> None:
        self._folder, self._progress = folder, progress
        self._latest: Analysis | None = None

    def forget(self) -> None:
        self._latest = None

    def of(self, project: Project, options: dict[str, Any], corrections: dict[str, Correction]) -> Analysis:
        """Return the analysis of the project's files with these options and corrections."""
        chosen = options_in(self._folder, {name: options[name] for name in options.keys() - _RENDERING})
        files = [file.stat() for file in (*map(self._folder.file, project.files), *chosen.files)]
        basis = digest([chosen, [(file.st_size, file.st_mtime_ns) for file in files]])
        latest, stamp = self._latest, digest([basis, corrections])
        if latest and latest.stamp == stamp:
            return latest
        is_new = not latest or latest.found.stamp != basis
        found = latest.found if latest and not is_new else self._find(project, chosen, basis)
        footage = Footage(found.recording)
        known = corrected(found.timeline, {} if found.unplaced else corrections, footage)
        story = found.story if known.timeline is found.timeline else self._story(found, known.timeline)
        for done, length in enumerate(USUAL_LENGTHS if is_new else ()):
            self._progress("Ranking the moments", done / len(USUAL_LENGTHS))
            if story:
                story.valuation(Profile(), length)
        self._latest = Analysis(stamp, found, footage, known, story, Chart.of(story, found.recording))
        return self._latest

    def _find(self, project: Project, options: Options, stamp: str) -> Found:
        videos = list(map(self._folder.file, project.videos))
        if project.is_tagged:
            domain, name = load_domain(options.domain or TAGGED_SPORT), videos[0].stem
            timeline = Timeline(domain, (), on_video_clock=True, name=name, has_feed=True)
            return Found(stamp, options, timeline, Recording(videos, options.audio_track))
        feed = self._folder.file(project.feed) if project.feed else None
        try:
            story = analyse(videos, feed, options=options, progress=self._progress)
        except KickoffNeeded as error:
            if not feed:
                raise
            timeline = read_feed(feed, options.domain)
            return Found(stamp, options, timeline, Recording(videos), unplaced=str(error))
        return Found(stamp, options, story.timeline, story.recording, story)

    def _story(self, found: Found, timeline: Timeline) -> Story | None:
        if not timeline.events:
            return None
        model = models.model_for(timeline, models.read_model(found.options), found.options)
        sources = found.story.template.sources if found.story else tuple(found.recording.sources)
        return Story(timeline, model, found.recording, found.options, self._progress, sources)


def options_in(folder: Folder, data: dict[str, Any]) -> Options:
    """Return a project's options, with their files inside the folder."""

    def placed(name: str, value: Any) -> Any:
        is_path = name in SPECS and SPECS[name].is_path(value)
        return str(folder.path(*Path(str(value)).parts)) if is_path else value

    return Options.from_data({name: placed(name, value) for name, value in data.items()})
