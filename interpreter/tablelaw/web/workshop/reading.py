"""The workshop's pages to read: its first page, the rulebook and the manual."""

import re
from itertools import pairwise

from flask import abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from markdown_it import MarkdownIt
from markupsafe import Markup

from tablelaw.api.authoring import manual_files
from tablelaw.api.faults import Fault, TablelawError
from tablelaw.api.text import fold, printable
from tablelaw.web import served
from tablelaw.web.background import WORKERS, in_background
from tablelaw.web.workshop.forms import USUAL_NAMES, pages, posted_draft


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


@pages.route("/rulebook", methods=["GET", "POST"])
@in_background("quick")
def rulebook() -> str:
    workspace = served.workspace()
    is_unsaved = request.method == "POST"
    ruleset = posted_draft().file if is_unsaved else request.args["ruleset"]
    source = posted_draft() if is_unsaved else ruleset
    added = request.args.getlist("with")
    faults = list[Fault]()
    try:
        rules = workspace.rules(source, house_rules=added)
    except TablelawError as raised:
        rules = workspace.rules(source)
        added = []
        faults = list(raised.faults)
    book = rules.rulebook()
    return render_template(
        "workshop/rulebook.html",
        book=book,
        ruleset=ruleset,
        added=added,
        faults=faults,
        on_offer=[
            listed
            for listed in workspace.available("house_rule")
            if fold(listed.ruleset) in map(fold, (ruleset, book.name))
        ],
        name=workspace.free_name("house_rule", USUAL_NAMES["house_rule"]),
    )


@pages.get("/manual/<path:file>")
def manual(file: str) -> ResponseReturnValue:
    files = manual_files()
    for part in ("guide", "reference"):
        if f"{part}/{file}" in files:  # A page's name alone leads to it too.
            return redirect(url_for(".manual", file=f"{part}/{file}"))
    if file not in files:
        abort(404)
    if not file.endswith(".md"):
        return send_file(files[file])
    texts = {name: path.read_text("utf-8") for name, path in files.items() if name.endswith(".md")}
    titles = {name: text.partition("\n")[0].lstrip("# ") for name, text in texts.items()}
    return render_template(
        "workshop/manual.html", file=file, titles=titles, page=_html(texts[file])
    )


def _html(text: str) -> Markup:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(text)
    for opening, words in pairwise(tokens):
        if opening.type == "heading_open":  # As GitHub names them, which the pages' links assume.
            opening.attrSet("id", re.sub(r"[^\w -]", "", words.content.lower()).replace(" ", "-"))
    return Markup(markdown.renderer.render(tokens, markdown.options, {}))
