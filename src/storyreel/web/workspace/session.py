"""One open project. Each change names its viewer and the revision that it saw, and can be undone."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from threading import Lock
from typing import Any

from storyreel.core.errors import StoryreelError
from storyreel.core.progress import Progress, silent
from storyreel.render.finish import Finish
from storyreel.taste.feedback import REMEMBERED
from storyreel.web.workspace.analysis import Analyser, Analysis, options_in
from storyreel.web.workspace.choices import foreign_moments
from storyreel.web.workspace.cuts import Cut
from storyreel.web.workspace.folder import Folder
from storyreel.web.workspace.history import History, Sections, Step
from storyreel.web.workspace.marks import Mark, revised
from storyreel.web.workspace.projects import Draft, Project, Projects
from storyreel.web.workspace.state import State
from storyreel.web.workspace.stopping import DownloadNeeded
from storyreel.web.workspace.viewers import Viewers, is_unnamed, unnamed


class Stale(StoryreelError):
    """A change was asked of a state that has since been changed from another tab."""


@dataclass(frozen=True)
class Work:
    """One viewer's work as it stands."""

    viewer: str
    state: State
    history: History
    analysis: Analysis
    cut: Cut | None

    @property
    def reel(self) -> Cut:
        """The cut, for a change that cannot do without one."""
        if not self.cut:
            raise StoryreelError(f"there is no reel until this recording has its {self.analysis.needs}")
        return self.cut


