"""The code that runs once, after the host has written an encounter into memory."""

from collections.abc import Iterator
from dataclasses import replace
from graphlib import TopologicalSorter

from tablelaw import limits
from tablelaw.formulas.tree import SELF
from tablelaw.program.fields import STATE_SECTIONS, Field
from tablelaw.wasm.compiler import dice, state
from tablelaw.wasm.compiler.formulas import value_as, worked_out
from tablelaw.wasm.compiler.layout import FIGHT, IsGiven
from tablelaw.wasm.compiler.module import ModuleText
from tablelaw.wasm.compiler.scope import CodeScope
from tablelaw.wasm.compiler.shortcuts import FixedValue
from tablelaw.wasm.compiler.text import Code, FunctionText, i32, kind_of, lines, when


def prepare(module: ModuleText, function: FunctionText) -> Code:
    """It is written last, when everything that the rest wants worked out is known."""
    scope, purpose = CodeScope.of(module, function), module.purpose
    characters, sides = function.parameter("i32"), function.parameter("i32")
    who = function.register("i32")
    kept = lines(state.kept_values_again(who, scope))
    code = [
        f"(call $new_encounter {characters} {sides})",
        f"(global.set $budget {i32(limits.steps_in_a_fight(limits.CHARACTERS))})",
        *(_defaults(scope) if purpose.is_referee else ()),
        *_fixed_values(replace(scope, takes_shortcuts=False)),
        scope.for_everyone(who, kept) if kept else "",
        state.everyone_unsettled(scope),
    ]
    if not purpose.is_referee:
        answers, count = function.parameter("i32"), function.parameter("i32")
        code.append(f"(call $save_start {answers} {count})")
    return function.finished(lines(code))


def _fixed_values(scope: CodeScope) -> Iterator[Code]:
    layout, who, own = scope.module.layout, scope.function.register("i32"), []
    for key, slot in list(layout.fight.slots.items()):
        if isinstance(key, FixedValue):
            yield slot.store(FIGHT, worked_out(key.formula, scope))
        elif isinstance(key, dice.FixedTable):
            yield slot.store(FIGHT, dice.fixed_table(key, scope))
    for key, slot in list(layout.character.slots.items()):
        if isinstance(key, FixedValue) and key.about:
            value = worked_out(key.formula, scope.binding({key.about: who}, key.about))
            own.append(slot.store(str(who), value))
    if own:
        yield scope.for_everyone(who, lines(own))


def _defaults(scope: CodeScope) -> Iterator[Code]:
    """For each field that the host did not give. A default comes after those that it reads."""
    fields = scope.module.program.stored_fields("sheet", *STATE_SECTIONS)
    needs = {field: [it for it in fields if it in field.default.reads] for field in fields}
    who = scope.function.register("i32")
    for field in TopologicalSorter(needs).static_order():
        if field.section == "fight_state":
            yield _default(field, FIGHT, scope)
        else:
            yield scope.for_everyone(
                who, _default(field, str(who), scope.binding({SELF: who}, SELF))
            )


def _default(field: Field, record: Code, scope: CodeScope) -> Code:
    is_personal, kind = field.section != "fight_state", kind_of(field.type)
    slot, is_given = (
        scope.slot(field, kind, is_personal),
        scope.slot(IsGiven(field), "i32", is_personal),
    )
    code = when(
        f"(i32.eqz {is_given.load(record)})",
        slot.store(record, value_as(kind, field.default, scope)),
    )
    if field.deferred:
        code += state.slots_of(field, scope)[1].store(record, slot.load(record))
    return code
