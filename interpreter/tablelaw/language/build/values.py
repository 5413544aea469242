"""One declaration of a setting, a field, a named formula or a check on encounters, checked."""

from dataclasses import replace

from tablelaw.faults import Faults, error
from tablelaw.language.build.assignments import build_template
from tablelaw.language.build.declarations import Declarations
from tablelaw.language.build.fields import declare_field
from tablelaw.language.build.scope import Scope
from tablelaw.language.formulas.tree import OWN_SIDE, SELF, Formula, Local, NamedFormula, Trait
from tablelaw.language.formulas.types import CHARACTER, SIDE, YES_NO, Type
from tablelaw.language.program.fields import Field, is_state
from tablelaw.language.program.model import EncounterCheck
from tablelaw.language.program.naming import new_name
from tablelaw.language.reading.nodes import Mapping, Scalar, as_mapping
from tablelaw.names import listed

_NOT_FIELDS = ("name", "count", "side", "enemies", "allies")


def declare_value(
    declarations: Declarations, section: str, name: Scalar, declared: Mapping
) -> Field | NamedFormula:
    if (section, new_name(name)) == ("state", "side"):
        return _changing_side(name, declared, declarations)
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


def _changing_side(name: Scalar, declared: Mapping, declarations: Declarations) -> Field:
    """As state, `side` starts as the encounter lists it."""
    typed = declared.with_entry("type", Scalar("side", name.place))
    listed_side = Trait(SIDE, name.place, OWN_SIDE, Local(CHARACTER, name.place, SELF))
    field = declare_field(name, typed, "state", declarations.vocabulary)
    return replace(
        field, default=listed_side, hidden=True, house_rules=declarations.authors(declared)
    )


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


def declare_checks(merged: Mapping, about_self: Scope, faults: Faults) -> list[EncounterCheck]:
    checks = []
    for name, node in merged.mapping("checks").entries:
        with faults.collecting():
            checks.append(_check(name, as_mapping(node), about_self))
    return checks


def _check(name: Scalar, declared: Mapping, about_self: Scope) -> EncounterCheck:
    """`refuse` wins over `warn`, so that a house rule can make a check stricter."""
    refusal = declared.optional("refuse")
    text = refusal or declared.optional("warn")
    if text is None:
        raise error(name.place, f"The check '{name.text}' needs its text, as 'warn' or 'refuse'.")
    return EncounterCheck(
        about_self.check(declared.scalar("when"), YES_NO),
        build_template(text, about_self),
        "error" if refusal else "warning",
    )
