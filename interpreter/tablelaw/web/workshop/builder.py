"""A rule as sentences of lists. Every pick comes back as the file's new text."""

from dataclasses import replace

from flask import render_template, request
from flask.typing import ResponseReturnValue

from tablelaw.api.authoring import RuleBuilder
from tablelaw.api.faults import TablelawError
from tablelaw.web import served
from tablelaw.web.background import in_background
from tablelaw.web.workshop.forms import fragment, notices, pages, posted_draft


@pages.post("/build")
@in_background("quick")
@fragment
def build() -> ResponseReturnValue:
    workspace = served.workspace()
    draft = posted_draft()
    if "do" in request.form:
        draft = replace(draft, text=_edited(workspace.builder(draft)))
    try:
        shown = render_template("workshop/builder.html", builder=workspace.builder(draft))
    except TablelawError:
        shown = notices("The builder comes back once the faults in the text are mended.")
    return {"text": draft.text, "shown": shown, "notice": ""}


def _edited(builder: RuleBuilder) -> str:
    part, control, value = (request.form.get(key, "") for key in ("part", "control", "value"))
    match request.form["do"]:
        case "summary" | "author" as key:
            return builder.with_detail(key, value)
        case "add":
            return builder.with_part(part)
        case "remove":
            return builder.without_part(part)
    return builder.with_choice(part, control, value)
