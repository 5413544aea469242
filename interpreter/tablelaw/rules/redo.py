"""The `redo` step: earlier named steps, run again in the same call."""

from collections.abc import Iterable

from tablelaw.faults import error
from tablelaw.formulas.tree import Formula, Local, Variable
from tablelaw.names import Names
from tablelaw.read.nodes import Mapping
from tablelaw.rules import steps
from tablelaw.rules.naming import look_up
from tablelaw.rules.scope import Scope
from tablelaw.rules.steps import Step


def build_redo(step: Mapping, earlier: Names[steps.Named], scope: Scope) -> Step:
    assert scope.rolls is not None
    again = tuple(look_up(name, earlier, "earlier step") for name in step.scalars("redo"))
    inside = list(steps.walk(again))
    scope.expand(len(inside), step.place)
    at_hand = scope.variables() | scope.rolls.variables() | set(_made_by(inside))
    for formula in (formula for each in inside for formula in steps.formulas_of(each)):
        for variable in _locals_in(formula):
            if variable in formula.reads and variable not in at_hand:
                message = f"That cannot be redone here: it uses '{variable.name}', which is gone."
                raise error(step.place, message)
    rolls = dict.fromkeys(each.name for each in inside if isinstance(each, steps.Roll))
    return steps.Redo(step.place, again, tuple(rolls))


def _made_by(inside: Iterable[Step]) -> Iterable[Variable]:
    for step in inside:
        match step:
            case steps.Let(variable=made) | steps.Choose(answer=made) | steps.ForEach(each=made):
                yield made
            case steps.Do(outputs=outputs):
                yield from (output.variable for output in outputs)


def _locals_in(formula: Formula) -> Iterable[Variable]:
    if isinstance(formula, Local):
        yield formula.variable
    for part in formula.parts:
        yield from _locals_in(part)
