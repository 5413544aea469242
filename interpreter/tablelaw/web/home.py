"""The first page, and starting a fight."""

from collections.abc import Sequence

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from tablelaw.api.faults import Fault, TablelawError
from tablelaw.web import served
from tablelaw.web.start_form import StartForm

pages = Blueprint("home", __name__)


@pages.get("/")
def index() -> str:
    workspace = served.workspace()
    encounters = workspace.available("encounter")
    return render_template("home.html", fights=workspace.fights.listed(), encounters=encounters)


@pages.get("/start")
def set_up() -> str:
    return _start_page(StartForm(served.workspace(), request.args, None))


@pages.post("/start")
def start() -> ResponseReturnValue:
    form = StartForm(served.workspace(), request.args, request.form)
    if "preview" in request.form:
        return _start_page(form)
    try:
        name = served.workspace().fights.add(form.session())
    except TablelawError as raised:
        return _start_page(form, raised.faults), 422
    return redirect(url_for("table.show", name=name), 303)


def _start_page(form: StartForm, faults: Sequence[Fault] = ()) -> str:
    unreadable = [it for it in served.workspace().available("house_rule") if not it.ruleset]
    notices = {(str(it.place), it.message): it for it in (*faults, *form.notices())}
    return render_template("start.html", form=form, unreadable=unreadable, faults=notices.values())
