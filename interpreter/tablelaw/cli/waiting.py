"""While fights run: a progress bar on a terminal, and a Ctrl-C that keeps what is finished."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tablelaw.simulation.scheduling import Progress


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

    # No thread refreshes it, because a process that has threads cannot safely fork.
    with Bar(console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("Fighting (Ctrl-C stops early)", total=None)
        yield lambda done, wanted: bar.update(task, completed=done, total=wanted, refresh=True)
