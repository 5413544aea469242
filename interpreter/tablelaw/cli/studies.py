"""Asking one of the long questions, and showing its answer in a terminal."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from tablelaw.api.output_file import OutputFile
from tablelaw.api.results import Advice, Balance, Matchups, Progress
from tablelaw.cli import flags
from tablelaw.cli.output import say, show, show_faults, show_json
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
