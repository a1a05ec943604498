"""The routes that make, list and hand over exports."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

from storyreel.core.progress import Progress
from storyreel.web import forms
from storyreel.web.jobs import Consented, Jobs, Subject
from storyreel.web.routes.sessions import PROJECT, Sessions
from storyreel.web.workspace.exporting import EVENT_TABLE, Exports, writer
from storyreel.web.workspace.folder import EXPORTS


def export_routes(sessions: Sessions, jobs: Jobs) -> APIRouter:
    routes, folder = APIRouter(), sessions.folder

    @routes.post(f"{PROJECT}/export")
    def export(id: str, form: forms.Export, consent: Consented) -> Response:
        session = sessions.of(id)

        def run(progress: Progress) -> Any:
            with session.working(progress):
                work = session.seen(form.viewer, form.revision)
                write = writer(work, form.suffix)
            stem = Path(session.project.files[0]).stem
            stem += "" if form.suffix == EVENT_TABLE else f"-{work.state.profile.name or 'highlights'}"
            return asdict(Exports(folder, id).make(stem, form.suffix, write, progress))

        return jobs.run(run, Subject("export", id), consent=consent)

    @routes.get(f"{PROJECT}/exports")
    def listed(id: str) -> Any:
        is_busy = any(job.subject == Subject("export", id) for job in jobs.running())
        exports = Exports(folder, sessions.of(id).project.id).listed()
        return [asdict(export) for export in exports if export.is_finished or not is_busy]

    @routes.get("/api/exports/{name}")
    def download(name: str) -> Response:
        return FileResponse(
            folder.file(f"{EXPORTS}/{name}"), filename=name, media_type="application/octet-stream"
        )

    return routes
