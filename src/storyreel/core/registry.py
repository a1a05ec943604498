"""Tables of parts by name. A part is imported only when it is used, so a run pays for no other."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from storyreel.core.errors import StoryreelError


def load_part(table: Mapping[str, str], name: str, kind: str) -> Any:
    """Return the class that the table gives for this name. `kind` is what an error calls it."""
    if name not in table:
        raise StoryreelError(f"there is no {kind} called {name!r}: choose one of {', '.join(table)}")
    return load_class(table[name])


def load_class(address: str) -> Any:
    """Return the class at "module:Class"."""
    module, attribute = address.split(":")
    return getattr(import_module(module), attribute)
