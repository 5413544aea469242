"""Leaving out the actions and tactics that an encounter never uses, which are most of the code.

It also leaves out the printed numbers that nobody gives. A module serves only encounters that
agree with it on all of these.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.engine.wasm.compiler.module import CompileOptions, ModuleText
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.tree import Formula, Variable
from tablelaw.language.formulas.types import YES_NO, Words
from tablelaw.language.program.model import Program


def with_shortcuts(options: CompileOptions, prepared: PreparedEncounter) -> CompileOptions:
    unused = frozenset(_unused_values(prepared))
    sides = [character.side for character in prepared.encounter.characters]
    is_duel = len(sides) == len(set(sides)) == 2
    return replace(options, takes_shortcuts=True, unused_values=unused, is_duel=is_duel)


def _unused_values(prepared: PreparedEncounter) -> Iterator[tuple[Variable, int]]:
    """Only of the few fields that pick an action or turn tactics on, so sweeps share a module."""
    program = prepared.program
    sheets = prepared.sheets
    for field in program.tactics.fields:
        if field.type is YES_NO and field.section == "sheet" and not sheets.traits(field).any():
            yield field, True
    for field in program.printed.values():
        if not sheets.traits(field.is_given).any():
            yield field.is_given, True
    for field in program.fields_in("settings", "scene", "sheet"):
        if isinstance(field.type, Words) and all(
            word in program.actions for word in field.type.words
        ):
            held = sheets.traits(field) if field.section == "sheet" else sheets.fact(field)
            yield from (
                (field, code) for code in _all_values(field, program) if not np.any(held == code)
            )


def can_be(formula: Formula, value: int, module: ModuleText) -> bool:
    """For a word, or yes or no."""
    unused = module.options.unused_values
    if isinstance(formula.type, Words) and value not in _all_values(formula, module.program):
        return False
    match formula:
        case tree.Constant():
            return formula.value == value
        case tree.Fact(variable=variable) | tree.Trait(variable=variable):
            return (variable, value) not in unused
        case tree.Derived(formula=named):
            return can_be(named.body, value, module)
        case tree.Logic(operator="and", operands=operands) if value:
            return all(can_be(operand, True, module) for operand in operands)
        case tree.Conditional(test=test, then=then, otherwise=otherwise):
            by_then = can_be(test, True, module) and can_be(then, value, module)
            return by_then or can_be(otherwise, value, module)
    return True


def _all_values(holder: Variable | Formula, program: Program) -> list[int]:
    assert isinstance(holder.type, Words)
    return [program.vocabulary.words[word] for word in holder.type.words]
