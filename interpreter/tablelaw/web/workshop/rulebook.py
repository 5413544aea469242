"""The rules in force, step by step, with a way to change each piece."""

from flask import render_template, request

from tablelaw.api.faults import Fault, TablelawError
from tablelaw.web import served
from tablelaw.web.background import in_background
from tablelaw.web.workshop.forms import USUAL_NAMES, pages


@pages.get("/rulebook")
@in_background("quick")
def rulebook() -> str:
    workspace = served.workspace()
    ruleset = request.args["ruleset"]
    added = request.args.getlist("with")
    faults = list[Fault]()
    try:
        rules = workspace.rules(ruleset, house_rules=added)
    except TablelawError as raised:
        rules = workspace.rules(ruleset)
        added = []
        faults = list(raised.faults)
    book = rules.rulebook()
    return render_template(
        "workshop/rulebook.html",
        book=book,
        ruleset=ruleset,
        added=added,
        faults=faults,
        on_offer=[
            listed
            for listed in workspace.available("house_rule")
            if listed.ruleset in (ruleset, book.name)
        ],
        name=workspace.free_name("house_rule", USUAL_NAMES["house_rule"]),
    )
