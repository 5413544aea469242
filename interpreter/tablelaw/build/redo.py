"""The `redo` step: earlier named steps, run again in the same call."""

from collections.abc import Iterable

from tablelaw.build.scope import Scope
from tablelaw.faults import error
from tablelaw.formulas.tree import Formula, Local, Variable
from tablelaw.names import Names
from tablelaw.program import steps
from tablelaw.program.naming import look_up
from tablelaw.program.steps import Step
from tablelaw.read.nodes import Mapping


def build_redo(step: Mapping, earlier: Names[steps.Named], scope: Scope) -> Step:
    assert scope.rolls is not None
    again = tuple(look_up(name, earlier, "earlier step") for name in step.scalars("redo"))
    inside = list(steps.walk(again))
    scope.declarations.redone.spend(len(inside), step.place)
    makers = (each for each in inside if not isinstance(each, steps.Set))
    made = {variable for each in makers for variable in steps.values_written_by(each)}
    at_hand = scope.variables() | scope.rolls.variables() | made
    for formula in (formula for each in inside for formula in each.formulas):
        for variable in _locals_in(formula):
            if variable in formula.reads and variable not in at_hand:
                message = f"That cannot be redone here: it uses '{variable.name}', which is gone."
                raise error(step.place, message)
    rolls = dict.fromkeys(
        each.name for each in inside if isinstance(each, steps.Roll | steps.HookedRoll)
    )
    return steps.Redo(step.place, again, tuple(rolls))


def _locals_in(formula: Formula) -> Iterable[Variable]:
    if isinstance(formula, Local):
        yield formula.variable
    for part in formula.parts:
        yield from _locals_in(part)
