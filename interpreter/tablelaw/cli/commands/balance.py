"""`tablelaw balance`."""

from functools import partial
from typing import Any

import click

from tablelaw.api.encounter import Encounter
from tablelaw.cli import flags
from tablelaw.cli.flags import fights_for, report_flag
from tablelaw.cli.studies import ask_and_show


@click.command()
@flags.encounter_flags
@click.option(
    "--vary",
    type=flags.name_and_value,
    required=True,
    multiple=True,
    metavar="NAME=1..60",
    help="What may change, such as a setting, WHO.field or GROUP.count.",
)
@click.option(
    "--goal", default="", metavar="GOAL", help="Such as heroes=50%, anyone_out=10% or length=20."
)
@flags.then_flag
@fights_for("the best value and its neighbours")
@flags.jobs_flag
@flags.seed_flag
@report_flag
@flags.json_flag
def balance(vary: flags.Pairs, goal: str, **how: Any) -> None:
    """The value that brings the fight nearest a goal."""
    if len(vary) > 1:
        together = f"{'+'.join(name for name, _ in vary)}={vary[0][1]}"
        raise click.UsageError(f"Give --vary once. To move names together: --vary {together}")
    ((name, values),) = vary
    question = partial(Encounter.balance, name=name, values=values, goal=goal)
    ask_and_show(question, f"Balancing {name}", **how)
