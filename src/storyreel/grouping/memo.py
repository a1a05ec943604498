"""Remembering each example's counts, so that leave-one-out only has to add them up."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar
from weakref import finalize

from storyreel.core.timeline import Example

T = TypeVar("T")

_remembered: dict[int, dict[str, tuple[object, Any]]] = {}


def per_example(examples: Sequence[Example], count: Callable[[Example], T], key: object = None) -> list[T]:
    """Return `count(example)` for each example. `key` holds everything else that the result depends on.

    The last result is kept for as long as its example lives, so callers must not change it.
    """
    job = f"{count.__module__}.{count.__qualname__}"
    results = []
    for example in examples:
        if id(example) not in _remembered:
            _remembered[id(example)] = {}
            finalize(example, _remembered.pop, id(example))
        jobs = _remembered[id(example)]
        if job not in jobs or jobs[job][0] != key:
            jobs[job] = key, count(example)
        results.append(jobs[job][1])
    return results
