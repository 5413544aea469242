"""`tablelaw matchups`."""

from typing import Any

import click

from tablelaw.api.encounter import Encounter
from tablelaw.cli import flags
from tablelaw.cli.flags import fights_for, report_flag
from tablelaw.cli.studies import ask_and_show


@click.command()
@flags.encounter_flags
@fights_for("each pair")
@flags.jobs_flag
@flags.seed_flag
@report_flag
@flags.json_flag
def matchups(**how: Any) -> None:
    """Every character against every other, one on one."""
    ask_and_show(Encounter.matchups, "Who beats whom", is_a_cast=True, **how)
