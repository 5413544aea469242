"""The code for each part of a formula."""

from dataclasses import replace
from functools import partial, reduce
from itertools import pairwise
from typing import assert_never

from tablelaw.formulas import tree
from tablelaw.formulas.functions import Function
from tablelaw.formulas.tree import SELF, Formula, NamedFormula, Value, Variable
from tablelaw.formulas.types import CHARACTER, NOBODY, Entry, Type
from tablelaw.program.fields import Field
from tablelaw.run.state import settled
from tablelaw.wasm.compiler import arithmetic, shortcuts
from tablelaw.wasm.compiler.groups import over_group
from tablelaw.wasm.compiler.layout import FIGHT, RowsOf, character_at
from tablelaw.wasm.compiler.module import ModuleText
from tablelaw.wasm.compiler.scope import CodeScope
from tablelaw.wasm.compiler.text import (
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
    widened,
)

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
            one, other = value_as(shared, left, scope), value_as(shared, right, scope)
            return arithmetic.compared(one, operator, other, shared)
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
            return over_group(formula, scope, value_of)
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
    return _somebody(owner, scope) if scope.module.purpose.is_referee else value_of(owner, scope)


def _somebody(owner: Formula, scope: CodeScope) -> Code:
    if scope.is_somebody(owner):
        return value_of(owner, scope)
    who = scope.function.register("i32")
    is_nobody = f"(i32.eq {who.tee(value_of(owner, scope))} {i32(NOBODY)})"
    message = "This is nobody here, so it has no fields."
    return f"{scope.module.fail_if(is_nobody, owner.place, message)} {who}"


def _trait(formula: tree.Trait, scope: CodeScope) -> Code:
    owner, kind = formula.owner, kind_of(formula.type)
    if not isinstance(owner.type, Entry):
        return scope.slot(formula.variable, kind, is_personal=True).load(record_of(owner, scope))
    row = scope.module.layout.catalogues[owner.type.catalogue]
    rows = scope.slot(RowsOf(owner.type.catalogue), "i32", is_personal=False).load(FIGHT)
    address = f"(i32.add {rows} (i32.mul {value_of(owner, scope)} {i32(row.size)}))"
    return row.slots[formula.variable].load(address)


def _derived(formula: tree.Derived, scope: CodeScope) -> Code:
    named, module = formula.formula, scope.module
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
    word, kind = scope.function.register("i32"), kind_of(formula.type)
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
    table, layout, kind = formula.table, scope.module.layout, kind_of(formula.type)
    keys, values = [key for key, _ in table.rows], [value for _, value in table.rows]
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
    kind, (first, *_) = kind_of(formula.type), formula.arguments
    match function := formula.function:
        case Function.MIN | Function.MAX:
            beats: tree.ComparisonOperator = "<" if function is Function.MIN else ">"
            values = (value_as(kind, it, scope) for it in formula.arguments)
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
