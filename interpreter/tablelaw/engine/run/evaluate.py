"""What each part of a formula means. A formula is compiled once, to a closure over columns."""

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import assert_never

import numpy as np

from tablelaw import limits
from tablelaw.columns import (
    Array,
    Column,
    SomebodyTest,
    both,
    everyone,
    larger,
    least,
    negated,
    single_if_uniform,
    take,
    where,
)
from tablelaw.engine.run import arithmetic
from tablelaw.engine.run.context import Budget, Compiled, Context, OverBudgetError
from tablelaw.engine.run.groups import over_group
from tablelaw.engine.run.sheets import Sheets, StartingState, is_fixed
from tablelaw.engine.run.state import WHOLE_FIGHT, FightState, settled
from tablelaw.engine.run.worlds import Worlds
from tablelaw.faults import Place, TablelawError
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import ROUNDINGS
from tablelaw.language.formulas.tree import (
    SELF,
    Constant,
    Formula,
    Local,
    NthDie,
    Showing,
    Variable,
)
from tablelaw.language.formulas.types import CHARACTER
from tablelaw.language.program.encounter import CheckedEncounter
from tablelaw.language.program.fields import Field, is_state
from tablelaw.language.program.steps import Template

_COMPARISONS: dict[tree.ComparisonOperator, Callable[[Column, Column], Column]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_WIDEST_DIRECT_TABLE = 4096


class Evaluator:
    """The formulas of one encounter, each compiled when it is first needed."""

    def __init__(self, encounter: CheckedEncounter) -> None:
        self._program = encounter.program
        self.vocabulary = encounter.vocabulary
        self.size = len(encounter.characters)
        self.everyone = everyone(self.size)
        self.is_somebody = SomebodyTest().holds
        self.sheets = Sheets(encounter, self.outside_a_fight)
        self.compiled = cache(self._compile)
        self._lender: Evaluator | None = None
        self._differs = cache(self._differs_from_the_lender)
        self._at_the_start = StartingState(self.sheets)

    def context(self, worlds: Worlds, state: FightState) -> Context:
        return Context(worlds, state, Budget(limits.steps_in_a_turn(self.size)))

    def outside_a_fight(self, formula: Formula, bound: dict[Variable, Column]) -> Column:
        return self.compiled(formula)(self._no_fight(bound))

    def text(self, template: Template, context: Context) -> str:
        """As it reads in the first of the worlds."""

        def shown(formula: Formula) -> str:
            return self.vocabulary.text(take(self.compiled(formula)(context), 0), formula.type)

        return "".join(piece if isinstance(piece, str) else shown(piece) for piece in template)

    @contextmanager
    def borrowing_from(self, other: "Evaluator") -> Iterator[None]:
        """For one of a sweep, where most formulas read nothing that differs from the first."""
        names = operator.attrgetter("vocabulary.characters", "vocabulary.sides", "_program")
        self._lender = other if other is not self and names(other) == names(self) else None
        try:
            yield
        finally:
            if self._lender:
                self._lender = None
                self.compiled.cache_clear()
                self._differs.cache_clear()

    def _differs_from_the_lender(self, variable: Variable) -> bool:
        assert self._lender
        if not is_fixed(variable):
            return False
        if isinstance(variable, Field) and variable.section in ("settings", "scene"):
            return self.sheets.fact(variable) != self._lender.sheets.fact(variable)
        return not np.array_equal(
            self.sheets.traits(variable), self._lender.sheets.traits(variable)
        )

    def _compile(self, formula: Formula) -> Compiled:
        if self._lender and not any(map(self._differs, formula.reads)):
            return self._lender.compiled(formula)
        return self._shortcut(formula, compile_formula(formula, self))

    def _no_fight(self, bound: dict[Variable, Column]) -> Context:
        context = self.context(Worlds(1), self._at_the_start)
        context.bound = bound
        return context

    def _shortcut(self, formula: Formula, in_full: Compiled) -> Compiled:
        """What depends only on settings and one character's sheet is worked out just once."""
        varying = [variable for variable in formula.reads if not is_fixed(variable)]
        if (
            isinstance(formula, Local | Constant)
            or len(varying) > 1
            or formula.extent.group_depth > 1
        ):
            return in_full
        if any(not _is_character(variable) for variable in varying):
            return in_full
        # A failure may be for a character, or in a branch, that never comes up.
        with suppress(TablelawError, OverBudgetError):
            bound = dict.fromkeys(varying, np.arange(self.size))
            known = single_if_uniform(in_full(self._no_fight(bound)))

            def looked_up(context: Context) -> Column:
                who = context.local(varying[0])
                is_known = who >= 0 if type(who) is int else self.is_somebody(who)
                return take(known, who) if is_known else in_full(context)

            return looked_up if varying else lambda _: known
        return in_full


def _is_character(variable: Variable) -> bool:
    return variable.type is CHARACTER and not is_state(variable)


def compile_formula(formula: Formula, evaluator: Evaluator) -> Compiled:
    match formula:
        case tree.Constant(value=value):
            return lambda _: value
        case tree.Local(variable=variable):
            return operator.methodcaller("local", variable)
        case tree.Fact(variable=variable):
            fact = evaluator.sheets.fact(variable)
            return lambda _: fact
        case tree.Trait(variable=variable, owner=owner):
            traits = evaluator.sheets.traits(variable)
            whose = somebody(owner, evaluator)
            return lambda context: take(traits, whose(context))
        case tree.State(variable=field, owner=owner):
            assert isinstance(field, Field)
            whose = somebody(owner, evaluator)
            coming = settled(field)
            return lambda context: context.state.read(
                context.worlds, coming if context.looks_ahead else field, whose(context)
            )
        case tree.Derived():
            return _derived(formula, evaluator)
        case tree.Pending(inner=inner):
            body = evaluator.compiled(inner)
            return lambda context: body(context.looking_ahead())
        case tree.Relation(operator=symbol, left=left, right=right):
            compare = _COMPARISONS[symbol]
            one = evaluator.compiled(left)
            other = evaluator.compiled(right)
            return lambda context: compare(one(context), other(context))
        case tree.Conditional(test=test, then=then, otherwise=otherwise):
            return _conditional(*map(evaluator.compiled, (test, then, otherwise)))
        case tree.NamedByWord():
            return _named_by_word(formula, evaluator)
        case tree.Logic():
            return _logic(formula, evaluator)
        case tree.Arithmetic():
            return _arithmetic(formula, evaluator)
        case tree.Lookup():
            return _lookup(formula, evaluator)
        case tree.Call():
            return _call(formula, evaluator)
        case tree.OverGroup():
            return over_group(formula, evaluator.compiled, evaluator.everyone)
        case tree.Showing():
            return showing(formula, evaluator.compiled)
        case tree.NthDie():
            return nth_die(formula, evaluator.compiled)
        case tree.SideNumbered(number=number):
            return _side(evaluator.compiled(number), formula.place, len(evaluator.vocabulary.sides))
        case _:
            assert_never(formula)


def somebody(owner: Formula | None, evaluator: Evaluator) -> Compiled:
    """Whose field is meant, which must not be nobody's."""
    if owner is None:
        return lambda _: WHOLE_FIGHT
    whose = evaluator.compiled(owner)
    if owner.type is not CHARACTER:
        return whose

    def checked(context: Context) -> Column:
        who = whose(context)
        if (type(who) is int and who >= 0) or evaluator.is_somebody(who):
            return who
        message = "This is nobody here, so it has no fields. Test it first: ... != nobody"
        context.fail_where(who < 0, owner.place, message)
        return larger(who, 0)

    return checked


def _derived(formula: tree.Derived, evaluator: Evaluator) -> Compiled:
    named = formula.formula
    whose = somebody(formula.owner, evaluator)
    body = evaluator.compiled(named.body)
    is_personal = named.is_about_a_character
    arguments = dict(zip(named.parameters, map(evaluator.compiled, formula.arguments), strict=True))

    def derived(context: Context) -> Column:
        who = whose(context)
        inner = context
        for parameter, argument in arguments.items():
            inner = inner.binding(parameter, argument(context))
        return body(inner.binding(SELF, who) if is_personal else inner)

    return derived


def _conditional(test: Compiled, then: Compiled, otherwise: Compiled) -> Compiled:
    def conditional(context: Context) -> Column:
        holds = single_if_uniform(test(context))
        if not isinstance(holds, Array):
            return then(context) if holds else otherwise(context)
        return where(holds, then(context.only_where(holds)), otherwise(context.only_where(~holds)))

    return conditional


def _named_by_word(formula: tree.NamedByWord, evaluator: Evaluator) -> Compiled:
    word = evaluator.compiled(formula.word)
    fields = {code: evaluator.compiled(field) for code, field in formula.fields}

    def named_by_word(context: Context) -> Column:
        codes = word(context)
        if not isinstance(codes, Array):
            return fields[codes](context)
        values = [(codes == code, field) for code, field in fields.items()]
        chosen = [field(context.only_where(is_named)) for is_named, field in values]
        return np.select([is_named for is_named, _ in values], chosen, chosen[0])

    return named_by_word


def _logic(formula: tree.Logic, evaluator: Evaluator) -> Compiled:
    first, *rest = map(evaluator.compiled, formula.operands)
    is_or = formula.operator == "or"

    def logic(context: Context) -> Column:
        undecided = negated(first(context)) if is_or else first(context)
        for operand in rest:
            if undecided is False:
                break
            value = operand(context if undecided is True else context.only_where(undecided))
            undecided = both(undecided, negated(value) if is_or else value)
        return negated(undecided) if is_or else undecided

    return logic


def _arithmetic(formula: tree.Arithmetic, evaluator: Evaluator) -> Compiled:
    first = evaluator.compiled(formula.first)
    rest = [
        (symbol, evaluator.compiled(operand), operand.place) for symbol, operand in formula.rest
    ]
    is_sum = formula.rest[0][0] in "+-"

    def total(context: Context) -> Column:
        value = first(context)
        for symbol, operand, _ in rest:
            term = operand(context)
            if isinstance(term, Array) or term:
                value = value + term if symbol == "+" else value - term
        # No formula is long enough for a sum to wrap round before this check.
        return arithmetic.within_limit(context, value, formula.place)

    def product(context: Context) -> Column:
        value = first(context)
        for symbol, operand, place in rest:
            apply = arithmetic.multiply if symbol == "*" else arithmetic.divide
            value = apply(context, value, operand(context), place)
        return value

    return total if is_sum else product


def _lookup(formula: tree.Lookup, evaluator: Evaluator) -> Compiled:
    key_of = evaluator.compiled(formula.key)
    table = formula.table
    keys, values = (np.array(column) for column in zip(*table.rows, strict=True))
    first = table.rows[0][0]
    last = table.rows[-1][0]
    is_direct = last - first < _WIDEST_DIRECT_TABLE
    if is_direct:
        values = values.take(keys.searchsorted(np.arange(first, last + 1), "right") - 1)
    message = f"This is below {first}, the first row of the table '{table.name}'."

    def lookup(context: Context) -> Column:
        key = key_of(context)
        if least(key) < first:
            context.fail_where(key < first, formula.key.place, message)
        row = (key - first if first else key) if is_direct else keys.searchsorted(key, "right") - 1
        if isinstance(key, Array):
            return values.take(row, mode="clip")
        return values.item(max(0, min(row, len(values) - 1)))

    return lookup


def _call(formula: tree.Call, evaluator: Evaluator) -> Compiled:
    if formula.function in ROUNDINGS:
        return _rounding(formula, evaluator)
    meaning = formula.function.value.meaning
    arguments = [*map(evaluator.compiled, formula.arguments)]
    return lambda context: meaning(*[argument(context) for argument in arguments])


def _rounding(formula: tree.Call, evaluator: Evaluator) -> Compiled:
    rounding = formula.function.value.meaning
    (number,) = formula.arguments
    if not isinstance(number, tree.Arithmetic) or number.rest[-1][0] != "/":
        value = evaluator.compiled(number)
        return lambda context: rounding(value(context), 1)
    *above, (_, below) = number.rest
    above_line = tree.Arithmetic(number.type, number.place, number.first, tuple(above))
    top = evaluator.compiled(above_line if above else number.first)
    bottom = evaluator.compiled(below)

    def rounded_division(context: Context) -> Column:
        dividend = top(context)
        divisor = arithmetic.divisor(context, bottom(context), below.place)
        if below.type is not formula.type:
            return rounding(arithmetic.divide(context, dividend, divisor, below.place), 1)
        return rounding(dividend, divisor)

    return rounded_division


def _side(number_of: Compiled, place: Place, sides: int) -> Compiled:
    def side(context: Context) -> Column:
        number = number_of(context)
        context.fail_where((number < 1) | (number > sides), place, f"There are {sides} sides.")
        return number - 1

    return side


def showing(formula: Showing, compiled: Callable[[Formula], Compiled]) -> Compiled:
    hands = compiled(formula.hand)
    lowest = compiled(formula.lowest)
    highest = compiled(formula.highest) if formula.highest else None

    def count(context: Context) -> Column:
        first = lowest(context)
        last = highest(context) if highest else first
        return context.worlds.hands.ask(
            hands(context), lambda table, hand: table.showing(hand, first, last)
        )

    return count


def nth_die(formula: NthDie, compiled: Callable[[Formula], Compiled]) -> Compiled:
    hands = compiled(formula.hand)
    rank_of = compiled(formula.rank)

    def shown(context: Context) -> Column:
        rank = rank_of(context)
        return context.worlds.hands.ask(
            hands(context), lambda table, hand: table.nth_die(hand, rank, formula.from_lowest)
        )

    return shown
