"""The pages of one fight. Every change is a post that names the revision it was meant for."""

from collections.abc import Callable, Sequence
from io import BytesIO
from itertools import islice

from flask import Blueprint, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from tablelaw.faults import Fault, TablelawError, error
from tablelaw.odds.splitting import TooManyWorldsError
from tablelaw.program.encounter import stem_and_number
from tablelaw.program.vocabulary import plain_text
from tablelaw.run.state import WHOLE_FIGHT
from tablelaw.session import chronicle
from tablelaw.session.entries import TYPED, Chose, Corrected, Joined, Reply, Rolled, typed
from tablelaw.session.questions import Question, WhatAction, WhatChoice, WhatRoll
from tablelaw.session.saves import OutOfDateError
from tablelaw.session.sitting import Sitting
from tablelaw.session.stand_in import StandIn
from tablelaw.session.turn import correctable
from tablelaw.web import controls, latecomer_sheet, notices, plans, served
from tablelaw.web.board import board_of
from tablelaw.web.controls import Control
from tablelaw.web.markdown_log import markdown_log

pages = Blueprint("table", __name__, url_prefix="/fights/<name>")

_RECENT_PASSAGES = 8

Page = Callable[[str, Sequence[Fault]], str]


@pages.get("")
def show(name: str, faults: Sequence[Fault] = ()) -> str:
    sitting, board, offers = served.saves().open(name), None, []
    try:
        board = board_of(sitting.now)
        if isinstance(sitting.question, WhatAction):
            offers = plans.offers(sitting.question, sitting.now)
    except TablelawError as raised:  # The GM must still be able to undo or correct.
        faults = [*faults, *raised.faults]
    recent = list(islice(chronicle.latest_first(sitting), _RECENT_PASSAGES))
    news = chronicle.latest_news(recent)
    return _page("table.html", name, faults, board=board, offers=offers, passages=recent, news=news)


@pages.post("/answer")
def answer(name: str) -> ResponseReturnValue:
    def answered(sitting: Sitting) -> Sitting:
        question, leave = sitting.question, request.form.get("leave", "")
        if question is None:
            raise error(TYPED, "The fight is over.")
        stand_in = StandIn(
            rolls_dice=request.form.get("dice") == "page",
            takes_over_from=question if leave == "turn" else None,
            finishes_fight=leave == "fight",
        )
        reply = stand_in.reply_to(question) if leave else _posted_reply(question, stand_in)
        return sitting.after(reply, stand_in)

    return _change(name, answered, _show_with_a_way_out)


@pages.post("/undo")
def undo(name: str) -> ResponseReturnValue:
    return _change(name, Sitting.undone)


@pages.post("/redo")
def redo(name: str) -> ResponseReturnValue:
    return _change(name, Sitting.redone)


@pages.get("/odds")
def odds(name: str) -> str:
    sitting, forecasts, faults = served.saves().open(name), [], list[Fault]()
    try:
        if isinstance(sitting.question, WhatAction):
            results = sitting.odds(plans.plan_in(request.args, sitting.question.name)).results
            forecasts = [plans.Forecast(*result) for result in results.items()]
    except TooManyWorldsError:
        faults = [Fault(TYPED, "This can go too many ways to give exact odds.", "note")]
    except TablelawError as raised:
        faults = notices.with_plain_refusals(raised.faults, sitting.now.prepared.program)
    return render_template("odds.html", forecasts=forecasts, faults=faults)


@pages.get("/correct")
def correction_form(name: str, faults: Sequence[Fault] = ()) -> str:
    character = request.args.get("character", "")
    shown = _values_of(character, served.saves().open(name))
    return _page("correct.html", name, faults, character=character, controls=shown)


@pages.post("/correct")
def correct(name: str) -> ResponseReturnValue:
    def corrected(sitting: Sitting) -> Sitting:
        character = request.args.get("character", "")
        values = controls.changed(_values_of(character, sitting), request.form, "field:")
        if not values:
            raise error(TYPED, "No value was changed.")
        return sitting.after(Corrected(character, values), StandIn(sitting.record.rolls_dice))

    return _change(name, corrected, correction_form)


