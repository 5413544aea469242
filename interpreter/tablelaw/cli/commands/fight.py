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
    show_seed,
    show_state,
)


@click.command(cls=flags.TakesAnswers)
@flags.encounter_flags
@flags.then_argument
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
    """A whole fight, unattended, as a log. With more encounters, several in a row."""
    encounter = flags.open_encounter(as_json, **which)
    fought = encounter.fight(
        rolls=rolls, choices=choices, seed=seed, detailed=detailed, replay=replay
    )
    evening = (fought, *fought.then)
    show_faults(warning for each in evening for warning in each.warnings)
    if as_json:
        show_json(fought.to_json())
        return
    show_rules_in_force(encounter)
    for place, each in enumerate(evening, 1):
        if each.encounter:
            say(f"Fight {place}: {each.encounter}", bold=True, underline=True)
        show_lines(explain(each.trace) if detailed else log(each.trace))
        say()
        say(f"{verdict(each.ending, each.winner)}, at {each.unit} {each.length}.", bold=True)
        show_state(each, encounter.hidden_state)
    show_seed(fought)
