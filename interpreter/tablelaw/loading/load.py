"""The whole way from files to something that can run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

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


def load_encounter(
    document: Document,
    finder: Finder,
    added: Sequence[Scalar | Document] = (),
    without: Sequence[Scalar] = (),
    values: Sequence[tuple[Scalar, Scalar]] = (),
    to_compare: Sequence[Scalar | Document] = (),
    tactics: Sequence[tuple[Scalar, Scalar]] = (),
    is_a_cast: bool = False,
    tactics_brought: tuple[Mapping, ...] = (),
) -> Loaded:
    """The file may give settings and traits for rules `to_compare`, though none is in force.

    `tactics_brought` are written out in another file, whose party is to fight in this one.
    """
    written = document.root
    finder = finder.noting_paths()
    ruleset = finder.ruleset(written.scalar("ruleset"))
    listed = open_rules(written.scalars("house_rules"), ruleset, finder, document)
    rules, remarks = choose_rules(listed, open_rules(added, ruleset, finder, document), without)
    written_tactics = tuple(dict.fromkeys((*own_tactics(written), *tactics_brought)))
    program = program_for(ruleset, rules, written_tactics)
    # Variants can name one rule many times over, which must not count towards the limit.
    distinct = {each.text if isinstance(each, Scalar) else each: each for each in to_compare}
    known = [*listed, *open_rules([*distinct.values()], ruleset, finder, document)]
    in_force = [rule.document for rule in program.house_rules]
    left_out = [rule.document for rule in known if rule.document not in in_force]
    encounter = with_tactics(
        build_encounter(program, written, finder, left_out, is_a_cast), tactics
    )
    encounter = with_values(encounter, values)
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
    remarks += finder.stand_ins([document, ruleset, *in_force], ruleset)
    return Loaded(prepared, tuple(remarks), warnings, document, files)


def load_rules(
    document: Document,
    finder: Finder,
    added: Sequence[Scalar | Document],
    without: Sequence[Scalar],
    values: Sequence[tuple[Scalar, Scalar]],
) -> Loaded:
    """The rules of an encounter, or a ruleset with nobody in it."""
    if document.kind == "encounter":
        return load_encounter(document, finder, added, without, values, is_a_cast=True)
    rules, _ = choose_rules((), open_rules(added, document, finder, document), without)
    program = program_for(document, rules)
    prepared = prepare(with_values(without_characters(program), values))
    remarks = finder.stand_ins([document, *(rule.document for rule in rules)], document)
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
