"""How a message names an option. Each front words it for its own users."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

OptionWording = Callable[[str, object], str]
"""From an option's name in Python, and a value or None, to the words for it."""


def _as_keyword(name: str, value: object) -> str:
    return f"`{name}`" if value is None else f"`{name}={value!r}`"


_wording: ContextVar[OptionWording] = ContextVar("wording", default=_as_keyword)


def option(name: str, value: object = None) -> str:
    """Return the words for an option in a message: a keyword, a flag or the label of a control."""
    return _wording.get()(name, value)


@contextmanager
def options_worded_by(wording: OptionWording) -> Iterator[None]:
    """Word the options in every message that this thread makes inside the block."""
    token = _wording.set(wording)
    try:
        yield
    finally:
        _wording.reset(token)
