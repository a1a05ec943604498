"""The signals by which a process is asked to end."""

import signal
from collections.abc import Callable


def on_termination(handler: Callable[[int], object]) -> None:
    """Call `handler` with the number of a SIGTERM or SIGHUP, unless it is ignored, as under `nohup`."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP.
        if number and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda number, frame: handler(number))
