"""The whole log of a fight, to read or to export."""

from io import BytesIO

from flask import send_file
from flask.typing import ResponseReturnValue

from tablelaw.api.text import printable
from tablelaw.web.fight_pages import blueprint, opened, page

pages = blueprint("log")


@pages.get("/log")
def show(name: str) -> str:
    return page("log.html", name, opened(name), ())


@pages.get("/log.md")
def as_markdown(name: str) -> ResponseReturnValue:
    text = opened(name).to_markdown()
    return send_file(BytesIO(text.encode()), "text/markdown", True, f"{printable(name)}.md")
