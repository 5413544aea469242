"""The rules and the characters that a fight began with, in a form that needs no other file."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from tablelaw.build.cache import document_from
from tablelaw.build.encounter import build_encounter, with_values
from tablelaw.build.finder import Finder
from tablelaw.build.given_tactics import EVERYONE
from tablelaw.build.tactics import own_tactics
from tablelaw.faults import Source, error
from tablelaw.formulas.tree import Constant, Value
from tablelaw.formulas.types import CHARACTER, NOBODY
from tablelaw.loading import program_for
from tablelaw.program.encounter import Character, CheckedEncounter, stem_and_number
from tablelaw.program.fields import Field
from tablelaw.program.house_rule import HouseRule
from tablelaw.read.document import Document, Kind
from tablelaw.read.nodes import Written, as_written, typed, typed_fields
from tablelaw.run.prepared import PreparedEncounter, prepare
from tablelaw.session.written import written_fields, written_value


@dataclass(frozen=True)
class RulesFile:
    name: str
    text: str

    @staticmethod
    def of(document: Document) -> "RulesFile":
        return RulesFile(PurePath(document.source.name).name, document.source.text)

    def read_as(self, kind: Kind) -> Document:
        document = document_from(Source(self.name, self.text))
        if document.kind != kind:
            raise error(document.root.place, "This is the wrong kind of file.")
        return document


@dataclass(frozen=True)
class SavedEncounter:
    ruleset: RulesFile
    house_rules: tuple[RulesFile, ...]
    settings: dict[str, Written]
    scene: dict[str, Written]
    sides: dict[str, list[dict[str, Written]]]
    name: str = ""
    groups: tuple[int, ...] = ()
    """For each character in turn, a number that is shared by all that one `count` made."""
    options: dict[str, str] = field(default_factory=dict)
    """Those that are set whenever their action is taken."""
    tactics: dict[str, Written] = field(default_factory=dict)
    other_traits: dict[str, dict[str, Written]] = field(default_factory=dict)
    """By character: what no rule in force knows. It plays no part, but goes with the survivors."""

    @staticmethod
    def of(encounter: CheckedEncounter, name: str, absent: Collection[int]) -> "SavedEncounter":
        program, vocabulary = encounter.program, encounter.vocabulary

        def without_absent(values: dict[Field, Value]) -> dict[Field, Value]:
            return {
                each: NOBODY if each.type is CHARACTER and held in absent else held
                for each, held in values.items()
            }

        def written(values: dict[Field, Value]) -> dict[str, Written]:
            pairs = without_absent(values).items()
            return {each.name: written_value(held, each.type, vocabulary) for each, held in pairs}

        def facts(section: str) -> dict[str, Written]:
            given = {it: encounter.facts[it] for it in program.fields_in(section)}
            return written({it: held for it, held in given.items() if not _is_usual(it, held)})

        present = [it for who, it in enumerate(encounter.characters) if who not in absent]
        sheets: dict[str, list[dict[str, Written]]] = {}
        for each in present:
            given = {
                it: held for it, held in each.given.items() if it not in program.tactics.fields
            }
            sheet = {"name": each.name, **written_fields(each, without_absent(given), vocabulary)}
            sheets.setdefault(vocabulary.sides[each.side], []).append(sheet)
        groups = [each.group for each in present]
        return SavedEncounter(
            RulesFile.of(program.ruleset),
            tuple(RulesFile.of(rule.document) for rule in program.house_rules),
            facts("settings"),
            facts("scene"),
            sheets,
            name,
            tuple(groups.index(group) + 1 for group in groups),
            {option: str(text) for option, text in written(encounter.options).items()},
            _tactics(encounter, present),
            {
                each.name: {name: as_written(value) for name, value in each.others.items()}
                for each in present
                if each.others
            },
        )

    def prepared(self) -> PreparedEncounter:
        rules = [HouseRule(file.read_as("house_rule")) for file in self.house_rules]
        sides: Written = {side: [*sheets] for side, sheets in self.sides.items()}
        written = typed_fields(
            {
                "settings": self.settings,
                "scene": self.scene,
                "sides": sides,
                "tactics": self.tactics,
            }
        )
        program = program_for(self.ruleset.read_as("ruleset"), rules, own_tactics(written))
        encounter = build_encounter(program, written, Finder(confined=True))
        if len(self.groups) == len(encounter.characters):
            grouped = zip(encounter.characters, self.groups, strict=True)
            characters = tuple(replace(each, group=group) for each, group in grouped)
            encounter = replace(encounter, characters=characters)
        options = [(typed(name), typed(text)) for name, text in self.options.items()]
        return prepare(with_values(encounter, options))


def _tactics(encounter: CheckedEncounter, present: list[Character]) -> dict[str, Written]:
    """Without those given to somebody who is absent."""
    names = {name for it in present for name in (it.name, stem_and_number(it.name)[0])}
    names |= {EVERYONE, *(encounter.vocabulary.sides[it.side] for it in present)}
    return {
        who: [as_written(it.written) for it in encounter.tactics if it.who == who]
        for who in dict.fromkeys(it.who for it in encounter.tactics)
        if who in names
    }


def _is_usual(fact: Field, value: Value) -> bool:
    return not fact.required and isinstance(fact.default, Constant) and fact.default.value == value
