"""The players' screen, and the GM's say over what it and the table show."""

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from tablelaw.api.faults import TablelawError
from tablelaw.api.session import ScreenSettings
from tablelaw.web import served
from tablelaw.web.fight_pages import blueprint, opened, page
from tablelaw.web.wheel import wheel_of

pages = blueprint("players")


@pages.get("/players")
def show(name: str) -> str:
    return render_template("players.html", source=url_for(".now", name=name), now=now(name))


@pages.get("/players/now")
def now(name: str) -> str:
    """The template gets the view and never the fight, so it cannot show what is hidden."""
    fight = served.workspace().fights.latest_after(name)
    try:
        view = fight.players_view
    except TablelawError:  # A message would quote the rules. The GM's own screen has it.
        return render_template("players_now.html", title=fight.title, view=None)
    return render_template(
        "players_now.html", title=fight.title, view=view, wheel=wheel_of(view.board)
    )


@pages.get("/screens")
def settings(name: str) -> str:
    return page("screens.html", name, opened(name), ())


@pages.post("/screens")
def set_screens(name: str) -> ResponseReturnValue:
    form = request.form
    switches = (key in form for key in ("shows_foes_numbers", "shows_chances", "offers_advice"))
    with served.workspace().fights.changing(name, fight_id=form.get("fight")) as fight:
        fight.set_screens(ScreenSettings(tuple(form.getlist("players")), *switches))
    return redirect(url_for("table.show", name=name), 303)
