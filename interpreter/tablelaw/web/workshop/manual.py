"""The manual, for a GM who has only the page."""

import re
from itertools import pairwise

from flask import abort, render_template, send_file
from flask.typing import ResponseReturnValue
from markdown_it import MarkdownIt
from markupsafe import Markup

from tablelaw.api.manual import manual_files
from tablelaw.web.workshop.forms import pages


@pages.get("/manual/<path:file>")
def manual(file: str) -> ResponseReturnValue:
    files = manual_files()
    if file not in files:
        abort(404)
    if not file.endswith(".md"):
        return send_file(files[file])
    texts = {name: it.read_text("utf-8") for name, it in files.items() if name.endswith(".md")}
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
