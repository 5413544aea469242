"""The pages for writing a house rule or an encounter, and seeing what it changes."""

import secrets

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue

from tablelaw.campaign.starters import FOLDER_OF, starter_text
from tablelaw.checking.files import CheckedFile, check_document
from tablelaw.faults import Fault, TablelawError, error
from tablelaw.loading import load_encounter
from tablelaw.read.document import Kind
from tablelaw.reports.page import comparison_fragment, comparison_styles
from tablelaw.session.entries import TYPED, typed
from tablelaw.simulation.scheduling import Effort
from tablelaw.studies.comparison import BASELINE, Comparison, compare
from tablelaw.web import drafts, served, shelf
from tablelaw.web.drafts import Draft

pages = Blueprint("workshop", __name__, url_prefix="/workshop")

_FIGHTS_ON_OFFER = (2_000, 10_000, 40_000)
_STARTER_NAMES: dict[Kind, str] = {"house_rule": "my-rule", "encounter": "my-encounter"}


@pages.get("")
def index() -> str:
    folder = served.folder()
    return render_template(
        "workshop.html",
        house_rules=shelf.house_rules(folder),
        encounters=shelf.encounters(folder),
        rulesets=list(folder.finder.rulesets()),
    )


@pages.get("/edit")
def edit() -> str:
    if "shipped" in request.args:
        return _editor(drafts.copy_of_shipped(request.args["shipped"]))
    return _editor(drafts.own_file(request.args["file"], served.folder()))


@pages.get("/new")
def new() -> str:
    kind: Kind = "encounter" if request.args.get("kind") == "encounter" else "house_rule"
    folder, name, ruleset = served.folder(), _STARTER_NAMES[kind], request.args["ruleset"]
    folder.finder.ruleset(typed(ruleset))  # Refuses one from outside the folder.
    text = starter_text(folder.root, kind, name, ruleset, (folder.root / "schemas").is_dir())
    return _editor(Draft(f"{FOLDER_OF[kind]}/{name}.yaml", text))


@pages.post("/check")
def check() -> str:
    return render_template("checked.html", checked=_checked(_posted_draft()))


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
        draft = draft.saved(served.folder())
    except TablelawError as raised:
        return {"notice": render_template("notice.html", faults=raised.faults)}, 409
    saved = Fault(TYPED, f"Saved as {draft.file}.", "note")
    return {"notice": render_template("notice.html", faults=[saved]), "seen": draft.seen}


@pages.get("/charts.css")
def chart_styles() -> Response:
    return Response(comparison_styles(), mimetype="text/css")


def _posted_draft() -> Draft:
    return Draft(request.form["file"].strip(), request.form["text"], request.form.get("seen", ""))


def _editor(draft: Draft) -> str:
    opened = request.args.get("shipped") or draft.file
    ruleset = _ruleset_of(draft)
    baselines = shelf.encounters(served.folder())
    baselines.sort(key=lambda each: (each.file != opened, each.ruleset != ruleset))
    return render_template(
        "editor.html",
        draft=draft,
        checked=_checked(draft),
        baselines=baselines,
        fights=_FIGHTS_ON_OFFER,
    )


def _ruleset_of(draft: Draft) -> str | None:
    try:
        root = draft.document(served.folder()).root
    except TablelawError:
        return None
    return root.text("for") or root.text("ruleset")


def _checked(draft: Draft) -> CheckedFile:
    folder = served.folder()
    try:
        return check_document(draft.document(folder), folder.finder)
    except TablelawError as raised:
        return CheckedFile(draft.file, raised.faults)


def _comparison(draft: Draft) -> tuple[Comparison, list[Fault]]:
    """A house rule is added to the baseline. An encounter stands beside it."""
    finder, document = served.folder().finder, draft.document(served.folder())
    baseline = finder.encounter(typed(request.form["baseline"]))
    if document.kind == "house_rule":
        name, edited = (
            document.root.text("house_rule"),
            load_encounter(baseline, finder, [document]),
        )
    elif document.kind == "encounter":
        name, edited = "as edited", load_encounter(document, finder)
    else:
        raise error(TYPED, "The workshop compares house rules and encounters, not rulesets.")
    fights = request.form.get("fights", 0, int)
    effort = Effort(secrets.randbelow(1_000_000), fights if fights in _FIGHTS_ON_OFFER else None)
    unedited, remarks = load_encounter(baseline, finder).prepared, []
    if any(rule.name == name for rule in unedited.program.house_rules):
        message = f"The baseline already uses {name}, so this shows only what your edits change."
        remarks.append(Fault(TYPED, message, "note"))
    return compare([(BASELINE, unedited), (name, edited.prepared)], effort), remarks
