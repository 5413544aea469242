"""A whole module: the functions that its host calls, and through them all the rest."""

from collections.abc import Sequence
from functools import partial

from tablelaw.formulas.tree import SELF, Formula
from tablelaw.program.fields import ACTOR, STATE_SECTIONS, TARGET
from tablelaw.program.model import Program
from tablelaw.run.state import ENDING, WINNER
from tablelaw.wasm.compiler import preparation, recording, state, turns
from tablelaw.wasm.compiler.formulas import value_of
from tablelaw.wasm.compiler.layout import RecordLayout
from tablelaw.wasm.compiler.module import ModuleText, Purpose
from tablelaw.wasm.compiler.scope import CodeScope
from tablelaw.wasm.compiler.shortcuts import kept_values
from tablelaw.wasm.compiler.text import (
    Code,
    FunctionText,
    i32,
    kind_of,
    lines,
    when,
)

_OF_A_REFEREE = {
    "say": "(param i32)",
    "ask": "(param i32) (result i32)",
    "side": "(param i32 i32) (result i32)",
    "calling": "(param i32)",
    "returned": "",
    "fault": "(param i32)",
}
_FOR_ANSWERS = {"read_answer": "(param i32 i32) (result i32)"}


def compile_program(
    program: Program, purpose: Purpose, formulas: Sequence[Formula] = ()
) -> tuple[ModuleText, Code]:
    """A referee can also be asked for the value of any of `formulas`, about any character."""
    module = ModuleText(program, purpose)
    _lay_out_state(CodeScope.of(module, FunctionText("")))
    if not purpose.action:
        module.export("advance", partial(turns.advance, module))
    if purpose.is_referee:
        module.export("value", partial(_value, module, formulas))
        module.export("settle", partial(_settle, module))
    else:
        module.export("play", partial(recording.play, module))
    module.export("prepare", partial(preparation.prepare, module))
    imports = _OF_A_REFEREE if purpose.is_referee else _FOR_ANSWERS if purpose.takes_answers else {}
    return module, module.text(imports)


def _lay_out_state(scope: CodeScope) -> None:
    """First, so that what a search through the characters reads lies close together."""
    program = scope.module.program
    kept_values(scope)
    for field in program.stored_fields(*STATE_SECTIONS):
        state.slots_of(field, scope)
    for cell in (ENDING, WINNER):
        scope.slot(cell, "i32", is_personal=False)
    for name, catalogue in program.vocabulary.catalogues.items():
        row = scope.module.layout.catalogues[name] = RecordLayout()
        for column in catalogue.fields.values():
            row.slot(column, kind_of(column.type))


def _settle(module: ModuleText, function: FunctionText) -> Code:
    return function.finished(state.settle(CodeScope.of(module, function)))


def _value(module: ModuleText, formulas: Sequence[Formula], function: FunctionText) -> Code:
    wanted, who, target = (function.parameter("i32") for _ in range(3))
    scope = CodeScope.of(module, function).binding({SELF: who, ACTOR: who, TARGET: target})
    code = [turns.fresh_budget(scope)]
    for index, formula in enumerate(formulas):
        slot = module.layout.passed(0, kind_of(formula.type))
        found = slot.store("(global.get $slots)", value_of(formula, scope))
        code.append(when(f"(i32.eq {wanted} {i32(index)})", found))
    return function.finished(lines(code))
