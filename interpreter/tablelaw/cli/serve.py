"""`tablelaw serve`."""

import errno
import json
import webbrowser
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from typing import TYPE_CHECKING

import click

from tablelaw.api.faults import argument_error
from tablelaw.api.workspace import Workspace
from tablelaw.cli.output import say

if TYPE_CHECKING:
    from tablelaw.web.server import Server

_LAST_PORT = 65535
_PORTS_TRIED = 10
_SECONDS_TO_ANSWER = 5


@click.command()
@click.argument("folder", metavar="[DIR]", default=".")
@click.option(
    "--port",
    type=click.IntRange(0, _LAST_PORT),
    default=8765,
    show_default=True,
    help="0 takes any free port.",
)
@click.option(
    "--open",
    "opens",
    is_flag=True,
    help="Open the browser, at the tablelaw that has DIR if one is running.",
)
@click.option(
    "--share",
    "shares",
    is_flag=True,
    help="Let other devices on a network that you trust in by a link.",
)
def serve(folder: str, port: int, opens: bool, shares: bool) -> None:
    """The table and the workshop, in a browser. Fights and rules are saved in DIR."""
    from tablelaw.web.app import create_app
    from tablelaw.web.server import THIS_MACHINE, Server

    workspace = Workspace(folder)
    app = create_app(workspace)
    first_page = "/share" if shares else "/"
    # Someone who double-clicked cannot pick another port, so the next few are tried for them.
    for tried in range(port, _LAST_PORT + 1)[: _PORTS_TRIED if opens else 1]:
        try:
            server = Server(app, tried)
            break
        except OSError as failure:
            is_busy = failure.errno == errno.EADDRINUSE
        if opens and _serves(workspace, THIS_MACHINE, tried):
            say(f"tablelaw is already running, at http://{THIS_MACHINE}:{tried}/", bold=True)
            webbrowser.open(f"http://{THIS_MACHINE}:{tried}{first_page}")
            return
    else:
        why = "is in use, perhaps by another tablelaw" if is_busy else "cannot be opened"
        message = f"Port {port} {why}. Pick another, or use --port 0 for any free one."
        raise argument_error("port", port, message)
    with closing(server), suppress(KeyboardInterrupt):
        if shares:
            server.share()
        _greet(server, workspace)
        if opens:
            webbrowser.open(server.local.origin + first_page)
        server.wait_for_quit()


def _serves(workspace: Workspace, host: str, port: int) -> bool:
    """Whether what has this port is a tablelaw with the same folder."""
    connection = HTTPConnection(host, port, timeout=_SECONDS_TO_ANSWER)
    with closing(connection), suppress(OSError, HTTPException, ValueError):
        connection.request("GET", "/folder")
        return bool(json.load(connection.getresponse()) == {"folder": str(workspace.folder)})
    return False


def _greet(server: "Server", workspace: Workspace) -> None:
    say(f"Open {server.local.origin}/ in your browser.", bold=True)
    say(f"Fights and rules are saved in {workspace.folder}.")
    if links := server.links():
        say(f"The GM's link, for you alone: {links['gm']}")
        say(f"The players' link: {links['players']}")
        say("Click Share in the page to see them as QR codes.")
    say("To stop, click Quit in the page, or press Ctrl+C here.")
