"""Running storyreel and its peers as whole processes."""

import os
import subprocess
import sys
import threading
import time
import venv
from pathlib import Path
from typing import NamedTuple

from sources import SCRATCH

STORYREEL = (sys.executable, "-m", "storyreel")


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak memory of its largest process."""


def run(*command: object, cold: Path | None = None, limit: float = 600) -> Run:
    """Time a command, for up to `limit` seconds. The file `cold` is first dropped from the page cache."""
    if cold and hasattr(os, "posix_fadvise"):
        with cold.open("rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    log = SCRATCH / "last-command.log"
    began = time.perf_counter()
    with log.open("w") as output:
        process = subprocess.Popen([*map(str, command)], stdout=output, stderr=output)
        timer = threading.Timer(limit, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        timer.cancel()
    if status and time.perf_counter() - began < limit:
        raise SystemExit(f"{command} failed:\n{log.read_text()[-2000:]}")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Run(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)


def smartcut(video: Path, ranges: list[tuple[float, float]], output: Path) -> tuple[object, ...]:
    """The command for smartcut 1.7, which is installed in an environment of its own on first use."""
    folder = SCRATCH / "smartcut-1.7"
    if not (folder / "bin" / "smartcut").exists():
        venv.create(folder, with_pip=True)
        subprocess.run([folder / "bin" / "pip", "install", "--quiet", "smartcut==1.7"], check=True)
    kept = ",".join(f"{time:.6f}" for pair in ranges for time in pair)
    return folder / "bin" / "smartcut", video, output, "--keep", kept
