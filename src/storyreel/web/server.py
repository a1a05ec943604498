"""Serving the app on loopback."""

import errno
import socket
from pathlib import Path

import uvicorn

from storyreel.core.errors import StoryreelError
from storyreel.core.remedies import option
from storyreel.web.app import create_app

HOST, USUAL_PORT = "127.0.0.1", 8765


def listen(port: int | None) -> socket.socket:
    """Return a loopback socket on `port`. With no port, it uses the usual one, or else any free one."""
    try:
        listener = socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        why = "is in use" if error.errno == errno.EADDRINUSE else "is not allowed"
        raise StoryreelError(
            f"port {port} {why}: choose another with {option('port')}, or leave it out"
        ) from None
    # Without this, every answer waits some 40 ms for the acknowledgement of its own headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    """Return the URL of the app on this socket."""
    return f"http://{HOST}:{listener.getsockname()[1]}/"


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # A paused player holds its connection open, and would be waited for.
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


def make_server(folder: Path) -> uvicorn.Server:
    """Return a server for the folder. Start it with `.run([listener])`."""
    settings = uvicorn.Config(
        create_app(folder), log_level="warning", proxy_headers=False, ws="none", timeout_graceful_shutdown=5
    )
    return _Server(settings)
