"""A group as a grid of members by worlds, for functions over it and loops through it."""

from collections.abc import Callable, Iterator

import numpy as np

from tablelaw import limits
from tablelaw.columns import Array, Column, everyone, most, single_if_uniform, where
from tablelaw.engine.run.arithmetic import within_limit
from tablelaw.engine.run.context import Compiled, Context
from tablelaw.engine.run.state import GridState
from tablelaw.language.formulas.functions import BEYOND_ANY_NUMBER, GroupFunction
from tablelaw.language.formulas.tree import Formula, Local, Logic, OverGroup, Relation, Variable
from tablelaw.language.formulas.types import CHARACTER, NOBODY, WHOLE, YES_NO

_MOST_WORLDS_TO_SORT = 5_000
_TOO_MANY_NUMBERS = f"This range has more numbers than the limit of {limits.NUMBERS_IN_A_RANGE}."


def grids(
    each: Variable, test: Formula, value: Formula | None, compiled: Callable[[Formula], Compiled]
) -> Callable[[Context, Column], tuple[Column, Column]]:
    """From an upright column of members to the grids of who is included and of their values."""
    is_included = compiled(test)
    value_of = compiled(value) if value else None
    depth_inside = max(test.extent.group_depth, value.extent.group_depth if value else 0)
    is_pairwise = depth_inside == 1 and each.type is CHARACTER

    def included_and_value(context: Context, member: Column) -> tuple[Column, Column]:
        context.budget.spend()
        inner = context.binding(each, member)
        included = is_included(inner)
        return included, value_of(inner.only_where(included)) if value_of else 0

    def both_grids(context: Context, members: Column) -> tuple[Column, Column]:
        if is_pairwise and _is_one_world(context):
            # The members stand in for worlds, so that the inner group meets them all in one grid.
            context.budget.spend(len(members) // limits.MEMBERS_IN_A_STEP)
            included, values = map(_upright, included_and_value(context, members[:, 0]))
        elif depth_inside:  # The inner group needs the grid, so this one goes a member at a time.
            rows = [included_and_value(context, single_if_uniform(row)) for row in members]
            included, values = (_stacked(grid) for grid in zip(*rows, strict=True))
        else:
            included, values = included_and_value(context, members)
        if not isinstance(included, Array) or included.ndim < 2:
            included = included & np.ones((len(members), 1), dtype=bool)
        return included, values

    return both_grids


def over_group(
    formula: OverGroup, compiled: Callable[[Formula], Compiled], characters: Column
) -> Compiled:
    if formula.numbers:
        first, last = map(compiled, formula.numbers)
        return _over_numbers(formula, first, last, compiled)
    grids_of = grids(formula.each, formula.included, formula.value, compiled)
    return lambda context: _summary(formula, context, *grids_of(context, characters))


def _over_numbers(
    formula: OverGroup, first: Compiled, last: Compiled, compiled: Callable[[Formula], Compiled]
) -> Compiled:
    # The range may be shorter in some worlds, so each member is tested against its end.
    end = Variable("end", WHOLE)
    place = formula.place
    is_inside = Relation(
        YES_NO, place, "<=", Local(WHOLE, place, formula.each), Local(WHOLE, place, end)
    )
    test = Logic(YES_NO, place, "and", (is_inside, formula.included))
    grids_of = grids(formula.each, test, formula.value, compiled)
    picks = formula.function.value.gives is CHARACTER

    def over_numbers(context: Context) -> Column:
        start = first(context)
        stop = last(context)
        context.fail_where(stop - start >= limits.NUMBERS_IN_A_RANGE, place, _TOO_MANY_NUMBERS)
        width = max(1, min(most(stop - start) + 1, limits.NUMBERS_IN_A_RANGE))
        members = start + np.arange(width)[:, None]
        found = _summary(formula, context, *grids_of(context.binding(end, stop), members))
        return where(found == NOBODY, 0, start + found) if picks else found

    return over_numbers


def _summary(formula: OverGroup, context: Context, included: Column, values: Column) -> Column:
    summary = formula.function.value.meaning(included, values)
    if isinstance(summary, Array) and summary.size == 1:
        summary = summary.item()
    is_sum = formula.function is GroupFunction.SUM
    return within_limit(context, summary, formula.place) if is_sum else summary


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


def _is_one_world(context: Context) -> bool:
    """A sheet's defaults are worked out for everyone at once, which is as many worlds."""
    is_played = isinstance(context.state, GridState) and context.worlds.size == 1
    return is_played and not any(isinstance(column, Array) for column in context.bound.values())


def _upright(column: Column) -> Column:
    return column[:, None] if isinstance(column, Array) and column.size > 1 else column


def _stacked(rows: tuple[Column, ...]) -> Column:
    return np.stack(np.broadcast_arrays(*map(np.atleast_1d, rows)))
