"""Saving, renaming and deleting. These stay in the server's own process, so they always answer."""

import difflib
from collections.abc import Callable

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from tablelaw.api.faults import NOWHERE, Fault, TablelawError
from tablelaw.api.files import Draft
from tablelaw.api.workspace import SaveConflictError
from tablelaw.web import served
from tablelaw.web.workshop.forms import (
    fragment,
    notices,
    pages,
    posted_draft,
    refuse_a_shipped_name,
)

_MOST_LINES_COMPARED = 2_000


@pages.post("/save")
def save() -> ResponseReturnValue:
    return _saved(served.workspace().save)


@pages.post("/save-copy")
def save_copy() -> ResponseReturnValue:
    """Under the name given, or else under the next that is free."""
    workspace = served.workspace()

    def save_as(draft: Draft) -> Draft:
        about = workspace.describe(draft)
        name = request.form.get("name") or workspace.free_name(about.kind, about.path.stem)
        return workspace.save(refuse_a_shipped_name(workspace.named(draft, name)))

    return _saved(save_as, is_a_copy=True)


@pages.post("/rename")
def rename() -> ResponseReturnValue:
    workspace = served.workspace()

    def under_new_name(draft: Draft) -> Draft:
        if (renamed := workspace.named(draft, request.form["name"])).file != draft.file:
            refuse_a_shipped_name(renamed)
        return workspace.rename(draft, request.form["name"])

    return _saved(under_new_name)


@pages.post("/revert")
@fragment
def revert() -> ResponseReturnValue:
    return _shown(served.workspace().read(posted_draft().file), "This is the saved text.")


@pages.post("/delete")
@fragment
def delete() -> ResponseReturnValue:
    draft = posted_draft()
    kept_as = served.workspace().delete(draft.file, draft.text)
    return {"address": url_for(".index", deleted=kept_as)}


def _saved(keep: Callable[[Draft], Draft], is_a_copy: bool = False) -> ResponseReturnValue:
    mine = posted_draft()
    left_behind = [] if is_a_copy else served.workspace().names_left_behind(mine)
    try:
        draft = keep(mine)
    except SaveConflictError as raised:
        refusal = {"notice": notices(*raised.faults)}
        return refusal | (
            _ways_forward(mine, raised) if request.endpoint == "workshop.save" else {}
        ), 409
    except TablelawError as raised:
        return {"notice": notices(*raised.faults)}, 409
    warnings = (Fault(NOWHERE, text, "warning") for text in left_behind)
    return _shown(draft, f"Saved as {draft.file}.", *warnings)


def _shown(draft: Draft, *notice: Fault | str) -> dict[str, str]:
    address = url_for(".edit", file=draft.file)
    return {**vars(draft), "notice": notices(*notice), "address": address}


def _ways_forward(mine: Draft, conflict: SaveConflictError) -> dict[str, object]:
    theirs = conflict.theirs
    old, new = (version.text.split("\n")[:_MOST_LINES_COMPARED] for version in (theirs, mine))
    changes = list(difflib.unified_diff(old, new, n=_MOST_LINES_COMPARED, lineterm=""))[3:]
    page = render_template("workshop/conflict.html", conflict=conflict, changes=changes)
    return {
        "conflict": page,
        "theirs": _shown(theirs, "This is the text that was in the folder."),
    }