@pages.get("/join")
def latecomer_form(name: str, faults: Sequence[Fault] = ()) -> str:
    prepared, like = served.saves().open(name).now.prepared, request.args.get("like", "")
    given = (
        prepared.encounter.characters[prepared.encounter.index_of(typed(like))].given
        if like
        else {}
    )
    stem, number = stem_and_number(like)
    side = next((it.side for it in prepared.encounter.characters if it.name == like), 0)
    start = {"like": like, "name": stem if number else "", "side": prepared.vocabulary.sides[side]}
    sheet = latecomer_sheet.sheet_with(given, prepared)
    return _page("join.html", name, faults, controls=sheet, start=start)


@pages.post("/join")
def join(name: str) -> ResponseReturnValue:
    def joined(sitting: Sitting) -> Sitting:
        sheet = latecomer_sheet.sheet_in(request.form, sitting.now.prepared)
        latecomer = Joined(request.form["name"].strip(), request.form["side"], sheet)
        return sitting.after(latecomer, StandIn(sitting.record.rolls_dice))

    return _change(name, joined, latecomer_form)


@pages.get("/log")
def log(name: str) -> str:
    return _page("log.html", name, (), passages=chronicle.in_order(served.saves().open(name)))


@pages.get("/log.md")
def log_as_markdown(name: str) -> ResponseReturnValue:
    text = markdown_log(name, served.saves().open(name))
    return send_file(BytesIO(text.encode()), "text/markdown", True, f"{name}.md")


def _page(template: str, name: str, faults: Sequence[Fault], **values: object) -> str:
    sitting = served.saves().open(name)
    # What was typed comes back with a refusal, but never onto a later question.
    is_current = request.form.get("revision", type=int) == sitting.record.revision
    typed_in = controls.posted(request.form, "") if is_current else {}
    faults = notices.with_plain_refusals(faults, sitting.now.prepared.program)
    values |= {"name": name, "sitting": sitting, "faults": faults, "typed_in": typed_in}
    return render_template(template, **values)


def _change(
    name: str, step: Callable[[Sitting], Sitting], if_refused: Page = show
) -> ResponseReturnValue:
    try:
        served.saves().change(name, request.form.get("revision", -1, int), step)
    except OutOfDateError as raised:
        return show(name, raised.faults), 409
    except TablelawError as raised:
        return if_refused(name, raised.faults), 422
    return redirect(url_for(".show", name=name), 303)


def _show_with_a_way_out(name: str, faults: Sequence[Fault]) -> str:
    """The rules may balk midway over something that was picked several questions ago."""
    question = served.saves().open(name).question
    if question and question.during and any(fault.place != TYPED for fault in faults):
        advice = "If no answer gets past this, undo to the start of the action and pick again."
        faults = [*faults, Fault(TYPED, advice, "note")]
    return show(name, faults)


def _posted_reply(question: Question, stand_in: StandIn) -> Reply:
    form = request.form
    match question:
        case WhatAction():
            return plans.plan_in(form, question.name)
        case WhatChoice(default=default):
            chosen = form.get("answer", "").strip()
            return Chose(question.name, "" if chosen == default else chosen)
        case WhatRoll():
            faces, score = (form.get(key, "").strip() for key in ("faces", "score"))
            if faces and score:
                raise error(TYPED, "Type the faces or the score, not both.")
            if faces or score:
                return Rolled(question.name, faces, score)
            if not stand_in.rolls_dice:
                raise error(TYPED, "Type what the dice showed, or let the page roll them.")
    return stand_in.reply_to(question)


def _values_of(character: str, sitting: Sitting) -> list[Control]:
    now, prepared = sitting.now, sitting.now.prepared
    who = prepared.encounter.index_of(typed(character)) if character else WHOLE_FIGHT
    return [
        controls.showing(field, plain_text(now.field(field, who, ahead=True)), prepared.vocabulary)
        for field in correctable(prepared.program, of_a_character=bool(character))
    ]
