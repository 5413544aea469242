"""A part of a result that takes time to work out, and that many callers never look at."""

from collections.abc import Callable
from functools import cached_property
from typing import Generic, TypeVar

T = TypeVar("T")


class Deferred(Generic[T]):
    def __init__(self, work_out: Callable[[], T]) -> None:
        self._work_out = work_out

    @cached_property
    def value(self) -> T:
        return self._work_out()

    def __getstate__(self) -> dict[str, T]:
        """A copy, or another process, gets the value and not the means of finding it."""
        return {"value": self.value}
