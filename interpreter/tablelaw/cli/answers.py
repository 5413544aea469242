"""Asking one of the long questions, and showing its answer in a terminal."""

from collections.abc import Callable
from typing import Any

from tablelaw.api.encounter import Encounter
from tablelaw.api.output_file import OutputFile
from tablelaw.api.results import Advice, Balance, Matchups
from tablelaw.cli import flags
from tablelaw.cli.layout import has_blocks, padded, show_answer, show_figure_table, show_notes
from tablelaw.cli.output import say, show_faults, show_json, show_rules_in_force
from tablelaw.cli.waiting import progress_bar, stop_on_interrupt
from tablelaw.reports.answers import WriteUp, write_up
from tablelaw.reports.grids import SweepGrid, grid_table

_MOST_ROWS_OF_FIGURES, _MOST_COLUMNS_OF_FIGURES = 21, 12


def ask_and_show(
    question: Callable[..., Advice | Balance | Matchups],
    title: str,
    *,
    report: str | None,
    as_json: bool,
    fights: int | None,
    seed: int | None,
    jobs: int,
    **which: Any,
) -> None:
    """`question` is given the encounter, and what every such method of it takes."""
    page = None if report is None else OutputFile("report", report)
    opened = flags.open_encounter(as_json, **which)
    if page:
        page.spare(opened.files, "a file that the encounter reads")
    with stop_on_interrupt() as stop, progress_bar() as progress:
        found = question(opened, fights=fights, seed=seed, jobs=jobs, progress=progress, stop=stop)
    show_faults(found.warnings)
    if page:
        from tablelaw.reports.page import report_page

        page.write(report_page(found, f"{title} in {which['encounter']}"))
    if as_json:
        show_json(found.to_json())
        return
    show_write_up(write_up(found), opened)
    if page:
        say(f"Wrote {report}.")


def show_write_up(written: WriteUp, encounter: Encounter) -> None:
    show_answer(written.answer, written.findings)
    show_rules_in_force(encounter)
    for section in written.sections:
        if section.title:
            say(section.title, bold=True, underline=True)
            show_notes(section.notes, indent="")
            say()
        for table in section.tables:
            show_figure_table(table)
            say()
        for grid in section.grids:
            _show_grid(grid)
            say()
    show_notes(written.footnotes, indent="")


def _show_grid(grid: SweepGrid) -> None:
    if (
        not grid.measure.is_chance
        or grid.is_curves
        or len(grid.columns) <= _MOST_COLUMNS_OF_FIGURES
    ):
        show_figure_table(grid_table(grid, (_MOST_ROWS_OF_FIGURES, _MOST_COLUMNS_OF_FIGURES)))
        return
    shades = "·░▒▓█" if has_blocks() else ".:+*#"
    grid = grid.thinned(rows=60, columns=70)
    say(grid.title, bold=True)
    for name, row in zip(padded(grid.rows), grid.cells, strict=True):
        marks = (shades[min(4, int(it.value * 5))] if it else " " for it in row)
        say(f"  {name}  {''.join(marks)}".rstrip())
    key = ", ".join(f"{it} from {20 * index}%" for index, it in enumerate(shades))
    across = f"{grid.column_name}, from {grid.columns[0]} to {grid.columns[-1]}"
    show_notes([f"Down: {grid.row_name}. Across: {across}.", f"Key: {key}."])
