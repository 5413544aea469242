"""How much work is wanted, and when to give it up."""

import math
import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

USUAL_FIGHTS = 40_000
USUAL_SECONDS = 20

_GRACE_SECONDS = 0.25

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


class Deadline:
    """One for all the parts of a piece of work. Its time starts when it is made."""

    def __init__(self, effort: Effort) -> None:
        self._stop = effort.stop
        self._started, self._seconds = (
            time.monotonic(),
            math.inf if effort.fights else effort.seconds,
        )
        self._grace_ends: float | None = None

    @property
    def is_half_gone(self) -> bool:
        return time.monotonic() - self._started > self._seconds / 2

    @property
    def reason(self) -> CutShort | None:
        is_late = time.monotonic() - self._started > self._seconds
        return "stopped" if self._stop.is_set() else "time" if is_late else None

    def has_passed(self, has_something_to_show: bool) -> bool:
        """Work with nothing to show yet gets a moment more."""
        if not self.reason:
            return False
        self._grace_ends = self._grace_ends or time.monotonic() + _GRACE_SECONDS
        return has_something_to_show or time.monotonic() > self._grace_ends


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
