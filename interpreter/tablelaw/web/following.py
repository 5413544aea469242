"""Where the players' link leads: their screen for whichever fight the GM last had open."""

from contextlib import suppress

from flask import Blueprint, Response, current_app, render_template, request, url_for

from tablelaw.api.faults import TablelawError
from tablelaw.web import players

pages = Blueprint("following", __name__)


@pages.after_app_request
def note_the_fight(response: Response) -> Response:
    if request.endpoint == "table.show" and response.status_code == 200 and request.view_args:
        current_app.extensions.update(fight_at_table=request.view_args["name"])
    return response


@pages.get("/players")
def show() -> str:
    return render_template("players.html", source=url_for(".now"), now=now())


@pages.get("/players/now")
def now() -> str:
    if name := current_app.extensions.get("fight_at_table"):
        with suppress(TablelawError):  # Its save has gone, which is not for players to read.
            return players.now(name)
    return render_template("players_waiting.html")
