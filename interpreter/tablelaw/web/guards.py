"""Who is answered: this machine's own pages, and devices that came in by a shared link."""

import re

from flask import abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from tablelaw.web import server

_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]+)?", re.IGNORECASE)
_READING = ("GET", "HEAD")
_OPEN_TO_PLAYERS = (
    *("/players", "/players/now"),
    *("/static/icon.svg", "/static/page.css", "/static/table.css", "/static/players.js"),
)


def require_link() -> ResponseReturnValue | None:
    """A link's secret moves into a cookie, so that it does not stay on show in the address."""
    if not server.is_from_network():
        return None
    running = server.running()
    cookie = f"tablelaw-{running.local.port}"  # Browsers do not keep cookies apart by port.
    in_link = request.args.get("secret")
    role = running.role_of(in_link or request.cookies.get(cookie, ""))
    if role is None:
        return _refusal("This needs a new link", "Ask the GM for the code under Share.")
    if role == "players" and not (request.method in _READING and request.path in _OPEN_TO_PLAYERS):
        return _refusal("This page is the GM's", "Your link gives only the players' screen.")
    if in_link:
        response = redirect(server.FIRST_PAGE[role], 303)
        response.set_cookie(cookie, in_link, httponly=True, samesite="Lax")
        return response
    return None


def refuse_strangers() -> None:
    origin = f"http://{request.headers.get('Host', '')}"
    if not server.is_from_network():
        if not _OWN_HOST.fullmatch(request.headers.get("Host", "")):
            abort(403, "tablelaw answers only at 127.0.0.1 and localhost.")
    elif not (shared := server.running().shared) or origin != shared.origin:
        abort(403, "tablelaw answers only at the address in its link.")
    if request.method not in _READING and _comes_from_elsewhere(origin):
        abort(403, "Only tablelaw's own pages can change anything here.")


def _comes_from_elsewhere(own_origin: str) -> bool:
    """A browser sends at least one of these with a post. A script on this machine need not."""
    headers = request.headers
    return (
        headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")
        or headers.get("Origin", own_origin) != own_origin
        or not f"{headers.get('Referer', own_origin)}/".startswith(f"{own_origin}/")
    )


def _refusal(heading: str, advice: str) -> tuple[str, int]:
    return render_template("closed.html", heading=heading, advice=advice), 403
