"""One declaration of a setting, a field or a named formula, checked."""

from dataclasses import replace

from tablelaw.build.declarations import Declarations
from tablelaw.build.fields import declare_field
from tablelaw.build.scope import Scope
from tablelaw.faults import error
from tablelaw.formulas.tree import SELF, Formula, NamedFormula
from tablelaw.formulas.types import Type
from tablelaw.names import listed
from tablelaw.program.fields import Field, is_state
from tablelaw.program.naming import new_name
from tablelaw.read.nodes import Mapping, Scalar

_NOT_FIELDS = ("name", "count", "side", "enemies", "allies")


def declare_value(
    declarations: Declarations, section: str, name: Scalar, declared: Mapping
) -> Field | NamedFormula:
    if new_name(name) in _NOT_FIELDS:
        raise error(name.place, f"'{name.text}' is built in. Pick another name.")
    if section == "formulas":
        return _formula(declarations, name, declared)
    scope = Scope(declarations, about_self=section != "fight_state")

    def check_default(text: Scalar, wanted: Type | None) -> Formula:
        return _unchanging(scope.check(text, wanted))

    may_be_formula = section in ("sheet", "state", "fight_state")
    field = declare_field(
        name, declared, section, declarations.vocabulary, check_default if may_be_formula else None
    )
    field.house_rules = declarations.authors(declared)
    return field


def _formula(declarations: Declarations, name: Scalar, declared: Mapping) -> NamedFormula:
    formula = None
    for layer in declared.scalars("formula"):
        if formula:
            formula = replace(formula, overridden_by=listed(declarations.authors(layer)))
        body = Scope(declarations, about_self=True, overridden=formula).check(layer)
        formula = NamedFormula(new_name(name), "", body, declarations.authors(layer))
    if formula is None:
        raise error(name.place, f"'{name.text}' needs its formula.")
    return replace(formula, about=declared.text("about"))


def _unchanging(default: Formula) -> Formula:
    for variable in default.reads - {SELF}:
        if is_state(variable):
            message = f"A default cannot use '{variable.name}', which changes during a fight."
            raise error(default.place, message)
    return default
