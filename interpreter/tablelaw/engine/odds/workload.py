"""How much time and memory exact odds may take, and how they are given up."""

from collections.abc import Callable
from contextlib import suppress

from tablelaw import limits
from tablelaw.columns import most
from tablelaw.engine.dice.distributions import TooManyWorldsError
from tablelaw.engine.run.context import Context
from tablelaw.engine.run.evaluate import Evaluator
from tablelaw.engine.run.sheets import is_fixed
from tablelaw.faults import TablelawError
from tablelaw.language.formulas.tree import Derived, Formula, OverGroup
from tablelaw.language.program.fields import ACTOR, TARGET

_WORK_OF_DICE = 9


class Workload:
    def __init__(self, stop: Callable[[], bool] | None) -> None:
        self._stop = stop
        self._work = 0

    def charge(self, work: int) -> None:
        """Work is counted in values touched."""
        self._work += work
        if self._work > limits.ODDS_WORK or (self._stop and self._stop()):
            raise TooManyWorldsError

    def charge_for_dice(self, work: int) -> None:
        self.charge(_WORK_OF_DICE * work)

    def make_room(self, values: int) -> None:
        if values > limits.ODDS_VALUES:
            raise TooManyWorldsError


def widest_group(formula: Formula, evaluator: Evaluator, context: Context) -> int:
    if not formula.extent.group_depth:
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
    if all(is_fixed(variable) or variable in (ACTOR, TARGET) for variable in read):
        with suppress(TablelawError):
            first, last = (evaluator.compiled(end)(context) for end in group.numbers)
            return int(max(1, min(most(last - first) + 1, limits.NUMBERS_IN_A_RANGE)))
    return limits.NUMBERS_IN_A_RANGE
