"""What the formulas ahead can tell about each world. Worlds that they cannot tell apart may merge.

A formula is worked out as far as the values at hand allow. In `a + b + c`, with `c` still to be
rolled, worlds differ only by `a + b`. In `if a > 3 then b else c`, `b` counts only where `a > 3`.
One world is kept for each kind, with its own real values, so the interpreter needs to know
nothing of this.
"""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from tablelaw import limits
from tablelaw.columns import (
    Array,
    Column,
    Rows,
    anywhere,
    both,
    either,
    group_rows,
    most,
    negated,
    single_if_uniform,
    where,
)
from tablelaw.engine.odds.lookahead import Reading
from tablelaw.engine.odds.part_roll import PartRoll
from tablelaw.engine.odds.workload import Workload, widest_group
from tablelaw.engine.run.context import Context, OverBudgetError
from tablelaw.engine.run.evaluate import Evaluator
from tablelaw.engine.run.sheets import is_fixed
from tablelaw.faults import TablelawError
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import BEYOND_ANY_NUMBER, Function, GroupFunction
from tablelaw.language.formulas.tree import Formula, Variable

_WORK_OF_A_PART = 1_500
_GRIDS_AT_ONCE = 4
_MOST_COLUMNS_HELD = 12
_WHOLE_SUMMARY = {
    GroupFunction.WITH_HIGHEST: GroupFunction.HIGHEST,
    GroupFunction.WITH_LOWEST: GroupFunction.LOWEST,
}


@dataclass
class _View:
    """How much of a formula can be seen from here."""

    context: Context
    unknown: frozenset[Variable]
    members: int = 1
    known: dict[Formula, Column] = field(default_factory=dict)


