"""Logging how long each stage of a run takes."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter


@contextmanager
def logged(log: logging.Logger, stage: str) -> Iterator[None]:
    """Log the stage with its duration once the block has finished."""
    began = perf_counter()
    yield
    log.info("%s: %.2f s", stage, perf_counter() - began)
