"""Editing by picks: a rule as sentences of lists, and an encounter's characters as a grid.

Every pick comes back as the file's new text.
"""

from dataclasses import replace

from flask import abort, render_template, request
from flask.typing import ResponseReturnValue

from tablelaw.api.authoring import EncounterEditor, RuleBuilder
from tablelaw.api.faults import Fault, TablelawError
from tablelaw.api.files import Draft
from tablelaw.web import served
from tablelaw.web.workshop.forms import notices, posted_draft, worked_out


@worked_out("/build", "quick")
def build() -> ResponseReturnValue:
    workspace = served.workspace()
    draft = posted_draft()
    if "do" in request.form:
        draft = replace(draft, text=_with_pick(workspace.builder(draft)))
    try:
        shown = render_template("workshop/builder.html", builder=workspace.builder(draft))
    except TablelawError:
        shown = notices("The builder comes back once the faults in the text are mended.")
    return {"text": draft.text, "shown": shown, "notice": ""}


def _with_pick(builder: RuleBuilder) -> str:
    part, control, value = (request.form.get(key, "") for key in ("part", "control", "value"))
    match request.form["do"]:
        case "summary" | "author" as key:
            return builder.with_detail(key, value)
        case "add":
            return builder.with_part(part)
        case "remove":
            return builder.without_part(part)
    return builder.with_choice(part, control, value)


@worked_out("/characters", "quick")
def characters() -> ResponseReturnValue:
    draft = posted_draft()
    warnings = tuple[Fault, ...]()
    editor = served.workspace().editor(draft)
    if request.form.get("do") == "paste":
        text, warnings = editor.with_pasted(request.form["side"], request.form["value"])
    else:
        text = _edited(editor) if "do" in request.form else draft.text
    return {"text": text, "grid": _grid(replace(draft, text=text)), "notice": notices(*warnings)}


@worked_out("/roster", "quick")
def names_in_roster() -> ResponseReturnValue:
    return served.workspace().editor(posted_draft()).names_in(request.form["roster"])


def _edited(editor: EncounterEditor) -> str:
    side, row, value = (request.form.get(key, "") for key in ("side", "row", "value"))
    position = request.form.get("position", 0, int)
    match request.form["do"]:
        case "set":
            return editor.with_cell(side, position, row, value)
        case "add":
            return editor.with_character(side)
        case "copy":
            return editor.with_copy(side, position)
        case "remove":
            return editor.without_character(side, position)
        case "pick":
            return editor.with_pick(side, request.form["roster"], value)
        case "add-side":
            return editor.with_side(value)
        case "rename-side":
            return editor.with_side_renamed(side, value)
        case "remove-side":
            return editor.without_side(side)
        case "scene" | "settings" as section:
            return editor.with_fact(section, row, value)
        case "summary":
            return editor.with_summary(value)
        case "tactic":
            return editor.with_tactic(side, value)
        case "house-rule":
            return editor.with_house_rule(row) if value else editor.without_house_rule(row)
    return abort(400, "The grid cannot do that.")


def _grid(draft: Draft) -> str:
    workspace = served.workspace()
    try:
        if missing := workspace.editor(draft).missing_rules:
            return render_template("workshop/missing.html", missing=missing)
        grid = workspace.editor(draft).grid_as_played()
        house_rules = workspace.house_rules_for(draft)
    except TablelawError as raised:
        return notices("The grid needs this mended in the text, or undone.", *raised.faults)
    return render_template(
        "workshop/grid.html", grid=grid, house_rules=house_rules, rosters=workspace.rosters(draft)
    )
