"""Warns where a `before` hook changes what its step's own `when` has already tested."""

from collections.abc import Iterable, Iterator

from tablelaw.faults import Fault
from tablelaw.language.formulas.types import DECIMAL, WHOLE
from tablelaw.language.program import steps
from tablelaw.language.program.steps import Routine, Step


def late_change_warnings(routines: Iterable[Routine]) -> Iterator[Fault]:
    for step in steps.walk(step for routine in routines for step in routine.steps):
        if isinstance(step, steps.Named) and step.when:
            # A smaller number still counts in the step, so only other values are surely too late.
            tested = {read for read in step.when.reads if read.type not in (WHOLE, DECIMAL)}
            for change in (each for hook in step.steps for each in _changes_that_go_on(hook)):
                if (changed := change.target.variable) in tested:
                    yield Fault(
                        change.place,
                        f"The step '{step.name}' has already tested '{changed.name}' by now, and "
                        "runs whatever is set here. Hook onto an earlier step, or use 'replace' "
                        "with a 'when'.",
                        "warning",
                    )


def _changes_that_go_on(hook: Step) -> list[steps.Set]:
    if not isinstance(hook, steps.Changed) or hook.verb != "before":
        return []
    inside = list(steps.walk(hook.steps))
    if any(isinstance(step, steps.Stop) for step in inside):
        return []
    return [step for step in inside if isinstance(step, steps.Set) and step.explained]
