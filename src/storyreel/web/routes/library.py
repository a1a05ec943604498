"""The routes of the first page, and those that follow jobs."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Header, Request, Response
from fastapi.concurrency import contextmanager_in_threadpool, run_in_threadpool

from storyreel.web import forms
from storyreel.web.guard import UPLOADS
from storyreel.web.jobs import Jobs, Subject
from storyreel.web.routes.sessions import Sessions
from storyreel.web.views.recording import domain_views
from storyreel.web.workspace.folder import kind_of
from storyreel.web.workspace.projects import Projects
from storyreel.web.workspace.stopping import Cancelled
from storyreel.web.workspace.uploads import Uploads


def library_routes(sessions: Sessions, jobs: Jobs) -> APIRouter:
    routes, folder = APIRouter(), sessions.folder
    projects, uploads = Projects(folder), Uploads(folder)

    @routes.get("/api/library")
    def library() -> Any:
        added = set(uploads.names())
        return {
            "folder": str(folder.root),
            "files": [asdict(entry) | {"is_added": entry.name in added} for entry in folder.entries()],
            "recent": [
                {"id": each.id, "title": each.title, "files": each.files} for each in projects.recent()
            ],
            "domains": domain_views(),
        }

    @routes.put(UPLOADS)
    async def upload(
        request: Request, name: str, content_length: Annotated[int, Header(ge=0)] = 0, place: str = ""
    ) -> Any:
        receiving = contextmanager_in_threadpool(uploads.receiving(name, content_length, place))
        async with receiving as received:
            async for chunk in request.stream():
                await run_in_threadpool(received.file.write, chunk)
        return {"name": received.name, "kind": kind_of(received.name)}

    @routes.delete(UPLOADS)
    def remove(name: str) -> Any:
        uploads.remove(name)
        return {}

    @routes.post("/api/projects")
    def choose(form: forms.Files) -> Any:
        id = projects.of_files(form.files, form.is_tagged).id
        if form.options:
            sessions.of(id).begin_with(forms.given(form.options))
        return {"id": id}

    @routes.post("/api/demo")
    def demo() -> Response:
        return jobs.run(lambda progress: {"id": projects.demo(progress).id}, Subject("demo"), "demo")

    @routes.get("/api/jobs")
    def running() -> Any:
        return [job.view for job in jobs.running()]

    @routes.get("/api/jobs/{id}")
    def follow(id: str) -> Response:
        return jobs.find(id).answer()

    @routes.delete("/api/jobs/{id}", status_code=204)
    def cancel(id: str) -> None:
        jobs.find(id).stopped = Cancelled

    return routes
