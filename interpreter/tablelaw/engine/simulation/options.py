"""How much work is wanted, and when to give it up."""

import math
import os
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

from tablelaw.engine.cancellation import Cancellation

USUAL_FIGHTS = 40_000
USUAL_SECONDS = 20

Progress: TypeAlias = Callable[[int, int], object]
"""Is told how many fights are done, and of how many."""


def untold(done: int, wanted: int) -> None:
    """The progress of work that nobody watches."""


@dataclass(frozen=True)
class RunOptions:
    seed: int
    fights: int | None = None
    """By default the usual number, or as many as `seconds` allow."""
    jobs: int = 1
    progress: Progress = untold
    stop: threading.Event = field(default_factory=threading.Event)
    """Set it to make do with the fights that are finished."""
    seconds: float = USUAL_SECONDS
    first_round: int = 1
    """Its fights compile the rules and show how long they take, so it is more only if known."""

    def cancellation(self) -> Cancellation:
        """One for all the parts of a piece of work."""
        return Cancellation(self.stop, math.inf if self.fights else self.seconds)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
