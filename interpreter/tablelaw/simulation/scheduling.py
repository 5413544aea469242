"""Runs batch after batch, here or on other cores, until there are enough fights or time is up.

Batches are added up in order, so the totals never depend on which process finished first.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, TypeAlias

from tablelaw.simulation.batch import Matchup, Task, Totals, batches, run_batch

USUAL_FIGHTS = 40_000
USUAL_SECONDS = 20

_MOST_PROCESSES = 61  # Windows allows no more.

CutShort: TypeAlias = Literal["time", "stopped"]
Progress: TypeAlias = Callable[[int, int], object]
"""Is told how many fights are done, and of how many."""


@dataclass(frozen=True)
class Effort:
    seed: int
    fights: int | None = None
    """By default the usual number, or as many as `seconds` allow."""
    jobs: int = 1
    progress: Progress | None = None
    stop: threading.Event = field(default_factory=threading.Event)
    """Set it to make do with the fights that are finished."""
    seconds: float = USUAL_SECONDS


def run_fights(matchups: Sequence[Matchup], effort: Effort) -> tuple[list[Totals], CutShort | None]:
    """Raises KeyboardInterrupt if it is stopped before every matchup has something to show."""
    wanted = effort.fights or USUAL_FIGHTS
    totals, started = [Totals() for _ in matchups], time.monotonic()

    def tasks() -> Iterator[Task]:
        for batch in batches([prepared for prepared, _ in matchups], wanted, effort.seed):
            yield from (Task(matchup, batch) for matchup in range(len(matchups)))

    def is_called_off() -> bool:
        is_late = effort.fights is None and time.monotonic() - started > effort.seconds
        return effort.stop.is_set() or (is_late and totals[-1].fights > 0)

    jobs = len(list(islice(tasks(), min(effort.jobs, _MOST_PROCESSES))))
    if jobs > 1:
        from tablelaw.simulation.workers import in_workers

        results = in_workers(matchups, tasks(), is_called_off, jobs)
    else:
        results = (run_batch(*matchups[it.matchup], it.batch, is_called_off) for it in tasks())
    # A round is a batch of each matchup. Only whole rounds count, so all have the same fights.
    this_round: list[Totals] = []
    with closing(results):
        for result in iter(lambda: next(results, None), None):
            this_round.append(result)
            if effort.progress:
                done = sum(it.fights for it in totals + this_round)
                effort.progress(done, wanted * len(matchups))
            if len(this_round) == len(matchups):
                for total in totals:
                    total.add(this_round.pop(0))
    if not totals[0].fights:
        raise KeyboardInterrupt
    if totals[0].fights == wanted:
        return totals, None
    return totals, "stopped" if effort.stop.is_set() else "time"


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
