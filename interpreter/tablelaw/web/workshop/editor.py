"""Opening a file, and the help that follows the typing."""

import json
import posixpath
from contextlib import suppress
from dataclasses import asdict, replace
from typing import cast

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from tablelaw.api.authoring import KEYWORDS, StepChange
from tablelaw.api.experiment import Experiment
from tablelaw.api.faults import TablelawError, argument_error
from tablelaw.api.files import Draft, Kind, Listed
from tablelaw.web import served
from tablelaw.web.background import in_background
from tablelaw.web.workshop.forms import (
    USUAL_NAMES,
    pages,
    posted_draft,
    refuse_a_shipped_name,
    worked_out,
)

FIGHTS_ON_OFFER = (2_000, 10_000, 40_000)


@pages.get("/edit")
def edit() -> ResponseReturnValue:
    workspace = served.workspace()
    if "shipped" not in request.args:
        draft = workspace.read(request.args["file"])
        return _editor(draft, before=draft.text)
    draft = workspace.copy_of_shipped(request.args["shipped"])
    ruleset = workspace.describe(draft).ruleset
    own = (listed for listed in workspace.available() if not listed.is_shipped)
    if any((listed.file, listed.ruleset) == (draft.file, ruleset) for listed in own):
        return redirect(url_for(".edit", file=draft.file))
    return _editor(draft, before=draft.text)


@pages.get("/new")
@in_background("quick")
def new() -> str:
    """A starter, or the smallest rule that changes a step or some parts of the rulebook."""
    workspace = served.workspace()
    asked = request.args
    kind: Kind = next((name for name in USUAL_NAMES if name == asked.get("kind")), "house_rule")
    name = asked.get("name") or workspace.free_name(kind, USUAL_NAMES[kind])
    values = {_route(key): text for key, text in asked.items() if key.startswith("[")}
    if values or asked.get("step"):
        rules = workspace.rules(asked["ruleset"], house_rules=asked.getlist("with"))
        change = cast(StepChange, asked.get("change"))
        draft = (
            rules.rule_changing(name, values)
            if values
            else rules.rule_at_step(name, change, asked["step"])
        )
    elif asked.get("build"):
        draft = workspace.blank_rule(name, asked["ruleset"])
    else:
        draft = workspace.starter(kind, name, asked.get("ruleset"))
    refuse_a_shipped_name(draft)
    return _editor(draft, holds_work=bool(values))


@pages.post("/check")
@in_background("quick")
def check() -> str:
    workspace = served.workspace()
    checked = workspace.check(draft := posted_draft())
    if checked.is_ok and (encounter := request.form.get("baseline")):
        with suppress(TablelawError):  # Try it says why the rule cannot go with that encounter.
            clashes = Experiment(workspace, draft, encounter).clashes()
            checked = replace(checked, faults=(*checked.faults, *clashes))
    is_rule = checked.is_ok and workspace.describe(draft).kind == "house_rule"
    is_unworded = is_rule and workspace.has_no_wording(draft)
    return render_template("workshop/checked.html", checked=checked, is_unworded=is_unworded)


@worked_out("/complete", "quick")
def complete() -> ResponseReturnValue:
    offset = request.form.get("offset", 0, int)
    return [
        asdict(completion) for completion in served.workspace().completions(posted_draft(), offset)
    ]


def _editor(draft: Draft, before: str = "", holds_work: bool = False) -> str:
    workspace = served.workspace()
    about = workspace.describe(draft)
    is_rule = about.kind == "house_rule"
    encounters = workspace.encounters_for(draft) if is_rule else []
    return render_template(
        "workshop/editor.html",
        draft=draft,
        about=about,
        folder=workspace.folder,
        before=before,
        address=workspace.address_on_cards if about.kind == "encounter" else "",
        holds_work=holds_work,
        dependents=workspace.dependents(draft.file),
        encounters=encounters,
        rulebook=url_for(".rulebook", ruleset=_rules_to_read(draft, about)),
        is_copy="shipped" in request.args,
        fights=FIGHTS_ON_OFFER,
        keywords=sorted(KEYWORDS),
    )


def _rules_to_read(draft: Draft, about: Listed) -> str:
    """A saved encounter has its house rules too. A path in a file starts from that file."""
    if draft.seen and about.kind != "house_rule":
        return draft.file
    is_path = "/" in about.ruleset
    return posixpath.normpath(f"{draft.file}/../{about.ruleset}") if is_path else about.ruleset


def _route(key: str) -> tuple[str, ...]:
    try:
        return tuple(map(str, json.loads(key)))
    except ValueError:
        raise argument_error("values", key, "This is no part of the rulebook.") from None
