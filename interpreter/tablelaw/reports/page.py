"""An answer as HTML: a fragment for the workshop, or one page that needs no other file."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from tablelaw.api.results import Comparison
from tablelaw.api.text import printable
from tablelaw.reports import charts, tables
from tablelaw.reports.answers import Answered, write_up
from tablelaw.reports.grid_charts import grid_chart
from tablelaw.reports.grids import grid_table


def answer_fragment(found: Answered) -> str:
    """Charts and tables in a `div.comparison`, which `comparison_styles` lays out."""
    return (
        comparison_fragment(found) if isinstance(found, Comparison) else _section_by_section(found)
    )


def comparison_fragment(found: Comparison) -> str:
    if found.sweeps:
        return _section_by_section(found)
    has_fights = found.variants[0].simulation.fights > 0
    return _render(
        "comparison.html",
        written=write_up(found),
        wins=has_fights and charts.wins_chart(found),
        lengths=has_fights and charts.length_chart(found),
        action_charts=charts.action_charts(found),
        action_table=tables.action_table(found),
        fight_tables=list(tables.fight_tables(found)),
    )


def comparison_styles() -> str:
    return _render("comparison.css")


def report_page(found: Answered, title: str) -> str:
    return _render(
        "report.html",
        title=title,
        house_rules=found.variants[0].house_rules if isinstance(found, Comparison) else (),
        styles=comparison_styles(),
        fragment=answer_fragment(found),
    )


def _section_by_section(found: Answered) -> str:
    written = write_up(found)
    return _render("answer.html", written=written, grid_chart=grid_chart, grid_table=grid_table)


def _render(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)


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
