"""The app: the folder's routes, the page, and the responses to errors."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, FastAPI, Header, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.requests import ClientDisconnect

from storyreel.core.errors import StoryreelError
from storyreel.web import forms
from storyreel.web.guard import UPLOADS, Guard
from storyreel.web.jobs import Jobs
from storyreel.web.projects import project_routes
from storyreel.web.workspace.folder import EXPORTS, Folder, Missing, TooLarge, kind_of
from storyreel.web.workspace.projects import Projects

STATIC = Path(__file__).parent / "static"
_STATUS: dict[type, int] = {Missing: 404, TooLarge: 413}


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
    app.include_router(_folder_routes(folder, jobs))
    app.include_router(project_routes(folder, jobs))
    # Windows may call scripts plain text, which a browser will not run as a module.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app


def _folder_routes(folder: Folder, jobs: Jobs) -> APIRouter:
    routes, projects = APIRouter(), Projects(folder)

    @routes.get("/api/library")
    def library() -> Any:
        return {
            "folder": str(folder.root),
            "files": [asdict(entry) for entry in folder.entries()],
            "recent": [
                {"id": each.id, "title": each.title, "files": each.files}
                for each in projects.recent()
                if each.title
            ],
        }

    @routes.put(UPLOADS)
    async def upload(request: Request, name: str, content_length: Annotated[int, Header(ge=1)]) -> Any:
        with folder.receiving(name, content_length) as (file, path):
            async for chunk in request.stream():
                await run_in_threadpool(file.write, chunk)
        return {"name": folder.name_of(path), "kind": kind_of(path.name)}

    @routes.post("/api/projects")
    def choose(form: forms.Files) -> Any:
        return {"id": projects.of_files(form.files).id}

    @routes.post("/api/demo")
    def demo() -> Response:
        return jobs.run(lambda progress: {"id": projects.demo(progress).id}, "demo")

    @routes.get("/api/exports/{name}")
    def download(name: str) -> Response:
        return FileResponse(
            folder.file(f"{EXPORTS}/{name}"), filename=name, media_type="application/octet-stream"
        )

    @routes.get("/api/jobs/{id}")
    def follow(id: str) -> Response:
        return jobs.find(id).answer()

    @routes.delete("/api/jobs/{id}", status_code=204)
    def cancel(id: str) -> None:
        jobs.find(id).cancelled = True

    return routes


def _message(error: Exception) -> str:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc'][1:])) or 'the request'}: {first['msg']}"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)
