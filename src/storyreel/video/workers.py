"""Sharing work among cores, with few open files and little waiting in memory."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future
from typing import Self, TypeVar

from av.container import InputContainer

from storyreel.video.container import open_media
from storyreel.video.probe import Source

Item = TypeVar("Item")
Result = TypeVar("Result")


class Reader:
    """Keeps each thread's latest source open, since opening a long MP4 reads its whole index."""

    def __init__(self, threads: int = 1) -> None:
        self.threads = threads
        """How many threads each decoder and encoder may use."""
        self._open: dict[int, tuple[Source, InputContainer]] = {}

    def container(self, source: Source) -> InputContainer:
        """Return an open container for the source, for use by this thread only."""
        source.require_unchanged()
        thread = threading.get_ident()
        if thread in self._open and self._open[thread][0] != source:
            self._open.pop(thread)[1].close()
        if thread not in self._open:
            self._open[thread] = source, open_media(source.path)
        return self._open[thread][1]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        sources = [source for source, _ in self._open.values()]
        self.close()
        if isinstance(error, Exception):  # A file that changes as it is read can cause any error.
            for source in sources:
                source.require_unchanged()

    def close(self) -> None:
        """Close every open container."""
        while self._open:
            self._open.popitem()[1][1].close()


def cores() -> int:
    """Return how many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(
    executor: Executor, work: Callable[[Item], Result], items: Iterable[Item], ahead: int
) -> Generator[Result, None, None]:
    """Yield `work(item)` in order, like `Executor.map`, with at most `ahead` items begun in advance."""
    begun: deque[Future[Result]] = deque()
    try:
        for item in items:
            begun.append(executor.submit(work, item))
            if len(begun) > ahead:
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()
    finally:
        for future in begun:
            future.cancel()
