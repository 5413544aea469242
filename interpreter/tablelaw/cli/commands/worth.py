"""`tablelaw worth`."""

from functools import partial
from typing import Any

import click

from tablelaw.api.encounter import Encounter
from tablelaw.cli import flags
from tablelaw.cli.studies import ask_and_show


@click.command()
@flags.encounter_flags
@click.option(
    "--for", "who", metavar="WHO", help="A character or a side; by default the first side."
)
@flags.then_flag
@flags.fights_for("each trait")
@flags.jobs_flag
@flags.seed_flag
@flags.report_flag
@flags.csv_flag
@flags.json_flag
def worth(who: str | None, **how: Any) -> None:
    """What one more point of each trait, or each power, buys.

    With --with, it shows that before and after the house rule.
    """
    ask_and_show(partial(Encounter.worth, who=who), "What a point is worth", **how)
