"""Bringing in another table's file, and downloading one's own."""

import base64
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from io import BytesIO

from flask import redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from tablelaw.api.experiment import Experiment
from tablelaw.api.faults import NOWHERE, Fault, TablelawError, error
from tablelaw.api.files import Draft, Listed
from tablelaw.api.results import Comparison
from tablelaw.api.swapping import brought_in, bundled
from tablelaw.api.workspace import Workspace
from tablelaw.web import served
from tablelaw.web.background import in_background, run_options
from tablelaw.web.workshop.forms import pages, posted_draft

_FIGHTS = 2_000


@dataclass
class Preview:
    draft: Draft
    about: Listed
    faults: list[Fault]
    takes_the_place_of: Listed | None
    words: Markup | None = None
    encounter: str = ""
    found: Comparison | None = None


@pages.post("/bring")
@in_background("slow")
def bring() -> ResponseReturnValue:
    workspace = served.workspace()
    try:
        data = base64.b64decode(request.form["data"])
    except ValueError:
        raise error(NOWHERE, "The file did not arrive whole. Choose it again.") from None
    arrivals = brought_in(workspace, request.form["name"], data)
    if arrivals.roster:
        return redirect(url_for(".index", roster=arrivals.roster), 303)
    with_them = workspace.having(arrivals.drafts)
    previews = [_preview(draft, workspace, with_them) for draft in arrivals.drafts]
    return render_template("workshop/brought.html", previews=previews)


@pages.post("/keep")
def keep() -> ResponseReturnValue:
    """A name that is taken is saved only if its box was ticked."""
    workspace = served.workspace()
    kept = list(_ticked())
    for draft in kept:
        taken = workspace.namesake(draft)
        if taken and draft.file not in request.form.getlist("replace"):
            raise error(NOWHERE, f"'{taken.file}' already has this name. Nothing was saved.")
    for draft in kept:
        if (taken := workspace.namesake(draft)) and not taken.is_shipped:
            workspace.delete(taken.file)
        workspace.save(draft)
    return redirect(url_for(".edit", file=kept[0].file) if kept else url_for(".index"), 303)


@pages.post("/download")
def download() -> ResponseReturnValue:
    name, data = bundled(served.workspace(), posted_draft())
    return send_file(BytesIO(data), "application/octet-stream", True, name)


def _ticked() -> Iterator[Draft]:
    form = request.form
    for file, text in zip(form.getlist("file"), form.getlist("text"), strict=False):
        if file in (*form.getlist("keep"), *form.getlist("replace")):
            yield Draft(file, text.replace("\r\n", "\n"))


def _preview(draft: Draft, workspace: Workspace, with_them: Workspace) -> Preview:
    about = workspace.describe(draft)
    preview = Preview(draft, about, [*with_them.check(draft).faults], workspace.namesake(draft))
    if about.kind != "house_rule":
        return preview
    with suppress(TablelawError):  # Its faults are shown.
        preview.words = with_them.rule_in_words(draft)
    encounters = [listed.name for listed in workspace.encounters_for(draft)]
    if preview.words and encounters:
        preview.encounter = encounters[0]
        try:
            experiment = Experiment(with_them, draft, preview.encounter)
            preview.faults += experiment.clashes()
            preview.found = experiment.compare(fights=_FIGHTS, seed=1, **run_options())
        except TablelawError as raised:
            preview.faults += (replace(fault, severity="warning") for fault in raised.faults)
    return preview
