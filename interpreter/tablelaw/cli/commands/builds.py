"""`tablelaw builds`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import click

from tablelaw.api.encounter import Encounter
from tablelaw.cli import flags
from tablelaw.cli.studies import ask_and_show


@click.command()
@flags.encounter_flags
@click.option("--like", metavar="NAME", help="Whose sheet to vary; by default the first character.")
@click.option(
    "--vary",
    type=flags.sweep,
    required=True,
    multiple=True,
    metavar="FIELD=1..5",
    help="A field of the sheet, and its values. Give it once for each field.",
)
@click.option("--where", metavar="FORMULA", help='What is legal, as in: "attack + armor <= 4"')
@flags.fights_for("a close pair, at most")
@flags.jobs_flag
@flags.seed_flag
@flags.report_flag
@flags.csv_flag
@flags.json_flag
def builds(
    like: str | None, vary: Sequence[tuple[str, list[str]]], where: str | None, **how: Any
) -> None:
    """Every legal variation of a character against every other."""
    if len(dict(vary)) < len(vary):
        raise click.UsageError("Give --vary once for each field. Commas list values: hp=4,8,12")
    question = partial(Encounter.builds, like=like, vary=dict(vary), where=where)
    ask_and_show(question, "Which build wins", is_a_cast=True, **how)
