"""The `storyreel` command. A module per subcommand; each imports the library only when it runs."""

import io
import sys
import warnings
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

import typer

from storyreel import __version__
from storyreel.cli.terminal import printable
from storyreel.core.errors import StoryreelError

# Each is the function of that name in the module beside it.
COMMANDS = {
    "demo": "demo",
    "cut": "cut",
    "render": "render",
    "themes": "themes",
    "serve": "serve",
    "batch": "batch",
    "train": "train",
    "evaluate": "evaluate",
    "ontology": "ontology",
    "propose-mapping": "mapping",
}


def build_app(names: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    app.callback()(_about)
    for name in names:
        app.command(name)(getattr(import_module(f"storyreel.cli.{COMMANDS[name]}"), name.replace("-", "_")))
    return app


def _print_version(asked: bool) -> None:
    if asked:
        print(f"storyreel {__version__}")
        raise typer.Exit


def _about(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Personal highlights of a match, a meeting or any long video."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal can show every name.
    warnings.formatwarning = lambda message, *_, **__: f"storyreel: {printable(str(message))}\n"
    try:
        build_app([name for name in sys.argv[1:2] if name in COMMANDS] or COMMANDS)(prog_name="storyreel")
    except StoryreelError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))


def _fail(message: str) -> None:
    print(f"storyreel: {printable(message)}", file=sys.stderr)
    sys.exit(2)
