"""`tablelaw resolve`."""

from typing import Any

import click

from tablelaw.api.arguments import Choices, Rolls
from tablelaw.api.text import explain, plain_text, spoken
from tablelaw.cli import flags
from tablelaw.cli.output import (
    say,
    show_faults,
    show_json,
    show_lines,
    show_rules_in_force,
    show_seed,
    show_state,
    show_table,
)


@click.command(cls=flags.TakesAnswers)
@flags.encounter_flags
@flags.move_flags
@flags.answer_flags
@flags.seed_flag
@flags.json_flag
def resolve(
    action: str | None,
    actor: str | None,
    target: str | None,
    rolls: Rolls,
    choices: Choices,
    seed: int | None,
    as_json: bool,
    **which: Any,
) -> None:
    """One action, explained step by step."""
    encounter = flags.open_encounter(as_json, **which)
    resolution = encounter.resolve(
        action, actor=actor, target=target, rolls=rolls, choices=choices, seed=seed
    )
    show_faults(resolution.warnings)
    if as_json:
        show_json(resolution.to_json())
        return
    show_rules_in_force(encounter)
    show_lines(explain(resolution.trace))
    say()
    say("Results", bold=True)
    show_table([(spoken(name), plain_text(value)) for name, value in resolution.results.items()])
    show_state(resolution)
    show_seed(resolution)
