"""`serve`."""

import errno
import logging
import os
import socket
from pathlib import Path

import click

from tablelaw.cli.output import say
from tablelaw.faults import Place, Source, error

_THIS_MACHINE = "127.0.0.1"


@click.command()
@click.argument("directory", metavar="[DIR]", default=".")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8765,
    show_default=True,
    help="0 takes any free port.",
)
def serve(directory: str, port: int) -> None:
    """The table and the workshop, in a browser. Fights and rules are saved in DIR."""
    from waitress.server import create_server

    from tablelaw.session.folder import Folder
    from tablelaw.web.app import create_app

    folder, listener = Folder(_existing_folder(directory)), _listener_on(port)
    server = create_server(create_app(folder), sockets=[listener], ident="tablelaw")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    say(f"Open http://{_THIS_MACHINE}:{listener.getsockname()[1]}/ in your browser.", bold=True)
    say(f"Fights and rules are saved in {folder.root}. Press Ctrl+C to stop.")
    server.run()


def _existing_folder(directory: str) -> Path:
    if not os.path.isdir(directory):  # noqa: PTH112 (Path.is_dir raises for a name too long)
        advice = "Check its name, or make it with: tablelaw init DIR"
        raise error(Place(Source("DIR", directory)), f"There is no such folder. {advice}")
    return Path(directory).resolve()


def _listener_on(port: int) -> socket.socket:
    try:
        return socket.create_server((_THIS_MACHINE, port))
    except OSError as failure:
        is_busy = failure.errno == errno.EADDRINUSE
        why = "is in use, perhaps by another tablelaw" if is_busy else "cannot be opened"
        message = f"Port {port} {why}. Pick another, or use --port 0 for any free one."
        raise error(Place(Source("--port", str(port))), message) from None
