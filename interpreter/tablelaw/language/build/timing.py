"""Warnings for rules in which each character is due at a time of their own."""

from collections.abc import Iterable, Iterator

from tablelaw.faults import Fault
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.tree import Variable
from tablelaw.language.program import steps
from tablelaw.language.program.model import Program
from tablelaw.language.program.steps import Routine, Step, Steps
from tablelaw.names import fold


def timing_warnings(
    program: Program, charges: dict[str, Steps], puts_off: set[Step]
) -> Iterator[Fault]:
    """`charges` has the steps of each of the ruleset's own kinds of cost, and `puts_off` each
    `put_off` of the actor's own turn."""
    clock = program.fight.clock
    if not isinstance(clock.due, tree.State):
        return
    due = clock.due.variable
    for field in (field for field in program.fields.values() if field.resets == "round"):
        message = f"These rules have no rounds, so this comes back on every {clock.unit}."
        yield Fault(field.place, f"{message} For once between actions, use own_turn.", "warning")
    paying = (name for name, paid in charges.items() if _moves(paid, due, frozenset(), set()))
    if (cost := next(paying, None)) is None:
        return
    yield from _turns_that_stay(program, due)
    if _is_moved_by_a_hook(program, due):
        return
    for action in program.actions.values():
        waits = not puts_off.isdisjoint(_steps_of([action]))
        if not waits and not _moves(action.steps, due, frozenset(), {action}):
            yield Fault(
                action.place,
                f"'{action.name}' takes no time, so whoever takes it acts again on the same "
                f"{clock.unit}. Say how long it takes, as in 'costs: {{{cost}: 5}}', or 0 if it is "
                "meant to be free.",
                "warning",
            )


def _moves(block: Steps, due: Variable, skip: frozenset[str], seen: set[Routine]) -> bool:
    """Whether these steps can move the actor's own time."""
    for step in block:
        match step:
            case steps.Named(name=name) if fold(name) in skip:
                continue
            case steps.Set(target=tree.State(variable=field, owner=owner)) if field is due:
                if _is_the_actor(owner):
                    return True
            case steps.Do(routine=called) if _is_the_actor(step.actor) and called not in seen:
                if _moves(called.steps, due, step.skip, seen | {called}):
                    return True
        if any(_moves(inner, due, skip, seen) for inner in steps.blocks_in(step)):
            return True
    return False


def _is_the_actor(who: tree.Formula | None) -> bool:
    return isinstance(who, tree.Local) and who.variable.name == "actor"


def _is_moved_by_a_hook(program: Program, due: Variable) -> bool:
    """Then a house rule may be what makes each action take its time."""
    hooks = (step for step in _steps_of([program.fight.turn]) if isinstance(step, steps.Changed))
    return any(_moves(hook.steps, due, frozenset(), set()) for hook in hooks)


def _turns_that_stay(program: Program, due: Variable) -> Iterator[Fault]:
    for step in _steps_of(program.actions.values()):
        if not isinstance(step, steps.Set) or not isinstance(step.target, tree.State):
            continue
        is_anothers = step.target.variable is due and not _is_the_actor(step.target.owner)
        if is_anothers and step.explained and due not in step.value.reads:
            yield Fault(
                step.place,
                f"Someone who is due on this {program.fight.clock.unit} still acts on it, and then "
                "waits from the time that is set here. To put their turn off, use a step such as "
                "{put_off: target, by: 5}.",
                "warning",
            )


def _steps_of(routines: Iterable[Routine]) -> Iterator[Step]:
    reached = steps.routines_reached(routines)
    return iter(dict.fromkeys(steps.walk(step for routine in reached for step in routine.steps)))
