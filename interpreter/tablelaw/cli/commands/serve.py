"""`tablelaw serve`."""

import errno
import logging
import socket

import click

from tablelaw.api.faults import argument_error
from tablelaw.api.workspace import Workspace
from tablelaw.cli.output import say

_THIS_MACHINE = "127.0.0.1"
_THREADS = 16  # Several may be waiting for the workshop's slow work.


@click.command()
@click.argument("folder", metavar="[DIR]", default=".")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8765,
    show_default=True,
    help="0 takes any free port.",
)
def serve(folder: str, port: int) -> None:
    """The table and the workshop, in a browser. Fights and rules are saved in DIR."""
    from waitress.server import create_server

    from tablelaw.web.app import create_app

    workspace = Workspace(folder)
    listener = _listener_on(port)
    # Looking ahead on a connection is how the server learns that a page has stopped waiting.
    server = create_server(
        create_app(workspace),
        sockets=[listener],
        ident="tablelaw",
        threads=_THREADS,
        channel_request_lookahead=1,
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    say(f"Open http://{_THIS_MACHINE}:{listener.getsockname()[1]}/ in your browser.", bold=True)
    say(f"Fights and rules are saved in {workspace.folder}. Press Ctrl+C to stop.")
    server.run()


def _listener_on(port: int) -> socket.socket:
    try:
        return socket.create_server((_THIS_MACHINE, port))
    except OSError as failure:
        is_busy = failure.errno == errno.EADDRINUSE
        why = "is in use, perhaps by another tablelaw" if is_busy else "cannot be opened"
        message = f"Port {port} {why}. Pick another, or use --port 0 for any free one."
        raise argument_error("port", port, message) from None
