"""Writes docs/reference/commands.md from the command's own help: `python tests/support/reference.py`."""

from pathlib import Path

from typer.main import get_command

from storyreel.cli import build_app

PAGE = Path(__file__).parents[2] / "docs" / "reference" / "commands.md"
OPENING = """# Commands

The exit status is 0 on success, and 2 on bad input, with one line that names the cause.
`batch` gives 1 if some viewers failed.
A time is written `83`, `1:23`, `1:02:03.5` or `3m`.
`python tests/support/reference.py` writes this page from `--help`.
"""


def reference():
    lines = [OPENING]
    for name, command in get_command(build_app()).commands.items():
        rows = [f"| `{_usage(parameter)}` | {parameter.help} |" for parameter in command.params]
        lines += [f"## {name}\n", f"{command.help}\n", *(["| | |", "|---|---|", *rows, ""] if rows else [])]
    return "\n".join(lines)


def _usage(parameter):
    if not parameter.opts[0].startswith("-"):
        return parameter.metavar or parameter.name.upper()
    return f"{parameter.opts[0]} {parameter.metavar or ''}".strip()


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
