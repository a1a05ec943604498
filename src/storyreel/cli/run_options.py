"""The fields of `Options` as flags, and flags as the words for options in messages."""

import functools
from collections.abc import Callable, Mapping
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from storyreel.pipeline.options import SPECS, Options

Command = Callable[..., None]
_TYPES: dict[str, Any] = {"text": str, "file": Path, "number": int, "list": list[str], "switch": bool}


def as_flag(name: str, value: object) -> str:
    flag = f"--{name.replace('_', '-')}"
    if isinstance(value, Mapping):
        return " ".join(f"{flag} {key}={each}" for key, each in value.items())
    return flag if value is None else f"{flag} {value}"


def flag(name: str) -> Any:
    """Return the description of this option's flag, for an annotation."""
    return Option(metavar=SPECS[name].metavar or None, help=SPECS[name].help)


def takes_options(*names: str) -> Callable[[Command], Command]:
    """Give a command a flag for each named option, or for all, and pass it them as `options`."""
    names = names or tuple(SPECS)

    def decorate(command: Command) -> Command:
        def run(**arguments: Any) -> None:
            given = {name: value for name in names if (value := arguments.pop(name)) is not None}
            command(options=Options(**given), **arguments)

        flags = {name: Annotated[_TYPES[SPECS[name].kind] | None, flag(name)] for name in names}
        return with_flags(command, run, flags, None)

    return decorate


def with_flags(command: Command, run: Command, flags: Mapping[str, Any], default: object) -> Command:
    """Return `run` with the command's name, help and parameters, and these further flags."""
    own = [each for each in signature(command).parameters.values() if each.name != "options"]
    more = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=flags[name]) for name in flags
    ]
    wrapped: Any = functools.wraps(command)(run)
    wrapped.__signature__ = signature(command).replace(parameters=[*own, *more])
    wrapped.__annotations__ = {each.name: each.annotation for each in (*own, *more)}
    return wrapped
