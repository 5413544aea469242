"""Saving those who are left, for the next encounter."""

from collections.abc import Sequence

from flask import request
from flask.typing import ResponseReturnValue

from tablelaw.api.faults import Fault, TablelawError
from tablelaw.api.session_saves import OutOfDateError, require_current
from tablelaw.web import served
from tablelaw.web.fight_pages import blueprint, moment_posted, opened, page

pages = blueprint("survivors")


@pages.get("/survivors")
def form(name: str, faults: Sequence[Fault] = (), file: str = "") -> str:
    fight = opened(name)
    fighters, state = fight.board.fighters, fight.lasting_state
    ticked = {
        "character": [it.name for it in fighters if not it.is_out],
        "state": [it for it in state if state[it]],
    }
    if request.method == "POST":
        ticked = {key: request.form.getlist(key) for key in ticked}
    shown = {"fighters": fighters, "state": state, "ticked": ticked, "file": file}
    return page("survivors.html", name, fight, faults, **shown)


@pages.post("/survivors")
def save(name: str) -> ResponseReturnValue:
    fight, chosen = opened(name), map(request.form.getlist, ("character", "state"))
    try:
        require_current(fight, *moment_posted())
        return form(name, (), served.workspace().fights.save_survivors(fight, *chosen))
    except TablelawError as raised:
        return form(name, raised.faults), 409 if isinstance(raised, OutOfDateError) else 422
