"""The pages about the server itself: sharing it, and quitting it."""

import segno
from flask import (
    Blueprint,
    Response,
    abort,
    make_response,
    redirect,
    render_template,
    request,
    url_for,
)
from flask.typing import ResponseReturnValue

from tablelaw.web import served, server

pages = Blueprint("controls", __name__)


@pages.before_request
def changed_only_here() -> None:
    """A tablet that did any of this would lock itself out."""
    if request.method == "POST" and server.is_from_network():
        abort(403, "This can be done only at the computer that runs tablelaw.")


@pages.get("/share")
def sharing() -> Response:
    links = server.running().links()
    codes = {
        role: segno.make_qr(link, error="m").svg_inline(light="white", omitsize=True)
        for role, link in links.items()
    }
    response = make_response(render_template("share.html", links=links, codes=codes))
    response.cache_control.no_store = True  # Or Back would show links that no longer work.
    return response


@pages.post("/share")
def set_sharing() -> ResponseReturnValue:
    running = server.running()
    steps = {"start": running.share, "stop": running.stop_sharing, "renew": running.renew_links}
    steps.get(request.form["do"], lambda: abort(400))()
    return redirect(url_for(".sharing"), 303)


@pages.get("/quit")
def ask_to_quit() -> str:
    return render_template("quit.html", folder=served.workspace().folder)


@pages.post("/quit")
def quit_now() -> Response:
    page = render_template(
        "closed.html", heading="tablelaw has quit", advice="You can close this tab."
    )
    response = make_response(page)
    response.call_on_close(server.running().quit)
    return response


@pages.get("/folder")
def folder() -> dict[str, str]:
    """How a second `serve --open` knows that this is the one to return to."""
    return {"folder": str(served.workspace().folder)}
