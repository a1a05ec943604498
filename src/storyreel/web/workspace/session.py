"""One open project: its story, analysed once, and the cut that follows each of the viewer's changes."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock
from typing import Any, Literal

from storyreel.core.episode import Episode
from storyreel.core.errors import StoryreelError
from storyreel.core.ontology import SHORTEST_CLIP
from storyreel.core.plan import Clip, Plan
from storyreel.core.profile import Profile
from storyreel.core.progress import Progress, silent
from storyreel.core.time import Span, intersect, subtract, total_seconds
from storyreel.exports import format_of
from storyreel.pipeline.analysis import analyse
from storyreel.pipeline.options import SPECS, Options
from storyreel.pipeline.story import Story
from storyreel.storage.file_names import safe_name
from storyreel.taste.feedback import REMEMBERED, verdict
from storyreel.web.workspace.chart import Chart
from storyreel.web.workspace.folder import EXPORTS, Folder
from storyreel.web.workspace.marks import Draft, Mark, overlaps, revised
from storyreel.web.workspace.projects import Project, Projects
from storyreel.web.workspace.viewers import Viewers

USUAL_LENGTHS = range(30, 421, 30)
"""A ranker may rank anew for a much longer reel. That is done on opening, so that dragging never waits."""


@dataclass(frozen=True)
class Cut:
    viewer: str
    profile: Profile
    draft: Draft
    plan: Plan
    problem: str = ""
    """Why the plan has no clips."""

    @property
    def digest(self) -> str:
        """Names these very clips, so that an export can be held to what was previewed."""
        return hashlib.sha256(repr([clip.span for clip in self.plan.clips]).encode()).hexdigest()[:16]


class Session:
    """Use it inside `working`. A change that fails, or is cancelled, leaves everything as it was."""

    def __init__(self, folder: Folder, project: Project) -> None:
        self.folder, self.project, self.viewers = folder, project, Viewers(folder)
        self._lock = Lock()
        self._progress: Progress = silent
        self._analysed: tuple[object, Story, Chart] | None = None
        self._cut: Cut | None = None

    @contextmanager
    def working(self, progress: Progress) -> Iterator[None]:
        """One piece of work at a time. A story keeps its callback, which relays to whoever is working."""
        while not self._lock.acquire(timeout=0.2):
            progress("Waiting for earlier work", 0.0)
        try:
            self._progress = progress
            yield
        finally:
            self._lock.release()

    @property
    def videos(self) -> list[Path]:
        return [self.folder.file(name) for name in self.project.videos]

    @property
    def story(self) -> Story:
        return self._analysis()[1]

    @property
    def chart(self) -> Chart:
        return self._analysis()[2]

    @property
    def options(self) -> Options:
        """The project's options, with their files inside the folder."""
        data = dict(self.project.options)
        for name, value in data.items():
            if name in SPECS and SPECS[name].is_path(value):
                data[name] = str(self.folder.path(str(value)))
        return Options.from_data(data)

    def _analysis(self) -> tuple[object, Story, Chart]:
        """Analysed again only when a file or an option has changed."""
        project, options = self.project, self.options
        files = [file.stat() for file in (*map(self.folder.file, project.files), *options.files)]
        key = (options, [(file.st_size, file.st_mtime_ns) for file in files])
        if not self._analysed or self._analysed[0] != key:
            story = analyse(
                self.videos,
                self.folder.file(project.feed) if project.feed else None,
                options=options,
                progress=lambda stage, done: self._progress(stage, done),
            )
            for done, length in enumerate(USUAL_LENGTHS):
                self._progress("Ranking the moments", done / len(USUAL_LENGTHS))
                story.valuation(Profile(), length)
            self._analysed, self._cut = (key, story, Chart.of(story)), None
        return self._analysed

    def set_up(self, **changes: Any) -> Cut:
        """Change any options. They are saved once the recording has opened with them."""
        options = {name: value for name, value in (self.project.options | changes).items() if value}
        before, self.project = self.project, replace(self.project, options=options)
        try:
            return self.cut()
        except BaseException:
            self.project = before
            raise

    def cut(self, viewer: str | None = None) -> Cut:
        """The cut as it stands. Saved choices that leave nothing to show still open, to be changed."""
        story = self.story
        viewer = viewer or self.project.viewer or safe_name(f"my-{story.timeline.domain.name}")
        draft, profile = self.project.drafts.get(viewer, Draft()), self.viewers.read(viewer)
        profile = replace(profile, length=draft.length or profile.length)
        if not self._cut or (self._cut.viewer, self._cut.profile, self._cut.draft) != (
            viewer,
            profile,
            draft,
        ):
            try:
                self._commit(Cut(viewer, profile, draft, self._plan(profile, draft)))
            except StoryreelError as error:
                self._commit(
                    Cut(
                        viewer,
                        profile,
                        draft,
                        replace(story.template, length=story.length_for(profile, None)),
                        str(error),
                    )
                )
        assert self._cut
        return self._cut

    def switch_viewer(self, name: str) -> Cut:
        """To a viewer who has a profile, or to a new one of this name."""
        new = safe_name(name) or "untitled"
        spellings = (name.casefold(), new.casefold())
        viewer = next((stem for stem in self.viewers.names() if stem.casefold() in spellings), None)
        if not viewer and new != self.cut().viewer:
            self.viewers.write(new, Profile(name))
        return self.cut(viewer or new)

    def change_taste(self, **taste: Any) -> Cut:
        """Any fields of the profile."""
        now = self.cut()
        profile = replace(now.profile, **taste)
        return self._change(now, profile, replace(now.draft, length=profile.length))

    def mark(self, kind: Literal["keep", "drop", "release"], span: Span) -> Cut:
        """Keep or drop a clip, or any other moment; or let go of an earlier mark."""
        now = self.cut()
        if kind == "release":
            return self._redraft(now, now.draft.marked(Mark(kind, span, span)))
        span = self._inside(span)
        timeline, episode = self.story.timeline, self._episode(now, span)
        judged = verdict(timeline.within(span), kind == "keep", timeline, episode.subject if episode else "")
        mark = Mark(kind, span, span, self._reason(now, span), verdict=judged)
        return self._redraft(now, now.draft.marked(mark))

    def trim(self, span: Span, start: float, end: float) -> Cut:
        """Move a clip's edges, which also keeps it. That says nothing new about taste."""
        now = self.cut()
        new = self._inside(Span(span.period, start, end))
        old = now.draft.kept_at(span) or Mark("keep", span, span, self._reason(now, span))
        trimmed = tuple(subtract([span, *old.trimmed], [new]))
        # A reason may name an event that has just been cut off.
        timeline = self.story.timeline
        holds = set(timeline.within(span)) <= set(timeline.within(new))
        mark = Mark("keep", new, span, old.reason if holds else "", trimmed, old.verdict)
        return self._redraft(now, now.draft.marked(mark))

    def undo(self) -> Cut:
        now = self.cut()
        return self._redraft(now, now.draft.undo())

    def redo(self) -> Cut:
        now = self.cut()
        return self._redraft(now, now.draft.redo())

    def export(self, suffix: str, digest: str) -> Path:
        now = self.cut()
        if suffix not in format_of(Path(f"reel{suffix}")).suffixes:
            raise StoryreelError(f"there is no format {suffix!r}")
        if now.problem or digest != now.digest:
            raise StoryreelError(
                now.problem or "the reel has been changed in another window: reload this page"
            )
        stem = f"{Path(self.project.files[0]).stem}-{now.profile.name or 'highlights'}"
        plan = self._plan(now.profile, now.draft, to_frames=True)
        return plan.save(self.folder.unused(EXPORTS, stem, suffix), self._progress)

    def _plan(self, profile: Profile, draft: Draft, to_frames: bool = False) -> Plan:
        """Putting edges on frames opens the video, so that waits for an export."""
        plan = self.story.plan(profile, keep=draft.keep, drop=draft.drop, snap=False, to_frames=to_frames)
        clips = [
            replace(clip, reason=mark.reason) if (mark := draft.kept_at(clip.span)) and mark.reason else clip
            for clip in plan.clips
        ]
        return replace(plan, clips=tuple(clips))

    def _redraft(self, now: Cut, draft: Draft) -> Cut:
        feedback = revised(now.profile.feedback, now.draft, draft)
        return self._change(now, replace(now.profile, feedback=feedback[-REMEMBERED:]), draft)

    def _change(self, now: Cut, profile: Profile, draft: Draft) -> Cut:
        try:
            cut = Cut(now.viewer, profile, draft, self._plan(profile, draft))
        except StoryreelError as error:
            if not now.problem:
                raise
            # The way back from an empty reel may take several steps.
            cut = Cut(now.viewer, profile, draft, now.plan, str(error))
        self.viewers.write(cut.viewer, profile)
        return self._commit(cut)

    def _commit(self, cut: Cut) -> Cut:
        drafts = self.project.drafts | {cut.viewer: cut.draft}
        project = replace(self.project, viewer=cut.viewer, drafts=drafts, title=cut.plan.title)
        self.project, self._cut = Projects(self.folder).write(project), cut
        return cut

    def _inside(self, span: Span) -> Span:
        inside = max(intersect([span], self.chart.periods), key=lambda part: part.seconds, default=None)
        if not inside or inside.seconds < SHORTEST_CLIP - 0.1:
            raise StoryreelError(f"a clip needs at least {SHORTEST_CLIP:g} seconds of the recording")
        return inside

    def _reason(self, now: Cut, span: Span) -> str:
        """Of the reel's clip at this span, or else of what the pictures there show."""
        shown = next((clip for clip in now.plan.clips if overlaps(clip.span, span)), None)
        return (shown or self._episode(now, span) or Clip(*span)).reason

    def _episode(self, now: Cut, span: Span) -> Episode | None:
        """The episode with a subject that covers most of this span."""
        episodes = self.story.valuation(
            now.profile, self.story.length_for(now.profile, None)
        ).candidates.episodes

        def covered(episode: Episode) -> float:
            return total_seconds(intersect(episode.windows[-1].spans, [span]))

        return max(filter(covered, (one for one in episodes if one.subject)), key=covered, default=None)
