"""The Flask application for one folder."""

import re

from flask import Flask, render_template
from jinja2 import StrictUndefined
from markupsafe import Markup, escape
from werkzeug.exceptions import HTTPException

from tablelaw.api.faults import NOWHERE, Fault, TablelawError
from tablelaw.api.session_saves import NoSuchFightError
from tablelaw.api.session_types import WRITTEN_OUT
from tablelaw.api.text import percent, printable, spoken
from tablelaw.api.workspace import Workspace
from tablelaw.web import (
    amend,
    correct,
    guards,
    home,
    join,
    log,
    players,
    served,
    standing,
    survivors,
    table,
    workshop,
)
from tablelaw.web.notices import address_for_mending, short_name

_LINE = re.compile(r"[^\n\t\r]+")
_LARGEST_REQUEST = 8_000_000
_WHAT_WENT_WRONG = {
    404: "There is no such page.",
    413: "That is more text than a tablelaw file can hold.",
    500: "tablelaw itself went wrong. Your fights are saved as they were before this step.",
}


def create_app(workspace: Workspace) -> Flask:
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=_LARGEST_REQUEST, MAX_FORM_MEMORY_SIZE=_LARGEST_REQUEST)
    app.jinja_options = {
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
        "finalize": _without_control_characters,
    }
    app.jinja_env.filters.update(spoken=spoken, percent=percent, verbatim=_verbatim)
    app.jinja_env.filters.update(short_name=short_name, address_for_mending=address_for_mending)
    app.jinja_env.globals.update(WRITTEN_OUT=WRITTEN_OUT)
    app.jinja_env.tests["in_a_file"] = lambda it: (
        not (it.place.source.is_argument or it.place == NOWHERE)
    )
    served.attach(app, workspace)
    app.before_request(guards.refuse_strangers)
    app.after_request(guards.with_safety_headers)
    app.register_error_handler(TablelawError, _faults_page)
    app.register_error_handler(HTTPException, _http_error_page)
    of_a_fight = (table, amend, correct, join, log, players, standing, survivors)
    for page in (home, *of_a_fight, workshop.forms):
        app.register_blueprint(page.pages)
    return app


def _without_control_characters(shown: object) -> object:
    """Of everything that a page prints, so that no name can turn the text around it backwards."""
    if not isinstance(shown, str) or shown.isprintable():
        return shown
    cleaned = _LINE.sub(lambda line: printable(line[0]), shown)
    return Markup(cleaned) if isinstance(shown, Markup) else cleaned


def _verbatim(text: str) -> Markup:
    """For a file's own text, which must be posted back unchanged."""
    return Markup(
        "".join(it if it.isprintable() or it == "\n" else f"&#{ord(it)};" for it in escape(text))
    )


def _faults_page(raised: TablelawError) -> tuple[str, int]:
    status = 404 if isinstance(raised, NoSuchFightError) else 422
    return render_template("problem.html", faults=raised.faults), status


def _http_error_page(raised: HTTPException) -> tuple[str, int]:
    status = raised.code or 500
    fault = Fault(NOWHERE, _WHAT_WENT_WRONG.get(status, raised.description or raised.name))
    return render_template("problem.html", faults=[fault]), status
