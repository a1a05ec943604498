"""The routes that open a recording and change it. Each answers with the viewer's work as it then stands."""

from collections.abc import Callable
from typing import Any, TypeVar

from fastapi import APIRouter, Response

from storyreel.core.progress import Progress
from storyreel.web import forms
from storyreel.web.jobs import Consent, Consented, Jobs, Subject
from storyreel.web.routes.sessions import PROJECT, Sessions
from storyreel.web.views.work import work_view
from storyreel.web.workspace import edits, event_edits
from storyreel.web.workspace.session import Session, Work
from storyreel.web.workspace.state import Squad, State

F = TypeVar("F", bound=forms.Change)


def change_routes(sessions: Sessions, jobs: Jobs) -> APIRouter:
    routes = APIRouter(prefix=PROJECT)

    def answer(id: str, form: forms.Look, consent: Consent, task: Callable[[Session], Work]) -> Response:
        session = sessions.of(id)

        def run(progress: Progress) -> Any:
            with session.working(progress):
                return work_view(session, task(session), form.recording)

        return jobs.run(run, Subject("analysis", id), consent=consent)

    def action(path: str, kind: type[F], act: Callable[[Session, Work, F], Work]) -> None:
        @routes.post(f"/{path}")
        def route(id: str, form: kind, consent: Consented) -> Response:  # type: ignore[valid-type]
            sent: F = form
            return answer(id, sent, consent, lambda s: act(s, s.seen(sent.viewer, sent.revision), sent))

    def edit(path: str, label: str, kind: type[F], change: Callable[[Work, F], State]) -> None:
        action(path, kind, lambda session, now, form: session.change(now, label, change(now, form)))

    @routes.post("/open")
    def open_project(id: str, form: forms.Opening, consent: Consented) -> Response:
        return answer(id, form, consent, lambda session: session.open(form.viewer, form.again))

    def taste(session: Session, now: Work, form: forms.Taste) -> Work:
        changes = forms.given(form)
        is_length = changes.keys() == {"length"}
        label = "change of length" if is_length else "change of taste"
        return session.change(now, label, edits.set_taste(now, changes), continues=is_length)

    def tag(session: Session, now: Work, form: forms.Tagging) -> Work:
        video = str(sessions.film(session.project.id, form.film).source.path)
        return session.change(
            now, "tag", event_edits.tag(now, video, form.time, form.speed, _words(form.words))
        )

    action("undo", forms.Undoing, lambda session, now, form: session.undo(now, form.step))
    action("redo", forms.Change, lambda session, now, form: session.redo(now))
    action("add-viewer", forms.Naming, lambda session, now, form: session.add_viewer(now, form.name))
    action("rename-viewer", forms.Naming, lambda session, now, form: session.rename_viewer(now, form.name))
    action("remove-viewer", forms.Change, lambda session, now, form: session.remove_viewer(now))
    action("taste", forms.Taste, taste)
    action("tag", forms.Tagging, tag)
    edit(
        "options",
        "change of options",
        forms.Options,
        lambda now, f: edits.set_options(now, forms.given(f.options)),
    )
    edit("remember", "remembering", forms.Change, lambda now, f: edits.remember_taste(now))
    edit("forget", "forgetting", forms.Change, lambda now, f: edits.forget(now))
    edit("keep", "keep", forms.OnClip, lambda now, f: edits.judge(now, "keep", f.span))
    edit("drop", "drop", forms.OnClip, lambda now, f: edits.judge(now, "drop", f.span))
    edit("release", "letting go", forms.OnMark, lambda now, f: edits.release(now, f.mark))
    edit("bring-back", "bringing back", forms.OnMark, lambda now, f: edits.bring_back(now, f.mark))
    edit("add", "added moment", forms.Adding, lambda now, f: edits.add(now, f.period, f.time, f.event))
    edit("trim", "trim", forms.Trimming, lambda now, f: edits.trim(now, f.span, *f.to))
    edit("crop", "crop", forms.Cropping, lambda now, f: edits.place_crop(now, f.span, f.centre))
    edit(
        "correct",
        "correction",
        forms.Correcting,
        lambda now, f: event_edits.correct(now, f.event, _words(f.words), f.at),
    )
    edit("remove-event", "removal", forms.OnEvent, lambda now, f: event_edits.remove(now, f.event))
    edit("restore-event", "restoring", forms.OnEvent, lambda now, f: event_edits.restore(now, f.event))
    edit(
        "squads",
        "change of teams",
        forms.Squads,
        lambda now, f: event_edits.set_squads(
            now, [(each.was, Squad(each.team, each.lines)) for each in f.squads]
        ),
    )
    return routes


def _words(words: forms.Words) -> dict[str, str]:
    return {str(name): value for name, value in words.items()}
