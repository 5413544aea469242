"""Batches on other cores. Their results come back in the order that they were asked for."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice

from tablelaw.faults import Place, Source, error
from tablelaw.program.encounter import CheckedEncounter
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.request import Request
from tablelaw.simulation.batch import Matchup, Task, Totals, run_batch

_SECONDS_BETWEEN_LOOKS = 0.05


def in_workers(
    matchups: Sequence[Matchup],
    tasks: Iterator[Task],
    is_called_off: Callable[[], bool],
    jobs: int,
) -> Generator[Totals | None, None, None]:
    # A prepared holds closures, which cannot be sent to another process. Each makes its own.
    sent = [(prepared.encounter, request) for prepared, request in matchups]
    under_way: deque[Future[Totals | None]] = deque()
    try:
        with _pool(jobs, sent) as pool:
            while True:
                with _interrupts_held():
                    more = islice(tasks, 2 * jobs - len(under_way))
                    under_way += (pool.submit(_work, task) for task in more)
                if not under_way or (is_called_off() and not under_way[0].done()):
                    return
                if wait([under_way[0]], _SECONDS_BETWEEN_LOOKS).done:
                    yield under_way.popleft().result()
    except (BrokenExecutor, OSError, RecursionError):
        message = "The work could not be shared among cores, perhaps for lack of memory."
        raise error(Place(Source("--jobs", str(jobs))), f"{message} Try --jobs 1.") from None


@contextmanager
def _pool(
    jobs: int, sent: Sequence[tuple[CheckedEncounter, Request]]
) -> Iterator[ProcessPoolExecutor]:
    call_off = multiprocessing.Event()
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(sent, call_off.is_set))
    try:
        yield pool
    finally:
        call_off.set()
        pool.shutdown(cancel_futures=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker started meanwhile inherits this, so Ctrl-C cannot catch it half awake."""
    if sys.platform == "win32":
        yield
        return
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


_work_in_this_process: Callable[[Task], Totals | None]


def _start_worker(
    sent: Iterable[tuple[CheckedEncounter, Request]], is_called_off: Callable[[], bool]
) -> None:
    global _work_in_this_process
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    matchups = [(PreparedEncounter(encounter), request) for encounter, request in sent]

    def work(task: Task) -> Totals | None:
        return run_batch(*matchups[task.matchup], task.batch, is_called_off)

    _work_in_this_process = work


def _work(task: Task) -> Totals | None:
    return _work_in_this_process(task)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
