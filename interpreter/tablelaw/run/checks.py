"""Holds an encounter to the checks that its rules declare."""

from tablelaw.columns import take
from tablelaw.faults import Fault, Faults, note
from tablelaw.formulas.tree import SELF
from tablelaw.program.checks import EncounterCheck
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.state import GridState
from tablelaw.run.worlds import Worlds


def checked_by_its_rules(prepared: PreparedEncounter) -> tuple[Fault, ...]:
    """The warnings. A refusal is raised."""
    faults = Faults()
    for check in prepared.program.checks:
        if fault := _first_failure(check, prepared):
            faults.add([fault])
    faults.raise_if_any()
    return tuple(faults)


def _first_failure(check: EncounterCheck, prepared: PreparedEncounter) -> Fault | None:
    evaluator, state = prepared.evaluator, GridState(prepared.starting_cells())
    for index, character in enumerate(prepared.encounter.characters):
        context = evaluator.context(Worlds(1), state)
        context.bound = {SELF: index}
        if take(evaluator.compiled(check.when)(context), 0):
            message = evaluator.text(check.message, context)
            source = (note(check.when.place, "This is the check."),) * (check.severity == "error")
            return Fault(character.place, message, check.severity, source)
    return None
