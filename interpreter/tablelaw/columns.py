"""A column holds one value for each world: an array, or a single value when all worlds agree.

Most of a fight is the same in every world, so single values do much of the work, and a fight
that is played once is plain Python arithmetic.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

# NumPy's types cannot say "an array or a Python number, with the same operators".
Column: TypeAlias = Any
Rows: TypeAlias = NDArray[np.intp]

Array = np.ndarray

_WIDEST_KEY = 2**62


@cache
def everyone(characters: int) -> Column:
    """Stands upright, so that a formula about it gives a grid of characters by worlds."""
    return np.arange(characters)[:, None]


def take(table: Column, index: Column) -> Column:
    if not isinstance(table, Array):
        return table
    return table.take(index) if isinstance(index, Array) else table.item(index)


def as_list(column: Column, size: int) -> list[Any]:
    return column.tolist() if isinstance(column, Array) else [column] * size


def where(test: Column, then: Column, otherwise: Column) -> Column:
    if isinstance(test, Array):
        return np.where(test, then, otherwise)
    return then if test else otherwise


def larger(left: Column, right: Column) -> Column:
    is_single = not isinstance(left, Array) and not isinstance(right, Array)
    return max(left, right) if is_single else np.maximum(left, right)


def smaller(left: Column, right: Column) -> Column:
    is_single = not isinstance(left, Array) and not isinstance(right, Array)
    return min(left, right) if is_single else np.minimum(left, right)


def both(left: Column, right: Column) -> Column:
    if not isinstance(left, Array):
        return left and right
    return left & right if isinstance(right, Array) else right and left


def either(left: Column, right: Column) -> Column:
    return negated(both(negated(left), negated(right)))


def negated(test: Column) -> Column:
    return ~test if isinstance(test, Array) else not test


def anywhere(test: Column) -> bool:
    return bool(np.count_nonzero(test) if isinstance(test, Array) else test)


def least(column: Column) -> Column:
    # On a short column, `argmin` takes a third of the time of `min`.
    return column.item(column.argmin()) if isinstance(column, Array) else column


def most(column: Column) -> Column:
    return column.item(column.argmax()) if isinstance(column, Array) else column


class SomebodyTest:
    """Whether no row is `nobody`. Formulas ask about one column many times in a row."""

    _passed: Column = None

    def holds(self, who: Column) -> bool:
        if not isinstance(who, Array):
            return bool(who >= 0)
        if who is not self._passed and least(who) < 0:
            return False
        self._passed = who
        return True


def single_if_uniform(column: Column) -> Column:
    if not isinstance(column, Array) or (first := column.item(0)) != column.item(-1):
        return column
    return column if np.count_nonzero(column != first) else first


def distinct(codes: Column) -> list[int]:
    """The values of a column of small numbers that are never negative."""
    if not isinstance(codes, Array):
        return [codes]
    found: list[int] = np.flatnonzero(np.bincount(codes)).tolist()
    return found


def group_rows(columns: Sequence[Column]) -> tuple[Rows, Rows]:
    """One row from each group of equal rows, in order of value, and each row's group."""
    key, span = _packed(columns)
    if span > 4 * len(key) + 1024:
        _, representatives, groups = np.unique(key, return_index=True, return_inverse=True)
        return representatives, groups
    holder = np.full(span, -1)
    holder[key] = np.arange(len(key))
    is_held = holder >= 0
    return holder[is_held], (is_held.cumsum() - 1).take(key)


def _packed(columns: Sequence[Column]) -> tuple[Rows, int]:
    """One number for each row, and how many there could be. A narrow column would overflow."""
    key: Column = 0
    span = 1
    for column in columns:
        column = as_whole(_ranks(column) if column.dtype == object else column)
        low = int(least(column))
        width = int(most(column)) - low + 1
        if span * width > _WIDEST_KEY:
            key = _ranks(key)
            column = _ranks(column)
            low = 0
            span = int(most(key)) + 1
            width = int(most(column)) + 1
        key = key * width + (column - low) if span > 1 else column - low
        span = span * width
    return key, span


def _ranks(column: Column) -> Column:
    return as_whole(np.unique(column, return_inverse=True)[1])


def as_whole(number: Column) -> Column:
    return number.astype(np.int64, copy=False) if isinstance(number, Array) else int(number)
