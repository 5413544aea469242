"""`tablelaw compare`."""

from collections.abc import Sequence
from typing import Any

import click

from tablelaw.api.arguments import values_to_sweep
from tablelaw.api.output_file import OutputFile
from tablelaw.cli import figures, flags
from tablelaw.cli.output import say, show_faults, show_json, show_rules_in_force
from tablelaw.cli.waiting import progress_bar, stop_on_interrupt


def _sweep(written: str) -> tuple[str, list[str]]:
    name, listed = flags.name_and_value(written)
    return name, values_to_sweep(name, listed)


@click.command(cls=flags.TakesAnswers)
@flags.encounter_flags
@click.argument("rules", nargs=-1, metavar="[RULE]...")
@click.option(
    "--vary",
    type=_sweep,
    multiple=True,
    metavar="NAME=1..5",
    help="Try each value of a setting or CHARACTER.field. Commas list values.",
)
@flags.move_flags
@flags.answer_flags
@flags.fights_flag
@flags.jobs_flag
@flags.seed_flag
@click.option("--report", metavar="FILE.html", help="Write a page with charts.")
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
    """The encounter as it stands, beside itself with each RULE. Stack two as a+b."""
    page = None if report is None else OutputFile("report", report)
    sheet = None if csv is None else OutputFile("csv", csv)
    opened = flags.open_encounter(as_json, encounter, house_rules, without, (), tactics, rules)
    for file in filter(None, (page, sheet)):
        file.spare(opened.files, "a file that the encounter reads")
    if page and sheet:
        sheet.spare([page.path], "the report")
    with stop_on_interrupt() as stop, progress_bar() as progress:
        found = opened.compare(
            *rules, vary=dict(vary), values=dict(values), progress=progress, stop=stop, **how
        )
    show_faults(found.warnings)
    if page:
        from tablelaw.reports.page import comparison_page

        page.write(comparison_page(found, f"What changes in {encounter}"))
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
    show_rules_in_force(opened)
    figures.show_comparison(found)
    for path in filter(None, (report, csv)):
        say(f"Wrote {path}.")
