"""The `storyreel` command. A module per subcommand; each imports the library only when it runs."""

import io
import sys
import warnings
from collections.abc import Iterable
from typing import Annotated, Any

import typer

from storyreel import __version__
from storyreel.cli.run_options import Command, as_flag, with_flags
from storyreel.cli.terminal import log_to_terminal, printable
from storyreel.core.errors import StoryreelError
from storyreel.core.registry import load_class
from storyreel.core.remedies import options_worded_by
from storyreel.core.signals import on_termination

# Each is the function of that name in the module beside it.
COMMANDS = {
    "demo": "demo",
    "cut": "cut",
    "render": "render",
    "transcribe": "transcribe",
    "detect": "detect",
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
        command = load_class(f"storyreel.cli.{COMMANDS[name]}:{name.replace('-', '_')}")
        app.command(name)(_on_the_terminal(command))
    return app


def _on_the_terminal(command: Command) -> Command:
    """The command with `--verbose`, and with options named as flags in its messages."""

    def run(verbose: bool, **arguments: Any) -> None:
        if verbose:
            log_to_terminal()
        with options_worded_by(as_flag):
            command(**arguments)

    verbose = Annotated[bool, typer.Option("--verbose", help="Log each stage, and how long it took.")]
    return with_flags(command, run, {"verbose": verbose}, False)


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
    on_termination(_stop)
    try:
        build_app([name for name in sys.argv[1:2] if name in COMMANDS] or COMMANDS)(prog_name="storyreel")
    except StoryreelError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))


def _stop(number: int) -> None:
    """Unwind as Ctrl-C does, so that nothing half written stays. A second signal must not cut that short."""
    on_termination(lambda number: None)
    sys.exit(128 + number)


def _fail(message: str) -> None:
    print(f"storyreel: {printable(message)}", file=sys.stderr)
    sys.exit(2)
