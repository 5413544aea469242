"""Asking one of the long questions, and showing its answer in a terminal."""

import signal
import sys
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tablelaw.api.output_file import OutputFile
from tablelaw.api.results import Builds, Comparison, Progress, Survey, Worth
from tablelaw.cli import flags
from tablelaw.cli.output import say, show, show_faults, show_json
from tablelaw.reports.answers import Answered, write_up


def ask_and_show(
    question: Callable[..., Answered],
    title: str,
    *,
    report: str | None,
    as_json: bool,
    fights: int | None,
    seed: int | None,
    jobs: int,
    csv: str | None = None,
    **which: Any,
) -> None:
    """`question` is given the encounter, and what every such method of it takes."""
    outputs = Outputs(report, csv, as_json)
    opened = flags.open_encounter(as_json, **which)
    outputs.spare(opened.files)
    with stop_on_interrupt() as stop, progress_bar() as progress:
        found = question(opened, fights=fights, seed=seed, jobs=jobs, progress=progress, stop=stop)
    outputs.show(found, f"{title} in {which['encounter']}", opened.house_rules)


class Outputs:
    """Made before the work starts, so that a file that cannot be written is found out at once."""

    def __init__(
        self, report: str | None, csv: str | None, as_json: bool, for_players: bool = False
    ) -> None:
        self._names = [name for name in (report, csv) if name]
        self._page = None if report is None else OutputFile("report", report)
        self._sheet = None if csv is None else OutputFile("csv", csv)
        self._as_json = as_json
        self._for_players = for_players

    def spare(self, read: Collection[Path]) -> None:
        for file in filter(None, (self._page, self._sheet)):
            file.spare(read, "a file that the encounter reads")
        if self._page and self._sheet:
            self._sheet.spare([self._page.path], "the report")

    def show(self, found: Answered, title: str, house_rules: Sequence[str]) -> None:
        show_faults(found.warnings)
        if self._page:
            from tablelaw.reports.page import report_page

            self._page.write(report_page(found, title, house_rules, self._for_players))
        if self._sheet:
            from tablelaw.reports.spreadsheet import as_csv

            assert isinstance(found, Comparison | Survey | Worth | Builds)
            # Excel reads accented letters wrongly without the byte-order mark.
            text = as_csv(found)
            self._sheet.write("\ufeff" * (not text.isascii()) + text)
        if self._as_json:
            show_json(found.to_json())
            return
        show(*write_up(found, house_rules))
        for name in self._names:
            say(f"Wrote {name}.")


@contextmanager
def stop_on_interrupt() -> Iterator[threading.Event]:
    """The first Ctrl-C sets the event. A second has its usual effect."""
    stop = threading.Event()

    def on_interrupt(*_: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    usual = signal.signal(signal.SIGINT, on_interrupt)
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, usual)


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Fighting (Ctrl-C stops early)", total=None)
        yield lambda done, wanted: bar.update(task, completed=done, total=wanted)
