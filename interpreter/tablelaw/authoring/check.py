"""Every fault in some files and folders: structure, names, types, dice and examples."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tablelaw.authoring.clashes import clashes
from tablelaw.authoring.examples import UnmetExpectation, examples_of, faults_of_example
from tablelaw.authoring.misplaced import misplaced_hooks
from tablelaw.engine.run.prepared import prepare
from tablelaw.faults import Fault, Faults, Place, Source, TablelawError, in_reading_order, note
from tablelaw.language.build.blame import blaming_house_rules
from tablelaw.language.build.stack import few_enough
from tablelaw.language.program.house_rule import HouseRule
from tablelaw.language.program.model import Program
from tablelaw.language.reading import nodes
from tablelaw.language.reading.document import (
    Document,
    NotTablelawError,
    StructureError,
    read_document,
    well_formed,
)
from tablelaw.language.reading.files import YAML_SUFFIXES
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, as_mapping
from tablelaw.loading.cache import document_from
from tablelaw.loading.encounter import without_characters
from tablelaw.loading.finder import Finder, namesakes, same_name_message
from tablelaw.loading.load import (
    Recipe,
    load_encounter,
    open_rules,
    program_for,
    ruleset_and_rules,
    with_requirements,
)
from tablelaw.names import fold

_MOST_FAILED_EXAMPLES = 20
_MOST_RESPELLINGS = 4
_SAVED_BY_NOTEPAD = (".yaml.txt", ".yml.txt")


@dataclass(frozen=True)
class CheckedFile:
    name: str
    faults: tuple[Fault, ...]
    examples: tuple[tuple[str, bool], ...] = ()
    """The name of each example that was run, and whether it passed."""

    @property
    def is_ok(self) -> bool:
        return not _has_error(self.faults)

    @property
    def has_unmet_expectations(self) -> bool:
        return any(isinstance(fault, UnmetExpectation) for fault in self.faults)

    def to_json(self) -> dict[str, object]:
        examples = [{"name": name, "passed": passed} for name, passed in self.examples]
        return {"path": self.name, "ok": self.is_ok, "examples": examples}


def check_paths(paths: Iterable[Path], finder: Finder) -> list[CheckedFile]:
    checked = []
    for path in paths:
        is_folder = os.path.isdir(path)  # noqa: PTH112 (`is_dir` raises on a name that is too long)
        found = list(_check_folder(path, finder) if is_folder else _check_file(path, finder))
        if not found:
            fault = Fault(Place(Source(str(path))), "There are no tablelaw files in this folder.")
            found = [CheckedFile(str(path), (fault,))]
        checked += found
    return checked


def beside_others(checked: CheckedFile, others: Sequence[Scalar], finder: Finder) -> CheckedFile:
    """With what those house rules do to this one, or to this encounter and its rules."""
    faults = Faults(checked.faults)
    if checked.is_ok:
        document = read_document(Path(checked.name))
        with faults.collecting():
            if document.kind == "house_rule":
                faults.add(_clashes_with(document, others, finder))
            elif document.kind == "encounter":
                faults.add(_clashes_in(document, others, finder))
    return replace(checked, faults=tuple(faults))


def _rules_for(
    ruleset: Document, names: Sequence[Scalar], finder: Finder, near: Document
) -> list[HouseRule]:
    """Those of them that are for this ruleset, with all that they require."""
    return [
        required
        for name in names
        if not finder.is_for_another(name, ruleset, near.source.path)
        for other in open_rules([name], ruleset, finder, near)
        for required in with_requirements(other, ruleset, finder)
    ]


def _clashes_in(encounter: Document, names: Sequence[Scalar], finder: Finder) -> Iterator[Fault]:
    ruleset = finder.ruleset(encounter.root.scalar("ruleset"))
    added = [rule.document for rule in _rules_for(ruleset, names, finder, encounter)]
    try:
        yield from _faults_of_encounter(encounter, finder, added) if added else ()
    except TablelawError as refused:
        yield from _only_beside_others(refused)


def _only_beside_others(refused: TablelawError) -> Iterator[Fault]:
    """These are warnings, since the file is sound without the rules that were added."""
    for fault in refused.faults:
        outcome = " As it is, they cannot be played together." if fault.severity == "error" else ""
        yield replace(fault, message=fault.message + outcome, severity="warning")


def _faults_of_encounter(
    encounter: Document, finder: Finder, added: Sequence[Document] = ()
) -> Iterator[Fault]:
    loaded = load_encounter(Recipe(encounter, finder, added))
    program = loaded.prepared.program
    yield from (*loaded.warnings, *misplaced_hooks(program))
    rules = program.house_rules
    yield from clashes(rules, rules, program.ruleset, finder, encounter)


def _clashes_with(document: Document, names: Sequence[Scalar], finder: Finder) -> Iterator[Fault]:
    ruleset, (*needed, rule) = ruleset_and_rules(document, finder)
    named = _rules_for(ruleset, names, finder, document)
    others = [other for other in named if not other.is_alternative_to(rule)]
    together = {fold(each.name): each for each in (*needed, rule, *others)} | {
        fold(rule.name): rule
    }
    try:
        program = program_for(ruleset, list(together.values()))
        warnings = (*program.warnings, *misplaced_hooks(program))
        yield from (fault for fault in warnings if _points_into(document, fault))
    except TablelawError as refused:
        yield from _only_beside_others(refused)
    yield from clashes([rule], list(together.values()), ruleset, finder)


def _points_into(document: Document, fault: Fault) -> bool:
    return any(each.place.source.text == document.source.text for each in (fault, *fault.related))


def check_text(source: Source, finder: Finder) -> CheckedFile:
    try:
        return _checked(source.name, lambda: document_from(source), finder)
    except NotTablelawError as raised:
        return CheckedFile(source.name, raised.faults)


def check_document(document: Document, finder: Finder) -> CheckedFile:
    checked = _check(document, finder)
    faults = Faults([*checked.faults, *_beyond_slips(document, checked.faults, finder)])
    return replace(checked, faults=in_reading_order(faults))


def _check(document: Document, finder: Finder) -> CheckedFile:
    faults = Faults(document.warnings)
    examples: list[tuple[str, bool]] = []
    try:
        if document.kind == "encounter":
            faults.add(_faults_of_encounter(document, finder))
        else:
            examples += _check_rules(document, finder, faults)
    except TablelawError as raised:
        faults.add(raised.faults)
    return CheckedFile(document.source.name, tuple(faults), tuple(examples))


def _beyond_slips(document: Document, found: Sequence[Fault], finder: Finder) -> Iterator[Fault]:
    """The faults that a misspelt key, step or file name would hide until the next run."""
    root: Mapping | None = document.root
    for _ in range(_MOST_RESPELLINGS):
        if not (root := root and respelt(root, found)):
            return
        try:
            found = _check(well_formed(document.kind, root, Faults()), finder).faults
        except StructureError as raised:
            found = raised.faults
        yield from found


def _check_folder(folder: Path, finder: Finder) -> Iterator[CheckedFile]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(files)):
            if path.suffix.lower() in YAML_SUFFIXES:
                yield from _check_file(path, finder, passing_over_others=True)
            elif path.name.lower().endswith(_SAVED_BY_NOTEPAD):
                message = f"Only .yaml files are read. Rename this one to '{path.stem}'."
                yield CheckedFile(str(path), (Fault(Place(Source(str(path))), message, "warning"),))


def _check_file(
    path: Path, finder: Finder, passing_over_others: bool = False
) -> Iterator[CheckedFile]:
    try:
        checked = _checked(str(path), lambda: read_document(path), finder)
    except NotTablelawError as raised:
        if not passing_over_others:
            yield CheckedFile(str(path), raised.faults)
        return
    if others := namesakes(path):
        clash = Fault(Place(Source(str(path))), same_name_message([path, *others]), "warning")
        checked = replace(checked, faults=(clash, *checked.faults))
    yield checked


def _checked(name: str, read: Callable[[], Document], finder: Finder) -> CheckedFile:
    try:
        return check_document(read(), finder)
    except NotTablelawError:
        raise
    except StructureError as raised:
        faults = Faults(raised.faults)
        # After any other fault, what was read may not be what was written.
        if all(fault.meant or fault.severity != "error" for fault in faults):
            faults.add(_beyond_slips(raised.document, raised.faults, finder))
        return CheckedFile(name, in_reading_order(faults))
    except TablelawError as raised:
        return CheckedFile(name, raised.faults)


def _check_rules(document: Document, finder: Finder, faults: Faults) -> list[tuple[str, bool]]:
    ruleset, rules = ruleset_and_rules(document, finder)

    def ready(rules: Sequence[HouseRule]) -> Program:
        return prepare(without_characters(program_for(ruleset, rules))).program

    program = blaming_house_rules(ready, rules, ruleset.source)
    faults.add([*program.warnings, *misplaced_hooks(program)])
    passed: list[tuple[str, bool]] = []
    failures = 0
    for example in examples_of(document):
        try:
            names = few_enough(example.scalars("house_rules"))
            more = [HouseRule(finder.house_rule(name, ruleset, None)) for name in names]
            found = faults_of_example(example, ruleset, [*more, *rules], finder)
        except TablelawError as raised:
            found = list(raised.faults)
        found = [_seen_from(example, fault, ruleset) for fault in found]
        faults.add(found)
        passed.append((example.text("name"), not _has_error(found)))
        failures += _has_error(found)
        if failures == _MOST_FAILED_EXAMPLES:
            break
    return passed


def _seen_from(example: Mapping, fault: Fault, ruleset: Document) -> Fault:
    """Where a house rule's example stops in the ruleset, the fault is still the house rule's."""
    is_in_the_ruleset = fault.place.source is ruleset.source and fault.severity == "error"
    if not is_in_the_ruleset or example.place.source is ruleset.source:
        return fault
    message = f"This example stops at the line of the ruleset that is shown below. {fault.message}"
    return Fault(example.place, message, related=(note(fault.place, "Here."),))


def _has_error(faults: Iterable[Fault]) -> bool:
    return any(fault.severity == "error" for fault in faults)


def respelt(root: Mapping, faults: Iterable[Fault]) -> Mapping | None:
    """None if this file has no such slip."""
    own = (fault for fault in faults if fault.place.source is root.place.source)
    meant = {fault.place: fault.meant for fault in own if fault.meant}
    return as_mapping(_with(root, meant)) if meant else None


def _with(node: Node, meant: dict[Place, str]) -> Node:
    match node:
        case Mapping(entries, place):
            return Mapping(tuple((_word(k, meant), _with(v, meant)) for k, v in entries), place)
        case nodes.Sequence(items, place):
            return nodes.Sequence(tuple(_with(item, meant) for item in items), place)
        case Scalar():
            return _word(node, meant)


def _word(scalar: Scalar, meant: dict[Place, str]) -> Scalar:
    return replace(scalar, text=meant[scalar.place]) if scalar.place in meant else scalar
