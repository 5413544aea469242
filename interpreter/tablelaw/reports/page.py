"""A comparison as HTML: a fragment for the workshop, or one page that needs no other file."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from tablelaw.api.results import Comparison
from tablelaw.api.text import printable
from tablelaw.reports import charts, tables


def comparison_fragment(comparison: Comparison) -> str:
    """Charts and tables in a `div.comparison`, which `comparison_styles` lays out."""
    has_fights = comparison.variants[0].simulation.fights > 0
    return (
        _templates()
        .get_template("comparison.html")
        .render(
            wins=has_fights and charts.wins_chart(comparison),
            lengths=has_fights and charts.length_chart(comparison),
            action_charts=charts.action_charts(comparison),
            action_table=tables.action_table(comparison),
            fight_tables=list(tables.fight_tables(comparison)),
            footnotes=tables.footnotes(comparison),
        )
    )


def comparison_styles() -> str:
    return _templates().get_template("comparison.css").render()


def comparison_page(comparison: Comparison, title: str) -> str:
    return (
        _templates()
        .get_template("report.html")
        .render(
            title=title,
            house_rules=comparison.variants[0].house_rules,
            styles=comparison_styles(),
            fragment=comparison_fragment(comparison),
        )
    )


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("tablelaw.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["printable"] = printable
    return environment
