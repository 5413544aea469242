"""The variants that a comparison asks for: each rule or stack of rules, at each value swept."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import product
from math import prod
from pathlib import PurePath
from typing import NamedTuple, TypeAlias

from tablelaw import limits
from tablelaw.build.encounter import with_values
from tablelaw.build.finder import Finder
from tablelaw.build.stack import choose_rules
from tablelaw.faults import TablelawError, error
from tablelaw.loading import load_encounter, open_rules
from tablelaw.program.encounter import CheckedEncounter
from tablelaw.program.vocabulary import Plain, plain_text
from tablelaw.read.arguments import argument, named_argument
from tablelaw.read.document import Document
from tablelaw.read.files import YAML_SUFFIXES
from tablelaw.read.nodes import Scalar
from tablelaw.run.prepared import PreparedEncounter, prepare
from tablelaw.studies.comparison import BASELINE

Setting: TypeAlias = tuple[Scalar, Scalar]


class Recipe(NamedTuple):
    """What `load_encounter` takes."""

    document: Document
    finder: Finder
    added: Sequence[Scalar | Document]
    without: Sequence[Scalar]
    values: Sequence[Setting]
    to_compare: Sequence[Scalar | Document]
    tactics: Sequence[Setting] = ()


def make_variants(
    recipe: Recipe,
    stacks: Sequence[str],
    sweeps: Mapping[str, Sequence[Plain]],
    values: Sequence[Setting],
) -> tuple[list[tuple[str, PreparedEncounter]], tuple[str, ...]]:
    """The named variants, baseline first, and a remark on each rule that displaces another."""
    _check_number(stacks, sweeps)
    loaded = [_with_stack(recipe, stack) for stack in ("", *stacks)]
    encounters = [encounter for encounter, _ in loaded]
    for setting in values:
        changed = _where_possible(encounters, [setting])
        encounters = [new or old for new, old in zip(changed, encounters, strict=True)]
    variants = [(BASELINE, encounters[0])]
    for point in product(*sweeps.values()):
        swept = [
            named_argument("vary", name, plain_text(it))
            for name, it in zip(sweeps, point, strict=True)
        ]
        labels = [f"{name.text}={value.text}" for name, value in swept]
        for stack, it in zip(("", *stacks), _where_possible(encounters, swept), strict=True):
            if it and (stack or swept):
                variants.append((", ".join(filter(None, (stack, *labels))), it))
    remarks = tuple(dict.fromkeys(remark for _, said in loaded for remark in said))
    return [(name, prepare(encounter)) for name, encounter in variants], remarks


def _check_number(stacks: Sequence[str], sweeps: Mapping[str, Sequence[Plain]]) -> None:
    points = prod(map(len, sweeps.values()))
    if (number := points * (len(stacks) + 1) - (not sweeps)) > limits.VARIANTS:
        blamed = argument("vary", list(sweeps)[-1]) if sweeps else argument("rules", stacks[-1])
        message = f"This makes {number:,} variants, past the limit of {limits.VARIANTS}."
        raise error(blamed.place, message)


def _with_stack(recipe: Recipe, stack: str) -> tuple[CheckedEncounter, list[str]]:
    """A rule of the stack displaces its alternative, whether the file or `--with` gave that."""
    document, finder = recipe.document, recipe.finder
    ruleset = finder.ruleset(document.root.scalar("ruleset"))
    earlier = open_rules(recipe.added, ruleset, finder, document)
    stacked = open_rules(names_in(stack, finder), ruleset, finder, document)
    rules, remarks = choose_rules(earlier, stacked, ())
    loaded = load_encounter(*recipe._replace(added=[it.document for it in rules]))
    return loaded.prepared.encounter, [*remarks, *loaded.remarks]


def names_in(stack: str, finder: Finder) -> list[Scalar]:
    """`a+b` is two rules, unless a file has that very name."""
    whole = argument("rules", stack)
    with suppress(OSError):
        if PurePath(stack).suffix.lower() in YAML_SUFFIXES and finder.path(whole).is_file():
            return [whole]
    names, offset = [], 0
    for name in stack.split("+") if stack else ():
        names.append(Scalar(name, whole.place_at(offset)))
        offset += len(name) + 1
    return names


def _where_possible(
    encounters: Sequence[CheckedEncounter], settings: Sequence[Setting]
) -> list[CheckedEncounter | None]:
    """A setting may belong to one variant's rule. It is a fault only if no variant takes it."""
    changed: list[CheckedEncounter | None] = []
    for encounter in encounters:
        try:
            changed.append(with_values(encounter, settings))
        except TablelawError:
            changed.append(None)
            if len(changed) == len(encounters) and not any(changed):
                raise
    return changed
