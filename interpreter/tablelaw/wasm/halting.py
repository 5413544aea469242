"""Ending fights that are under way, from another thread."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class HaltedError(Exception):
    """The fights that were asked for are no longer wanted."""


class Halt:
    def __init__(self) -> None:
        self._is_set = False
        self._lock = threading.Lock()
        self._listeners: list[Callable[[], None]] = []

    def set(self) -> None:
        with self._lock:
            self._is_set = True
            for tell in self._listeners:
                tell()

    def check(self) -> None:
        if self._is_set:
            raise HaltedError

    @contextmanager
    def telling(self, tell: Callable[[], None]) -> Iterator[None]:
        """For compiled code, which cannot stop to ask."""
        with self._lock:
            self.check()
            self._listeners.append(tell)
        try:
            yield
        finally:
            with self._lock:
                self._listeners.remove(tell)
