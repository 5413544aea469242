"""The commands about one action or one fight."""

from typing import Any

import click

from tablelaw.api.text import explain, log, plain_text, spoken, verdict
from tablelaw.cli import flags
from tablelaw.cli.output import (
    say,
    show,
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
def resolve(as_json: bool, **how: Any) -> None:
    """One action, explained step by step."""
    encounter = flags.open_encounter(as_json, **flags.take_encounter(how))
    resolution = encounter.resolve(**how)
    show_faults(resolution.warnings)
    if as_json:
        show_json(resolution.to_json())
        return
    show_rules_in_force(encounter)
    show_lines(explain(resolution.trace))
    say()
    say("Results", bold=True)
    show_table([(spoken(name), plain_text(value)) for name, value in resolution.results.items()])
    show_state(resolution, encounter.state_titles)
    show_seed(resolution)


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
def fight(as_json: bool, detailed: bool, **how: Any) -> None:
    """A whole fight, unattended, as a log. With more encounters, several in a row."""
    later = how["then"]
    encounter = flags.open_encounter(as_json, **flags.take_encounter(how))
    fought = encounter.fight(detailed=detailed, **how)
    evening = (fought, *fought.then)
    show_faults(dict.fromkeys(warning for each in evening for warning in each.warnings))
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
        show_state(each, encounter.state_titles, encounter.hidden_state)
    if len(fought.then) < len(later):
        say()
        say(f"The party did not win, so it does not go on to fight {len(evening) + 1}.")
    show_seed(fought)


@click.command(cls=flags.TakesAnswers)
@flags.encounter_flags
@flags.move_flags
@flags.answer_flags
@flags.given_flag
@click.option("--seed", type=int, default=0, metavar="N", help="Matters only if it has to sample.")
@flags.json_flag
def odds(as_json: bool, given: str | None, seed: int, **how: Any) -> None:
    """The exact chances of one action's results."""
    from tablelaw.reports.figures import odds_blocks  # The other two have no need of it.

    encounter = flags.open_encounter(as_json, **flags.take_encounter(how))
    found = encounter.odds(given=given, seed=abs(seed), **how)
    show_faults(found.warnings)
    if as_json:
        show_json(found.to_json())
        return
    show_rules_in_force(encounter)
    show(*odds_blocks(found, given))
