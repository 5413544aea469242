"""`tablelaw advise`."""

from functools import partial
from typing import Any

import click

from tablelaw.api.encounter import Encounter
from tablelaw.cli import flags
from tablelaw.cli.flags import fights_for, report_flag
from tablelaw.cli.studies import ask_and_show


@click.command()
@flags.encounter_flags
@click.option("--actor", metavar="NAME", help="By default, the first character.")
@fights_for("each option")
@flags.jobs_flag
@flags.seed_flag
@report_flag
@flags.json_flag
def advise(actor: str | None, **how: Any) -> None:
    """Each first action that a character could take, with the chance of winning after it."""
    ask_and_show(partial(Encounter.advise, actor=actor), "What to do first", **how)
