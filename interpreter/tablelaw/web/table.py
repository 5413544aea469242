"""The table: the open question, the board, and what has happened."""

from collections.abc import Sequence
from itertools import islice

from flask import render_template, request
from flask.typing import ResponseReturnValue

from tablelaw.api.faults import NOWHERE, Fault, TablelawError, error
from tablelaw.api.session import Session
from tablelaw.api.session_types import ActionQuestion, ChoiceQuestion, RollQuestion
from tablelaw.web import forms
from tablelaw.web.fight_pages import blueprint, change, is_current, opened, page, require_shown
from tablelaw.web.forecasts import Forecast
from tablelaw.web.wheel import wheel_of

pages = blueprint("table")

_RECENT_PASSAGES = 8


@pages.get("")
def show(name: str, faults: Sequence[Fault] = ()) -> str:
    fight, board = opened(name), None
    try:
        board = fight.board
    except TablelawError as raised:  # The GM must still be able to undo or correct.
        faults = [*faults, *raised.faults]
    question = fight.question
    # What was typed comes back with a refusal, but never onto a later question.
    was_answered = is_current(fight) and request.endpoint == "table.answer"
    return page(
        "table.html",
        name,
        fight,
        faults,
        question=question,
        typed_in=forms.posted(request.form) if was_answered else forms.earlier_form(question),
        board=board,
        wheel=board and wheel_of(board),
        passages=list(islice(fight.log(latest_first=True), _RECENT_PASSAGES)),
    )


@pages.get("/moment")
def moment(name: str) -> str:
    """For a page that comes back from the browser's cache, to tell whether it is behind."""
    fight = opened(name)
    return f"{fight.fight_id} {fight.revision}"


@pages.post("/answer")
def answer(name: str) -> ResponseReturnValue:
    return change(name, _answer, _show_refused_answer)


@pages.post("/undo")
def undo(name: str) -> ResponseReturnValue:
    return change(name, Session.undo, show)


@pages.post("/redo")
def redo(name: str) -> ResponseReturnValue:
    return change(name, Session.redo, show)


@pages.post("/waiting")
def waiting(name: str) -> ResponseReturnValue:
    return change(
        name, Session.use_waiting if "use" in request.form else Session.drop_waiting, show
    )


@pages.get("/odds")
def odds(name: str) -> str:
    fight, forecasts, faults, samples = opened(name), [], list[Fault](), None
    try:
        require_shown(fight)
        if isinstance(fight.question, ActionQuestion):
            found = fight.odds(*forms.plan_in(request.args))
            forecasts, samples = [Forecast(*it) for it in found.results.items()], found.samples
    except TablelawError as raised:
        faults = list(raised.faults)
    return render_template("odds.html", forecasts=forecasts, samples=samples, faults=faults)


def _answer(fight: Session) -> None:
    form, question = request.form, fight.question
    fight.rolls_dice = form.get("dice") == "page"
    leaving = {"turn": fight.leave_turn, "fight": fight.play_out}
    if question is None:
        raise error(NOWHERE, "The fight is over.")
    if leave := form.get("leave"):
        leaving.get(leave, fight.leave_question)()
    elif "pass" in form:
        fight.pass_turn()
    elif isinstance(question, ActionQuestion):
        fight.act(*forms.plan_in(form))
    elif isinstance(question, ChoiceQuestion):
        fight.choose(form.get("answer", ""))
    elif isinstance(question, RollQuestion):
        score, faces = forms.roll_in(form, question)
        if not (score or faces or fight.rolls_dice):
            raise error(NOWHERE, "Type what the dice showed, or let the page roll them.")
        fight.roll(score, faces=faces)
    else:
        fight.go_on()


def _show_refused_answer(name: str, faults: Sequence[Fault]) -> str:
    fight, advice = opened(name), ""
    if not is_current(fight):
        typed = [
            text
            for key in ("faces", "score", "answer", "action")
            if (text := request.form.get(key))
        ]
        advice = f"What you gave was: {typed[0]}" if typed else ""
    elif (
        (question := fight.question)
        and question.during
        and any(it.place != NOWHERE for it in faults)
    ):
        # The rules may balk midway over something that was picked several questions ago.
        advice = "If no answer gets past this, undo to the start of the action and pick again."
    return show(name, [*faults, Fault(NOWHERE, advice, "note")] if advice else faults)
