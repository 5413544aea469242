"""All that is saved of a fight. How it stands is found by playing this through."""

import secrets
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import PurePath

from tablelaw.faults import Source, error
from tablelaw.language.build.tactics import own_tactics
from tablelaw.language.formulas.tree import Value
from tablelaw.language.program.encounter import Character, CheckedEncounter
from tablelaw.language.program.fields import Field
from tablelaw.language.program.house_rule import HouseRule
from tablelaw.language.reading.document import Document, Kind
from tablelaw.language.reading.nodes import Written, as_written, typed, typed_fields
from tablelaw.loading.cache import document_from
from tablelaw.loading.encounter import build_encounter, with_values
from tablelaw.loading.finder import Finder
from tablelaw.loading.load import program_for
from tablelaw.session.entries import RecordEntry
from tablelaw.session.forms import written_fields
from tablelaw.session.orders import StandingOrders
from tablelaw.session.waiting import PlacedEntry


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
    not_played: dict[str, list[str]] = field(default_factory=dict)
    """By character: the attacks and abilities in their file that were not read."""
    homes: dict[str, str] = field(default_factory=dict)
    """For each who came from an earlier fight, the encounter whose file gives their sheet."""
    made_up: dict[str, list[str]] = field(default_factory=dict)
    """By character: the conditions that the GM made up in an earlier fight."""

    @staticmethod
    def of(encounter: CheckedEncounter, name: str = "") -> "SavedEncounter":
        program = encounter.program
        vocabulary = encounter.vocabulary
        # A latecomer is last in the fight, but is saved with their side.
        present = sorted(encounter.characters, key=lambda character: character.side)

        def written(values: dict[Field, Value]) -> dict[str, Written]:
            return {each.name: vocabulary.written(held, each.type) for each, held in values.items()}

        def facts(section: str) -> dict[str, Written]:
            given = ((fact, encounter.facts[fact]) for fact in program.fields_in(section))
            return written(
                {fact: held for fact, held in given if fact.required or held != fact.usual}
            )

        sheets: dict[str, list[dict[str, Written]]] = {}
        for each in present:
            given = {
                given_field: held
                for given_field, held in each.given.items()
                if given_field not in program.tactics.fields
            }
            sheet = {"name": each.name, **written_fields(each, given, vocabulary)}
            sheets.setdefault(vocabulary.sides[each.side], []).append(sheet)
        groups = [each.group for each in present]
        tactics: dict[str, list[Written]] = {}
        for tactic in encounter.tactics:
            tactics.setdefault(tactic.who, []).append(as_written(tactic.written))
        return SavedEncounter(
            RulesFile.of(program.ruleset),
            tuple(RulesFile.of(rule.document) for rule in program.house_rules),
            facts("settings"),
            facts("scene"),
            sheets,
            name,
            tuple(groups.index(group) + 1 for group in groups),
            {option: str(text) for option, text in written(encounter.options).items()},
            {**tactics},
            {
                each.name: {name: as_written(value) for name, value in each.others.items()}
                for each in present
                if each.others
            },
            {each.name: [*each.not_played] for each in present if each.not_played},
        )

    def checked(self) -> CheckedEncounter:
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
        named = tuple(map(self._with_what_is_unread, encounter.characters))
        options = [(typed(name), typed(text)) for name, text in self.options.items()]
        return with_values(replace(encounter, characters=named), options)

    def _with_what_is_unread(self, character: Character) -> Character:
        others = typed_fields(self.other_traits.get(character.name, {})).entries
        return replace(
            character,
            others={name.text: value for name, value in others},
            not_played=tuple(self.not_played.get(character.name, ())),
        )


@dataclass(frozen=True, eq=False)
class UndoStep:
    """What the GM did at one go, and all that was answered for them as a result."""

    entries: tuple[RecordEntry, ...]
    amends: int | None = None
    """The number of an earlier entry. These take the place of it and of all that followed."""
    kept: tuple[PlacedEntry, ...] = ()
    """What is waiting for its question after this step."""
    orders: StandingOrders = field(default_factory=StandingOrders)
    """Those in force from this step on."""
    is_opening: bool = False
    """It gave the orders that the fight began with, and cannot be undone."""


@dataclass(frozen=True)
class ScreenSettings:
    """What the table and the players' screen show."""

    players: tuple[str, ...] = ()
    """The sides that the players play."""
    shows_foes_numbers: bool = False
    shows_chances: bool = True
    offers_advice: bool = True


def new_fight_id() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True)
class FightRecord:
    encounter: SavedEncounter
    steps: tuple[UndoStep, ...] = ()
    done: int = 0
    """The steps after these have been undone."""
    revision: int = 0
    """Goes up with every step, undo and redo, to show up a screen that is out of date."""
    rolls_dice: bool = False
    seed: int | None = None
    fight_id: str = field(default_factory=new_fight_id)
    """Tells this fight from another that is later saved under the same name."""
    title: str = ""
    begun: str = field(default_factory=lambda: date.today().isoformat())
    screens: ScreenSettings = field(default_factory=ScreenSettings)
    remarks: tuple[str, ...] = ()
    """What the GM should be told about the latest change."""
    sequel: str = ""
    """The name of the save that the party went on into, for the players' screen to follow."""

    def entries(self) -> list[RecordEntry]:
        entries: list[RecordEntry] = []
        for step in self.steps[: self.done]:
            entries[len(entries) if step.amends is None else step.amends :] = step.entries
        return entries

    @property
    def kept(self) -> tuple[PlacedEntry, ...]:
        return self.steps[self.done - 1].kept if self.done else ()

    def orders_after(self, steps: int) -> StandingOrders:
        return self.steps[steps - 1].orders if steps else StandingOrders()

    @property
    def orders(self) -> StandingOrders:
        return self.orders_after(self.done)
