"""`tablelaw fight`."""

from typing import Any

import click

from tablelaw.api.arguments import Choices, Rolls
from tablelaw.api.text import explain, log, verdict
from tablelaw.cli import flags
from tablelaw.cli.output import (
    say,
    show_faults,
    show_json,
    show_lines,
    show_rules_in_force,
    show_state,
)


@click.command(cls=flags.TakesAnswers)
@flags.encounter_flags
@flags.answer_flags
@click.option("--explain", "detailed", is_flag=True, help="Show every formula and every die.")
@click.option(
    "--replay", type=int, metavar="N", help="Fight number N of simulate with the same --seed."
)
@flags.seed_flag
@flags.json_flag
def fight(
    rolls: Rolls,
    choices: Choices,
    detailed: bool,
    replay: int | None,
    seed: int | None,
    as_json: bool,
    **which: Any,
) -> None:
    """A whole fight, unattended, as a log."""
    encounter = flags.open_encounter(as_json, **which)
    fought = encounter.fight(
        rolls=rolls, choices=choices, seed=seed, detailed=detailed, replay=replay
    )
    show_faults(fought.warnings)
    if as_json:
        show_json(fought.to_json())
        return
    show_rules_in_force(encounter)
    show_lines(explain(fought.trace) if detailed else log(fought.trace))
    say()
    ending = verdict(fought.ending, fought.winner)
    say(f"{ending}, at {fought.unit} {fought.length}.", bold=True)
    show_state(fought, encounter.hidden_state)
