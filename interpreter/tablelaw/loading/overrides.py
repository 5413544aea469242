"""Loading an encounter again with other rules and values, named formulas among them."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any, TypeAlias

from tablelaw.engine.run.prepared import checked_by_its_rules, prepare
from tablelaw.faults import Source, TablelawError, each_once, error
from tablelaw.language.build.tactics import own_tactics
from tablelaw.language.formulas.tree import NamedFormula
from tablelaw.language.formulas.types import DECIMAL, WHOLE, YES_NO, Type
from tablelaw.language.program.encounter import CheckedEncounter
from tablelaw.language.program.house_rule import GIVEN_FORMULAS
from tablelaw.language.program.model import Program
from tablelaw.language.reading.document import Document
from tablelaw.language.reading.files import YAML_SUFFIXES
from tablelaw.language.reading.nodes import Scalar
from tablelaw.language.reading.scalars import argument
from tablelaw.loading.cache import document_from
from tablelaw.loading.encounter import everyone_called, with_values
from tablelaw.loading.finder import Finder
from tablelaw.loading.load import Loaded, Recipe, Setting, load_encounter
from tablelaw.loading.party import fights_of, lost_on_the_way
from tablelaw.loading.rosters.headings import column_for
from tablelaw.loading.tactics import with_tactics
from tablelaw.names import fold

Change: TypeAlias = Callable[[CheckedEncounter, Sequence[Setting]], CheckedEncounter]

_HIDDEN = {"hidden": "yes"}
_BLANK: dict[Type, dict[str, str]] = {
    WHOLE: {"default": "0"},
    YES_NO: {"default": "no"},
    DECIMAL: {"type": "decimal"},
}

_ENDS_IN_A_FIELD = re.compile(r".\.\w[\w ]*$")

Stack: TypeAlias = str | Document
"""One rule, or several written as `a+b`."""


# A value in place of a named formula, given as `CHARACTER.FORMULA=VALUE`.
#
# A house rule is written for the purpose. It adds two fields for each such formula: the value, and
# whether one was given. So a whole sweep runs on one program, which is like any other.


def rule_for_giving(names: Iterable[Scalar], program: Program) -> Document | None:
    """None if none of them is a named formula."""
    found = (_formula_called(name, program) for name in names)
    rule: dict[str, Any] = {}
    for formula in sorted(set(filter(None, found)), key=lambda named: named.name):
        value, is_given = _fields_for(formula)
        fields = rule.setdefault("sheet" if formula.is_about_a_character else "settings", {})
        fields[value] = _BLANK[formula.body.type] | _HIDDEN
        fields[is_given] = _BLANK[YES_NO] | _HIDDEN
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
        held, is_given = (replace(name, text=whose + field) for field in _fields_for(formula))
        yield held, value
        yield is_given, replace(value, text="yes")


def _formula_called(name: Scalar, program: Program) -> NamedFormula | None:
    whose, _, last = name.text.rpartition(".")
    is_option = not whose and any(last in action.fields for action in program.actions.values())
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


def load(recipe: Recipe, to_be_set: Sequence[Scalar] = ()) -> Loaded:
    """`to_be_set` are the names that `with_settings` will be given later."""
    names = (*(name for name, _ in recipe.values), *to_be_set)
    if recipe.evening:
        return _load_evening(recipe, names)
    if not names:
        return load_encounter(recipe)
    program, _ = recipe.program()
    each = (scalar for name in names for scalar in _each_name(name, program))
    added = [*recipe.added, *filter(None, [rule_for_giving(each, program)])]
    return load_encounter(replace(recipe, added=added, values=_plain(recipe.values, program)))


def without_added_rules(recipe: Recipe) -> CheckedEncounter | None:
    """None if none is added. What is given for their sake is passed over."""
    if not recipe.added:
        return None
    plain = replace(recipe, added=(), values=(), tactics=(), to_compare=recipe.added)
    encounter = load(plain, [name for name, _ in recipe.values]).prepared.encounter
    encounter, _ = those_that_fit(partial(_in_each, with_tactics), encounter, recipe.tactics)
    return those_that_fit(with_settings, encounter, recipe.values)[0]


def those_that_fit(
    change: Change, encounter: CheckedEncounter, settings: Iterable[Setting]
) -> tuple[CheckedEncounter, list[Setting]]:
    """The encounter with each of them that it takes, and those."""
    taken = []
    for setting in settings:
        with suppress(TablelawError):
            encounter = change(encounter, [setting])
            taken.append(setting)
    return encounter, taken


def _load_evening(recipe: Recipe, to_be_set: Sequence[Scalar]) -> Loaded:
    """A value, a tactic or a rule to leave out goes to whichever encounters have it."""
    called, documents = zip(*recipe.evening, strict=True)
    each = [load(_just(document, recipe), to_be_set) for document in documents]
    first, *later = (
        replace(loaded.prepared.encounter, called=name)
        for name, loaded in zip(called, each, strict=True)
    )
    evening = _in_each(with_tactics, replace(first, then=tuple(later)), recipe.tactics)
    evening = with_settings(evening, recipe.values)
    warnings = [warning for loaded in each for warning in loaded.warnings]
    warnings += lost_on_the_way(evening)
    for fight in fights_of(evening):
        warnings += checked_by_its_rules(prepare(fight.encounter))
    return Loaded(
        prepare(evening),
        tuple(dict.fromkeys(remark for loaded in each for remark in loaded.remarks)),
        each_once(warnings),
        recipe.document,
        frozenset(path for loaded in each for path in loaded.files),
    )


def _just(document: Document, recipe: Recipe) -> Recipe:
    def has(encounter: Document, rule: Scalar) -> bool:
        return any(each.is_called(rule.text) for each in Recipe(encounter, recipe.finder).listed)

    without = [
        rule
        for rule in recipe.without
        if has(document, rule) or not any(has(other, rule) for _, other in recipe.evening)
    ]
    brought = own_tactics(recipe.document.root)
    return Recipe(
        document,
        recipe.finder,
        recipe.added,
        without,
        (),
        recipe.to_compare,
        tactics_brought=brought,
    )


def with_settings(encounter: CheckedEncounter, settings: Iterable[Setting]) -> CheckedEncounter:
    """Besides what `with_values` takes: named formulas, and `a+b` for names that move together."""
    program = encounter.program
    if encounter.then:
        apart = [(each, value) for name, value in settings for each in _each_name(name, program)]
        return _in_each(partial(_set_in_an_evening, encounter), encounter, apart)
    return with_values(encounter, _plain(settings, program))


def _set_in_an_evening(
    evening: CheckedEncounter, fight: CheckedEncounter, settings: Sequence[Setting]
) -> CheckedEncounter:
    """The party carries a value that only another fight's rules know, as it would a roster's."""
    ((name, value),) = settings
    whose, _, field = name.text.rpartition(".")
    later = next((each.program for each in evening.then if field in each.program.givable), None)
    if not (whose and later) or field in fight.program.givable:
        return with_settings(fight, settings)
    party = {character.name for character in evening.party}
    named = everyone_called(fight, replace(name, text=whose))
    if not (carriers := [who for who in named if fight.characters[who].name in party]):
        return with_settings(fight, settings)
    characters = list(fight.characters)
    for who in carriers:
        others = {
            key: node for key, node in characters[who].others.items() if fold(key) != fold(field)
        }
        characters[who] = replace(
            characters[who], others=others | {column_for(field, later): value}
        )
    return replace(fight, characters=tuple(characters))


def _in_each(
    change: Change, evening: CheckedEncounter, settings: Sequence[Setting]
) -> CheckedEncounter:
    first, *later = as_far_as_possible(change, [replace(evening, then=()), *evening.then], settings)
    return replace(first, then=tuple(later))


def as_far_as_possible(
    change: Change, encounters: Sequence[CheckedEncounter], settings: Sequence[Setting]
) -> Sequence[CheckedEncounter]:
    """Each setting goes to those that take it."""
    for setting in settings:
        changed = where_possible(change, encounters, [setting])
        encounters = [new or old for new, old in zip(changed, encounters, strict=True)]
    return encounters


def where_possible(
    change: Change, encounters: Sequence[CheckedEncounter], settings: Sequence[Setting]
) -> list[CheckedEncounter | None]:
    """A setting may belong to just one of them. It is a fault only if none takes it."""
    changed: list[CheckedEncounter | None] = []
    for encounter in encounters:
        try:
            changed.append(change(encounter, settings))
        except TablelawError:
            changed.append(None)
            if len(changed) == len(encounters) and not any(changed):
                raise
    return changed


def _plain(settings: Iterable[Setting], program: Program) -> list[Setting]:
    each = ((scalar, value) for name, value in settings for scalar in _each_name(name, program))
    return list(as_fields(each, program))


def _each_name(name: Scalar, program: Program) -> Iterator[Scalar]:
    """A + is part of a character's name, unless what stands before it could be given a value."""
    start = 0
    for plus in re.finditer(r"\+", name.text):
        before = name.text[start : plus.start()].strip()
        is_option = any(before in action.fields for action in program.actions.values())
        is_declared = before in program.fields or before in program.formulas or is_option
        if is_declared or _ENDS_IN_A_FIELD.search(before):
            yield Scalar(before, name.place_at(start))
            start = plus.end()
    yield Scalar(name.text[start:].strip(), name.place_at(start)) if start else name


def rules_in(stack: Stack, finder: Finder) -> Sequence[Scalar | Document]:
    """`a+b` is two rules, unless a file has that very name."""
    if isinstance(stack, Document):
        return [stack]
    whole = argument("rules", stack)
    with suppress(OSError):
        if PurePath(stack).suffix.lower() in YAML_SUFFIXES and finder.path(whole).is_file():
            return [whole]
    names = []
    offset = 0
    for name in stack.split("+") if stack else ():
        names.append(Scalar(name, whole.place_at(offset)))
        offset += len(name) + 1
    return names
