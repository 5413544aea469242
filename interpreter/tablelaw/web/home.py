"""The first page, and starting a fight."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePath

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from tablelaw.build.stack import check_is_for
from tablelaw.faults import Fault, TablelawError
from tablelaw.loading import load_encounter, open_rules
from tablelaw.names import Names
from tablelaw.program.house_rule import HouseRule
from tablelaw.read.document import Document
from tablelaw.session.entries import typed
from tablelaw.session.opening import Opening
from tablelaw.session.sitting import Sitting
from tablelaw.session.stand_in import StandIn
from tablelaw.web import served, shelf

pages = Blueprint("home", __name__)


@pages.get("/")
def index() -> str:
    folder = served.folder()
    fights = served.saves().listed()
    return render_template("home.html", fights=fights, encounters=shelf.encounters(folder))


@pages.get("/start")
def set_up() -> str:
    return _start_page(_chosen_encounter())


@pages.post("/start")
def start() -> ResponseReturnValue:
    encounter, name = _chosen_encounter(), request.form.get("name", "").strip()
    listed, others = _house_rules_for(encounter)
    wanted = request.form.getlist("house_rule")
    added = [rule.document for file, rule in others.items() if file in wanted]
    without = [typed(file) for file in listed if file not in wanted]
    try:
        prepared = load_encounter(encounter, served.folder().finder, added, without).prepared
        stand_in = StandIn(rolls_dice=request.form.get("dice") == "page")
        served.saves().add(name, Sitting.begin(Opening.of(prepared.encounter, encounter), stand_in))
    except TablelawError as raised:
        return _start_page(encounter, raised.faults), 422
    return redirect(url_for("table.show", name=name), 303)


def _chosen_encounter() -> Document:
    return served.folder().finder.encounter(typed(request.args["encounter"]))


def _start_page(encounter: Document, faults: Sequence[Fault] = ()) -> str:
    listed, others = _house_rules_for(encounter)
    chosen = request.args["encounter"]
    return render_template(
        "start.html",
        encounter=chosen,
        summary=encounter.root.text("summary"),
        house_rules={**listed, **others},
        wanted=request.form.getlist("house_rule") if faults else list(listed),
        name=request.form.get("name") or served.saves().free_name(chosen.rpartition("/")[2]),
        rolls_dice=request.form.get("dice", "page") == "page",
        unreadable=[it for it in shelf.house_rules(served.folder()) if not it.ruleset],
        faults=faults,
    )


def _house_rules_for(encounter: Document) -> tuple[Names[HouseRule], Names[HouseRule]]:
    """Those that the encounter lists, and the others that could be added to it.

    They go by the names of their files, since an edited copy may keep the name inside it.
    """
    finder, near = served.folder().finder, encounter.source.path
    ruleset = finder.ruleset(encounter.root.scalar("ruleset"))
    rules = open_rules(encounter.root.scalars("house_rules"), ruleset, finder, encounter)
    listed = Names((PurePath(rule.document.source.name).stem, rule) for rule in rules)
    others = Names[HouseRule]()
    for name in finder.house_rules(ruleset.source.path, near):
        with suppress(TablelawError):  # The workshop says what is wrong with it.
            rule = HouseRule(finder.house_rule(typed(name), ruleset, near))
            check_is_for(rule, ruleset)
            if name not in listed:
                others[name] = rule
    return listed, others