class Session:
    """Use it inside `working`. A change that fails, or is cancelled, leaves everything as it was."""

    def __init__(self, folder: Folder, project: Project) -> None:
        self.folder, self.project, self.viewers = folder, project, Viewers(folder)
        self._projects, self._lock = Projects(folder), Lock()
        self._progress: Progress = silent
        self.analyser = Analyser(folder, lambda stage, done: self._progress(stage, done))
        self._proposed: dict[str, Any] = {}
        self._cuts: dict[str, tuple[object, Cut]] = {}

    @contextmanager
    def working(self, progress: Progress) -> Iterator[None]:
        """One piece of work at a time. A story keeps its callback, which relays to whoever is working."""
        while not self._lock.acquire(timeout=0.2):
            progress("Waiting for earlier work", 0.0)
        try:
            self._progress = progress
            # Another copy of the app may serve the same folder.
            self.project = self._projects.on_its_footage(self._projects.read(self.project.id))
            yield
        finally:
            self._lock.release()

    def begin_with(self, options: dict[str, Any]) -> None:
        """Propose options for the next opening. They are saved only if the recording opens with them."""
        self._proposed = options

    def open(self, viewer: str = "", again: bool = False) -> Work:
        """Return this viewer's work, or the last viewer's if there is no such one. `again` analyses anew."""
        if again:
            self.analyser.forget()
        proposed, self._proposed = self._proposed, {}
        options = {name: value for name, value in (self.project.options | proposed).items() if value}
        project = replace(self.project, options=options)
        try:
            analysis = self.analyser.of(project, options, project.corrections)
        except DownloadNeeded:
            self._proposed = proposed
            raise
        if (current := self._projects.on_its_feed(self.project, analysis.found.timeline)) is not self.project:
            self.project, self._proposed = current, proposed
            return self.open(viewer)
        me = self.me(analysis)
        viewer = next(id for id in (viewer, project.viewer, me) if id == me or self.viewers.has(id))
        if analysis.story:
            drafts = {
                id: replace(one, marks=_tied(one.marks, analysis)) for id, one in project.drafts.items()
            }
            project = replace(project, drafts=drafts, title=analysis.story.template.title)
        self._save(project)
        draft = project.drafts.get(viewer, Draft())
        state = State(
            project.options,
            project.corrections,
            draft.taste,
            draft.marks,
            self.viewers.read(viewer),
            project.squads,
        )
        return self._work(viewer, state, draft.history)

    def me(self, analysis: Analysis) -> str:
        """Return the id of the viewer who has given no name."""
        return next(filter(is_unnamed, self.project.drafts), unnamed(analysis.timeline.domain))

    def seen(self, viewer: str, revision: str) -> Work:
        """Return the viewer's work, or raise `Stale` if it is not what the page has seen."""
        now = self.open(viewer)
        if (now.viewer, now.state.revision) != (viewer, revision):
            raise Stale("this reel has been changed in another window")
        return now

    def change(self, now: Work, label: str, state: State, continues: bool = False) -> Work:
        """Go to this state, as one step of the history."""
        step = Step.between(now.state.sections, state.sections, label)
        return self._commit(now, state, now.history.after(step, continues), may_empty=False)

    def undo(self, now: Work, step: str | None = None) -> Work:
        return self._travel(now, *now.history.undo(now.state.sections, step))

    def redo(self, now: Work) -> Work:
        return self._travel(now, *now.history.redo(now.state.sections))

    def add_viewer(self, now: Work, name: str) -> Work:
        self.viewers.require_unused(name, self.me(now.analysis))
        return self.open(self.viewers.add(name))

    def rename_viewer(self, now: Work, name: str) -> Work:
        self.viewers.require_unused(name, self.me(now.analysis), by=now.viewer)
        return self.change(now, "renaming", replace(now.state, profile=replace(now.state.profile, name=name)))

    def remove_viewer(self, now: Work) -> Work:
        """Remove the viewer's profile, and their work on every recording."""
        self.viewers.remove(now.viewer)
        self._projects.remove_drafts(now.viewer)
        self.project = self._projects.read(self.project.id)
        return self.open()

    def _travel(self, now: Work, sections: Sections | None, history: History) -> Work:
        """A step that another viewer has overtaken is forgotten, so that it blocks none behind it."""
        work = self._commit(now, State.from_sections(sections or now.state.sections), history, may_empty=True)
        if sections is None:
            raise StoryreelError("another viewer has changed that since, so it stays as they left it")
        return work

    def _commit(self, now: Work, state: State, history: History, may_empty: bool) -> Work:
        feedback = revised(state.profile.feedback, now.state.marks.values(), state.marks.values())
        state = replace(state, profile=replace(state.profile, feedback=feedback[-REMEMBERED:]))
        placed = now.analysis if now.cut else self.analyser.of(self.project, state.options, state.corrections)
        state = State.from_sections(replace(state, marks=_tied(state.marks, placed)).sections)
        # Only what is new is checked, or one file that has gone would stop another from being cleared.
        if new := {
            name: value for name, value in state.options.items() if value != now.state.options.get(name)
        }:
            Finish.of(options_in(self.folder, new).effects)
        work = self._work(now.viewer, state, history)
        # The way back from an empty reel may take several steps, so only the way into one is refused.
        problem = work.cut.problem if work.cut and now.cut and not now.cut.problem else ""
        if not may_empty and (refusal := work.analysis.found.unplaced or problem):
            raise StoryreelError(refusal)
        if state.profile != now.state.profile or not self.viewers.has(now.viewer):
            self.viewers.write(now.viewer, state.profile)
        drafts = self.project.drafts | {now.viewer: Draft(state.taste, state.marks, history)}
        project = replace(
            self.project,
            options=state.options,
            corrections=state.corrections,
            squads=state.squads,
            drafts=drafts,
        )
        title = work.cut.plan.title if work.cut else project.title
        self._save(replace(project, viewer=now.viewer, title=title))
        return work

    def _work(self, viewer: str, state: State, history: History) -> Work:
        analysis = self.analyser.of(self.project, state.options, state.corrections)
        if not analysis.story:
            return Work(viewer, state, history, analysis, None)
        key, cut = self._cuts.get(viewer, (None, None))
        if not cut or cut.problem or key != (analysis.story, state.revision):
            marks = {
                id: analysis.footage.timed_mark(mark).among(analysis.timeline)
                for id, mark in state.marks.items()
            }
            foreign = foreign_moments(state.viewer.events, analysis.timeline)
            taste = replace(
                state.viewer, events=tuple(one for one in state.viewer.events if one not in foreign)
            )
            cut = Cut.of(analysis.story, taste, marks, options_in(self.folder, state.options).effects)
            self._cuts[viewer] = (analysis.story, state.revision), cut
        return Work(viewer, state, history, analysis, cut)

    def _save(self, project: Project) -> None:
        if project != self.project:
            self.project = self._projects.write(project)


def _tied(marks: dict[str, Mark], analysis: Analysis) -> dict[str, Mark]:
    """Earlier releases saved marks in event time, and so do the steps that were made from their logs."""
    return {id: analysis.footage.tied_mark(mark) for id, mark in marks.items()} if analysis.story else marks
