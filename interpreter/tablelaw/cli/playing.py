"""`resolve` and `fight`."""

from collections.abc import Set
from typing import Any

import click

from tablelaw.api import Choices, Rolls
from tablelaw.cli import flags
from tablelaw.cli.output import (
    say,
    show_faults,
    show_json,
    show_lines,
    show_rules_in_force,
    show_table,
)
from tablelaw.names import spoken
from tablelaw.program.vocabulary import Plain, plain_text
from tablelaw.run.outcomes import Fight, Resolution
from tablelaw.run.trace_lines import explain, log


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
    _show_state(resolution)


@click.command(cls=flags.TakesAnswers)
@flags.encounter_flags
@flags.answer_flags
@click.option("--explain", "detailed", is_flag=True, help="Show every formula and every die.")
@flags.seed_flag
@flags.json_flag
def fight(
    rolls: Rolls, choices: Choices, detailed: bool, seed: int | None, as_json: bool, **which: Any
) -> None:
    """A whole fight, unattended, as a log."""
    encounter = flags.open_encounter(as_json, **which)
    fought = encounter.fight(rolls=rolls, choices=choices, seed=seed, detailed=detailed)
    show_faults(fought.warnings)
    if as_json:
        show_json(fought.to_json())
        return
    show_rules_in_force(encounter)
    show_lines(explain(fought.trace) if detailed else log(fought.trace))
    say()
    ending = f"Victory for {fought.winner}" if fought.winner else f"A {fought.ending}"
    say(f"{ending}, at {fought.unit} {fought.length}.", bold=True)
    _show_state(fought, encounter.hidden_state)


def _show_state(outcome: Resolution | Fight, hidden: Set[str] = frozenset()) -> None:
    say()
    say("Afterwards", bold=True)
    show_table([(name, _notable(fields, hidden)) for name, fields in outcome.state.items()])
    say()
    say(f"Seed {outcome.seed}. Add --seed {outcome.seed} to roll the same dice again.", dim=True)


def _notable(fields: dict[str, Plain], hidden: Set[str]) -> str:
    """Leaves out every 0 and no."""
    shown = [
        spoken(name) if value is True else f"{spoken(name)} {plain_text(value)}"
        for name, value in fields.items()
        if value and name not in hidden
    ]
    return ", ".join(shown) or "nothing to note"
