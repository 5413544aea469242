"""`odds` and `simulate`."""

from typing import Any

import click

from tablelaw.api import Choices, Rolls
from tablelaw.cli import flags
from tablelaw.cli.output import say, show_faults, show_json, show_rules_in_force, show_table
from tablelaw.rules.vocabulary import plain_text


@click.command(cls=flags.TakesAnswers)
@flags.encounter_flags
@flags.move_flags
@flags.answer_flags
@flags.json_flag
def odds(
    action: str | None,
    actor: str | None,
    target: str | None,
    rolls: Rolls,
    choices: Choices,
    as_json: bool,
    **which: Any,
) -> None:
    """The exact chances of one action's results."""
    encounter = flags.open_encounter(as_json, **which)
    found = encounter.odds(action, actor=actor, target=target, rolls=rolls, choices=choices)
    show_faults(found.warnings)
    if as_json:
        show_json(found.to_json())
        return
    show_rules_in_force(encounter)
    for name, chances in found.results.items():
        say(name if chances.mean is None else f"{name}: mean {chances.mean:.6f}", bold=True)
        show_table([(plain_text(value), f"{chance:.2%}") for value, chance in chances.distribution])


@click.command()
@flags.encounter_flags
@click.option("--fights", type=click.IntRange(min=1), help="How many fights.")
@flags.seed_flag
@flags.json_flag
def simulate(fights: int | None, seed: int | None, as_json: bool, **which: Any) -> None:
    """Many fights, summed up."""
    encounter = flags.open_encounter(as_json, **which)
    found = encounter.simulate(fights, seed=seed)
    if as_json:
        show_json(found.to_json())
        return
    show_rules_in_force(encounter)
    shares = {**found.wins, "draws": found.draws, "stalemates": found.stalemates}
    show_table([(name, f"{share.share:.1%}") for name, share in shares.items()])
    say(f"Mean length {found.mean_length:.1f}. {found.fights:,} fights, seed {found.seed}.")
