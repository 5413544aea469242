"""Breaking into a fight: amending an answer, corrections, conditions and latecomers."""

from collections.abc import Sequence
from functools import partial
from typing import cast

from flask import request
from flask.typing import ResponseReturnValue

from tablelaw.api.faults import NOWHERE, Fault, TablelawError, error
from tablelaw.api.saved_fights import require_current
from tablelaw.api.session import (
    WRITTEN_OUT,
    ActionQuestion,
    Differences,
    MadeUpLasts,
    RollQuestion,
    Session,
)
from tablelaw.api.text import stem_and_number
from tablelaw.web import forms, table
from tablelaw.web.fight_pages import blueprint, change, moment_posted, opened, page, status_of

pages = blueprint("breaking_in")


@pages.get("/amend")
def amend_form(
    name: str, faults: Sequence[Fault] = (), differences: Differences | None = None
) -> str:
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
        return change(name, lambda fight: _amend(fight, preview=False), amend_form)
    try:
        require_current(fight := opened(name), *moment_posted())
        return amend_form(name, (), _amend(fight, preview=True))
    except TablelawError as raised:
        return amend_form(name, raised.faults), status_of(raised)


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


@pages.get("/correct")
def correct_form(name: str, faults: Sequence[Fault] = ()) -> str:
    """Only what was edited comes back with a refusal. The rest shows how things now stand."""
    fight = opened(name)
    character = request.args.get("character", "")
    fields = fight.fields(character)
    typed_in = {f"field:{key}": text for key, text in forms.edits(request.form, fields).items()}
    shown = {"character": character, "fields": fields, "typed_in": typed_in}
    return page("correct.html", name, fight, faults, **shown)


@pages.post("/correct")
def correct(name: str) -> ResponseReturnValue:
    return change(name, _correct, correct_form)


def _correct(fight: Session) -> None:
    character = request.args.get("character", "")
    fields = fight.fields(character)
    edits = forms.edits(request.form, fields)
    fight.correct(character, forms.without_idle_columns(edits, forms.values_in(fields)))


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


@pages.get("/join")
def join_form(name: str, faults: Sequence[Fault] = ()) -> str:
    fight = opened(name)
    side_of = {each: side for side, members in fight.sides.items() for each in members}
    like = _like() if _like() in side_of else ""
    stem, number = stem_and_number(like)
    start = {"like": like, "name": stem if number else "", "side": side_of.get(like)}
    fields = fight.latecomer_fields(like)
    edits = {f"field:{key}": text for key, text in forms.edits(request.form, fields).items()}
    typed_in = {key: request.form[key] for key in ("name", "side") if key in request.form}
    return page("join.html", name, fight, faults, fields=fields, typed_in=start | typed_in | edits)


@pages.post("/join")
def join(name: str) -> ResponseReturnValue:
    return change(name, _join, join_form)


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
