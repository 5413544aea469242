"""Holds an encounter to the checks that its rules declare."""

from collections.abc import Iterator

from tablelaw.columns import take
from tablelaw.faults import Fault, Faults, Place, note
from tablelaw.formulas.tree import SELF
from tablelaw.names import listed
from tablelaw.program.checks import EncounterCheck
from tablelaw.program.encounter import Character
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.state import GridState
from tablelaw.run.worlds import Worlds

_NAMES_IN_A_MESSAGE = 30


def checked_by_its_rules(prepared: PreparedEncounter) -> tuple[Fault, ...]:
    """The warnings. A refusal is raised."""
    faults = Faults()
    for check in prepared.program.checks:
        if offenders := list(_offenders(check, prepared)):
            faults.add([_one_fault(check, offenders)])
    faults.raise_if_any()
    return tuple(faults)


def _offenders(
    check: EncounterCheck, prepared: PreparedEncounter
) -> Iterator[tuple[Character, str]]:
    """Each with what the check says of them."""
    evaluator = prepared.evaluator
    state = GridState(prepared.starting_cells())
    for index, character in enumerate(prepared.encounter.characters):
        context = evaluator.context(Worlds(1), state)
        context.bound = {SELF: index}
        if take(evaluator.compiled(check.when)(context), 0):
            yield character, evaluator.text(check.message, context)


def _one_fault(check: EncounterCheck, offenders: list[tuple[Character, str]]) -> Fault:
    """It stands at the first offender, with a note at each other place that needs putting right."""
    at_each_place: dict[Place, Fault] = {}
    for character, text in offenders:
        at_each_place.setdefault(character.place, note(character.place, text))
    first, *notes = at_each_place.values()
    if check.severity == "error":
        notes.append(note(check.when.place, "This is the check."))
    others = [character.name for character, _ in offenders[1:]]
    if len(others) > _NAMES_IN_A_MESSAGE:
        others[_NAMES_IN_A_MESSAGE:] = [f"{len(others) - _NAMES_IN_A_MESSAGE} more"]
    also = f" This check also finds {listed(others)}." if others else ""
    return Fault(first.place, first.message + also, check.severity, tuple(notes))
