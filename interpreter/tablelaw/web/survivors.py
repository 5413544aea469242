"""Saving those who are left, for the next encounter."""

from collections.abc import Sequence

from flask import request
from flask.typing import ResponseReturnValue

from tablelaw.api.faults import Fault, TablelawError
from tablelaw.api.saved_fights import OutOfDateError, require_current
from tablelaw.web import served
from tablelaw.web.fight_pages import blueprint, moment_posted, opened, page

pages = blueprint("survivors")


@pages.get("/survivors")
def form(name: str, faults: Sequence[Fault] = (), file: str = "") -> str:
    fight = opened(name)
    fighters = fight.board.fighters
    state = fight.lasting_state
    side = fight.screens.players[0]
    ticked = {
        "character": [each.name for each in fighters if each.side == side and not each.is_out],
        "state": [name for name in state if state[name]],
    }
    if request.method == "POST":
        ticked = {key: request.form.getlist(key) for key in ticked}
    sides: dict[str, list[str]] = {}
    for fighter in (each for each in fighters if each.name in ticked["character"]):
        sides.setdefault(fighter.side, []).append(fighter.name)
    shown = {"fighters": fighters, "state": state, "ticked": ticked, "file": file, "sides": sides}
    return page("survivors.html", name, fight, faults, **shown)


@pages.post("/survivors")
def save(name: str) -> ResponseReturnValue:
    fight = opened(name)
    chosen = map(request.form.getlist, ("character", "state"))
    try:
        require_current(fight, *moment_posted())
        return form(name, (), served.workspace().fights.save_survivors(fight, *chosen))
    except TablelawError as raised:
        return form(name, raised.faults), 409 if isinstance(raised, OutOfDateError) else 422
