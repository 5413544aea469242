"""An encounter's characters as a grid. Every change comes back as the file's new text."""

from dataclasses import replace

from flask import abort, render_template, request
from flask.typing import ResponseReturnValue

from tablelaw.api.authoring import EncounterEditor
from tablelaw.api.faults import Fault, TablelawError
from tablelaw.api.files import Draft
from tablelaw.web import served
from tablelaw.web.background import in_background
from tablelaw.web.workshop.forms import fragment, notices, pages, posted_draft


@pages.post("/characters")
@in_background("quick")
@fragment
def characters() -> ResponseReturnValue:
    draft = posted_draft()
    warnings = tuple[Fault, ...]()
    editor = served.workspace().editor(draft)
    if request.form.get("do") == "paste":
        text, warnings = editor.with_pasted(request.form["side"], request.form["value"])
    else:
        text = _edited(editor) if "do" in request.form else draft.text
    return {"text": text, "grid": _grid(replace(draft, text=text)), "notice": notices(*warnings)}


@pages.post("/roster")
@in_background("quick")
@fragment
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
