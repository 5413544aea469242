"""Which state a fight's set-up gives to everyone without looking at what was there."""

from dataclasses import dataclass, field

from tablelaw.language.formulas.tree import SELF, Formula, Local, State, Variable, is_variable
from tablelaw.language.program.fields import ACTOR, TARGET, Field
from tablelaw.language.program.model import Program
from tablelaw.language.program.steps import (
    Act,
    Changed,
    Do,
    ForEach,
    Named,
    Routine,
    Set,
    Step,
    Steps,
    Stop,
    Stoppable,
    blocks_in,
    formulas_read_by,
)

_Everyone = frozenset[Variable] | None
"""The variables that stand for each character in turn. None among steps that may not run."""


def overwritten_by_setup(program: Program) -> set[Field]:
    search = _StepSurvey(program)
    search.steps(program.fight.setup.steps, frozenset())
    return search.overwritten


@dataclass
class _StepSurvey:
    program: Program
    overwritten: set[Field] = field(default_factory=set)
    read: set[Variable] = field(default_factory=set)
    entered: set[Routine] = field(default_factory=set)
    may_have_stopped: bool = False

    def steps(self, steps: Steps, everyone: _Everyone) -> None:
        for step in steps:
            self._note_reads(*formulas_read_by(step))
            self._step(step, None if self.may_have_stopped else everyone)

    def _step(self, step: Step, everyone: _Everyone) -> None:
        match step:
            case Set(target=State(variable=Field() as state, owner=Local(variable=who))):
                replaces = state.deferred in (None, "last") or step.at_once
                if replaces and who in (everyone or ()) and state not in self.read:
                    self.overwritten.add(state)
            case ForEach() if everyone is not None and self._leaves_nobody_out(step):
                self.steps(step.steps, everyone | {step.each})
            case Named(when=None) | Changed() | Stoppable():
                self.steps(step.steps, everyone)
            case Do():
                roles = ((ACTOR, step.actor), (TARGET, step.target))
                passed = (role for role, who in roles if is_variable(who, *everyone or ()))
                self._enter(
                    step.routine, None if everyone is None or step.skip else frozenset(passed)
                )
            case Act():
                for action in self.program.actions.values():
                    self._enter(action, None)
            case Stop():
                self.may_have_stopped = True
            case _:
                for block in blocks_in(step):
                    self.steps(block, None)

    def _leaves_nobody_out(self, loop: ForEach) -> bool:
        """Those who are out from the start do not count."""
        return loop.included.reads <= (self.program.fight.out.reads - {SELF}) | {loop.each}

    def _enter(self, routine: Routine, everyone: _Everyone) -> None:
        if routine not in self.entered:
            self.entered.add(routine)
            self._note_reads(*(own_field.default for own_field in routine.fields.values()))
            before = self.may_have_stopped
            self.steps(routine.steps, everyone)
            self.may_have_stopped = before

    def _note_reads(self, *formulas: Formula) -> None:
        self.read.update(variable for formula in formulas for variable in formula.reads)