class Distinctions:
    def __init__(
        self,
        evaluator: Evaluator,
        context: Context,
        workload: Workload,
        rolls: Sequence[PartRoll] = (),
    ) -> None:
        self._evaluator = evaluator
        self._context = context
        self._workload = workload
        self._rolls = {variable: roll for roll in rolls for variable in roll.name.variables}
        self._columns: list[Column] = [np.zeros(context.worlds.size, dtype=np.intp)]
        for roll in rolls:
            roll["matters"] = False

    def add(self, *columns: Column) -> None:
        """A grid counts as a column for each of its members."""
        for grid in columns:
            if isinstance(grid, Array) and grid.shape[-1] > 1:
                self._workload.charge(grid.size)
                varying = map(single_if_uniform, np.atleast_2d(grid))
                self._columns += [column for column in varying if isinstance(column, Array)]
                if len(self._columns) > _MOST_COLUMNS_HELD:
                    self._columns = [self.groups()[1]]

    def add_readings(
        self, readings: Iterable[Reading], unrolled: Set[Variable] = frozenset()
    ) -> None:
        worlds = self._context.worlds
        for reading in readings:
            at_hand = {
                variable for variable in reading.present_values - unrolled if variable in worlds
            }
            unknown = frozenset(
                variable for variable in reading.formula.reads - at_hand if not is_fixed(variable)
            )
            view = _View(self._evaluator.context(worlds, self._context.state), unknown)
            try:
                self._add(reading.formula, view, True)
            except (TablelawError, OverBudgetError):  # It may fail only where it is never reached.
                for variable in at_hand:
                    self._add_variable(variable, True)

    def groups(self) -> tuple[Rows, Rows]:
        """One world of each kind, and each world's kind."""
        self._workload.charge(10 * self._context.worlds.size)
        rows, groups = group_rows(self._columns)
        # Going by first appearance keeps the last digits of the odds the same from run to run.
        rows[groups[::-1]] = np.arange(len(groups))[::-1]
        order = rows.argsort()
        return rows.take(order), order.argsort().take(groups)

    def _add(self, formula: Formula, view: _View, matters: Column) -> None:
        if all(variable in view.unknown or is_fixed(variable) for variable in formula.reads):
            return
        matters = self._add_where_known(formula, view, matters)
        if anywhere(matters):
            self._add_unfinished(formula, view, matters)

    def _add_where_known(self, formula: Formula, view: _View, matters: Column) -> Column:
        """Gives the worlds in which the formula matters and is still open."""
        known = both(matters, self._is_known(formula, view))
        self.add(known, self._value(formula, view, known))
        return both(matters, negated(known))

    def _add_unfinished(self, formula: Formula, view: _View, matters: Column) -> None:
        match formula:
            case tree.Local(variable=variable):
                if variable not in view.unknown:
                    self._add_variable(variable, matters)
            case tree.Showing(hand=hand) | tree.NthDie(hand=hand) if self._is_plain(formula, view):
                roll = self._rolls[hand.variable]
                self._note_need_of(roll, matters)
                self.add(*(self._value(part, view, matters) for part in formula.parts[1:]))
                if isinstance(formula, tree.Showing):
                    self.add(self._value(formula, view, matters))
                elif not roll.is_in_order:
                    self._add_variable(hand.variable, matters)
            case tree.Conditional(test=test, then=then, otherwise=otherwise):
                self._add(test, view, matters)
                self._add(then, view, self._unless(test, False, view, matters))
                self._add(otherwise, view, self._unless(test, True, view, matters))
            case tree.Logic(operator=operator, operands=operands):
                for operand in operands:
                    self._add(operand, view, matters)
                    matters = self._unless(operand, operator == "or", view, matters)
            case tree.Relation(left=left, right=right):
                self._add_compared(left, right, view, matters)
                self._add_compared(right, left, view, matters)
            case tree.Arithmetic(rest=rest) if rest[0][0] in "+-":
                self.add(self._so_far(formula, view, matters))
            case tree.Call(function=Function.MAX | Function.MIN as function, arguments=arguments):
                beaten = BEYOND_ANY_NUMBER * (1 if function is Function.MIN else -1)
                values = (self._known_or(beaten, argument, view, matters) for argument in arguments)
                self.add(reduce(function.value.meaning, values))
            case tree.OverGroup():
                self._add_group(formula, view, matters)
            case _:
                for part in formula.parts:
                    self._add(part, view, matters)

    def _add_variable(self, variable: Variable, matters: Column) -> None:
        roll = self._rolls.get(variable)
        columns = [self._context.worlds[variable]]
        if roll:
            self._note_need_of(roll, matters)
            columns = roll.hand() if variable is roll.name.hand else columns
        self.add(*(where(_in_each_world(matters), column, 0) for column in columns))

    def _add_compared(self, side: Formula, other: Formula, view: _View, matters: Column) -> None:
        if isinstance(other, tree.NthDie) and self._is_plain(other, view):
            roll = self._rolls[other.hand.variable]
            waits = both(self._is_known(side, view), negated(self._is_known(other, view)))
            if roll.is_in_order and side.type is other.type and anywhere(waits):
                waits = both(matters, waits)
                self.add(waits, roll.as_seen_by_later_dice(self._value(side, view, waits)))
                matters = both(matters, negated(waits))
        self._add(side, view, matters)

    def _add_group(self, group: tree.OverGroup, view: _View, matters: Column) -> None:
        if (opened := self._opened(group, view)) is None:
            blind = _View(view.context, view.unknown | {group.each})
            for part in group.parts:
                self._add(part, blind, matters)
            return
        inner, is_member = opened
        self.add(*(self._value(end, view, matters) for end in group.numbers or ()))
        is_member = both(is_member, matters)
        is_open = self._unless(group.included, False, inner, is_member)
        is_done = both(is_open, self._all_known((group.included, group.value), inner))
        is_done = is_done & np.ones((inner.members, 1), dtype=bool)
        values = self._value(group.value, inner, is_done)
        if group.function is GroupFunction.NTH:
            self.add(is_done, values)
        else:
            summaries = {group.function, _WHOLE_SUMMARY.get(group.function, group.function)}
            self.add(
                is_done.any(axis=0),
                *(summary.value.meaning(is_done, values) for summary in summaries),
            )
        is_open = both(is_open, ~is_done)
        self.add(is_open)
        self._add(group.included, inner, is_open)
        self._add(group.value, inner, is_open)

    def _so_far(self, term: Formula, view: _View, matters: Column) -> Column:
        """A sum, or a term of one. Dice that are still to come only add to a count."""
        if isinstance(term, tree.Arithmetic) and term.rest[0][0] in "+-":
            terms = [
                (1, term.first),
                *((1 if sign == "+" else -1, formula) for sign, formula in term.rest),
            ]
            return sum(sign * self._so_far(formula, view, matters) for sign, formula in terms)
        if isinstance(term, tree.Local) and term.variable in self._rolls.keys() - view.unknown:
            if not self._is_known(term, view):
                self._note_need_of(self._rolls[term.variable], matters)
            return self._value(term, view, matters)
        return self._known_or(0, term, view, matters)

    def _known_or(self, instead: int, formula: Formula, view: _View, matters: Column) -> Column:
        known = both(matters, self._is_known(formula, view))
        self.add(known)
        self._add(formula, view, both(matters, negated(known)))
        return where(known, self._value(formula, view, known), instead)

    def _unless(self, test: Formula, answer: bool, view: _View, matters: Column) -> Column:
        """Leaves out the worlds in which the test is known to give this answer."""
        known = both(matters, self._is_known(test, view))
        holds = self._value(test, view, known) != 0
        return both(matters, negated(both(known, holds == answer)))

    def _note_need_of(self, roll: PartRoll, matters: Column) -> None:
        roll["matters"] = either(roll["matters"], _in_each_world(matters))

    def _value(self, formula: Formula, view: _View, wanted: Column) -> Column:
        if not anywhere(wanted):
            return 0
        self._workload.charge(
            formula.extent.size * (_WORK_OF_A_PART + self._values_in(formula, view))
        )
        context = view.context if wanted is True else view.context.only_where(wanted)
        return where(wanted, self._evaluator.compiled(formula)(context), 0)

    def _values_in(self, formula: Formula, view: _View) -> int:
        members = widest_group(formula, self._evaluator, view.context) or view.members
        self._workload.make_room(_GRIDS_AT_ONCE * members * self._context.worlds.size)
        return members * self._context.worlds.size // 2

    def _is_known(self, formula: Formula, view: _View) -> Column:
        if formula not in view.known:
            self._workload.charge(_WORK_OF_A_PART)
            view.known[formula] = single_if_uniform(self._find_if_known(formula, view))
        return view.known[formula]

    def _find_if_known(self, formula: Formula, view: _View) -> Column:
        if not formula.reads.isdisjoint(view.unknown):
            return False
        if formula.reads.isdisjoint(self._rolls):
            return True
        match formula:
            case tree.Local(variable=variable):
                return self._rolls[variable].is_final(variable)
            case tree.Showing(hand=hand) if self._is_plain(formula, view):
                ends = [self._value(part, view, True) for part in formula.parts[1:]]
                known = self._rolls[hand.variable].has_dealt_all(ends[0], ends[-1])
                return known if isinstance(known, Array) else bool(known)
            case tree.NthDie(hand=hand, rank=rank) if self._is_plain(formula, view):
                roll = self._rolls[hand.variable]
                return roll.has_dealt_die(self._value(rank, view, True), formula.from_lowest)
            case tree.OverGroup():
                if (opened := self._opened(formula, view)) is None:
                    return False
                inner, is_member = opened
                is_open = both(is_member, negated(self._all_known(formula.parts[:2], inner)))
                return negated(_in_each_world(is_open))
        return self._all_known(formula.parts, view)

    def _all_known(self, formulas: Iterable[Formula], view: _View) -> Column:
        return reduce(both, (self._is_known(formula, view) for formula in formulas), True)

    def _is_plain(self, formula: tree.Showing | tree.NthDie, view: _View) -> bool:
        """Whether it asks a question that is already known, about dice that are being dealt."""
        is_being_dealt = formula.hand.variable in self._rolls.keys() - view.unknown
        return is_being_dealt and self._all_known(formula.parts[1:], view) is True

    def _opened(self, group: tree.OverGroup, view: _View) -> tuple[_View, Column] | None:
        """The view from inside it and the grid of its members, if those are known."""
        if group.extent.group_depth > 1 or self._all_known(group.numbers or (), view) is not True:
            return None
        members = self._evaluator.everyone
        is_member = True
        if group.numbers:
            first, last = (self._value(end, view, True) for end in group.numbers)
            if (count := most(last - first) + 1) > limits.NUMBERS_IN_A_RANGE:
                return None
            members = first + np.arange(max(count, 1))[:, None]
            is_member = members <= last
        self._workload.make_room(_GRIDS_AT_ONCE * len(members) * self._context.worlds.size)
        inner = view.context.binding(group.each, members).only_where(is_member)
        return _View(inner, view.unknown, len(members)), is_member


def _in_each_world(test: Column) -> Column:
    """For a grid, whether it holds for any member."""
    return single_if_uniform(test.any(axis=0)) if np.ndim(test) == 2 else test
