"""The code for each part of a formula."""

from dataclasses import replace
from functools import partial, reduce
from itertools import pairwise
from typing import NamedTuple, assert_never

from tablelaw import limits
from tablelaw.engine.run.state import settled
from tablelaw.engine.wasm.compiler import arithmetic, shortcuts
from tablelaw.engine.wasm.compiler.dead_code import can_be
from tablelaw.engine.wasm.compiler.layout import FIGHT, RowsOf, character_at
from tablelaw.engine.wasm.compiler.module import CodeScope, ModuleText
from tablelaw.engine.wasm.compiler.text import (
    Code,
    FunctionText,
    Kind,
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
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import BEYOND_ANY_NUMBER, Function, GroupFunction
from tablelaw.language.formulas.tree import (
    SELF,
    ComparisonOperator,
    Formula,
    NamedFormula,
    OverGroup,
    Value,
    Variable,
)
from tablelaw.language.formulas.types import CHARACTER, NOBODY, Entry, Type
from tablelaw.language.program.fields import Field

_MOST_LETTERS_INLINED = 3_000
_FEW_LETTERS = 600
_WIDEST_GAP = 16


def value_of(formula: Formula, scope: CodeScope) -> Code:
    return shortcuts.stored_value(formula, scope) or worked_out(formula, scope)


def value_as(kind: Kind, formula: Formula, scope: CodeScope) -> Code:
    return widened(value_of(formula, scope), kind_of(formula.type), kind)


def worked_out(formula: Formula, scope: CodeScope) -> Code:
    kind = kind_of(formula.type)
    match formula:
        case tree.Constant(value=value):
            return constant(value, formula.type)
        case tree.Local(variable=variable):
            return str(scope.register(variable))
        case tree.Fact(variable=variable):
            return scope.slot(variable, kind, is_personal=False).load(FIGHT)
        case tree.Trait():
            return _trait(formula, scope)
        case tree.State(variable=field, owner=owner):
            assert isinstance(field, Field)
            cell = settled(field) if scope.looks_ahead else field
            return scope.slot(cell, kind, owner is not None).load(record_of(owner, scope))
        case tree.Derived():
            return _derived(formula, scope)
        case tree.Pending(inner=inner):
            return value_of(inner, replace(scope, looks_ahead=True))
        case tree.Relation(operator=operator, left=left, right=right):
            shared = "v128" if kind_of(left.type) != kind_of(right.type) else kind_of(left.type)
            one = value_as(shared, left, scope)
            other = value_as(shared, right, scope)
            return arithmetic.compared(one, operator, other, shared)
        case tree.Conditional(test=tree.Trait() as test) if not can_be(test, True, scope.module):
            return value_as(kind, formula.otherwise, scope)
        case tree.Conditional(test=test, then=then, otherwise=otherwise):
            ways = [value_as(kind, way, scope) for way in (then, otherwise)]
            if all(shortcuts.is_worth_wasting(way, scope) for way in (then, otherwise)):
                return select(value_of(test, scope), *ways)
            return either(value_of(test, scope), ways[0], ways[1], kind)
        case tree.NamedByWord():
            return _named_by_word(formula, scope)
        case tree.Logic():
            return _logic(formula, scope)
        case tree.Arithmetic():
            return arithmetic.arithmetic(formula, scope, value_of)
        case tree.Lookup():
            return _lookup(formula, scope)
        case tree.Call():
            return _call(formula, scope)
        case tree.OverGroup():
            return over_group(formula, scope)
        case tree.SideNumbered():
            return _side(formula, scope)
        case tree.Showing(hand=hand, lowest=lowest, highest=highest):
            first = scope.function.register("i64")
            ends = first.tee(value_of(lowest, scope))
            ends += value_of(highest, scope) if highest else str(first)
            return f"(call $showing {value_of(hand, scope)} {ends})"
        case tree.NthDie(hand=hand, rank=rank, from_lowest=from_lowest):
            which = f"{value_of(rank, scope)} {i32(int(from_lowest))}"
            return f"(call $nth_die {value_of(hand, scope)} {which})"
        case _:
            assert_never(formula)


def constant(value: Value, value_type: Type) -> Code:
    if value_type is CHARACTER and value != NOBODY:
        return character_at(int(value))
    kind = kind_of(value_type)
    return arithmetic.fraction_constant(value) if kind == "v128" else f"({kind}.const {int(value)})"


def record_of(owner: Formula | None, scope: CodeScope) -> Code:
    """Only a referee has to say why nobody has no fields."""
    if owner is None:
        return FIGHT
    return _somebody(owner, scope) if scope.module.options.is_referee else value_of(owner, scope)


def _somebody(owner: Formula, scope: CodeScope) -> Code:
    if scope.is_somebody(owner):
        return value_of(owner, scope)
    who = scope.function.register("i32")
    is_nobody = f"(i32.eq {who.tee(value_of(owner, scope))} {i32(NOBODY)})"
    message = "This is nobody here, so it has no fields."
    return f"{scope.module.fail_if(is_nobody, owner.place, message)} {who}"


def _trait(formula: tree.Trait, scope: CodeScope) -> Code:
    owner = formula.owner
    kind = kind_of(formula.type)
    if not isinstance(owner.type, Entry):
        return scope.slot(formula.variable, kind, is_personal=True).load(record_of(owner, scope))
    row = scope.module.layout.catalogues[owner.type.catalogue]
    rows = scope.slot(RowsOf(owner.type.catalogue), "i32", is_personal=False).load(FIGHT)
    address = f"(i32.add {rows} (i32.mul {value_of(owner, scope)} {i32(row.size)}))"
    return row.slots[formula.variable].load(address)


def _derived(formula: tree.Derived, scope: CodeScope) -> Code:
    named = formula.formula
    module = scope.module
    given: dict[Variable, Code] = {SELF: _somebody(formula.owner, scope)} if formula.owner else {}
    for parameter, argument in zip(named.parameters, formula.arguments, strict=True):
        given[parameter] = value_as(kind_of(parameter.type), argument, scope)
    how = (named, tuple(given), scope.looks_ahead, scope.takes_shortcuts)
    if how not in module.too_long_to_inline:
        bound = {variable: scope.function.register(kind_of(variable.type)) for variable in given}
        body = value_of(named.body, scope.binding(bound, *scope.somebody_in(formula)))
        if len(body) <= (_MOST_LETTERS_INLINED if scope.takes_shortcuts else _FEW_LETTERS):
            return lines([*map(Register.set, bound.values(), given.values()), body])
        module.too_long_to_inline.add(how)
    name = module.function(how, "formula", partial(_function, module, *how))
    return f"(call ${name} {' '.join(given.values())})"


def _function(
    module: ModuleText,
    named: NamedFormula,
    given: tuple[Variable, ...],
    looks_ahead: bool,
    takes_shortcuts: bool,
    function: FunctionText,
) -> Code:
    bound = {variable: function.parameter(kind_of(variable.type)) for variable in given}
    scope = CodeScope(module, function, takes_shortcuts, bound, frozenset({SELF}), looks_ahead)
    return module.finish(function, value_of(named.body, scope), [kind_of(named.body.type)])


def _named_by_word(formula: tree.NamedByWord, scope: CodeScope) -> Code:
    word = scope.function.register("i32")
    kind = kind_of(formula.type)
    *others, (_, last) = formula.fields
    chosen = value_as(kind, last, scope)
    for code, field in others:
        chosen = either(f"(i32.eq {word} {i32(code)})", value_as(kind, field, scope), chosen, kind)
    return word.set(value_of(formula.word, scope)) + chosen


def _logic(formula: tree.Logic, scope: CodeScope) -> Code:
    first, *rest = formula.operands
    code = value_of(first, scope)
    for operand in rest:
        value = value_of(operand, scope)
        if shortcuts.is_worth_wasting(operand, scope):
            code += f"{value} (i32.{formula.operator})"
        else:
            ways = (value, i32(0)) if formula.operator == "and" else (i32(1), value)
            code += either("", ways[0], ways[1], "i32")
    return code


def _lookup(formula: tree.Lookup, scope: CodeScope) -> Code:
    table = formula.table
    layout = scope.module.layout
    kind = kind_of(formula.type)
    keys = [key for key, _ in table.rows]
    values = [value for _, value in table.rows]
    key = scope.function.register("i64")
    is_below = f"(i64.lt_s {key.tee(value_as('i64', formula.key, scope))} {i64(keys[0])})"
    message = f"This is below {int(keys[0])}, the first row of the table '{table.name}'."
    checked = scope.module.fail_if(is_below, formula.key.place, message)
    if keys[-1] - keys[0] <= _WIDEST_GAP * len(keys):
        widths = [*(after - start for start, after in pairwise(keys)), 1]
        values = [value for value, width in zip(values, widths, strict=True) for _ in range(width)]
        clipped = select(f"(i64.lt_s {key} {i64(keys[-1])})", str(key), i64(keys[-1]))
        row = f"(i32.wrap_i64 (i64.sub {clipped} {i64(keys[0])}))"
    else:
        row = f"(call $row_holding {key} {i32(layout.array(keys))} {i32(len(keys))})"
    if kind != "v128":
        address = layout.array(map(int, values))
        return f"{checked} ({kind}.load offset={address} (i32.shl {row} {i32(3)}))"
    address = layout.array(part for value in values for part in arithmetic.top_and_bottom(value))
    return f"{checked} (v128.load offset={address} (i32.shl {row} {i32(4)}))"


def _call(formula: tree.Call, scope: CodeScope) -> Code:
    kind = kind_of(formula.type)
    (first, *_) = formula.arguments
    match function := formula.function:
        case Function.MIN | Function.MAX:
            beats: tree.ComparisonOperator = "<" if function is Function.MIN else ">"
            values = (value_as(kind, argument, scope) for argument in formula.arguments)
            return reduce(
                lambda one, other: arithmetic.extreme(one, beats, other, kind, scope), values
            )
        case Function.ROUND | Function.ROUND_DOWN | Function.ROUND_UP:
            return arithmetic.rounded(function.value.name, first, scope, value_of)
        case Function.ABS:
            return arithmetic.absolute(value_as(kind, first, scope), kind, scope)
        case Function.NEGATIVE:
            return arithmetic.negative(value_as(kind, first, scope), kind)
        case Function.NOT:
            return f"(i32.eqz {value_of(first, scope)})"
        case _:
            assert_never(function)


def _side(formula: tree.SideNumbered, scope: CodeScope) -> Code:
    side = scope.function.register("i64")
    from_zero = side.tee(f"(i64.sub {value_of(formula.number, scope)} {i64(1)})")
    is_missing = f"(i64.ge_u {from_zero} (i64.extend_i32_u (global.get $sides)))"
    checked = scope.module.fail_if(is_missing, formula.place, "There is no side with this number.")
    return f"{checked} (i32.wrap_i64 {side})"


class _Loop(NamedTuple):
    before: Code
    for_each_member: Code
    result: Code


def over_group(formula: OverGroup, scope: CodeScope) -> Code:
    function = scope.function
    done = scope.function.label()
    member = function.register(kind_of(formula.each.type))
    inside = shortcuts.trusting_owners(formula.included, scope.for_member(formula.each, member))
    loop = _Summary(formula, inside, member, done).loop()
    body = loop.for_each_member
    depth_inside = max(formula.included.extent.group_depth, formula.value.extent.group_depth)
    is_pairwise = depth_inside == 1 and not formula.numbers
    span = None
    if depth_inside and not is_pairwise:
        body = lines([function.spend(i32(1)), scope.module.check_budget(function), body])
    else:
        span = shortcuts.span_of(formula.included, formula.each, scope)
    if formula.numbers:
        first, last = (value_of(end, scope) for end in formula.numbers)
        members = _for_numbers(formula, first, last, member, body, scope)
    else:
        members = scope.for_everyone(member, body, span)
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
    end = scope.function.register("i64")
    again = scope.function.label()
    most = limits.NUMBERS_IN_A_RANGE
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

    def __init__(self, formula: OverGroup, scope: CodeScope, member: Register, done: str) -> None:
        self._formula = formula
        self._scope = scope
        self._member = member
        self._done = done
        self._included = value_of(formula.included, scope)
        self._value = value_of(formula.value, scope)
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
        total = self._scope.function.register(self._kind)
        zero = whole_constant(0, self._kind)
        result = str(total)
        if self._kind == "i64":
            result = arithmetic.within_limit(result, self._formula.place, self._scope)
        longer = arithmetic.plus(str(total), self._value_or(zero), self._kind)
        return _Loop(total.set(zero), total.set(longer), result)

    def _search(self, is_it: Code, if_found: Code, if_not: Code) -> _Loop:
        formula = self._formula
        function = self._scope.function
        result = function.register(kind_of(formula.type))
        if all(
            shortcuts.cannot_fail(part, self._scope) for part in (formula.included, formula.value)
        ):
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
        function = self._scope.function
        kind = self._kind
        best = function.register(kind)
        own = function.register(kind)
        is_better = function.register("i32")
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
