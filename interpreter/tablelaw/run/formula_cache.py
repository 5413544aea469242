"""A named formula that is asked about everyone is kept until the state that it reads changes.

A turn asks again and again who is still in the fight, and the answer seldom changes in between.
"""

from collections.abc import Callable

from tablelaw.columns import Column
from tablelaw.faults import TablelawError
from tablelaw.formulas.tree import LOOKS_AHEAD, SELF, NamedFormula
from tablelaw.run.context import Compiled, Context
from tablelaw.run.state import WHOLE_FIGHT, GridState


def remembering(
    named: NamedFormula, body: Compiled, everyone: Column
) -> Callable[[Context, Column], Column]:
    """The formula as a function of whom it is about, which is `WHOLE_FIGHT` if it is no one."""
    formula, is_personal = named.body, named.is_about_a_character
    needs_the_grid = is_personal and formula.group_depth
    can_be_kept = not (LOOKS_AHEAD in formula.reads or needs_the_grid or named.parameters)

    def worked_out(context: Context, who: Column) -> Column:
        return body(context.binding(SELF, who) if is_personal else context)

    def remembered(context: Context, who: Column) -> Column:
        nonlocal can_be_kept
        state, worlds = context.state, context.worlds
        if not can_be_kept or context.looks_ahead or not isinstance(state, GridState):
            return worked_out(context, who)
        is_asked_in_full = who is (everyone if is_personal else WHOLE_FIGHT)
        if is_asked_in_full and formula not in state.remembered and worlds.rows_of_root is None:
            try:
                value = worked_out(Context(worlds, state, context.budget), who)
                state.remember(formula, value, len(everyone) if is_personal else 1)
            except TablelawError:
                can_be_kept = False  # The failure may be in a row that nobody asks about.
        if formula in state.remembered:
            return state.recall(worlds, formula, who)
        return worked_out(context, who)

    return remembered
