"""An answer as HTML: a fragment for the workshop, or one page that needs no other file."""

from collections.abc import Sequence

from markupsafe import Markup

from tablelaw.explain.documents.html import html, rendered
from tablelaw.reports.answers import Answered, write_up


def answer_fragment(found: Answered, house_rules: Sequence[str] = ()) -> Markup:
    """Charts and tables in a `div.comparison`, which `comparison_styles` lays out."""
    return Markup('<div class="comparison">{}</div>').format(html(write_up(found, house_rules)))


def comparison_styles() -> str:
    return rendered(__package__, "comparison.css")


def report_page(found: Answered, title: str, house_rules: Sequence[str]) -> str:
    fragment = answer_fragment(found, house_rules)
    return rendered(__package__, "report.html", title=title, fragment=fragment)
