"""Giving a character a condition, and lifting one."""

from typing import cast

from flask import request
from flask.typing import ResponseReturnValue

from tablelaw.api.session import MadeUpLasts, Session
from tablelaw.web import table
from tablelaw.web.fight_pages import blueprint, change

pages = blueprint("conditions")


@pages.post("/conditions")
def give_or_lift(name: str) -> ResponseReturnValue:
    return change(name, _give_or_lift, table.show)


def _give_or_lift(fight: Session) -> None:
    form = request.form
    character = form["character"]
    if "lift" in form:
        fight.lift(character, form["lift"])
    elif "give" in form:
        fight.give(character, form["give"], by=form.get("by"))
    else:
        lasts = cast(MadeUpLasts, form["lasts"])
        fight.give(character, form["made_up"], lasts=lasts, amount=form.get("amount"))
