"""Asking one of the long questions, and showing its answer in a terminal."""

from collections.abc import Callable
from typing import Any

from tablelaw.api.output_file import OutputFile
from tablelaw.api.results import Advice, Balance, Matchups
from tablelaw.cli import flags
from tablelaw.cli.output import say, show, show_faults, show_json
from tablelaw.cli.waiting import progress_bar, stop_on_interrupt
from tablelaw.reports.answers import write_up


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

        page.write(report_page(found, f"{title} in {which['encounter']}", opened.house_rules))
    if as_json:
        show_json(found.to_json())
        return
    show(*write_up(found, opened.house_rules))
    if page:
        say(f"Wrote {report}.")
