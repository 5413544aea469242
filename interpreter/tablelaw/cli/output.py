"""Printing. Users' text goes out as plain text, never as markup or control codes."""

import json
from collections.abc import Iterable, Sequence, Set
from typing import Any

import click

from tablelaw.api.encounter import Encounter, Fight, Resolution
from tablelaw.api.faults import Fault
from tablelaw.api.text import Line, Plain, listed, plain_text, printable, spoken
from tablelaw.cli.flag_names import with_flags
from tablelaw.explain.documents.blocks import Block, text_table


def say(text: str = "", **style: Any) -> None:
    click.secho(printable(text), **style)


def show_json(value: dict[str, Any]) -> None:
    click.echo(json.dumps(value))


def show_faults(faults: Iterable[Fault]) -> None:
    for fault in faults:
        click.echo(str(with_flags(fault)), err=True)


def show_warnings_and_remarks(
    warnings: Iterable[Fault], remarks: Iterable[str], remarks_apart: bool
) -> None:
    show_faults(warnings)
    for remark in remarks:
        say(remark, err=remarks_apart)


def show_rules_in_force(encounter: Encounter) -> None:
    if encounter.house_rules:
        say(f"House rules: {listed(encounter.house_rules)}", fg="magenta")
        say()


def show_lines(lines: Iterable[Line]) -> None:
    for line in lines:
        head = click.style(
            line.head,
            bold=line.style == "heading",
            dim=line.style == "aside",
            fg="cyan" if line.style == "say" else None,
        )
        working = line.working and click.style(line.working, dim=True)
        credit = line.credit and click.style(line.credit, fg="magenta")
        click.echo("  ".join(filter(None, (head, working, credit))))


def show(*blocks: Block) -> None:
    from tablelaw.explain.documents.terminal import (
        terminal_text,  # Output as JSON has no need of Rich.
    )

    click.echo(terminal_text(blocks))


def show_table(rows: Iterable[Sequence[str]]) -> None:
    show(text_table((), rows))


def show_state(
    outcome: Resolution | Fight, titles: dict[str, str], hidden: Set[str] = frozenset()
) -> None:
    say()
    say("Afterwards", bold=True)
    show_table([(name, _notable(fields, titles, hidden)) for name, fields in outcome.state.items()])
    say()


def show_seed(outcome: Resolution | Fight) -> None:
    if isinstance(outcome, Fight) and outcome.replay:
        what = "Run" if outcome.encounter else "Fight"
        say(f"{what} {outcome.replay:,} of the simulation with seed {outcome.seed}.", dim=True)
        return
    say(f"Seed {outcome.seed}. Add --seed {outcome.seed} to roll the same dice again.", dim=True)


def _notable(fields: dict[str, Plain], titles: dict[str, str], hidden: Set[str]) -> str:
    """Leaves out every 0 and no."""
    shown = [
        (titles.get(name) or spoken(name)) + ("" if value is True else f" {plain_text(value)}")
        for name, value in fields.items()
        if value and name not in hidden
    ]
    return ", ".join(shown) or "nothing to note"
