"""Long-running work. A quick job answers at once, and the page polls or cancels a slow one."""

import uuid
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Lock
from typing import Any

from fastapi.responses import JSONResponse

from storyreel.core.progress import Progress
from storyreel.web.workspace.folder import Missing

PATIENCE = 0.4
"""Seconds that a request waits for its work before it reports progress instead."""
REMEMBERED = 64


class Cancelled(BaseException):
    """Raised inside a cancelled job. It is not an `Exception`, so handlers of bad input do not catch it."""


class Job:
    """One piece of background work, with its progress."""

    def __init__(self, key: str | None) -> None:
        self.id, self.key = uuid.uuid4().hex, key
        self.stage, self.done, self.cancelled = "", 0.0, False
        self.outcome: Future[Any] = Future()

    def report(self, stage: str, done: float) -> None:
        """Record the job's progress. Raises `Cancelled` if the job has been cancelled."""
        if self.cancelled:
            raise Cancelled
        self.stage, self.done = stage, done

    def answer(self) -> JSONResponse:
        """Wait briefly, and return the job's result, or else its progress with status 202."""
        if not wait([self.outcome], PATIENCE).done:
            return JSONResponse({"job": self.id, "stage": self.stage, "done": float(self.done)}, 202)
        try:
            return JSONResponse(self.outcome.result())
        except Cancelled:
            return JSONResponse({"error": "cancelled", "cancelled": True}, 409)


class Jobs:
    """The app's background jobs."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = Lock()
        self._threads = ThreadPoolExecutor(16)

    def run(self, work: Callable[[Progress], Any], key: str | None = None) -> JSONResponse:
        """Start the work and return its first answer. A running job with the same `key` is reused."""
        with self._lock:
            running = [job for job in self._jobs.values() if not job.outcome.done()]
            job = next((job for job in running if key and job.key == key and not job.cancelled), None)
            if not job:
                job = Job(key)
                job.outcome = self._threads.submit(work, job.report)
                recent = list(self._jobs.values())[-REMEMBERED:]
                self._jobs = {each.id: each for each in (*running, *recent, job)}
        return job.answer()

    def find(self, id: str) -> Job:
        """Return the job with this id, or raise `Missing`."""
        if id not in self._jobs:
            raise Missing("the app was restarted while it was working: reload this page")
        return self._jobs[id]

    def close(self) -> None:
        """Cancel every job, and wait until half-written files have been removed."""
        for job in self._jobs.values():
            job.cancelled = True
        self._threads.shutdown(cancel_futures=True)
