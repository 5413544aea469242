"""The table: the open question, the board, and what has happened."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import NamedTuple

from flask import render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from tablelaw.api.faults import NOWHERE, Fault, TablelawError, error
from tablelaw.api.results import Chances
from tablelaw.api.session import ActionQuestion, ChoiceQuestion, RollQuestion, Session
from tablelaw.api.text import plain_text, spoken
from tablelaw.web import forms
from tablelaw.web.fight_pages import blueprint, change, is_current, opened, page, require_shown
from tablelaw.web.wheel import wheel_of

pages = blueprint("table")

_RECENT_PASSAGES = 8

_TAIL = 0.005
_MOST_BARS = 16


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


class Bar(NamedTuple):
    low: int
    high: int
    chance: float


@dataclass(frozen=True)
class Forecast:
    title: str
    chances: Chances

    @property
    def is_nothing(self) -> bool:
        return bool(self.certainty) and not self.chances.mean

    @property
    def certainty(self) -> str:
        """The value, if only one is possible."""
        (value, _), *others = self.chances.distribution
        return "" if others else plain_text(value)

    @property
    def likeliest(self) -> tuple[str, float]:
        value, chance = max(self.chances.distribution, key=lambda entry: entry[1])
        return plain_text(value), chance

    @property
    def bars(self) -> list[Bar]:
        """For a number: bars of equal width, leaving off the unlikely ends.

        The likeliest value is mostly the 0 of a miss. The ends are judged without it, so that a
        blow which seldom lands is trimmed just like one that often does.
        """
        chances = {int(value or 0): chance for value, chance in self.chances.distribution}
        likeliest = max(chances, key=chances.__getitem__)
        others = sorted(value for value in chances if value != likeliest)
        tail = _TAIL * sum(chances[value] for value in others)
        shown = [likeliest]
        for inwards in (others, others[::-1]):
            passed = zip(inwards, accumulate(chances[value] for value in inwards), strict=True)
            shown.append(next(value for value, so_far in passed if so_far >= tail))
        values = range(min(shown), max(shown) + 1)
        width = math.ceil(len(values) / _MOST_BARS)
        spans = [values[start : start + width] for start in range(0, len(values), width)]
        return [
            Bar(
                span[0], span[-1], sum(chance for value, chance in chances.items() if value in span)
            )
            for span in spans
        ]
