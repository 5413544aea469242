"""Functions over a group, as loops over its members."""

from typing import NamedTuple, assert_never

from tablelaw import limits
from tablelaw.formulas.group_functions import BEYOND_ANY_NUMBER, GroupFunction
from tablelaw.formulas.tree import ComparisonOperator, OverGroup
from tablelaw.formulas.types import NOBODY
from tablelaw.wasm.compiler import arithmetic, shortcuts
from tablelaw.wasm.compiler.scope import CodeScope, WriteFormula
from tablelaw.wasm.compiler.text import (
    Code,
    Register,
    either,
    i32,
    i64,
    kind_of,
    lines,
    select,
    when,
    whole_constant,
    widened,
)


class _Loop(NamedTuple):
    before: Code
    for_each_member: Code
    result: Code


def over_group(formula: OverGroup, scope: CodeScope, write: WriteFormula) -> Code:
    function, done = scope.function, scope.function.label()
    member = function.register(kind_of(formula.each.type))
    inside = shortcuts.trusting_owners(formula.included, scope.for_member(formula.each, member))
    loop = _Summary(formula, inside, member, done, write).loop()
    body = loop.for_each_member
    depth_inside = max(formula.included.group_depth, formula.value.group_depth)
    is_pairwise = depth_inside == 1 and not formula.numbers
    if depth_inside and not is_pairwise:
        body = lines([function.spend(i32(1)), scope.module.check_budget(function), body])
    if formula.numbers:
        first, last = (write(end, scope) for end in formula.numbers)
        members = _for_numbers(formula, first, last, member, body, scope)
    else:
        members = scope.for_everyone(member, body)
    whole = f"(block {done} {members})"
    if is_pairwise:
        whole = _priced_as_one_grid(whole, scope)
    return lines([function.spend(i32(1)), loop.before, whole, loop.result])


def _priced_as_one_grid(loop: Code, scope: CodeScope) -> Code:
    """As in the interpreter, the inner group is not paid for again with each member."""
    function = scope.function
    price = function.spend(f"(i32.div_u (global.get $size) {i32(limits.MEMBERS_IN_A_STEP)})")
    assert function.spent is not None
    budget = function.register("i32")
    spent = function.register("i32")
    before = [budget.set("(global.get $budget)"), spent.set(str(function.spent))]
    after = [f"(global.set $budget {budget})", function.spent.set(str(spent))]
    return lines([price, scope.module.check_budget(function), *before, loop, *after])


def _for_numbers(
    formula: OverGroup, first: Code, last: Code, member: Register, body: Code, scope: CodeScope
) -> Code:
    end, again, most = (
        scope.function.register("i64"),
        scope.function.label(),
        limits.NUMBERS_IN_A_RANGE,
    )
    too_many = f"(i64.ge_s (i64.sub {end} {member}) {i64(most)})"
    message = f"This range has more numbers than the limit of {most}."
    one_pass = lines([body, member.add(i64(1)), f"(br {again})"])
    return lines(
        [
            member.set(first),
            end.set(last),
            scope.module.fail_if(too_many, formula.place, message),
            f"(loop {again} {when(f'(i64.le_s {member} {end})', one_pass)})",
        ]
    )


class _Summary:
    """What each function does with the members. `done` is the label that ends the loop."""

    def __init__(
        self, formula: OverGroup, scope: CodeScope, member: Register, done: str, write: WriteFormula
    ) -> None:
        self._formula, self._scope, self._member, self._done = formula, scope, member, done
        self._included, self._value = write(formula.included, scope), write(formula.value, scope)
        self._kind = kind_of(formula.value.type)
        self._nobody = i64(0) if formula.numbers else i32(NOBODY)

    def loop(self) -> _Loop:
        match function := self._formula.function:
            case GroupFunction.COUNT:
                total = self._scope.function.register("i64")
                one_more = total.add(widened(self._included, "i32", "i64"))
                return _Loop(total.set(i64(0)), one_more, str(total))
            case GroupFunction.SUM:
                return self._sum()
            case GroupFunction.FIRST:
                return self._search(self._included, str(self._member), self._nobody)
            case GroupFunction.NTH:
                return self._nth()
            case GroupFunction.ANY:
                return self._search(self._value_or(i32(0)), i32(1), i32(0))
            case GroupFunction.ALL:
                return self._search(f"(i32.eqz {self._value_or(i32(1))})", i32(0), i32(1))
            case GroupFunction.HIGHEST:
                return self._best(">", picks=False)
            case GroupFunction.LOWEST:
                return self._best("<", picks=False)
            case GroupFunction.WITH_HIGHEST:
                return self._best(">", picks=True)
            case GroupFunction.WITH_LOWEST:
                return self._best("<", picks=True)
            case _:
                assert_never(function)

    def _value_or(self, for_others: Code) -> Code:
        if shortcuts.is_worth_wasting(self._formula.value, self._scope):
            return select(self._included, self._value, for_others)
        return either(self._included, self._value, for_others, self._kind)

    def _sum(self) -> _Loop:
        total, zero = self._scope.function.register(self._kind), whole_constant(0, self._kind)
        result = str(total)
        if self._kind == "i64":
            result = arithmetic.within_limit(result, self._formula.place, self._scope)
        longer = arithmetic.plus(str(total), self._value_or(zero), self._kind)
        return _Loop(total.set(zero), total.set(longer), result)

    def _search(self, is_it: Code, if_found: Code, if_not: Code) -> _Loop:
        formula, function = self._formula, self._scope.function
        result = function.register(kind_of(formula.type))
        if all(shortcuts.cannot_fail(it, self._scope) for it in (formula.included, formula.value)):
            found = f"{result.set(if_found)} (br {self._done})"
            return _Loop(result.set(if_not), when(is_it, found), str(result))
        is_open = function.register("i32")
        found = when(f"(i32.and {is_it} {is_open})", result.set(if_found) + is_open.set(i32(0)))
        return _Loop(result.set(if_not) + is_open.set(i32(1)), found, str(result))

    def _nth(self) -> _Loop:
        seen = self._scope.function.register("i64")
        is_nth = f"{seen.add(i64(1))} (i64.eq {seen} {self._value})"
        loop = self._search(
            either(self._included, is_nth, i32(0), "i32"), str(self._member), self._nobody
        )
        return loop._replace(before=loop.before + seen.set(i64(0)))

    def _best(self, beats: ComparisonOperator, picks: bool) -> _Loop:
        function, kind = self._scope.function, self._kind
        best, own, is_better = (
            function.register(kind),
            function.register(kind),
            function.register("i32"),
        )
        worst = whole_constant(BEYOND_ANY_NUMBER * (-1 if beats == ">" else 1), kind)
        test = arithmetic.compared(own.tee(self._value_or(worst)), beats, str(best), kind)
        keep_best = is_better.set(test) + best.set(select(str(is_better), str(own), str(best)))
        if picks:
            picked = function.register(self._member.kind)
            pick = picked.set(select(str(is_better), str(self._member), str(picked)))
            return _Loop(best.set(worst) + picked.set(self._nobody), keep_best + pick, str(picked))
        is_empty = arithmetic.compared(str(best), "==", worst, kind)
        return _Loop(
            best.set(worst), keep_best, select(is_empty, whole_constant(0, kind), str(best))
        )
