"""Exact arithmetic. What does not fit traps, and `runtime/numbers.wat` has the longer work."""

from collections.abc import Sequence
from fractions import Fraction

from tablelaw import limits
from tablelaw.engine.wasm.compiler.module import CodeScope, WriteFormula
from tablelaw.engine.wasm.compiler.text import (
    TRAP,
    Code,
    Kind,
    i64,
    kind_of,
    select,
    when,
    whole_constant,
    widened,
)
from tablelaw.faults import Place
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.tree import ComparisonOperator, Formula, Value

_COMPARISONS: dict[ComparisonOperator, str] = {
    "==": "eq",
    "!=": "ne",
    "<": "lt_s",
    "<=": "le_s",
    ">": "gt_s",
    ">=": "ge_s",
}
_TOO_LARGE = f"This comes to a number past the limit of {limits.WHOLE_NUMBER:,} either way."

Operations = Sequence[tuple[tree.ArithmeticOperator, Formula]]


def top_and_bottom(number: Value) -> tuple[int, int]:
    """Both are 0 if either is too large to hold. The first sum with those traps."""
    top, bottom = Fraction(number).as_integer_ratio()
    return (top, bottom) if max(abs(top), bottom) < 2**62 else (0, 0)


def fraction_constant(number: Value) -> Code:
    top, bottom = top_and_bottom(number)
    return f"{'' if bottom else TRAP}(v128.const i64x2 {top} {bottom})"


def compared(left: Code, operator: ComparisonOperator, right: Code, kind: Kind) -> Code:
    if kind == "v128":
        left = f"(call $compare_fractions {left} {right})"
        right = "(i32.const 0)"
        kind = "i32"
    return f"({kind}.{_COMPARISONS[operator]} {left} {right})"


def extreme(
    left: Code, operator: ComparisonOperator, right: Code, kind: Kind, scope: CodeScope
) -> Code:
    """With `>` the larger of the two, and with `<` the smaller."""
    one = scope.function.register(kind)
    other = scope.function.register(kind)
    return select(compared(str(one), operator, str(other), kind), one.tee(left), other.tee(right))


def negative(number: Code, kind: Kind) -> Code:
    if kind == "v128":
        return f"(i64x2.mul {number} (v128.const i64x2 -1 1))"
    return f"(i64.sub (i64.const 0) {number})"


def absolute(number: Code, kind: Kind, scope: CodeScope) -> Code:
    held = scope.function.register(kind)
    return extreme(held.tee(number), ">", negative(str(held), kind), kind, scope)


def plus(left: Code, right: Code, kind: Kind) -> Code:
    """The caller sees to the limit on a whole number."""
    return f"{left} {right} {'(call $add_fractions)' if kind == 'v128' else '(i64.add)'}"


def within_limit(number: Code, place: Place, scope: CodeScope) -> Code:
    held = scope.function.register("i64")
    if scope.module.options.takes_shortcuts:  # 32 bits are far quicker to test for.
        return f"{when(f'(i64.ne (i64.extend32_s {held.tee(number)}) {held})', TRAP)} {held}"
    shifted = f"(i64.add {held.tee(number)} {i64(limits.WHOLE_NUMBER)})"
    too_large = f"(i64.gt_u {shifted} {i64(2 * limits.WHOLE_NUMBER)})"
    return f"{scope.module.fail_if(too_large, place, _TOO_LARGE)} {held}"


def arithmetic(formula: tree.Arithmetic, scope: CodeScope, write: WriteFormula) -> Code:
    kind = kind_of(formula.type)
    if formula.rest[0][0] in "*/":
        return widened(*_product(formula.first, formula.rest, scope, write), kind)
    total = widened(write(formula.first, scope), kind_of(formula.first.type), kind)
    for symbol, operand in formula.rest:
        term = widened(write(operand, scope), kind_of(operand.type), kind)
        total = plus(total, term if symbol == "+" else negative(term, kind), kind)
    # No formula is long enough for a sum to wrap round before this check.
    return total if kind == "v128" else within_limit(total, formula.place, scope)


def rounded(rounding: str, number: Formula, scope: CodeScope, write: WriteFormula) -> Code:
    """`rounding` names a function of a top and a bottom, so most divisions need no fraction."""
    if kind_of(number.type) == "i64":
        return write(number, scope)
    if isinstance(number, tree.Arithmetic) and number.rest[-1][0] == "/":
        *above, (_, below) = number.rest
        factors = (number.first, below, *(factor for _, factor in above))
        if all(operator == "*" for operator, _ in above) and all(
            kind_of(formula.type) == "i64" for formula in factors
        ):
            top, _ = _product(number.first, above, scope, write)
            return f"(call ${rounding} {top} {_divisor(below, scope, write)})"
    held = scope.function.register("v128")
    top = f"(i64x2.extract_lane 0 {held.tee(write(number, scope))})"
    return f"(call ${rounding} {top} (i64x2.extract_lane 1 {held}))"


def _product(
    first: Formula, rest: Operations, scope: CodeScope, write: WriteFormula
) -> tuple[Code, Kind]:
    """It stays whole for as long as it can."""
    value = write(first, scope)
    kind = kind_of(first.type)
    for symbol, operand in rest:
        own = kind_of(operand.type)
        if symbol == "*" and kind == own == "i64":
            value = _whole_product(value, write(operand, scope), operand.place, scope)
            continue
        other = write(operand, scope) if symbol == "*" else _divisor(operand, scope, write)
        work = "multiply_fractions" if symbol == "*" else "divide_fractions"
        value = f"(call ${work} {widened(value, kind, 'v128')} {widened(other, own, 'v128')})"
        kind = "v128"
    return value, kind


def _whole_product(left: Code, right: Code, place: Place, scope: CodeScope) -> Code:
    if scope.module.options.takes_shortcuts:
        left = within_limit(left, place, scope)
        right = within_limit(right, place, scope)
        return within_limit(f"(i64.mul {left} {right})", place, scope)
    return within_limit(f"(call $multiply {left} {right})", place, scope)


def _divisor(formula: Formula, scope: CodeScope, write: WriteFormula) -> Code:
    if not scope.module.options.is_referee:
        return write(formula, scope)  # Dividing by 0 traps anyway.
    held = scope.function.register(kind_of(formula.type))
    is_zero = compared(
        held.tee(write(formula, scope)), "==", whole_constant(0, held.kind), held.kind
    )
    message = "This is 0, and nothing can be divided by 0."
    return f"{scope.module.fail_if(is_zero, formula.place, message)} {held}"
