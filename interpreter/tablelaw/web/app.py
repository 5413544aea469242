"""The Flask application for one folder."""

import mimetypes
import re

from flask import Flask, Response, render_template, request, url_for
from jinja2 import StrictUndefined
from markupsafe import Markup, escape
from werkzeug.exceptions import HTTPException

from tablelaw.api.faults import NOWHERE, Fault, Source, TablelawError
from tablelaw.api.files import RULESETS, is_shipped
from tablelaw.api.saved_fights import NoSuchFightError
from tablelaw.api.session import WRITTEN_OUT
from tablelaw.api.text import percent, printable, spoken
from tablelaw.api.workspace import Workspace, kind_by_place
from tablelaw.web import (
    breaking_in,
    controls,
    following,
    forms,
    guards,
    home,
    players,
    served,
    server,
    standing,
    table,
    workshop,
)

_LINE = re.compile(r"[^\n\t\r]+")
_LARGEST_REQUEST = 8_000_000
_WHAT_WENT_WRONG = {
    404: "There is no such page.",
    413: "That is more text than a tablelaw file can hold.",
    500: "tablelaw itself went wrong. Your fights are saved as they were before this step.",
}

# Windows takes these from its registry, where a script can be plain text and so never run.
_FILE_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}
_SAFETY_HEADERS = {
    # The charts carry their own styles, so inline styles are allowed. Inline scripts are not.
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def create_app(workspace: Workspace) -> Flask:
    for suffix, file_type in _FILE_TYPES.items():
        mimetypes.add_type(file_type, suffix)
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
    app.jinja_env.globals.update(WRITTEN_OUT=WRITTEN_OUT, is_from_network=server.is_from_network)
    app.jinja_env.globals.update(action_picked=forms.action_picked)
    app.jinja_env.tests["shipped"] = lambda source: is_shipped(source.path)
    app.jinja_env.tests["in_a_file"] = lambda fault: (
        not (fault.place.source.is_argument or fault.place == NOWHERE)
    )
    app.extensions.update(workspace=workspace)
    app.before_request(guards.require_link)
    app.before_request(guards.refuse_strangers)
    app.after_request(with_safety_headers)
    app.register_error_handler(TablelawError, _faults_page)
    app.register_error_handler(HTTPException, _http_error_page)
    for page in (home, controls, following, table, breaking_in, players, standing, workshop.forms):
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
        "".join(
            letter if letter.isprintable() or letter == "\n" else f"&#{ord(letter)};"
            for letter in escape(text)
        )
    )


def _faults_page(raised: TablelawError) -> tuple[str, int]:
    status = 404 if isinstance(raised, NoSuchFightError) else 422
    return render_template("problem.html", faults=raised.faults), status


def _http_error_page(raised: HTTPException) -> tuple[str, int]:
    status = raised.code or 500
    fault = Fault(NOWHERE, _WHAT_WENT_WRONG.get(status, raised.description or raised.name))
    return render_template("problem.html", faults=[fault]), status


def with_safety_headers(response: Response) -> Response:
    for name, value in _SAFETY_HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def short_name(source: Source) -> str:
    for root in (served.workspace().folder, RULESETS):
        if source.path and source.path.is_relative_to(root):
            return source.path.relative_to(root).as_posix()
    return source.name


def address_for_mending(source: Source) -> str:
    """Empty unless the file is the GM's own, and the workshop is not open already."""
    file = short_name(source)
    is_own = source.path == served.workspace().folder / file and kind_by_place(file)
    return url_for("workshop.edit", file=file) if is_own and request.blueprint != "workshop" else ""
