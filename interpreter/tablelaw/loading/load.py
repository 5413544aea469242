"""The whole way from files to something that can run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

from tablelaw.engine.run.prepared import PreparedEncounter, checked_by_its_rules, prepare
from tablelaw.faults import Fault, Faults, TablelawError
from tablelaw.language.build.program import build_program
from tablelaw.language.build.stack import choose_rules, few_enough
from tablelaw.language.build.tactics import own_tactics
from tablelaw.language.program.house_rule import HouseRule
from tablelaw.language.program.model import Program
from tablelaw.language.reading.document import Document
from tablelaw.language.reading.nodes import Mapping, Scalar
from tablelaw.loading.cache import Cache
from tablelaw.loading.encounter import build_encounter, can_fight, with_values, without_characters
from tablelaw.loading.finder import Finder
from tablelaw.loading.printed import notes_on_printed_numbers
from tablelaw.loading.tactics import with_tactics
from tablelaw.names import fold

_PROGRAMS = Cache[Program]()


Setting: TypeAlias = tuple[Scalar, Scalar]


@dataclass(frozen=True)
class Recipe:
    """An encounter's file, and all that is given beside it."""

    document: Document
    finder: Finder
    added: Sequence[Scalar | Document] = ()
    without: Sequence[Scalar] = ()
    values: Sequence[Setting] = ()
    to_compare: Sequence[Scalar | Document] = ()
    """The file may give settings and traits for these rules, though none is in force."""
    tactics: Sequence[Setting] = ()
    is_a_cast: bool = False
    tactics_brought: tuple[Mapping, ...] = ()
    """Written out in another file, whose party is to fight in this one."""
    evening: Sequence[tuple[str, Document]] = ()
    """Every encounter under its name, this one first, if there are several."""

    @cached_property
    def ruleset(self) -> Document:
        return self.finder.ruleset(self.document.root.scalar("ruleset"))

    @cached_property
    def listed(self) -> list[HouseRule]:
        return self.rules(self.document.root.scalars("house_rules"))

    def rules(self, references: Sequence[Scalar | Document]) -> list[HouseRule]:
        return open_rules(references, self.ruleset, self.finder, self.document)

    def program(self) -> tuple[Program, list[str]]:
        """With a remark on each rule that takes the place of another."""
        rules, remarks = choose_rules(self.listed, self.rules(self.added), self.without)
        tactics = dict.fromkeys((*own_tactics(self.document.root), *self.tactics_brought))
        return program_for(self.ruleset, rules, tuple(tactics)), remarks


@dataclass(frozen=True)
class Loaded:
    prepared: PreparedEncounter
    remarks: tuple[str, ...]
    warnings: tuple[Fault, ...]
    document: Document
    files: frozenset[Path] = frozenset()
    """Every file that was read for it."""


def program_for(
    ruleset: Document, rules: Sequence[HouseRule] = (), tactics: tuple[Mapping, ...] = ()
) -> Program:
    """The same documents give the very same program, with whatever has been compiled from it."""
    documents = (ruleset, *(rule.document for rule in rules))
    characters = sum(len(document.source.text) for document in documents)
    return _PROGRAMS.get(
        (*documents, *tactics), characters, lambda: build_program(ruleset, rules, tactics)
    )


def without_house_rules(program: Program) -> Program | None:
    try:
        return program_for(program.ruleset)
    except TablelawError:
        return None  # A ruleset may lean on something that only its house rules declare.


def load_encounter(recipe: Recipe) -> Loaded:
    document = recipe.document
    written = document.root
    finder = recipe.finder.noting_paths()
    recipe = replace(recipe, finder=finder)
    program, remarks = recipe.program()
    # Variants can name one rule many times over, which must not count towards the limit.
    distinct = {each.text if isinstance(each, Scalar) else each: each for each in recipe.to_compare}
    known = [*recipe.listed, *recipe.rules([*distinct.values()])]
    in_force = [rule.document for rule in program.house_rules]
    left_out = [rule.document for rule in known if rule.document not in in_force]
    encounter = build_encounter(program, written, finder, left_out, recipe.is_a_cast)
    encounter = with_values(with_tactics(encounter, recipe.tactics), recipe.values)
    prepared = prepare(encounter)
    columns = written.mapping("columns").entries
    warnings = (
        *document.warnings,
        *program.warnings,
        *encounter.warnings,
        *encounter.vocabulary.warnings,
        *notes_on_printed_numbers(prepared, {fold(key.text) for key, _ in columns}),
        *(checked_by_its_rules(prepared) if can_fight(encounter) else ()),
    )
    files = frozenset(filter(None, (document.source.path, *(finder.paths_given or ()))))
    remarks += finder.stand_ins([document, program.ruleset, *in_force], program.ruleset)
    return Loaded(prepared, tuple(remarks), warnings, document, files)


def load_rules(recipe: Recipe) -> Loaded:
    """The rules of an encounter, or a ruleset with nobody in it."""
    document = recipe.document
    if document.kind == "encounter":
        return load_encounter(replace(recipe, is_a_cast=True))
    added = open_rules(recipe.added, document, recipe.finder, document)
    rules, _ = choose_rules((), added, recipe.without)
    program = program_for(document, rules)
    prepared = prepare(with_values(without_characters(program), recipe.values))
    remarks = recipe.finder.stand_ins([document, *(rule.document for rule in rules)], document)
    return Loaded(prepared, tuple(remarks), program.warnings, document)


def open_rules(
    references: Sequence[Scalar | Document], ruleset: Document, finder: Finder, near: Document
) -> list[HouseRule]:
    faults = Faults()
    rules = []
    for reference in few_enough(references):
        with faults.collecting():
            if isinstance(reference, Scalar):
                reference = finder.house_rule(reference, ruleset, near.source.path)
            rules.append(HouseRule(reference))
    faults.raise_if_any()
    return rules


def ruleset_and_rules(document: Document, finder: Finder) -> tuple[Document, list[HouseRule]]:
    """All that it takes to build a ruleset or a house rule by itself. The house rule comes last."""
    if document.kind == "ruleset":
        return document, []
    ruleset = finder.ruleset(document.root.scalar("for"))
    return ruleset, with_requirements(HouseRule(document), ruleset, finder)


def with_requirements(rule: HouseRule, ruleset: Document, finder: Finder) -> list[HouseRule]:
    """The rule, after everything that it needs in order to be checked by itself."""
    found = [rule]
    for known in found:
        for name in few_enough(known.document.root.scalars("requires")):
            required = HouseRule(finder.house_rule(name, ruleset, None))
            if not any(fold(other.name) == fold(required.name) for other in found):
                found.append(required)
    return found[::-1]
