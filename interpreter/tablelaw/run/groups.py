"""Sums, counts and picks over characters, on a grid of characters by worlds."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from tablelaw import limits
from tablelaw.formulas.tree import NOBODY, Formula, Variable
from tablelaw.rules.steps import ForEach
from tablelaw.run.columns import Array, Column, single_if_uniform, take
from tablelaw.run.context import Context

if TYPE_CHECKING:
    from tablelaw.run.cast import Cast

_BEYOND_ANY_NUMBER = 4 * limits.WHOLE_NUMBER
_MOST_WORLDS_TO_SORT = 5_000


def for_everyone(
    each: Variable, test: Formula, value: Formula | None, cast: Cast, context: Context
) -> tuple[Column, Column]:
    """Grids of who is included and of their values."""

    def included_and_value(who: Column) -> tuple[Column, Column]:
        context.budget.spend()
        inner = context.binding(each, who)
        included = cast.compiled(test)(inner)
        return included, cast.compiled(value)(inner.only_where(included)) if value else 0

    if test.group_depth or (value and value.group_depth):
        # The inner group needs the grid, so this one goes a character at a time.
        rows = [included_and_value(who) for who in range(cast.size)]
        included, values = (_stacked(grid) for grid in zip(*rows, strict=True))
    else:
        included, values = included_and_value(cast.everyone)
    if not isinstance(included, Array) or included.ndim < 2:
        included = included & (cast.everyone >= 0)
    return included, values


def in_turn(loop: ForEach, cast: Cast, context: Context) -> Iterator[tuple[Column, Column]]:
    """For each pass of a loop: whose turn it is, and in which worlds."""
    included, keys = for_everyone(loop.each, loop.included, loop.highest_first, cast, context)
    included, order = included.copy(), cast.everyone  # The loop may change what this came from.
    is_sorted = isinstance(keys, Array) and keys.ndim == 2
    if is_sorted or _is_sparse(included):
        included, keys = np.broadcast_arrays(included, keys)
        order = np.argsort(np.where(included, -keys, _BEYOND_ANY_NUMBER), axis=0, kind="stable")
        included = np.take_along_axis(included, order, axis=0)
    for rank in np.flatnonzero(included.any(axis=1)):
        worlds = included[rank]
        yield single_if_uniform(order[rank]), worlds.item() if worlds.size == 1 else worlds


def _is_sparse(included: Column) -> bool:
    """Whether it pays to let each world take its own next character in a pass."""
    if not 1 < included.shape[1] <= _MOST_WORLDS_TO_SORT:
        return False
    return bool(2 * included.sum(axis=0).max() <= included.any(axis=1).sum() - 2)


def _stacked(rows: tuple[Column, ...]) -> Column:
    return np.stack(np.broadcast_arrays(*map(np.atleast_1d, rows)))


def summarize(function: str, included: Column, values: Column) -> Column:
    match function:
        case "count":
            summary = included.sum(axis=0)
        case "sum":
            summary = (included * values).sum(axis=0)
        case "any":
            summary = (included & values).any(axis=0)
        case "all":
            summary = ~(included & np.logical_not(values)).any(axis=0)
        case "first":
            return _first(included)
        case "nth":
            return _first(included & (included.cumsum(axis=0) == values))
        case "highest" | "lowest":
            summary = _extreme(function, included, values)
            if not (has_members := included.any(axis=0)).all():
                summary = np.where(has_members, summary, 0)
        case _:
            best = _extreme(function.removeprefix("with_"), included, values)
            return _first(included & (values == best))
    return summary.item() if summary.size == 1 else summary


def _extreme(end: str, included: Column, values: Column) -> Column:
    # Pushing the others out of the way is much faster than choosing with `where`.
    pushed = ~included * (_BEYOND_ANY_NUMBER if end == "lowest" else -_BEYOND_ANY_NUMBER) + values
    return pushed.min(axis=0) if end == "lowest" else pushed.max(axis=0)


def _first(included: Column) -> Column:
    # Many times faster than argmax, which walks the grid against its grain.
    characters = len(included)
    countdown = np.arange(characters, 0, -1, dtype=np.min_scalar_type(characters))[:, None]
    from_end = single_if_uniform((included.view(np.uint8) * countdown).max(axis=0))
    return take(np.append(NOBODY, characters - np.arange(1, characters + 1)), from_end)
