"""The variants that a comparison asks for: each rule or stack of rules, at each value swept."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import replace
from itertools import product
from math import prod
from typing import NamedTuple

from tablelaw import limits
from tablelaw.faults import TablelawError, error
from tablelaw.language.build.stack import choose_rules
from tablelaw.language.formulas.types import WHOLE
from tablelaw.language.program.encounter import CheckedEncounter, stem_and_number
from tablelaw.language.program.fields import is_state
from tablelaw.language.program.house_rule import HouseRule
from tablelaw.language.reading.document import Document
from tablelaw.language.reading.nodes import Scalar
from tablelaw.language.reading.scalars import argument, named_argument
from tablelaw.loading.load import Recipe, Setting
from tablelaw.loading.overrides import (
    Stack,
    as_far_as_possible,
    load,
    rules_in,
    where_possible,
    with_settings,
)
from tablelaw.names import listed, nearest
from tablelaw.studies.comparison import BASELINE
from tablelaw.studies.wording import shortened


class PlannedVariant(NamedTuple):
    name: str
    encounter: CheckedEncounter
    rule: str = ""
    values: tuple[str, ...] = ()
    """One for each sweep."""
    short_name: str = ""


def make_variants(
    recipe: Recipe,
    stacks: Sequence[Stack],
    sweeps: Mapping[str, Sequence[str]],
    values: Sequence[Setting],
) -> tuple[list[PlannedVariant], tuple[str, ...]]:
    """The variants, baseline first, and a remark on each rule that displaces another."""
    rules = [
        "",
        *(HouseRule(stack).name if isinstance(stack, Document) else stack for stack in stacks),
    ]
    check_number(rules[1:], sweeps)
    names = [*(name for name, _ in values), *(argument("vary", name) for name in sweeps)]
    loaded = [_with_stack(recipe, stack, names) for stack in ("", *stacks)]
    encounters = as_far_as_possible(with_settings, [each for each, _ in loaded], values)
    variants = [PlannedVariant(BASELINE, encounters[0])]
    for point in product(*sweeps.values()):
        swept = [named_argument("vary", *pair) for pair in zip(sweeps, point, strict=True)]
        labels = [f"{name.text}={value.text}" for name, value in swept]
        short = [f"{shortened(name.text)}={value.text}" for name, value in swept]
        for rule, checked_encounter in zip(
            rules, where_possible(with_swept, encounters, swept), strict=True
        ):
            if checked_encounter and (rule or swept):
                name, label = (", ".join(filter(None, (rule, *each))) for each in (labels, short))
                variants.append(PlannedVariant(name, checked_encounter, rule, point, label))
    return variants, tuple(dict.fromkeys(remark for _, said in loaded for remark in said))


def check_number(rules: Sequence[object], sweeps: Mapping[str, Sized], encounters: int = 1) -> None:
    for name, values in sweeps.items():
        if not values:
            raise error(argument("vary", name).place, "Give at least one value to try.")
    points = prod(map(len, sweeps.values()))
    if (number := encounters * (points * (len(rules) + 1) - (not sweeps))) > limits.VARIANTS:
        blamed = argument("vary", list(sweeps)[-1]) if sweeps else argument("rules", rules[-1])
        message = f"This makes {number:,} variants, past the limit of {limits.VARIANTS:,}."
        raise error(blamed.place, message)


def _with_stack(
    recipe: Recipe, stack: Stack, to_be_set: Sequence[Scalar]
) -> tuple[CheckedEncounter, list[str]]:
    """A rule of the stack displaces its alternative, whether the file or `--with` gave that."""
    stacked = recipe.rules(rules_in(stack, recipe.finder))
    rules, remarks = choose_rules(recipe.rules(recipe.added), stacked, ())
    loaded = load(replace(recipe, added=[rule.document for rule in rules]), to_be_set)
    return loaded.prepared.encounter, [*remarks, *loaded.remarks]


def with_swept(encounter: CheckedEncounter, settings: Sequence[Setting]) -> CheckedEncounter:
    """As `with_settings`, but a fault in a name also says what is possible."""
    try:
        return with_settings(encounter, settings)
    except TablelawError as raised:
        first, *others = raised.faults
        for name, value in settings:
            if first.place.source is name.place.source and first.place.column < value.place.column:
                message = _formula_meant(name.text, encounter) or first.message
                first = replace(first, message=f"{message} {_what_can_vary(encounter)}")
        raise TablelawError(first, *others) from None


def _formula_meant(name: str, encounter: CheckedEncounter) -> str:
    program = encounter.program
    last = name.rpartition(".")[2]
    meant = nearest(last, [*program.fields, *program.formulas])
    is_slip = meant and meant in program.formulas and last not in program.formulas
    return f"Nothing is called '{last[:60]}'. Did you mean '{meant}'?" if is_slip else ""


def _what_can_vary(encounter: CheckedEncounter) -> str:
    program = encounter.program
    names = encounter.vocabulary
    who = names.characters[0]
    group = stem_and_number(names.characters[-1])[0]
    fields = [field.name for field in program.fields_in("sheet", "state")]
    formulas = (
        formula
        for formula in program.formulas.values()
        if formula.is_about_a_character and not any(map(is_state, formula.body.reads))
    )
    examples = {
        "a setting": [field.name for field in program.fields_in("settings", "scene")],
        "a character's field": [f"{who}.{field}" for field in fields],
        "a side's": [f"{names.sides[0]}.{field}" for field in fields],
        "a named formula": [
            f"{who}.{formula.name}" for formula in formulas if formula.body.type is WHOLE
        ],
        "the size of a group": [f"{group}.count"],
        "a tactic": [f"{who}.tactic"] * bool(program.tactics.named),
    }
    kinds = (f"{kind} ({found[0]})" for kind, found in examples.items() if found)
    return f"You can vary {listed(kinds, 'or')}."
