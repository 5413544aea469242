"""Serving an application at one address, until it is closed."""

import logging
import socket
import threading
from typing import Any
from wsgiref.types import WSGIApplication

from waitress import wasyncore
from waitress.server import create_server

_THREADS = 16  # Several may be waiting for the workshop's slow work.

logging.getLogger("waitress").setLevel(logging.ERROR)


class Listener:
    def __init__(self, app: WSGIApplication, host: str, port: int) -> None:
        """Raises OSError if the port cannot be had."""
        bound = socket.create_server((host, port))
        self.port: int = bound.getsockname()[1]
        self.origin = f"http://{host}:{self.port}"
        self._sockets: dict[Any, Any] = {}
        # Looking ahead on a connection is how the server learns that a page has stopped waiting.
        self._server: Any = create_server(
            app,
            map=self._sockets,
            sockets=[bound],
            ident="tablelaw",
            threads=_THREADS,
            channel_request_lookahead=1,
        )
        self._is_open = True
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Drops every connection, and gives a step that is being saved time to finish."""
        self._is_open = False
        self._server.pull_trigger()
        self._thread.join()
        for connection in list(self._server.active_channels.values()):
            connection.handle_close()
        self._server.task_dispatcher.shutdown()
        self._server.close()

    def _serve(self) -> None:
        # waitress's own `run` can be ended only by Ctrl+C.
        while self._is_open:
            wasyncore.loop(timeout=1, map=self._sockets, count=1)
