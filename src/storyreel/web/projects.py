"""The routes of one open recording."""

from collections.abc import Callable
from threading import Lock
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from fastapi.responses import FileResponse

from storyreel.core.progress import Progress
from storyreel.core.remedies import options_worded_by
from storyreel.web import forms
from storyreel.web.jobs import Jobs
from storyreel.web.wording import as_control
from storyreel.web.workspace.folder import Folder, Missing
from storyreel.web.workspace.projects import Projects
from storyreel.web.workspace.session import Cut, Session
from storyreel.web.workspace.videos import VideoFile
from storyreel.web.workspace.views import View, cut_view, film_view, opening_view

# The page puts the file's stamp in a still's address, so a still never goes stale.
_KEEP = {"Cache-Control": "private, max-age=86400"}


def project_routes(folder: Folder, jobs: Jobs) -> APIRouter:
    """Return the routes for the projects in this folder."""
    routes = APIRouter(prefix="/api/projects/{id}")
    sessions: dict[str, Session] = {}
    lock = Lock()

    def session_of(id: str) -> Session:
        with lock:
            if id not in sessions:
                sessions[id] = Session(folder, Projects(folder).read(id))
            return sessions[id]

    def work(id: str, task: Callable[[Session], Any], key: str | None = None) -> Response:
        session = session_of(id)

        def run(progress: Progress) -> Any:
            with session.working(progress), options_worded_by(as_control):
                return task(session)

        return jobs.run(run, key)

    def change(id: str, task: Callable[[Session], Cut]) -> Response:
        return work(id, lambda session: cut_view(session, task(session)))

    def film_of(id: str, number: int) -> VideoFile:
        videos = session_of(id).project.videos
        if not 0 <= number < len(videos):
            raise Missing("this recording has no such video")
        return VideoFile.of(folder, videos[number])

    @routes.post("/open")
    def open_project(id: str, form: forms.SetUp) -> Response:  # type: ignore[valid-type]
        settings = forms.given(form)
        return work(id, lambda session: opening_view(session, settings), f"open {id} {settings}")

    @routes.post("/taste")
    def taste(id: str, form: forms.Taste) -> Response:
        return change(id, lambda session: session.change_taste(**forms.given(form)))

    @routes.post("/viewer")
    def viewer(id: str, form: forms.Viewer) -> Response:
        return change(id, lambda session: session.switch_viewer(form.name))

    @routes.post("/mark")
    def mark(id: str, form: forms.Marking) -> Response:
        return change(id, lambda session: session.mark(form.kind, form.span))

    @routes.post("/trim")
    def trim(id: str, form: forms.Trimming) -> Response:
        return change(id, lambda session: session.trim(form.span, *form.to))

    @routes.post("/undo")
    def undo(id: str) -> Response:
        return change(id, Session.undo)

    @routes.post("/redo")
    def redo(id: str) -> Response:
        return change(id, Session.redo)

    @routes.post("/forget")
    def forget(id: str) -> Response:
        return change(id, lambda session: session.change_taste(feedback=()))

    @routes.post("/export")
    def export(id: str, form: forms.Export) -> Response:
        return work(id, lambda session: {"name": session.export(form.suffix, form.digest).name})

    @routes.get("/films/{number}/still")
    def still(
        id: str, number: int, time: forms.Seconds, width: Annotated[int, Query(ge=16, le=1280)]
    ) -> Response:
        return Response(film_of(id, number).still(time, width), media_type="image/jpeg", headers=_KEEP)

    @routes.get("/films/{number}/play")
    def play(id: str, number: int) -> Response:
        film = film_of(id, number)
        if film.proxy.exists():
            return FileResponse(film.proxy, media_type="video/mp4")
        if not film.media_type:
            raise Missing("a browser cannot play this video until it has a preview copy")
        return FileResponse(film.source.path, media_type=film.media_type)

    @routes.post("/films/{number}/proxy")
    def proxy(id: str, number: int) -> Response:
        film = film_of(id, number)

        def make(progress: Progress) -> View:
            film.make_proxy(progress)
            return film_view(film)

        return jobs.run(make, f"proxy {film.stamp}")

    return routes
