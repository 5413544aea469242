"""The pages for writing a house rule or an encounter, and seeing what it changes."""

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue

from tablelaw.api.encounter import side_by_side
from tablelaw.api.faults import NOWHERE, Fault, TablelawError
from tablelaw.api.files import Draft, Kind
from tablelaw.api.results import BASELINE, Comparison
from tablelaw.reports.page import comparison_fragment, comparison_styles
from tablelaw.web import served

pages = Blueprint("workshop", __name__, url_prefix="/workshop")

_FIGHTS_ON_OFFER = (2_000, 10_000, 40_000)
_STARTER_NAMES: dict[Kind, str] = {"house_rule": "my-rule", "encounter": "my-encounter"}


@pages.get("")
def index() -> str:
    workspace = served.workspace()
    return render_template(
        "workshop.html",
        house_rules=workspace.available("house_rule"),
        encounters=workspace.available("encounter"),
        rulesets=[it.name for it in workspace.available("ruleset")],
    )


@pages.get("/edit")
def edit() -> str:
    if "shipped" in request.args:
        return _editor(served.workspace().copy_of_shipped(request.args["shipped"]))
    return _editor(served.workspace().read(request.args["file"]))


@pages.get("/new")
def new() -> str:
    kind: Kind = "encounter" if request.args.get("kind") == "encounter" else "house_rule"
    return _editor(served.workspace().starter(kind, _STARTER_NAMES[kind], request.args["ruleset"]))


@pages.post("/check")
def check() -> str:
    return render_template("checked.html", checked=served.workspace().check(_posted_draft()))


@pages.post("/compare")
def compare_with_baseline() -> ResponseReturnValue:
    try:
        comparison, remarks = _comparison(_posted_draft())
    except TablelawError as raised:
        return render_template("notice.html", faults=raised.faults), 422
    warnings = render_template("notice.html", faults=[*remarks, *comparison.warnings])
    return warnings + comparison_fragment(comparison)


@pages.post("/save")
def save() -> ResponseReturnValue:
    draft = _posted_draft()
    try:
        draft = served.workspace().save(draft)
    except TablelawError as raised:
        return {"notice": render_template("notice.html", faults=raised.faults)}, 409
    saved = Fault(NOWHERE, f"Saved as {draft.file}.", "note")
    return {"notice": render_template("notice.html", faults=[saved]), "seen": draft.seen}


@pages.get("/charts.css")
def chart_styles() -> Response:
    return Response(comparison_styles(), mimetype="text/css")


def _posted_draft() -> Draft:
    return Draft(request.form["file"].strip(), request.form["text"], request.form.get("seen", ""))


def _editor(draft: Draft) -> str:
    opened = request.args.get("shipped") or draft.file
    ruleset = served.workspace().describe(draft).ruleset
    baselines = served.workspace().available("encounter")
    baselines.sort(key=lambda each: (each.file != opened, each.ruleset != ruleset))
    return render_template(
        "editor.html",
        draft=draft,
        checked=served.workspace().check(draft),
        baselines=baselines,
        fights=_FIGHTS_ON_OFFER,
    )


def _comparison(draft: Draft) -> tuple[Comparison, list[Fault]]:
    """A house rule is added to the baseline. An encounter stands beside it."""
    workspace, baseline = served.workspace(), request.form["baseline"]
    about, remarks = workspace.describe(draft), []
    if about.kind == "encounter":
        name, unedited, edited = (
            "as edited",
            workspace.encounter(baseline),
            workspace.encounter(draft),
        )
    else:
        name, edited = about.name, workspace.encounter(baseline, house_rules=[draft])
        unedited = workspace.encounter(baseline, to_compare=[draft])
    if name in unedited.house_rules:
        message = f"The baseline already uses {name}, so this shows only what your edits change."
        remarks.append(Fault(NOWHERE, message, "note"))
    fights = request.form.get("fights", 0, int)
    both = {BASELINE: unedited, name: edited}
    return side_by_side(both, fights=fights if fights in _FIGHTS_ON_OFFER else None), remarks
