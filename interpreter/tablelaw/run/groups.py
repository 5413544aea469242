"""A group as a grid of characters by worlds, for functions over it and loops through it."""

from collections.abc import Callable, Iterator

import numpy as np

from tablelaw.columns import Array, Column, everyone, single_if_uniform
from tablelaw.formulas.group_functions import BEYOND_ANY_NUMBER
from tablelaw.formulas.tree import Formula, Variable
from tablelaw.run.context import Compiled, Context

_MOST_WORLDS_TO_SORT = 5_000


def grids(
    each: Variable,
    test: Formula,
    value: Formula | None,
    compiled: Callable[[Formula], Compiled],
    characters: int,
) -> Callable[[Context], tuple[Column, Column]]:
    """A way to get the grids of who is included and of their values."""
    members, is_included = everyone(characters), compiled(test)
    value_of = compiled(value) if value else None
    is_nested = test.group_depth or (value and value.group_depth)

    def included_and_value(context: Context, who: Column) -> tuple[Column, Column]:
        context.budget.spend()
        inner = context.binding(each, who)
        included = is_included(inner)
        return included, value_of(inner.only_where(included)) if value_of else 0

    def both_grids(context: Context) -> tuple[Column, Column]:
        if is_nested:  # The inner group needs the grid, so this one goes a character at a time.
            rows = [included_and_value(context, who) for who in range(characters)]
            included, values = (_stacked(grid) for grid in zip(*rows, strict=True))
        else:
            included, values = included_and_value(context, members)
        if not isinstance(included, Array) or included.ndim < 2:
            included = included & (members >= 0)
        return included, values

    return both_grids


def in_turn(included: Column, keys: Column) -> Iterator[tuple[Column, Column]]:
    """For each pass of a loop, highest key first: whose turn it is, and in which worlds."""
    included, order = (
        included.copy(),
        everyone(len(included)),
    )  # The loop may change what this came from.
    is_sorted = isinstance(keys, Array) and keys.ndim == 2
    if is_sorted or _is_sparse(included):
        included, keys = np.broadcast_arrays(included, keys)
        order = np.argsort(np.where(included, -keys, BEYOND_ANY_NUMBER), axis=0, kind="stable")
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
