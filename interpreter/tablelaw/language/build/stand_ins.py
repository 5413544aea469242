"""Warns where a condition or a power asks about someone who only stands for their side, or
who is not there at all."""

from collections.abc import Iterable, Iterator

from tablelaw.faults import Fault
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.tree import SELF, Formula, Variable, is_constant, is_variable
from tablelaw.language.formulas.types import NOBODY
from tablelaw.language.program import steps
from tablelaw.language.program.fields import ACTOR, TARGET, Field
from tablelaw.language.program.model import Program
from tablelaw.language.program.steps import Routine, Step


def stand_in_warnings(actions: Iterable[Routine]) -> Iterator[Fault]:
    found = [(action, role) for action in actions if action.whole_sides for role in (ACTOR, TARGET)]
    for routine, role in found:
        for step in steps.walk(routine.steps):
            found += (passed for passed in _passed_on(step, role) if passed not in found)
            is_an_answer = isinstance(step, steps.Named) and step.is_of_an_effect
            if is_an_answer and (part := next(_personal_parts(step, role), None)):
                yield Fault(
                    part.place,
                    f"In '{routine.name}', the {role.name} only stands for their side, and is "
                    f"whoever is listed first. For each of them, use 'as: {role.name}.side' or "
                    f"any(... for one in {role.name}.side). To pick one, use 'targets'.",
                    "warning",
                )


def no_actor_warnings(program: Program) -> Iterator[Fault]:
    calls = [
        (routine, step)
        for routine in program.every_routine
        for step in steps.walk(routine.steps)
        if isinstance(step, steps.Do) and not is_constant(step.actor, NOBODY)
    ]
    procedures = set(program.procedures.values())
    with_an_actor = set(program.every_routine) - procedures
    with_an_actor.update(do.routine for _, do in calls if not is_variable(do.actor, ACTOR))
    while more := {do.routine for caller, do in calls if caller in with_an_actor} - with_an_actor:
        with_an_actor |= more
    called = steps.routines_reached([program.fight.setup, program.fight.turn])
    for routine in (each for each in called if each not in with_an_actor):
        for step in steps.walk(routine.steps):
            if not (isinstance(step, steps.Named) and step.is_of_an_effect and step.when):
                continue
            if ACTOR in step.when.reads:
                message = f"Nobody acts in '{routine.name}', so this never happens."
                yield Fault(step.place, f"{message} Add 'as: everyone'.", "warning")


def _passed_on(step: Step, role: Variable) -> Iterator[tuple[Routine, Variable]]:
    if isinstance(step, steps.Do):
        roles = {ACTOR: step.actor, TARGET: step.target}
        yield from ((step.routine, each) for each, who in roles.items() if is_variable(who, role))


def _personal_parts(answer: Step, role: Variable) -> Iterator[Formula]:
    for step in steps.walk([answer]):
        if isinstance(step, steps.Let) and is_variable(step.value, role):  # As `give` begins.
            yield step.value
        for formula in step.formulas:
            yield from (part for part in tree.walk(formula) if _is_personal(part, role))


def _is_personal(part: Formula, who: Variable) -> bool:
    match part:
        case tree.Trait(variable=field, owner=owner) | tree.State(variable=field, owner=owner):
            return is_variable(owner, who) and field.name != "side" and not _is_shared(field)
        case tree.Derived(formula=named, owner=owner) if is_variable(owner, who):
            return any(_is_personal(inner, SELF) for inner in tree.walk(named.body))
    return False


def _is_shared(field: Variable) -> bool:
    return isinstance(field, Field) and field.is_shared
