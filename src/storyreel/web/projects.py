"""The routes of one open recording."""

from collections.abc import Callable
from threading import Lock
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from fastapi.responses import FileResponse

from storyreel.api.viewing.folder import Folder, Missing
from storyreel.api.viewing.pictures import Film
from storyreel.api.viewing.projects import Projects
from storyreel.api.viewing.sitting import Cut, Sitting
from storyreel.api.viewing.views import View, cut_view, film_view, opening_view
from storyreel.core.progress import Progress
from storyreel.web import forms
from storyreel.web.jobs import Jobs

# The page puts the file's stamp in a still's address, so a still never goes stale.
_KEEP = {"Cache-Control": "private, max-age=86400"}


def project_routes(folder: Folder, jobs: Jobs) -> APIRouter:
    routes = APIRouter(prefix="/api/projects/{id}")
    sittings: dict[str, Sitting] = {}
    lock = Lock()

    def sitting_of(id: str) -> Sitting:
        with lock:
            if id not in sittings:
                sittings[id] = Sitting(folder, Projects(folder).read(id))
            return sittings[id]

    def work(id: str, task: Callable[[Sitting], Any], key: str | None = None) -> Response:
        sitting = sitting_of(id)

        def run(progress: Progress) -> Any:
            with sitting.working(progress):
                return task(sitting)

        return jobs.run(run, key)

    def change(id: str, task: Callable[[Sitting], Cut]) -> Response:
        return work(id, lambda sitting: cut_view(sitting, task(sitting)))

    def film_of(id: str, number: int) -> Film:
        videos = sitting_of(id).project.videos
        if not 0 <= number < len(videos):
            raise Missing("this recording has no such video")
        return Film.of(folder, videos[number])

    @routes.post("/open")
    def open_project(id: str, form: forms.SetUp) -> Response:
        settings = form.model_dump(exclude_unset=True)
        return work(id, lambda sitting: opening_view(sitting, settings), f"open {id} {settings}")

    @routes.post("/taste")
    def taste(id: str, form: forms.Taste) -> Response:
        return change(id, lambda sitting: sitting.change_taste(**form.model_dump(exclude_unset=True)))

    @routes.post("/viewer")
    def viewer(id: str, form: forms.Viewer) -> Response:
        return change(id, lambda sitting: sitting.switch_viewer(form.name))

    @routes.post("/mark")
    def mark(id: str, form: forms.Marking) -> Response:
        return change(id, lambda sitting: sitting.mark(form.kind, form.span))

    @routes.post("/trim")
    def trim(id: str, form: forms.Trimming) -> Response:
        return change(id, lambda sitting: sitting.trim(form.span, *form.to))

    @routes.post("/undo")
    def undo(id: str) -> Response:
        return change(id, Sitting.undo)

    @routes.post("/redo")
    def redo(id: str) -> Response:
        return change(id, Sitting.redo)

    @routes.post("/forget")
    def forget(id: str) -> Response:
        return change(id, lambda sitting: sitting.change_taste(feedback=()))

    @routes.post("/export")
    def export(id: str, form: forms.Export) -> Response:
        return work(id, lambda sitting: {"name": sitting.export(form.suffix, form.digest).name})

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
