"""Tables, bars and wrapped sentences for a terminal."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import click
from rich.cells import cell_len

from tablelaw.api.results import Finding
from tablelaw.api.text import printable
from tablelaw.cli.output import say
from tablelaw.reports.tables import FigureTable, ShownFigure

_FULL_BAR = 30
_WIDEST_PAGE = 100


def show_answer(answer: str, findings: Iterable[Finding | str] = ()) -> None:
    show_notes([answer], indent="", bold=True)
    for finding in findings:
        for index, line in enumerate(_wrapped(str(finding), 4)):
            say(("    " if index else "  - ") + line)
    say()


def show_figure_table(table: FigureTable) -> None:
    say(table.title, bold=True)
    for line in _lines_of(table):
        click.echo(line)
    show_notes(table.notes)


def has_blocks() -> bool:
    """Whether the terminal can show block characters."""
    return (sys.stdout.encoding or "").lower().startswith("utf")


def show_rows(
    rows: Sequence[Sequence[str]], bars: Sequence[float] = (), headings: Sequence[str] = ()
) -> None:
    """A name and then figures, with a bar after each row if there are any."""
    names, *figures = zip(*([headings] if headings else []), *rows, strict=True)
    columns = [padded(names), *(padded(column, to_right=True) for column in figures)]
    lines = ["  " + "  ".join(cells) for cells in zip(*columns, strict=True)]
    if headings:
        say(lines.pop(0), dim=True)
    for line, bar in zip(lines, map(_bar, bars or [0.0] * len(lines)), strict=True):
        click.echo(f"{line}  {click.style(bar, fg='cyan')}" if bar else line)


def _bar(share: float) -> str:
    if not has_blocks():
        return "#" * round(share * _FULL_BAR)
    blocks, half = divmod(round(2 * share * _FULL_BAR), 2)
    return "█" * blocks + "▌" * half


def _lines_of(table: FigureTable) -> Iterator[str]:
    """Columns that do not fit across the screen go underneath."""
    if not table.rows:
        return
    names = ["  " + name for name in padded([table.corner, *(name for name, _ in table.rows)])]
    lines, bars = names, table.bars
    for heading, *cells in zip(table.headings, *(cells for _, cells in table.rows), strict=True):
        column = _column(heading, cells)
        if bars:
            drawn = padded(["", *(_bar(it / 2) for it in bars)])
            column = [f"{a} {_styled(b, fg='cyan')}" for a, b in zip(column, drawn, strict=True)]
            bars = ()
        width = cell_len(click.unstyle(f"{lines[0]}   {column[0]}"))
        if lines is not names and width > _page_width():
            yield from (*map(str.rstrip, lines), "")
            lines = names
        lines = [f"{line}   {cell}" for line, cell in zip(lines, column, strict=True)]
    yield from map(str.rstrip, lines)


def _column(heading: str, cells: Sequence[ShownFigure]) -> list[str]:
    figures = padded([it.figure for it in cells], to_right=True)
    marked = (it.difference and f"({it.difference}){'*' * it.exceeds_noise}" for it in cells)
    heading, *texts = padded([heading, *map(" ".join, zip(figures, marked, strict=True))])
    pairs = zip(texts, cells, strict=True)
    return [
        heading,
        *(_styled(text, bold=True) if it.exceeds_noise else text for text, it in pairs),
    ]


def _styled(cell: str, **style: Any) -> str:
    """Its padding stays plain, so that the end of a line can be trimmed."""
    text = cell.strip()
    return cell.replace(text, click.style(text, **style)) if text else cell


def padded(texts: Sequence[str], to_right: bool = False) -> list[str]:
    texts = list(map(printable, texts))
    width = max(map(cell_len, texts))
    gaps = [(text, " " * (width - cell_len(text))) for text in texts]
    return [gap + text if to_right else text + gap for text, gap in gaps]


def show_notes(notes: Iterable[str], indent: str = "  ", **style: Any) -> None:
    for note in notes:
        for line in _wrapped(note, len(indent)):
            say(indent + line, **style)


def _wrapped(text: str, indent: int) -> list[str]:
    return textwrap.wrap(printable(text), _page_width() - indent, break_on_hyphens=False)


def _page_width() -> int:
    columns = shutil.get_terminal_size().columns if sys.stdout.isatty() else _WIDEST_PAGE
    return max(40, min(columns, _WIDEST_PAGE))
