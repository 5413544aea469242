"""While fights run: a progress bar on a terminal, and a Ctrl-C that keeps what is finished."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tablelaw.api.results import Progress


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
