"""A value in place of a named formula, given as `CHARACTER.FORMULA=VALUE`.

A house rule is written for the purpose. It adds two fields for each such formula: the value, and
whether one was given. So a whole sweep runs on one program, which is like any other.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeAlias

from tablelaw.build.cache import document_from
from tablelaw.faults import Source, error
from tablelaw.formulas.tree import NamedFormula
from tablelaw.formulas.types import DECIMAL, WHOLE, YES_NO, Type
from tablelaw.program.model import Program
from tablelaw.read.document import Document
from tablelaw.read.nodes import Scalar

Setting: TypeAlias = tuple[Scalar, Scalar]

GIVEN_FORMULAS = "values-given-for-formulas"

_BLANK: dict[Type, object] = {
    WHOLE: {"default": 0},
    YES_NO: {"default": "no"},
    DECIMAL: {"type": "decimal"},
}


def rule_for_giving(names: Iterable[Scalar], program: Program) -> Document | None:
    """None if none of them is a named formula."""
    found = (_formula_called(name, program) for name in names)
    rule: dict[str, Any] = {}
    for formula in sorted(set(filter(None, found)), key=lambda it: it.name):
        value, is_given = _fields_for(formula)
        fields = rule.setdefault("sheet" if formula.is_about_a_character else "settings", {})
        fields |= {value: _BLANK[formula.body.type], is_given: _BLANK[YES_NO]}
        layer = f"if {is_given} then {value} else {formula.name}"
        rule.setdefault("formulas", {})[formula.name] = layer
    if not rule:
        return None
    heading = {"format": 1, "house_rule": GIVEN_FORMULAS, "for": program.name}
    text = json.dumps(heading | rule, indent=2, ensure_ascii=False)
    return document_from(Source(GIVEN_FORMULAS, text))


def as_fields(settings: Iterable[Setting], program: Program) -> Iterator[Setting]:
    """Each for a named formula becomes one for each of the rule's two fields."""
    for name, value in settings:
        if (formula := _formula_called(name, program)) is None:
            yield name, value
            continue
        program.vocabulary.read(value, formula.body.type, f"'{formula.name}'")
        whose = "".join(name.text.rpartition(".")[:2])
        held, is_given = (replace(name, text=whose + it) for it in _fields_for(formula))
        yield held, value
        yield is_given, replace(value, text="yes")


def _formula_called(name: Scalar, program: Program) -> NamedFormula | None:
    whose, _, last = name.text.rpartition(".")
    is_option = not whose and any(last in it.fields for it in program.actions.values())
    if is_option or (formula := program.formulas.get(last)) is None:
        return None
    if formula.body.type not in _BLANK:
        message = f"The formula '{formula.name}' gives neither a number nor yes or no."
        raise error(name.place, f"{message} Change it with a house rule.")
    if formula.is_about_a_character and not whose:
        message = f"Whose {formula.name}? Put a name before it, as in everyone.{formula.name}."
        raise error(name.place, message)
    if whose and not formula.is_about_a_character:
        message = f"'{formula.name}' is the same for everyone, so leave out '{whose}.'."
        raise error(name.place, message)
    return formula


def _fields_for(formula: NamedFormula) -> tuple[str, str]:
    return f"value_given_for_{formula.name}", f"has_a_value_given_for_{formula.name}"
