"""Printing. Users' text goes out as plain text, never as markup or control codes."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import click

from tablelaw.api import Encounter
from tablelaw.faults import Fault, printable
from tablelaw.names import listed
from tablelaw.run.trace_lines import Line


def say(text: str = "", **style: Any) -> None:
    click.secho(printable(text), **style)


def show_json(value: dict[str, Any]) -> None:
    click.echo(json.dumps(value))


def show_faults(faults: Iterable[Fault]) -> None:
    for fault in faults:
        click.echo(str(fault), err=True)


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


def show_table(rows: Sequence[Sequence[str]], indent: str = "  ") -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        say(indent + "  ".join(cells).rstrip())
