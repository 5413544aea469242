"""`odds`, `simulate` and `compare`."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from tablelaw import limits
from tablelaw.api import Choices, Rolls
from tablelaw.cli import figures, flags
from tablelaw.cli.output import say, show_faults, show_json, show_rules_in_force
from tablelaw.cli.waiting import progress_bar, stop_on_interrupt
from tablelaw.faults import error
from tablelaw.read.typed import typed
from tablelaw.simulation.scheduling import USUAL_FIGHTS, USUAL_SECONDS, usable_cores

_RANGE = re.compile(r"\s*([+-]?\d{1,16})\s*\.\.\s*([+-]?\d{1,16})\s*")

_fights_flag = click.option(
    "--fights",
    type=click.IntRange(1, limits.WHOLE_NUMBER),
    metavar="N",
    help=f"By default {USUAL_FIGHTS:,}, or as many as {USUAL_SECONDS} seconds allow.",
)
_jobs_flag = click.option(
    "--jobs",
    type=click.IntRange(min=1),
    default=usable_cores,
    metavar="N",
    help="Cores to use; by default all. It never changes the result.",
)


@click.command(cls=flags.TakesAnswers)
@flags.encounter_flags
@flags.move_flags
@flags.answer_flags
@click.option("--seed", type=int, hidden=True, expose_value=False)  # Harmless: nothing is rolled.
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
    figures.show_odds(found)


@click.command(cls=flags.TakesAnswers)
@flags.encounter_flags
@flags.answer_flags
@_fights_flag
@_jobs_flag
@flags.seed_flag
@flags.json_flag
def simulate(
    encounter: str,
    added: Sequence[str],
    without: Sequence[str],
    values: flags.Pairs,
    as_json: bool,
    **how: Any,
) -> None:
    """Many fights, summed up."""
    opened = flags.open_encounter(as_json, encounter, added, without, values)
    with stop_on_interrupt() as stop, progress_bar() as progress:
        found = opened.simulate(progress=progress, stop=stop, **how)
    show_faults(found.warnings)
    if as_json:
        show_json(found.to_json())
        return
    show_rules_in_force(opened)
    figures.show_simulation(found)


def _sweep(written: str) -> tuple[str, list[str]]:
    name, listed = flags.name_and_value(written)
    values: list[str] = []
    for item in listed.split(","):
        if not (ends := _RANGE.fullmatch(item)):
            values.append(item.strip())
            continue
        first, last = map(int, ends.groups())
        if abs(last - first) >= limits.VARIANTS:
            message = f"This makes more variants than the limit of {limits.VARIANTS}."
            raise error(typed("--vary", written).place, f"{message} List a few, as in 10,20,30.")
        step = 1 if first <= last else -1
        values += map(str, range(first, last + step, step))
    return name, values


@click.command(cls=flags.TakesAnswers)
@flags.encounter_flags
@click.argument("rules", nargs=-1, metavar="[RULE]...")
@click.option(
    "--vary",
    type=_sweep,
    multiple=True,
    metavar="NAME=1..5",
    help="Try each value of a setting or CHARACTER.field. Commas list values.",
)
@flags.move_flags
@flags.answer_flags
@_fights_flag
@_jobs_flag
@flags.seed_flag
@click.option("--report", metavar="FILE.html", help="Write a page with charts.")
@click.option("--csv", metavar="FILE.csv", help="Write the figures for a spreadsheet.")
@flags.json_flag
def compare(
    encounter: str,
    added: Sequence[str],
    without: Sequence[str],
    values: flags.Pairs,
    rules: Sequence[str],
    vary: Sequence[tuple[str, list[str]]],
    report: str | None,
    csv: str | None,
    as_json: bool,
    **how: Any,
) -> None:
    """The encounter as it stands, beside itself with each RULE. Stack two as a+b."""
    for flag, path in (("--report", report), ("--csv", csv)):
        if path is not None:
            _check_can_write(flag, path)
    opened = flags.open_encounter(as_json, encounter, added, without, (), rules)
    with stop_on_interrupt() as stop, progress_bar() as progress:
        found = opened.compare(
            *rules, vary=dict(vary), values=dict(values), progress=progress, stop=stop, **how
        )
    show_faults(found.warnings)
    if report:
        from tablelaw.reports.page import comparison_page

        _write("--report", report, comparison_page(found, f"What changes in {encounter}"))
    if csv:
        from tablelaw.reports.spreadsheet import comparison_csv

        # Excel reads accented letters wrongly without the byte-order mark.
        comma_separated = comparison_csv(found)
        _write("--csv", csv, "\ufeff" * (not comma_separated.isascii()) + comma_separated)
    if as_json:
        show_json(found.to_json())
        return
    show_rules_in_force(opened)
    figures.show_comparison(found)
    for path in filter(None, (report, csv)):
        say(f"Wrote {path}.")


def _check_can_write(flag: str, path: str) -> None:
    """Before the fights, so that none are wasted. Unlike Path's, these tests never raise."""
    folder, problem = Path(path).parent, None
    if not path or os.path.isdir(path):  # noqa: PTH112
        problem = "This is a folder. Give the name of a file."
    elif not os.path.isdir(folder):  # noqa: PTH112
        problem = f"There is no folder '{folder}' to write this in."
    elif Path(path).suffix.lower() in (".yaml", ".yml"):
        problem = f"This would overwrite rules. Put the name of a new file straight after {flag}."
    if problem:
        raise error(typed(flag, path).place, problem)


def _write(flag: str, path: str, text: str) -> None:
    try:
        Path(path).write_text(text, encoding="utf-8", newline="")
    except OSError as problem:
        message = f"This file cannot be written: {problem.strerror}."
        raise error(typed(flag, path).place, message) from None
