"""Bringing in a latecomer."""

from collections.abc import Sequence

from flask import request
from flask.typing import ResponseReturnValue

from tablelaw.api.faults import Fault
from tablelaw.api.session import WRITTEN_OUT, Session
from tablelaw.web import forms
from tablelaw.web.fight_pages import blueprint, change, opened, page

pages = blueprint("join")


@pages.get("/join")
def form(name: str, faults: Sequence[Fault] = ()) -> str:
    fight = opened(name)
    side_of = {each: side for side, members in fight.sides.items() for each in members}
    like = _like() if _like() in side_of else ""
    stem, _, number = like.rpartition(" ")
    start = {"like": like, "name": stem if number.isdecimal() else "", "side": side_of.get(like)}
    fields = fight.latecomer_fields(like)
    edits = {f"field:{key}": text for key, text in forms.edits(request.form, fields).items()}
    typed_in = {key: request.form[key] for key in ("name", "side") if key in request.form}
    return page("join.html", name, fight, faults, fields=fields, typed_in=start | typed_in | edits)


@pages.post("/join")
def join(name: str) -> ResponseReturnValue:
    return change(name, _join, form)


def _like() -> str:
    return request.form.get("like", request.args.get("like", ""))


def _join(fight: Session) -> None:
    """The sheet that was picked counts, even if the page had no time to show it."""
    fields = fight.latecomer_fields(_like())
    held = forms.values_in(fields)
    edits = forms.edits(request.form, fields)
    written_out = {
        key.partition(".")[0] for key in edits if "." in key or edits[key] == WRITTEN_OUT
    }
    # An entry of their own goes in whole, with the columns that were not typed.
    columns = {key: text for key, text in held.items() if key.rpartition(".")[0] in written_out}
    sheet = {
        key: text
        for key, text in forms.without_idle_columns(columns | edits, held).items()
        if text != WRITTEN_OUT and (text or (key in held and "." not in key))
    }
    fight.join(request.form["name"], request.form["side"], sheet, like=_like())
