"""The manual, for a GM who has only the page."""

import re
from itertools import pairwise

from flask import abort, redirect, render_template, send_file, url_for
from flask.typing import ResponseReturnValue
from markdown_it import MarkdownIt
from markupsafe import Markup

from tablelaw.api.authoring import manual_files
from tablelaw.web.workshop.forms import pages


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
