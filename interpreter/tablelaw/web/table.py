"""The table: the open question, standing orders, what has happened, and who is left."""

from collections.abc import Sequence
from io import BytesIO
from itertools import islice

from flask import render_template, request, send_file
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from tablelaw.api.faults import NOWHERE, Fault, TablelawError, error
from tablelaw.api.saved_fights import require_current
from tablelaw.api.session import ActionQuestion, ChoiceQuestion, RollQuestion, Session
from tablelaw.api.text import printable, spoken
from tablelaw.web import forms, served
from tablelaw.web.fight_pages import (
    blueprint,
    change,
    is_current,
    moment_posted,
    opened,
    page,
    require_shown,
    status_of,
)
from tablelaw.web.forecast import Forecast
from tablelaw.web.wheel import wheel_of

pages = blueprint("table")

_RECENT_PASSAGES = 8


@pages.get("")
def show(name: str, faults: Sequence[Fault] = ()) -> str:
    fight = opened(name)
    board = None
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
    fight = opened(name)
    forecasts = []
    faults = list[Fault]()
    samples = glimpse = None
    try:
        require_shown(fight)
        if isinstance(question := fight.question, ActionQuestion):
            plan = forms.plan_in(request.args)
            found = fight.odds(*plan, _spends_in(request.args, fight))
            titles = {each.name: each.titles for each in question.actions}.get(found.action, {})
            forecasts = [
                Forecast(titles.get(result, spoken(result)), chances)
                for result, chances in found.results.items()
            ]
            samples = found.samples
            glimpse = fight.glimpse(*plan)
    except TablelawError as raised:
        faults = list(raised.faults)
    shown = {"forecasts": forecasts, "samples": samples, "glimpse": glimpse, "faults": faults}
    return render_template("odds.html", ticked=request.args.getlist("spend"), **shown)


def _spends_in(form: "MultiDict[str, str]", fight: Session) -> list[str]:
    """A box may have been ticked before another action or target was picked."""
    ticked = form.getlist("spend")
    offered = fight.glimpse(*forms.plan_in(form)).spending if ticked else ()
    return [offer.name for offer in offered if offer.name in ticked]


def _answer(fight: Session) -> None:
    form = request.form
    question = fight.question
    fight.rolls_dice = form.get("dice") == "page"
    always = forms.always_in(form)
    leaving = {"turn": fight.leave_turn, "fight": fight.play_out}
    if question is None:
        raise error(NOWHERE, "The fight is over.")
    if (leave := form.get("leave", "")) in leaving:
        leaving[leave]()
    elif leave:
        fight.leave_question(always=always)
    elif "pass" in form:
        fight.pass_turn()
    elif isinstance(question, ActionQuestion):
        plan = forms.plan_in(form)
        fight.act(*plan, spends=_spends_in(form, fight), always=always)
    elif isinstance(question, ChoiceQuestion):
        fight.choose(form.get("answer", ""), always=always)
    elif isinstance(question, RollQuestion):
        score, faces = forms.roll_in(form, question)
        if not (score or faces or fight.rolls_dice):
            raise error(NOWHERE, "Type what the dice showed, or let the page roll them.")
        fight.roll(score, faces=faces)
    else:
        fight.go_on()


def _show_refused_answer(name: str, faults: Sequence[Fault]) -> str:
    fight = opened(name)
    advice = ""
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
        and any(fault.place != NOWHERE for fault in faults)
    ):
        # The rules may balk midway over something that was picked several questions ago.
        advice = "If no answer gets past this, undo to the start of the action and pick again."
    return show(name, [*faults, Fault(NOWHERE, advice, "note")] if advice else faults)


@pages.post("/orders")
def give_orders(name: str) -> ResponseReturnValue:
    return change(name, _give_orders, show)


def _give_orders(fight: Session) -> None:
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
    return change(name, _spend, show)


def _spend(fight: Session) -> None:
    form = request.form
    how = next((key for key in ("always", "never") if key in form), "once")
    answer = "no" if how == "never" else "yes"
    fight.amend(form.get(how, -1, int), answer, always=None if how == "once" else "them")


@pages.get("/log")
def log(name: str) -> str:
    return page("log.html", name, opened(name), ())


@pages.get("/log.md")
def log_as_markdown(name: str) -> ResponseReturnValue:
    text = opened(name).to_markdown()
    return send_file(BytesIO(text.encode()), "text/markdown", True, f"{printable(name)}.md")


@pages.get("/survivors")
def survivors_form(name: str, faults: Sequence[Fault] = (), file: str = "") -> str:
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
def save_survivors(name: str) -> ResponseReturnValue:
    fight = opened(name)
    chosen = map(request.form.getlist, ("character", "state"))
    try:
        require_current(fight, *moment_posted())
        return survivors_form(name, (), served.workspace().fights.save_survivors(fight, *chosen))
    except TablelawError as raised:
        return survivors_form(name, raised.faults), status_of(raised)
