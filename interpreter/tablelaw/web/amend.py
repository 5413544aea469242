"""Changing an earlier answer: the old question, then what would differ, then the amendment."""

from collections.abc import Sequence
from functools import partial

from flask import request
from flask.typing import ResponseReturnValue

from tablelaw.api.faults import NOWHERE, Fault, TablelawError, error
from tablelaw.api.saved_fights import OutOfDateError, require_current
from tablelaw.api.session import ActionQuestion, Differences, RollQuestion, Session
from tablelaw.web import forms
from tablelaw.web.fight_pages import blueprint, change, moment_posted, opened, page

pages = blueprint("amend")


@pages.get("/amend")
def form(name: str, faults: Sequence[Fault] = (), differences: Differences | None = None) -> str:
    fight = opened(name)
    question = fight.question_at(_number())
    # After another amendment, this number may be that of another question.
    is_for_it = request.method == "POST" and request.form.get("asked") in (None, question.text)
    typed_in = forms.posted(request.form) if is_for_it else forms.earlier_form(question)
    shown = {"question": question, "typed_in": typed_in, "differences": differences}
    return page("amend.html", name, fight, faults, **shown)


@pages.post("/amend")
def amend(name: str) -> ResponseReturnValue:
    if "commit" in request.form:
        return change(name, lambda fight: _amend(fight, preview=False), form)
    try:
        require_current(fight := opened(name), *moment_posted())
        return form(name, (), _amend(fight, preview=True))
    except TablelawError as raised:
        return form(name, raised.faults), 409 if isinstance(raised, OutOfDateError) else 422


def _number() -> int:
    return request.args.get("answer", -1, int)


def _amend(fight: Session, preview: bool) -> Differences:
    number = _number()
    given = request.form
    question = fight.question_at(number)
    amend = partial(fight.amend, number, preview=preview, always=forms.always_in(given))
    if given.get("leave") or "pass" in given:
        return amend(passes="pass" in given)
    if isinstance(question, ActionQuestion):
        action, target, options = forms.plan_in(given)
        return amend(action, target=target, options=options)
    if isinstance(question, RollQuestion):
        score, faces = forms.roll_in(given, question)
        if not (score or faces):
            raise error(NOWHERE, "Type what the dice showed, or let the page roll them.")
        return amend(score, faces=faces)
    return amend(given.get("answer", ""))
