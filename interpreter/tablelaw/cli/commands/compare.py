"""`tablelaw compare`."""

from collections.abc import Sequence
from typing import Any

import click

from tablelaw.api.across import compare_across, names_an_encounter
from tablelaw.api.results import Comparison, Survey
from tablelaw.api.text import listed
from tablelaw.cli import flags
from tablelaw.cli.flags import given_flag, report_flag
from tablelaw.cli.output import say
from tablelaw.cli.studies import Outputs, progress_bar, stop_on_interrupt


@click.command(cls=flags.TakesAnswers)
@flags.encounter_flags
@click.argument("rules", nargs=-1, metavar="[ENCOUNTER]... [RULE]...")
@click.option(
    "--vary",
    type=flags.sweep,
    multiple=True,
    metavar="NAME=1..5",
    help="Try each value of a setting or WHO.field. Commas list values, and + joins names.",
)
@flags.then_flag
@flags.move_flags
@flags.answer_flags
@given_flag
@flags.fights_flag
@flags.jobs_flag
@flags.seed_flag
@report_flag
@click.option("--players", is_flag=True, help="Keep the foes' numbers and the steps off that page.")
@flags.csv_flag
@flags.json_flag
def compare(
    encounter: str,
    house_rules: Sequence[str],
    without: Sequence[str],
    values: flags.Pairs,
    tactics: flags.Pairs,
    rules: Sequence[str],
    vary: Sequence[tuple[str, list[str]]],
    then: Sequence[str],
    report: str | None,
    players: bool,
    csv: str | None,
    as_json: bool,
    **how: Any,
) -> None:
    """The encounter as it stands, beside itself with each RULE. Stack two as a+b.

    With more encounters, the same comparison is made in each.
    """
    also = list(filter(names_an_encounter, rules))
    rules = [rule for rule in rules if rule not in also]
    if players and report is None:
        raise click.UsageError(
            "--players is a version of the page, so give --report FILE.html too."
        )
    outputs = Outputs(report, csv, as_json, players)
    opened = {
        name: flags.open_encounter(
            as_json, name, house_rules, without, (), tactics, rules, then=then
        )
        for name in (encounter, *also)
    }
    outputs.spare([path for each in opened.values() for path in each.files])
    found: Comparison | Survey
    with stop_on_interrupt() as stop, progress_bar() as progress:
        how |= {"vary": dict(vary), "values": dict(values), "progress": progress, "stop": stop}
        if also:
            found = compare_across(opened, *rules, **how)
        else:
            found = opened[encounter].compare(*rules, **how)
    where = ", then ".join([listed(opened), *then])
    outputs.show(found, f"What changes in {where}", opened[encounter].house_rules)
    for remark in found.remarks if as_json else ():
        say(remark, err=True)
