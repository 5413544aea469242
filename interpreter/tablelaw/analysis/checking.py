"""Every fault in some files and folders: structure, names, types, dice and examples."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tablelaw.analysis.examples import run_example
from tablelaw.analysis.loading import load_encounter, prepare
from tablelaw.faults import Fault, Faults, Place, Source, TablelawError
from tablelaw.read.document import Document, NotTablelawError, read_document
from tablelaw.read.nodes import as_mapping, is_blank
from tablelaw.rules.build import build_program
from tablelaw.rules.encounter import without_characters
from tablelaw.rules.library import YAML_SUFFIXES, Library
from tablelaw.rules.stack import HouseRule, with_requirements


@dataclass(frozen=True)
class CheckedFile:
    name: str
    faults: tuple[Fault, ...]
    examples: tuple[tuple[str, bool], ...] = ()
    """The name of each example that was run, and whether it passed."""

    @property
    def is_ok(self) -> bool:
        return not _has_error(self.faults)

    def to_json(self) -> dict[str, object]:
        examples = [{"name": name, "passed": passed} for name, passed in self.examples]
        return {"path": self.name, "ok": self.is_ok, "examples": examples}


def check_paths(paths: Iterable[Path], library: Library) -> list[CheckedFile]:
    checked = []
    for path in paths:
        found = list(_check_folder(path, library) if path.is_dir() else _check_file(path, library))
        if not found:
            fault = Fault(Place(Source(str(path))), "There are no tablelaw files in this folder.")
            found = [CheckedFile(str(path), (fault,))]
        checked += found
    return checked


def check_document(document: Document, library: Library) -> CheckedFile:
    faults = Faults()
    faults.add(document.warnings)
    examples: list[tuple[str, bool]] = []
    try:
        if document.kind == "encounter":
            faults.add(load_encounter(document, library).warnings)
        else:
            examples += _check_rules(document, library, faults)
    except TablelawError as raised:
        faults.add(raised.faults)
    return CheckedFile(document.source.name, tuple(faults), tuple(examples))


def _check_folder(folder: Path, library: Library) -> Iterator[CheckedFile]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(files)):
            if path.suffix.lower() in YAML_SUFFIXES:
                yield from _check_file(path, library, passing_over_others=True)


def _check_file(
    path: Path, library: Library, passing_over_others: bool = False
) -> Iterator[CheckedFile]:
    try:
        yield check_document(read_document(path), library)
    except TablelawError as raised:
        if not (passing_over_others and isinstance(raised, NotTablelawError)):
            yield CheckedFile(str(path), raised.faults)


def _check_rules(document: Document, library: Library, faults: Faults) -> list[tuple[str, bool]]:
    ruleset, rules = document, list[HouseRule]()
    if document.kind == "house_rule":
        ruleset = library.ruleset(document.root.scalar("for"))
        rules = with_requirements(HouseRule(document), ruleset, library)
    program = build_program(ruleset, rules)
    faults.add(program.warnings)
    prepare(without_characters(program))
    passed = []
    for example in (as_mapping(it) for it in document.root.items("examples") if not is_blank(it)):
        try:
            names = example.scalars("house_rules")
            more = [HouseRule(library.house_rule(name, ruleset, None)) for name in names]
            in_force = build_program(ruleset, [*more, *rules]) if more else program
            found = tuple(run_example(example, in_force, library))
        except TablelawError as raised:
            found = raised.faults
        faults.add(found)
        passed.append((example.text("name"), not _has_error(found)))
    return passed


def _has_error(faults: Iterable[Fault]) -> bool:
    return any(fault.severity == "error" for fault in faults)
