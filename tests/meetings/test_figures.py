"""Floors under the figures of docs/results/meetings.md."""

import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples" / "meetings"
pytestmark = pytest.mark.slow


def row(script, name, *arguments):
    command = [sys.executable, EXAMPLES / script, *arguments]
    table = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    cells = next(line for line in table.splitlines() if line.startswith(f"| {name}")).split("|")[2:-1]
    return [float(cell.split()[0]) for cell in cells]


def test_ami(data):
    overlap, orphans, _ = row("evaluate_ami.py", "Default", data / "meetings" / "ami", "--only", "default")
    assert overlap >= 0.65 and orphans <= 0.25


def test_calls(data):
    assert (
        row("evaluate_calls.py", "Default", data / "meetings" / "calls" / "validation", "--brief")[0] >= 0.55
    )


def test_topics(data):
    assert row("evaluate_topics.py", "All", data / "meetings" / "topics")[1] >= 0.68
