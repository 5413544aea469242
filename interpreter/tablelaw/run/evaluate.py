"""What each part of a formula means. A formula is compiled once, to a closure over columns."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from tablelaw.faults import Place
from tablelaw.formulas import tree
from tablelaw.formulas.tree import Formula
from tablelaw.formulas.types import CHARACTER
from tablelaw.rules.program import Field
from tablelaw.run import arithmetic, groups
from tablelaw.run.columns import (
    Array,
    Column,
    both,
    larger,
    least,
    negated,
    single_if_uniform,
    smaller,
    take,
    where,
)
from tablelaw.run.context import Compiled, Context
from tablelaw.run.remembering import remembering
from tablelaw.run.state import WHOLE_FIGHT, settled

if TYPE_CHECKING:
    from tablelaw.run.cast import Cast

_COMPARISONS: dict[str, Callable[[Column, Column], Column]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_OF_ONE_VALUE: dict[str, Callable[[Column], Column]] = {
    "-": operator.neg,
    "not": negated,
    "abs": abs,
}
_WIDEST_DIRECT_TABLE = 4096


def compile_formula(formula: Formula, cast: Cast) -> Compiled:
    match formula:
        case tree.Constant(value=value):
            return lambda _: value
        case tree.Local(variable=variable):
            return operator.methodcaller("local", variable)
        case tree.Fact(variable=variable):
            fact = cast.fact(variable)
            return lambda _: fact
        case tree.Trait(variable=variable, owner=owner):
            traits, whose = cast.traits(variable), somebody(owner, cast)
            return lambda context: take(traits, whose(context))
        case tree.State(variable=Field() as field, owner=owner):
            whose, coming = somebody(owner, cast), settled(field)
            return lambda context: context.state.read(
                context.worlds, coming if context.looks_ahead else field, whose(context)
            )
        case tree.Derived(formula=named, owner=owner):
            about = remembering(named, cast.compiled(named.body), cast.everyone)
            whose = somebody(owner, cast)
            return lambda context: about(context, whose(context))
        case tree.Pending(inner=inner):
            body = cast.compiled(inner)
            return lambda context: body(context.looking_ahead())
        case tree.Comparison(operator=symbol, left=left, right=right):
            compare, one, other = _COMPARISONS[symbol], cast.compiled(left), cast.compiled(right)
            return lambda context: compare(one(context), other(context))
        case tree.Conditional(test=test, then=then, otherwise=otherwise):
            return _conditional(*map(cast.compiled, (test, then, otherwise)))
        case tree.NamedByWord():
            return _named_by_word(formula, cast)
        case tree.Logic():
            return _logic(formula, cast)
        case tree.Arithmetic():
            return _arithmetic(formula, cast)
        case tree.Lookup():
            return _lookup(formula, cast)
        case tree.Call():
            return _call(formula, cast)
        case tree.OverGroup():
            return _over_group(formula, cast)
    raise AssertionError(formula)


def somebody(owner: Formula | None, cast: Cast) -> Compiled:
    """Whose field is meant, which must not be nobody's."""
    if owner is None:
        return lambda _: WHOLE_FIGHT
    whose = cast.compiled(owner)
    if owner.type is not CHARACTER:
        return whose

    def checked(context: Context) -> Column:
        who = whose(context)
        if cast.is_somebody(who):
            return who
        message = "This is nobody here, so it has no fields. Test it first: ... != nobody"
        context.fail_where(who < 0, owner.place, message)
        return larger(who, 0)

    return checked


def _conditional(test: Compiled, then: Compiled, otherwise: Compiled) -> Compiled:
    def conditional(context: Context) -> Column:
        holds = single_if_uniform(test(context))
        if not isinstance(holds, Array):
            return then(context) if holds else otherwise(context)
        return where(holds, then(context.only_where(holds)), otherwise(context.only_where(~holds)))

    return conditional


def _named_by_word(formula: tree.NamedByWord, cast: Cast) -> Compiled:
    word = cast.compiled(formula.word)
    fields = {code: cast.compiled(field) for code, field in formula.fields}

    def named_by_word(context: Context) -> Column:
        codes = word(context)
        if not isinstance(codes, Array):
            return fields[codes](context)
        values = [(codes == code, field) for code, field in fields.items()]
        chosen = [field(context.only_where(is_named)) for is_named, field in values]
        return np.select([is_named for is_named, _ in values], chosen, chosen[0])

    return named_by_word


def _logic(formula: tree.Logic, cast: Cast) -> Compiled:
    first, *rest = map(cast.compiled, formula.operands)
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


def _arithmetic(formula: tree.Arithmetic, cast: Cast) -> Compiled:
    first = cast.compiled(formula.first)
    rest = [(symbol, cast.compiled(operand), operand.place) for symbol, operand in formula.rest]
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


def _lookup(formula: tree.Lookup, cast: Cast) -> Compiled:
    key_of, table = cast.compiled(formula.key), formula.table
    keys, values = (np.array(column) for column in zip(*table.rows, strict=True))
    first, last = table.rows[0][0], table.rows[-1][0]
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


def _call(formula: tree.Call, cast: Cast) -> Compiled:
    if formula.function in arithmetic.ROUNDINGS:
        return _rounding(formula, cast)
    arguments = [cast.compiled(argument) for argument in formula.arguments]
    if formula.function in ("min", "max"):
        pick = smaller if formula.function == "min" else larger
        return lambda context: reduce(pick, [argument(context) for argument in arguments])
    if formula.function == "side":
        return _side(arguments[0], formula.place, len(cast.vocabulary.sides))
    apply = _OF_ONE_VALUE[formula.function]
    return lambda context: apply(arguments[0](context))


def _rounding(formula: tree.Call, cast: Cast) -> Compiled:
    rounding, (number,) = arithmetic.ROUNDINGS[formula.function], formula.arguments
    if not isinstance(number, tree.Arithmetic) or number.rest[-1][0] != "/":
        value = cast.compiled(number)
        return lambda context: rounding(value(context), 1)
    *above, (_, below) = number.rest
    above_line = tree.Arithmetic(number.type, number.place, number.first, tuple(above))
    top, bottom = cast.compiled(above_line if above else number.first), cast.compiled(below)

    def rounded_division(context: Context) -> Column:
        dividend, divisor = top(context), arithmetic.divisor(context, bottom(context), below.place)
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


def _over_group(formula: tree.OverGroup, cast: Cast) -> Compiled:
    def over_group(context: Context) -> Column:
        grids = groups.for_everyone(formula.each, formula.included, formula.value, cast, context)
        summary = groups.summarize(formula.function, *grids)
        is_sum = formula.function == "sum"
        return arithmetic.within_limit(context, summary, formula.place) if is_sum else summary

    return over_group
