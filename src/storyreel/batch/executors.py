"""Where tasks run: on this machine's cores, or on a Dask cluster that sees the same files."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, ProcessPoolExecutor
from contextlib import contextmanager

from storyreel.core.errors import StoryreelError, missing_extra
from storyreel.core.remedies import option
from storyreel.core.signals import on_termination
from storyreel.storage.files import abandon_writing
from storyreel.video.workers import cores

_CONNECT_SECONDS, _WORKER_SECONDS = 20, 120
_MOST_ON_WINDOWS = 61


@contextmanager
def local(workers: int | None) -> Iterator[Executor]:
    """Yield a pool of `workers` processes, or of one for each core. Each task's codecs use one thread."""
    workers = workers or cores()
    if sys.platform == "win32":
        workers = min(workers, _MOST_ON_WINDOWS)
    executor = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield executor
    except BrokenExecutor:
        raise StoryreelError(
            "a worker was killed, perhaps for memory: "
            f"run the batch again, with fewer {option('workers')}, to resume"
        ) from None
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def cluster(address: str) -> Iterator[Executor]:
    """Yield an executor for the Dask cluster at this address."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise missing_extra("cluster", option("scheduler")) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise StoryreelError(
            f"no Dask scheduler answers at {address}: start `dask scheduler` and give its address"
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise StoryreelError(f"the scheduler has no workers: start `dask worker {address}`") from None
        try:
            yield client.get_executor(pure=False)
        except (KilledWorker, CancelledError):
            raise StoryreelError(
                "the cluster lost its scheduler, or one task kept ending its workers: "
                "read their logs, then run the batch again to resume"
            ) from None


def _follow_parent() -> None:
    """Make this worker ignore Ctrl-C, which the parent handles, and exit tidily if either is ended."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def leave(*_: object) -> None:
        abandon_writing()
        os._exit(1)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            leave()

    on_termination(leave)
    threading.Thread(target=wait, daemon=True).start()
