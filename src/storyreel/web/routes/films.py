"""The routes that show a recording: its videos, stills and crops, and the logo and music of its reel."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import FileResponse

from storyreel.core.progress import Progress
from storyreel.render.finish import Finish
from storyreel.web import forms
from storyreel.web.jobs import Jobs
from storyreel.web.routes.sessions import PROJECT, Sessions
from storyreel.web.views.recording import film_view
from storyreel.web.workspace.analysis import options_in
from storyreel.web.workspace.folder import Missing

# The page puts the file's stamp in a still's address, so a still never goes stale.
_KEEP = {"Cache-Control": "private, max-age=86400"}


def film_routes(sessions: Sessions, jobs: Jobs) -> APIRouter:
    routes = APIRouter(prefix=PROJECT)

    @routes.get("/films/{number}/still")
    def still(
        id: str, number: int, time: forms.Seconds, width: Annotated[int, Query(ge=16, le=1280)]
    ) -> Response:
        return Response(sessions.film(id, number).still(time, width), media_type="image/jpeg", headers=_KEEP)

    @routes.get("/films/{number}/play")
    def play(id: str, number: int) -> Response:
        film = sessions.film(id, number)
        if film.proxy.exists():
            return FileResponse(film.proxy, media_type="video/mp4")
        if not film.media_type:
            raise Missing("a browser cannot play this video until it has a preview copy")
        return FileResponse(film.source.path, media_type=film.media_type)

    @routes.post("/films/{number}/proxy")
    def proxy(id: str, number: int) -> Response:
        film = sessions.film(id, number)

        def make(progress: Progress) -> Any:
            film.make_proxy(progress)
            return film_view(film)

        return jobs.run(make, key=f"proxy {film.stamp}")

    @routes.post("/films/{number}/crop")
    def crop(id: str, number: int, form: forms.Framing) -> Response:
        film = sessions.film(id, number)
        return jobs.run(
            lambda progress: {"path": film.crop_path(form.start, form.end, form.aspect, progress)}
        )

    @routes.get("/finish/{part}")
    def finish(id: str, part: Literal["logo", "music"]) -> Response:
        chosen = Finish.of(options_in(sessions.folder, sessions.of(id).project.options).effects)
        path = chosen.music if part == "music" else chosen.brand.logo and chosen.brand.logo.path
        if not path:
            raise Missing(f"this reel has no {part}")
        return FileResponse(sessions.folder.path(path))

    return routes
