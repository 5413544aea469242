"""The workshop's first page: the rulesets, and every file that can be opened."""

from flask import render_template

from tablelaw.api.text import printable
from tablelaw.web import served
from tablelaw.web.background import WORKERS, in_background
from tablelaw.web.workshop.forms import USUAL_NAMES, pages


@pages.get("")
def index() -> str:
    WORKERS.warm_up()
    workspace = served.workspace()
    names = {kind: workspace.free_name(kind, like) for kind, like in USUAL_NAMES.items()}
    return render_template("workshop/shelf.html", files=workspace.available(), names=names)


@pages.get("/faults")
@in_background("quick")
def faults_of_own_files() -> dict[str, str]:
    """The first error in each file that has one. The page asks once it is showing."""
    workspace = served.workspace()
    checked = (
        workspace.check(listed.file) for listed in workspace.available() if not listed.is_shipped
    )
    return {
        file.name: printable(
            next(fault.message for fault in file.faults if fault.severity == "error")
        )
        for file in checked
        if not file.is_ok
    }
