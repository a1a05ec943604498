"""`storyreel serve`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from storyreel.cli.terminal import printable
from storyreel.core.signals import on_termination


def serve(
    folder: Annotated[
        Path, Argument(metavar="[FOLDER]", help="Where your videos and feeds are, and where work is saved.")
    ] = Path(),
    port: Annotated[
        int | None, Option(metavar="N", min=0, max=65535, help="By default 8765, or any free one.")
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Open the app in your browser, to see a cut and steer it. Only this computer can reach it."""
    import threading
    import webbrowser

    from storyreel.web.server import address, listen, make_server

    server = make_server(folder)
    with listen(port) as listener, suppress(KeyboardInterrupt):
        url = address(listener)
        print(f"Serving {printable(str(folder.resolve()))} at {url} (Ctrl-C stops it)", flush=True)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        on_termination(lambda number: setattr(server, "should_exit", True))
        server.run([listener])
