"""The rules and the characters that a fight began with, in a form that needs no other file."""

from dataclasses import dataclass
from pathlib import PurePath

from tablelaw.build.encounter import build_encounter
from tablelaw.build.finder import Finder
from tablelaw.build.program import build_program
from tablelaw.faults import Source, error
from tablelaw.program.encounter import CheckedEncounter
from tablelaw.program.house_rule import HouseRule
from tablelaw.read.document import Document, Kind, parse_document
from tablelaw.run.prepared import PreparedEncounter, prepare
from tablelaw.session.entries import Written, typed_fields, written_fields


@dataclass(frozen=True)
class RulesFile:
    name: str
    text: str

    @staticmethod
    def of(document: Document) -> "RulesFile":
        return RulesFile(PurePath(document.source.name).name, document.source.text)

    def read_as(self, kind: Kind) -> Document:
        document = parse_document(Source(self.name, self.text))
        if document.kind != kind:
            raise error(document.root.place, "This is the wrong kind of file.")
        return document


@dataclass(frozen=True)
class Opening:
    ruleset: RulesFile
    house_rules: tuple[RulesFile, ...]
    settings: dict[str, Written]
    scene: dict[str, Written]
    sides: dict[str, list[dict[str, Written]]]

    @staticmethod
    def of(encounter: CheckedEncounter, document: Document) -> "Opening":
        """`document` is the file that `encounter` was built from."""
        program, sides = encounter.program, encounter.vocabulary.sides

        def in_force(section: str) -> dict[str, Written]:
            given = written_fields(document.root.mapping(section))
            return {name: value for name, value in given.items() if name in program.fields}

        sheets: dict[str, list[dict[str, Written]]] = {side: [] for side in sides}
        for each in encounter.characters:
            sheets[sides[each.side]].append({"name": each.name, **written_fields(each.sheet)})
        rules = tuple(RulesFile.of(rule.document) for rule in program.house_rules)
        ruleset = RulesFile.of(program.ruleset)
        return Opening(ruleset, rules, in_force("settings"), in_force("scene"), sheets)

    def prepared(self) -> PreparedEncounter:
        rules = [HouseRule(file.read_as("house_rule")) for file in self.house_rules]
        program = build_program(self.ruleset.read_as("ruleset"), rules)
        sides: Written = {side: [*sheets] for side, sheets in self.sides.items()}
        written = typed_fields({"settings": self.settings, "scene": self.scene, "sides": sides})
        return prepare(build_encounter(program, written, Finder(confined=True)))
