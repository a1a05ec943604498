"""Checks for the settings of a ranker, which reach it from a user's typed text and from model files."""

from collections.abc import Collection
from dataclasses import fields
from typing import Any

from storyreel.core.errors import StoryreelError


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise StoryreelError(f"{name} cannot be {value!r}; choose one of {', '.join(choices)}")


def require_count(name: str, value: object, least: int) -> None:
    if type(value) is not int or value < least:
        raise StoryreelError(f"{name} cannot be {value!r}; give a whole number, {least} or more")


def settings_of(ranker: Any) -> dict[str, Any]:
    """The constructor arguments of a dataclass."""
    return {field.name: getattr(ranker, field.name) for field in fields(ranker) if field.init}
