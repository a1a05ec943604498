"""What the command shows: progress, and a plan's summary."""

import logging
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from storyreel.core.progress import Progress

if TYPE_CHECKING:
    from storyreel.core.plan import Plan

QUIET_SECONDS = 2.0


def printable(text: str) -> str:
    """One line, in which a feed's text cannot act as a terminal command."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)


def log_to_terminal() -> None:
    """Show storyreel's own log, and no library's, on standard error."""

    class OneLine(logging.Formatter):
        def format(self, record: logging.LogRecord) -> str:
            return printable(super().format(record))

    handler = logging.StreamHandler()
    handler.setFormatter(OneLine("%(relativeCreated)7.0f ms  %(message)s"))
    log = logging.getLogger("storyreel")
    log.addHandler(handler)
    log.setLevel(logging.INFO)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal. In a log or a pipe, a line now and then for work that takes long."""
    if not sys.stderr.isatty():
        yield _progress_lines()
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
    )
    with bars.Progress(
        *columns, bars.TimeElapsedColumn(), console=Console(stderr=True), transient=True
    ) as display:
        task = display.add_task("Reading", total=1.0)
        yield lambda stage, done: display.update(task, description=printable(stage), completed=done)


def _progress_lines() -> Progress:
    from time import monotonic

    last = ("", -1, monotonic())

    def report(stage: str, done: float) -> None:
        nonlocal last
        tenth, now = int(10 * done), monotonic()
        if (stage, tenth) != last[:2] and now - last[2] >= QUIET_SECONDS:
            print(f"{printable(stage)}: {done:.0%}", file=sys.stderr, flush=True)
            last = (stage, tenth, now)

    return report


def show_plan(plan: "Plan") -> None:
    from storyreel.exports.summary import clip_rows, facts, headline

    if plan.style == "highlights":
        lines = [headline(plan), "", *_columns(*clip_rows(plan))]
    else:
        from storyreel.exports.meeting_notes import markdown

        lines = re.sub(r"\\(.)", r"\1", markdown(plan)).rstrip().splitlines()
    print("\n".join(map(printable, (*lines, "", *facts(plan), *plan.notes))))


def write_outputs(plan: "Plan", outputs: Iterable[Path]) -> None:
    for output in outputs:
        with progress_bar() as progress:
            plan.save(output, progress)
        print(f"Wrote {printable(str(output))}")


def _columns(headings: list[str], rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in (headings, *rows)]
