"""The variants that a comparison asks for: each rule or stack of rules, at each value swept."""

from collections.abc import Callable, Mapping, Sequence, Sized
from itertools import product
from math import prod
from typing import NamedTuple

from tablelaw import limits
from tablelaw.build.stack import choose_rules
from tablelaw.faults import TablelawError, error
from tablelaw.program.encounter import CheckedEncounter
from tablelaw.program.house_rule import HouseRule
from tablelaw.read.arguments import argument, named_argument
from tablelaw.read.document import Document
from tablelaw.read.nodes import Scalar
from tablelaw.studies.comparison import BASELINE
from tablelaw.studies.given_formulas import Setting
from tablelaw.studies.recipe import Recipe, Stack, rules_in, with_settings
from tablelaw.studies.sweep_mistakes import with_swept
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
    rules = ["", *(HouseRule(it).name if isinstance(it, Document) else it for it in stacks)]
    check_number(rules[1:], sweeps)
    names = [*(name for name, _ in values), *(argument("vary", name) for name in sweeps)]
    loaded = [_with_stack(recipe, stack, names) for stack in ("", *stacks)]
    encounters = [encounter for encounter, _ in loaded]
    for setting in values:
        changed = _where_possible(with_settings, encounters, [setting])
        encounters = [new or old for new, old in zip(changed, encounters, strict=True)]
    variants = [PlannedVariant(BASELINE, encounters[0])]
    for point in product(*sweeps.values()):
        swept = [named_argument("vary", *pair) for pair in zip(sweeps, point, strict=True)]
        labels = [f"{name.text}={value.text}" for name, value in swept]
        short = [f"{shortened(name.text)}={value.text}" for name, value in swept]
        for rule, it in zip(rules, _where_possible(with_swept, encounters, swept), strict=True):
            if it and (rule or swept):
                name, label = (", ".join(filter(None, (rule, *each))) for each in (labels, short))
                variants.append(PlannedVariant(name, it, rule, point, label))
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
    loaded = recipe._replace(added=[it.document for it in rules]).load(to_be_set)
    return loaded.prepared.encounter, [*remarks, *loaded.remarks]


def _where_possible(
    change: Callable[[CheckedEncounter, Sequence[Setting]], CheckedEncounter],
    encounters: Sequence[CheckedEncounter],
    settings: Sequence[Setting],
) -> list[CheckedEncounter | None]:
    """A setting may belong to one variant's rule. It is a fault only if no variant takes it."""
    changed: list[CheckedEncounter | None] = []
    for encounter in encounters:
        try:
            changed.append(change(encounter, settings))
        except TablelawError:
            changed.append(None)
            if len(changed) == len(encounters) and not any(changed):
                raise
    return changed
