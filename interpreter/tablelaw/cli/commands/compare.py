"""`tablelaw compare`."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import click

from tablelaw.api.across import compare_across, names_an_encounter
from tablelaw.api.arguments import values_to_sweep
from tablelaw.api.output_file import OutputFile
from tablelaw.api.results import Comparison, Survey
from tablelaw.api.text import listed
from tablelaw.cli import flags
from tablelaw.cli.flags import given_flag, report_flag
from tablelaw.cli.output import say, show, show_faults, show_json
from tablelaw.cli.studies import progress_bar, stop_on_interrupt
from tablelaw.reports.answers import write_up


def _sweep(written: str) -> tuple[str, list[str]]:
    name, listed = flags.name_and_value(written)
    return name, values_to_sweep(name, listed)


@click.command(cls=flags.TakesAnswers)
@flags.encounter_flags
@click.argument("rules", nargs=-1, metavar="[ENCOUNTER]... [RULE]...")
@click.option(
    "--vary",
    type=_sweep,
    multiple=True,
    metavar="NAME=1..5",
    help="Try each value of a setting or WHO.field. Commas list values, and + joins names.",
)
@flags.move_flags
@flags.answer_flags
@given_flag
@flags.fights_flag
@flags.jobs_flag
@flags.seed_flag
@report_flag
@click.option("--csv", metavar="FILE.csv", help="Write the figures for a spreadsheet.")
@flags.json_flag
def compare(
    encounter: str,
    house_rules: Sequence[str],
    without: Sequence[str],
    values: flags.Pairs,
    tactics: flags.Pairs,
    rules: Sequence[str],
    vary: Sequence[tuple[str, list[str]]],
    report: str | None,
    csv: str | None,
    as_json: bool,
    **how: Any,
) -> None:
    """The encounter as it stands, beside itself with each RULE. Stack two as a+b.

    With more encounters, the same comparison is made in each.
    """
    also = list(filter(names_an_encounter, rules))
    rules = [rule for rule in rules if rule not in also]
    page = None if report is None else OutputFile("report", report)
    sheet = None if csv is None else OutputFile("csv", csv)
    opened = {
        name: flags.open_encounter(as_json, name, house_rules, without, (), tactics, rules)
        for name in (encounter, *also)
    }
    for file, each in product(filter(None, (page, sheet)), opened.values()):
        file.spare(each.files, "a file that the encounter reads")
    if page and sheet:
        sheet.spare([page.path], "the report")
    found: Comparison | Survey
    with stop_on_interrupt() as stop, progress_bar() as progress:
        how |= {"vary": dict(vary), "values": dict(values), "progress": progress, "stop": stop}
        if also:
            found = compare_across(opened, *rules, **how)
        else:
            found = opened[encounter].compare(*rules, **how)
    show_faults(found.warnings)
    if page:
        from tablelaw.reports.page import report_page

        page.write(
            report_page(found, f"What changes in {listed(opened)}", opened[encounter].house_rules)
        )
    if sheet:
        from tablelaw.reports.spreadsheet import comparison_csv

        # Excel reads accented letters wrongly without the byte-order mark.
        comma_separated = comparison_csv(found)
        sheet.write("\ufeff" * (not comma_separated.isascii()) + comma_separated)
    if as_json:
        show_json(found.to_json())
        for remark in found.remarks:
            say(remark, err=True)
        return
    show(*write_up(found, opened[encounter].house_rules))
    for path in filter(None, (report, csv)):
        say(f"Wrote {path}.")
