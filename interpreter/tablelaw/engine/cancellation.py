"""The one token by which long work is ended: by its caller, by the clock, or by its own owner."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal, TypeAlias

CutShort: TypeAlias = Literal["time", "stopped"]

_GRACE_SECONDS = 0.25


class CancelledError(Exception):
    """The fight that was under way is no longer wanted."""


class Cancellation:
    """`stop` and `seconds` ask the work to wind up, and `cancel` ends it in mid-fight.

    Its time starts when it is made.
    """

    def __init__(self, stop: threading.Event | None = None, seconds: float = math.inf) -> None:
        self._stop = stop or threading.Event()
        self._started = time.monotonic()
        self._seconds = seconds
        self._grace_ends: float | None = None
        self._is_cancelled = False
        self._lock = threading.Lock()
        self._listeners: list[Callable[[], None]] = []

    def is_half_gone(self) -> bool:
        return self._stop.is_set() or time.monotonic() - self._started > self._seconds / 2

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

    def cancel(self) -> None:
        with self._lock:
            self._is_cancelled = True
            for listener in self._listeners:
                listener()

    def check(self) -> None:
        if self._is_cancelled:
            raise CancelledError

    @contextmanager
    def on_cancel(self, listener: Callable[[], None]) -> Iterator[None]:
        """For compiled code, which cannot stop to ask."""
        with self._lock:
            self.check()
            self._listeners.append(listener)
        try:
            yield
        finally:
            with self._lock:
                self._listeners.remove(listener)
