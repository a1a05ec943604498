"""The app: its routes, the page, and the responses to errors."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.requests import ClientDisconnect

from storyreel.core.errors import StoryreelError
from storyreel.web.guard import Guard
from storyreel.web.jobs import Jobs
from storyreel.web.routes.changes import change_routes
from storyreel.web.routes.exports import export_routes
from storyreel.web.routes.films import film_routes
from storyreel.web.routes.library import library_routes
from storyreel.web.routes.sessions import Sessions
from storyreel.web.workspace.folder import Folder, Missing
from storyreel.web.workspace.session import Stale
from storyreel.web.workspace.uploads import TooLarge

STATIC = Path(__file__).parent / "static"
_STATUS: dict[type, int] = {Missing: 404, Stale: 412, TooLarge: 413}


def create_app(root: Path) -> FastAPI:
    """Return the app that serves the folder `root`."""
    folder, jobs = Folder(root), Jobs()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        jobs.close()

    def refuse(request: Request, error: Exception) -> Response:
        return JSONResponse({"error": folder.plain(_message(error))}, _STATUS.get(type(error), 400))

    app = FastAPI(openapi_url=None, lifespan=lifespan)
    app.add_middleware(Guard)
    for kind in (StoryreelError, OSError, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, refuse)
    sessions = Sessions(folder)
    for routes in (library_routes, change_routes, export_routes, film_routes):
        app.include_router(routes(sessions, jobs))
    # Windows may call scripts plain text, which a browser will not run as a module.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app


def _message(error: Exception) -> str:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc'][1:])) or 'the request'}: {first['msg']}"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)
