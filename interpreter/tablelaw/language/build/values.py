"""One declaration of a setting, a field, a named formula or a check on encounters, checked."""

from collections.abc import Iterator
from dataclasses import replace

from tablelaw.faults import Faults, error
from tablelaw.language.build.character_sets import declare_set
from tablelaw.language.build.declarations import Declarations
from tablelaw.language.build.fields import declare_field, flag, how_it_is_deferred, when_it_resets
from tablelaw.language.build.modifiers import WrittenModifier, with_modifiers
from tablelaw.language.build.scope import Scope, modified
from tablelaw.language.build.synthetic import arithmetic, at_least, compare, sheet_field, state_of
from tablelaw.language.build.texts import build_template
from tablelaw.language.formulas.tree import (
    OWN_SIDE,
    SELF,
    Conditional,
    Constant,
    Formula,
    Local,
    Modifier,
    NamedFormula,
    State,
    Trait,
)
from tablelaw.language.formulas.types import CHARACTER, DECIMAL, SIDE, WHOLE, YES_NO, Words
from tablelaw.language.program.fields import Field, is_state
from tablelaw.language.program.model import EncounterCheck
from tablelaw.language.program.naming import new_name
from tablelaw.language.program.vocabulary import EMPTY_LIST
from tablelaw.language.reading.nodes import Mapping, Scalar, as_mapping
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
    if (section == "sheet" or field.is_a_trait) and (in_play := _in_play(field, declarations)):
        declarations.in_play[field] = in_play
    return field


def _in_play(field: Field, declarations: Declarations) -> NamedFormula | None:
    """A default goes on following what it is worked out from, as that changes in a fight."""
    own = Local(CHARACTER, field.place, SELF)
    reference = State if field.is_a_trait else Trait
    body: Formula = reference(field.type, field.place, field, own)
    follows_state = not field.is_a_trait and any(map(is_state, field.default.reads))
    if follows_state:
        is_given = Trait(YES_NO, field.place, field.is_given, own)
        body = Conditional(field.type, field.place, is_given, body, field.default)
    named = NamedFormula(field.name, field.about, body, ())
    if field.minimum is not None:
        text = declarations.vocabulary.text(field.minimum, field.type)
        named = replace(named, least=Constant(field.type, field.place, field.minimum, text))
    named = _modified(with_modifiers(named, [*_stand_ins(field, declarations)]), declarations)
    return named if follows_state or named.modifiers else None


def _stand_ins(field: Field, declarations: Declarations) -> Iterator[Modifier]:
    for name, key, catalogue in declarations.stand_ins:
        if field.name not in catalogue.fields:
            continue
        column = catalogue.fields[field.name]
        if column.type == field.type:  # A house rule may have made the field something else.
            own = Local(CHARACTER, key.place, SELF)
            entry = Scope(declarations).known(own, name)
            is_held = compare(entry, "!=", Constant(entry.type, key.place, EMPTY_LIST, ""))
            value: Formula = Trait(field.type, key.place, column, entry)
            if field.is_a_trait and field.type is WHOLE:
                gained = arithmetic(state_of(own, field), "-", state_of(own, field.at_first))
                value = arithmetic(value, "+", gained)
                value = value if field.minimum is None else at_least(int(field.minimum), value)
            yield Modifier("their list", key.place, "sets", is_held, value, ())


def _unless_given(
    named: NamedFormula, declared: Mapping, declarations: Declarations
) -> NamedFormula:
    """A character can give a number in its place, as a printed stat block does."""
    body = named.body
    is_a_rating = body.type in (WHOLE, DECIMAL) and named.is_about_a_character
    if not is_a_rating or flag(declared, "hidden") or _measures_harm(named, declarations):
        return named
    field = declarations.printed[named.name] = sheet_field(named.name, body.type, body.place)
    own = Local(CHARACTER, body.place, SELF)
    is_given = Trait(YES_NO, body.place, field.is_given, own)
    given = Trait(body.type, body.place, field, own)
    return with_modifiers(named, [Modifier("their sheet", body.place, "sets", is_given, given, ())])


def _measures_harm(named: NamedFormula, declarations: Declarations) -> bool:
    """Someone who gave a number for that could never be hurt."""
    state = (read for read in named.body.reads if is_state(read) and read.type is WHOLE)
    follows_state = any(field.name not in declarations.givers for field in state)
    return follows_state and fold(named.name) in declarations.implied.names_behind_health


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
    resets = when_it_resets(declared, section)
    made = declare_set(
        new_name(name),
        declared.text("about"),
        name.place,
        declarations.authors(declared),
        how_it_is_deferred(declared) is not None,
        resets,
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
        is_the_base = formula is None
        formula = NamedFormula(new_name(name), "", body, declarations.authors(layer))
        formula = _unless_given(formula, declared, declarations) if is_the_base else formula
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
