"""One encounter made ready to run: its sheets, its formulas, its dice and its starting state."""

from collections.abc import Hashable, Iterator
from functools import cache, cached_property

from tablelaw.columns import Column, take
from tablelaw.engine.run.dice_bag import DiceBag
from tablelaw.engine.run.evaluate import Evaluator
from tablelaw.engine.run.state import Cell, GridState, starting_cells, starting_tallies
from tablelaw.engine.run.worlds import Worlds
from tablelaw.faults import Fault, Faults, Place, note
from tablelaw.language.formulas.tree import SELF, Constant
from tablelaw.language.program.encounter import Character, CheckedEncounter
from tablelaw.language.program.fields import STATE_SECTIONS, Field
from tablelaw.language.program.model import EncounterCheck
from tablelaw.language.program.steps import Routine
from tablelaw.names import first_few

_NAMES_IN_A_MESSAGE = 30


class PreparedEncounter:
    def __init__(self, encounter: CheckedEncounter) -> None:
        self.encounter = encounter
        self.program = encounter.program
        self.vocabulary = encounter.vocabulary
        self.size = len(encounter.characters)
        self.evaluator = Evaluator(encounter)
        self.sheets = self.evaluator.sheets
        self.dice = DiceBag(self.program, self.evaluator)
        self.blank_frame = cache(_blank_frame)

    @cached_property
    def starting_cells(self) -> dict[Cell, Column]:
        stored = self.program.stored_fields(*STATE_SECTIONS)
        values = {field: self.sheets.traits(field) for field in stored}
        return starting_cells(values) | starting_tallies(self.program.tallies, self.size)


def prepare(encounter: CheckedEncounter) -> PreparedEncounter:
    """Finds the faults that show only once settings and sheets are known."""
    prepared = PreparedEncounter(encounter)
    prepared.dice.refuse_endless_dice()
    if encounter.characters:
        _ = prepared.starting_cells  # Worked out now, for the faults in its defaults.
        for field in encounter.program.fields_in("sheet"):
            prepared.sheets.traits(field)
    return prepared


def _blank_frame(routine: Routine) -> tuple[dict[Hashable, Column], list[Field]]:
    """What a call starts with, and the fields whose defaults have to be worked out each time."""
    fields = routine.fields.values()
    known: dict[Hashable, Column] = {
        field: field.default.value for field in fields if isinstance(field.default, Constant)
    }
    return known, [field for field in fields if field not in known]


def checked_by_its_rules(prepared: PreparedEncounter) -> tuple[Fault, ...]:
    """The warnings. A refusal is raised."""
    faults = Faults()
    for check in prepared.program.checks:
        if found := list(offenders(check, prepared)):
            faults.add([_one_fault(check, found)])
    faults.raise_if_any()
    return tuple(faults)


def offenders(
    check: EncounterCheck, prepared: PreparedEncounter
) -> Iterator[tuple[Character, str]]:
    """Each with what the check says of them."""
    evaluator = prepared.evaluator
    state = GridState(prepared.starting_cells)
    for index, character in enumerate(prepared.encounter.characters):
        context = evaluator.context(Worlds(1), state)
        context.bound = {SELF: index}
        if take(evaluator.compiled(check.when)(context), 0):
            yield character, evaluator.text(check.message, context)


def _one_fault(check: EncounterCheck, found: list[tuple[Character, str]]) -> Fault:
    """It stands at the first offender, with a note at each other place that needs putting right."""
    at_each_place: dict[Place, Fault] = {}
    for character, text in found:
        at_each_place.setdefault(character.place, note(character.place, text))
    first, *notes = at_each_place.values()
    if check.severity == "error":
        notes.append(note(check.when.place, "This is the check."))
    others = [character.name for character, _ in found[1:]]
    also = f" This check also finds {first_few(others, _NAMES_IN_A_MESSAGE)}." if others else ""
    return Fault(first.place, first.message + also, check.severity, tuple(notes))
