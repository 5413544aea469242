"""The rules in force, step by step, with a way to change each piece."""

from flask import render_template, request

from tablelaw.api.faults import Fault, TablelawError
from tablelaw.web import served
from tablelaw.web.background import in_background
from tablelaw.web.workshop.forms import USUAL_NAMES, pages, posted_draft


@pages.route("/rulebook", methods=["GET", "POST"])
@in_background("quick")
def rulebook() -> str:
    workspace = served.workspace()
    is_unsaved = request.method == "POST"
    ruleset = posted_draft().file if is_unsaved else request.args["ruleset"]
    source = posted_draft() if is_unsaved else ruleset
    added = request.args.getlist("with")
    faults = list[Fault]()
    try:
        rules = workspace.rules(source, house_rules=added)
    except TablelawError as raised:
        rules = workspace.rules(source)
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
