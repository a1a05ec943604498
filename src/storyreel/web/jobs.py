"""Long-running work. A quick job answers at once, and any page can follow or cancel a slow one."""

import uuid
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Lock
from typing import Annotated, Any, NamedTuple

from fastapi import Depends, Query
from fastapi.responses import JSONResponse

from storyreel.core.errors import ModelUnavailableError
from storyreel.core.progress import Download, Progress
from storyreel.core.remedies import options_worded_by
from storyreel.web.wording import as_control
from storyreel.web.workspace.folder import Missing
from storyreel.web.workspace.stopping import Cancelled, DownloadNeeded, Interrupted

PATIENCE = 0.4
"""Seconds that a request waits for its work before it reports progress instead."""
REMEMBERED = 64


class Consent(NamedTuple):
    """The user's answers, with one request, to the downloads that its work has asked for."""

    allowed: tuple[str, ...] = ()
    refused: tuple[str, ...] = ()


def _consent(
    allow: Annotated[tuple[str, ...], Query()] = (), refuse: Annotated[tuple[str, ...], Query()] = ()
) -> Consent:
    return Consent(allow, refuse)


Consented = Annotated[Consent, Depends(_consent)]


class Subject(NamedTuple):
    """What a job is for, by which a page that has been reloaded finds it."""

    kind: str = ""
    project: str = ""


class Job:
    """One piece of background work, with its progress."""

    def __init__(self, subject: Subject, key: str | None, consent: Consent) -> None:
        self.id, self.subject, self.key, self._consent = uuid.uuid4().hex, subject, key, consent
        self.stage, self.done = "", 0.0
        self.stopped: type[Cancelled] | None = None
        self.outcome: Future[Any] = Future()

    def report(self, stage: str, done: float) -> None:
        """Record the job's progress. It raises if the job is cancelled, or begins a download unasked."""
        if self.stopped:
            raise self.stopped
        if isinstance(stage, Download) and stage.name not in self._consent.allowed:
            if stage.name in self._consent.refused:
                raise ModelUnavailableError(
                    f"that needs a download of {stage.size}, which you declined; try again and allow it"
                )
            raise DownloadNeeded(stage)
        self.stage, self.done = stage, done

    @property
    def view(self) -> dict[str, Any]:
        return {"job": self.id, "stage": self.stage, "done": float(self.done), **self.subject._asdict()}

    def answer(self) -> JSONResponse:
        """Wait briefly, and return the job's result, or else its progress with status 202."""
        if not wait([self.outcome], PATIENCE).done:
            return JSONResponse(self.view, 202)
        try:
            return JSONResponse(self.outcome.result())
        except Cancelled:
            return JSONResponse({"error": "cancelled", "cancelled": True}, 409)
        except DownloadNeeded as needed:
            error = f"that needs a download of {needed.model.size}"
            return JSONResponse({"error": error, "download": vars(needed.model)}, 409)


class Jobs:
    """The app's background jobs."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = Lock()
        self._threads = ThreadPoolExecutor(16)

    def run(
        self,
        work: Callable[[Progress], Any],
        subject: Subject = Subject(),
        key: str | None = None,
        consent: Consent = Consent(),
    ) -> JSONResponse:
        """Start the work and return its first answer. A running job with the same `key` is reused."""
        with self._lock:
            running = self.running()
            job = next((job for job in running if key and job.key == key and not job.stopped), None)
            if not job:
                job = Job(subject, key, consent)
                job.outcome = self._threads.submit(_worded, work, job.report)
                recent = list(self._jobs.values())[-REMEMBERED:]
                self._jobs = {each.id: each for each in (*running, *recent, job)}
        return job.answer()

    def running(self) -> list[Job]:
        return [job for job in self._jobs.values() if not job.outcome.done()]

    def find(self, id: str) -> Job:
        """Return the job with this id, or raise `Missing`."""
        if id not in self._jobs:
            raise Missing("the app was restarted while it was working: try that again")
        return self._jobs[id]

    def close(self) -> None:
        """Stop every job, and wait until half-written files have been removed."""
        for job in self._jobs.values():
            job.stopped = job.stopped or Interrupted
        self._threads.shutdown(cancel_futures=True)


def _worded(work: Callable[[Progress], Any], progress: Progress) -> Any:
    with options_worded_by(as_control):
        return work(progress)
