"""Work that may take long. It answers at once when it can; otherwise the page follows it, or cancels it."""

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
    """Not an Exception, so that no handler of bad input mistakes it for one."""


class Job:
    def __init__(self, key: str | None) -> None:
        self.id, self.key = uuid.uuid4().hex, key
        self.stage, self.done, self.cancelled = "", 0.0, False
        self.outcome: Future[Any] = Future()

    def report(self, stage: str, done: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.stage, self.done = stage, done

    def answer(self) -> JSONResponse:
        if not wait([self.outcome], PATIENCE).done:
            return JSONResponse({"job": self.id, "stage": self.stage, "done": float(self.done)}, 202)
        try:
            return JSONResponse(self.outcome.result())
        except Cancelled:
            return JSONResponse({"error": "cancelled", "cancelled": True}, 409)


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = Lock()
        self._threads = ThreadPoolExecutor(16)

    def run(self, work: Callable[[Progress], Any], key: str | None = None) -> JSONResponse:
        """Work with the same `key` that is still running is joined, as after a reload."""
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
        if id not in self._jobs:
            raise Missing("the app was restarted while it was working: reload this page")
        return self._jobs[id]

    def close(self) -> None:
        """Cancel everything, and wait until half-written files have been taken away."""
        for job in self._jobs.values():
            job.cancelled = True
        self._threads.shutdown(cancel_futures=True)
