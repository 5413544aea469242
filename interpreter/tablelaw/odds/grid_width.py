"""How many members the groups in a formula have, so that there is sure to be room for its grids."""

from contextlib import suppress

from tablelaw import limits
from tablelaw.columns import most
from tablelaw.faults import TablelawError
from tablelaw.formulas.tree import Derived, Formula, OverGroup
from tablelaw.program.fields import ACTOR, TARGET
from tablelaw.run.context import Context
from tablelaw.run.evaluate import Evaluator
from tablelaw.run.sheets import is_fixed


def widest_group(formula: Formula, evaluator: Evaluator, context: Context) -> int:
    if not formula.group_depth:
        return 0
    body = [formula.formula.body] if isinstance(formula, Derived) else []
    widths = [widest_group(part, evaluator, context) for part in (*formula.parts, *body)]
    if isinstance(formula, OverGroup):
        widths.append(_members(formula, evaluator, context))
    return max(widths)


def _members(group: OverGroup, evaluator: Evaluator, context: Context) -> int:
    if group.numbers is None:
        return evaluator.size
    read = group.numbers[0].reads | group.numbers[1].reads
    if all(is_fixed(it) or it in (ACTOR, TARGET) for it in read):
        with suppress(TablelawError):
            first, last = (evaluator.compiled(end)(context) for end in group.numbers)
            return int(max(1, min(most(last - first) + 1, limits.NUMBERS_IN_A_RANGE)))
    return limits.NUMBERS_IN_A_RANGE
