"""An answer as HTML: a fragment for the workshop, or one page that needs no other file."""

from collections.abc import Sequence

from markupsafe import Markup

from tablelaw.explain.documents.html import html, rendered
from tablelaw.reports.answers import Answered, write_up, write_up_for_players


def answer_fragment(
    found: Answered, house_rules: Sequence[str] = (), for_players: bool = False
) -> Markup:
    """Charts and tables in a `div.comparison`, which `comparison_styles` lays out."""
    blocks = write_up_for_players(found) if for_players else write_up(found, house_rules, True)
    return Markup('<div class="comparison">{}</div>').format(html(blocks))


def comparison_styles() -> str:
    return rendered(__package__, "comparison.css")


def report_page(
    found: Answered, title: str, house_rules: Sequence[str], for_players: bool = False
) -> str:
    return page_around(answer_fragment(found, house_rules, for_players), title)


def page_around(fragment: Markup, title: str) -> str:
    return rendered(__package__, "report.html", title=title, fragment=fragment)
