"""What is not asked: who is left to the rules, and the answers for always."""

from flask import request
from flask.typing import ResponseReturnValue

from tablelaw.api.session import Session
from tablelaw.web import table
from tablelaw.web.fight_pages import blueprint, change

pages = blueprint("orders")


@pages.post("/orders")
def give(name: str) -> ResponseReturnValue:
    return change(name, _give, table.show)


def _give(fight: Session) -> None:
    form = request.form
    if "leave_to_rules" in form:
        fight.leave_to_rules(form["leave_to_rules"])
    elif "take_back" in form:
        fight.take_back(form["take_back"])
    elif "asks_less" in form:
        fight.ask_less(form["asks_less"] == "yes")
    else:
        for always in fight.orders.always:
            if str(always) == form["ask_again"]:
                fight.ask_again(always)


@pages.post("/spend")
def spend(name: str) -> ResponseReturnValue:
    """Takes up an offer beside a result, or answers it for always."""
    return change(name, _spend, table.show)


def _spend(fight: Session) -> None:
    form = request.form
    how = next((key for key in ("always", "never") if key in form), "once")
    answer = "no" if how == "never" else "yes"
    fight.amend(form.get(how, -1, int), answer, always=None if how == "once" else "them")
