"""`tablelaw odds`."""

from typing import Any

import click

from tablelaw.api.arguments import Choices, Rolls
from tablelaw.cli import flags
from tablelaw.cli.flags import given_flag
from tablelaw.cli.output import show, show_faults, show_json, show_rules_in_force
from tablelaw.reports.figures import odds_blocks


@click.command(cls=flags.TakesAnswers)
@flags.encounter_flags
@flags.move_flags
@flags.answer_flags
@given_flag
@click.option("--seed", type=int, default=0, metavar="N", help="Matters only if it has to sample.")
@flags.json_flag
def odds(
    action: str | None,
    actor: str | None,
    target: str | None,
    rolls: Rolls,
    choices: Choices,
    given: str | None,
    seed: int,
    as_json: bool,
    **which: Any,
) -> None:
    """The exact chances of one action's results."""
    encounter = flags.open_encounter(as_json, **which)
    found = encounter.odds(
        action,
        actor=actor,
        target=target,
        rolls=rolls,
        choices=choices,
        seed=abs(seed),
        given=given,
    )
    show_faults(found.warnings)
    if as_json:
        show_json(found.to_json())
        return
    show_rules_in_force(encounter)
    show(*odds_blocks(found, given))
