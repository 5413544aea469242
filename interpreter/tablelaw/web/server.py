"""The running server: always for this machine, and for the network while the GM shares it."""

import logging
import secrets
import socket
import threading
from collections.abc import Iterable
from typing import Any, Literal, cast
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, abort, current_app, request
from waitress import wasyncore
from waitress.server import create_server

from tablelaw.api.faults import NOWHERE, error

Role = Literal["gm", "players"]

THIS_MACHINE = "127.0.0.1"
FIRST_PAGE: dict[Role, str] = {"gm": "/", "players": "/players"}
_SECRET_BYTES = 16
_FROM_NETWORK = "tablelaw.from_network"
_SOMEWHERE_ELSE = ("203.0.113.1", 9)  # Reserved for examples, so it is on no real network.
_SECONDS_BETWEEN_LOOKS = 0.2


class Server:
    def __init__(self, app: Flask, port: int) -> None:
        """Raises OSError if the port cannot be had."""
        app.extensions.update(server=self)
        self._app = app
        self._lock = threading.Lock()
        self._is_told_to_quit = threading.Event()
        self._secrets: dict[Role, str] = {}
        self.shared: Listener | None = None
        self.local = Listener(app, THIS_MACHINE, port)

    def share(self) -> None:
        """With new links, unless it is shared already."""
        with self._lock:
            if self.shared:
                return
            self.renew_links()
            try:
                self.shared = Listener(self._answer_network, network_address(), self.local.port)
            except OSError as failure:
                problem = f"tablelaw cannot be shared: {failure.strerror}."
                raise error(NOWHERE, f"{problem} Is this computer on a network?") from None

    def stop_sharing(self) -> None:
        with self._lock:
            if shared := self.shared:
                self.shared = None
                shared.close()

    def renew_links(self) -> None:
        self._secrets = {role: secrets.token_hex(_SECRET_BYTES) for role in FIRST_PAGE}

    def links(self) -> dict[Role, str]:
        """Empty unless it is shared."""
        if not (shared := self.shared):
            return {}
        return {
            role: f"{shared.origin}{FIRST_PAGE[role]}?secret={secret}"
            for role, secret in self._secrets.items()
        }

    def role_of(self, offered: str) -> Role | None:
        for role, secret in self._secrets.items():
            if secrets.compare_digest(offered.encode(), secret.encode()):
                return role
        return None

    def quit(self) -> None:
        self._is_told_to_quit.set()

    def wait_for_quit(self) -> None:
        # On Windows, Ctrl+C cannot break into a wait that has no end.
        while not self._is_told_to_quit.wait(_SECONDS_BETWEEN_LOOKS):
            pass

    def close(self) -> None:
        self.stop_sharing()
        self.local.close()

    def _answer_network(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        return self._app({**environ, _FROM_NETWORK: True}, start)


def network_address() -> str:
    """This machine's, on the network that it would use to reach others. Nothing is sent."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(_SOMEWHERE_ELSE)
        return cast(str, probe.getsockname()[0])


def running() -> Server:
    """The one that has this request. A worker's copy of the application has none."""
    return cast(Server, current_app.extensions.get("server") or abort(404))


def is_from_network() -> bool:
    """By the socket that the request came in at, which no header can change."""
    return _FROM_NETWORK in request.environ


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
