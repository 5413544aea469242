"""One declaration of a setting, a field, a named formula or a check on encounters, checked."""

from dataclasses import replace

from tablelaw.faults import Faults, error
from tablelaw.language.build.assignments import build_template
from tablelaw.language.build.character_sets import declare_set
from tablelaw.language.build.declarations import Declarations
from tablelaw.language.build.fields import declare_field, when_it_resets
from tablelaw.language.build.modifiers import WrittenModifier, modified
from tablelaw.language.build.scope import Scope
from tablelaw.language.formulas.tree import (
    OWN_SIDE,
    SELF,
    Conditional,
    Constant,
    Formula,
    Local,
    NamedFormula,
    Trait,
)
from tablelaw.language.formulas.types import CHARACTER, SIDE, YES_NO, Words
from tablelaw.language.program.fields import Field, is_state
from tablelaw.language.program.model import EncounterCheck
from tablelaw.language.program.naming import new_name
from tablelaw.language.reading.nodes import Mapping, Scalar, as_mapping
from tablelaw.language.reading.scalars import yes_no_in
from tablelaw.names import fold, listed, spoken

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
    if _holds_characters(declared, declarations):
        return _set_of_characters(name, declared, section, declarations)
    scope = Scope(declarations, about_self=section != "fight_state")
    may_be_formula = section in ("sheet", "state", "fight_state")
    field = declare_field(
        name, declared, section, declarations.vocabulary, scope.check if may_be_formula else None
    )
    field.house_rules = declarations.authors(declared)
    if may_be_formula:
        _warn_if_a_word_hides_a_field(field, declared, declarations)
    if section == "sheet" and (in_play := _in_play(field, declarations)):
        declarations.in_play[field] = in_play
    return field


def _in_play(field: Field, declarations: Declarations) -> NamedFormula | None:
    """A default goes on following what it is worked out from, as that changes in a fight."""
    own = Local(CHARACTER, field.place, SELF)
    body: Formula = Trait(field.type, field.place, field, own)
    follows_state = any(map(is_state, field.default.reads))
    if follows_state:
        is_given = Trait(YES_NO, field.place, field.is_given, own)
        body = Conditional(field.type, field.place, is_given, body, field.default)
    named = _modified(NamedFormula(field.name, field.about, body, ()), declarations)
    return named if follows_state or named.modifiers else None


def _modified(plain: NamedFormula, declarations: Declarations) -> NamedFormula:
    def scope_of(modifier: WrittenModifier) -> Scope:
        below = replace(plain, overridden_by=spoken(modifier.effect.text))
        return Scope(declarations, about_self=True, overridden=below)

    written = declarations.modifiers_of(plain.name, takes_values=False)
    return modified(plain, [(modifier, scope_of(modifier)) for modifier in written])


def _warn_if_a_word_hides_a_field(
    field: Field, declared: Mapping, declarations: Declarations
) -> None:
    default = field.default
    has_a_type = any(map(declared.get, ("type", "one_of", "list_of")))
    if has_a_type or not isinstance(default, Constant) or not isinstance(default.type, Words):
        return
    if declarations.members.get(default.text) and fold(default.text) != fold(field.name):
        declarations.faults.warn(
            default.place,
            f"'{default.text}' is both a word and a field, and here it is taken for the word. For "
            f"the field, write 'default: self.{default.text}'. For the word, add its 'type'.",
        )


def _holds_characters(declared: Mapping, declarations: Declarations) -> bool:
    of_type = declared.text("type")
    vocabulary = declarations.vocabulary
    is_their_own = of_type in vocabulary.lists or of_type in vocabulary.catalogues
    return fold(of_type) == "characters" and not is_their_own


def _set_of_characters(
    name: Scalar, declared: Mapping, section: str, declarations: Declarations
) -> NamedFormula:
    if section != "state":
        raise error(name.place, "A set of characters belongs under 'state'.")
    for key in filter(None, map(declared.key, ("default", "required", "min", "max", "shared_by"))):
        raise error(key.place, f"A set of characters has no '{key.text}'. Each starts empty.")
    is_deferred = (deferred := declared.optional("deferred")) and yes_no_in(deferred) is not False
    resets = when_it_resets(declared, section)
    made = declare_set(
        new_name(name), declared.text("about"), name.place, bool(is_deferred), resets
    )
    declarations.sets[made.size] = made
    return made.size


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
    return _modified(replace(formula, about=declared.text("about")), declarations)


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
