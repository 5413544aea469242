"""`tablelaw simulate`."""

from collections.abc import Sequence
from typing import Any

import click

from tablelaw.api.encounter import scope_of_flags
from tablelaw.cli import flags
from tablelaw.cli.output import say, show, show_faults, show_json
from tablelaw.cli.studies import progress_bar, stop_on_interrupt
from tablelaw.reports.answers import write_up


@click.command(cls=flags.TakesAnswers)
@flags.encounter_flags
@flags.then_argument
@flags.answer_flags
@flags.fights_flag
@flags.jobs_flag
@flags.seed_flag
@flags.json_flag
def simulate(
    encounter: str,
    house_rules: Sequence[str],
    without: Sequence[str],
    values: flags.Pairs,
    tactics: flags.Pairs,
    then: Sequence[str],
    as_json: bool,
    **how: Any,
) -> None:
    """Many fights, summed up.

    With more encounters, the first side fights them in a row, for as long as it wins.
    """
    opened = flags.open_encounter(
        as_json, encounter, house_rules, without, values, tactics, then=then
    )
    with stop_on_interrupt() as stop, progress_bar() as progress:
        found = opened.simulate(progress=progress, stop=stop, **how)
        in_full = found.to_json()  # Its findings take a moment more, which Ctrl-C can cut short.
    show_faults(found.warnings)
    if as_json:
        show_json(in_full)
    else:
        show(*write_up(found, opened.house_rules))
    for remark in scope_of_flags(how["rolls"], how["choices"]):
        say(remark, err=as_json)
