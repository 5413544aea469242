"""Correcting a character, or the fight as a whole."""

from collections.abc import Sequence

from flask import request
from flask.typing import ResponseReturnValue

from tablelaw.api.faults import Fault
from tablelaw.api.session import Session
from tablelaw.web import forms
from tablelaw.web.fight_pages import blueprint, change, opened, page

pages = blueprint("correct")


@pages.get("/correct")
def form(name: str, faults: Sequence[Fault] = ()) -> str:
    """Only what was edited comes back with a refusal. The rest shows how things now stand."""
    fight = opened(name)
    character = request.args.get("character", "")
    fields = fight.fields(character)
    typed_in = {f"field:{key}": text for key, text in forms.edits(request.form, fields).items()}
    shown = {"character": character, "fields": fields, "typed_in": typed_in}
    return page("correct.html", name, fight, faults, **shown)


@pages.post("/correct")
def correct(name: str) -> ResponseReturnValue:
    return change(name, _correct, form)


def _correct(fight: Session) -> None:
    character = request.args.get("character", "")
    fields = fight.fields(character)
    edits = forms.edits(request.form, fields)
    fight.correct(character, forms.without_idle_columns(edits, forms.values_in(fields)))
