"""Keeps `check` quick: a few lines of a file can ask for an example that runs for minutes."""

from collections.abc import Sequence

from tablelaw.faults import Fault, Place, TablelawError
from tablelaw.program.steps import Choose, Roll, Routine, Say, Step
from tablelaw.run.chance import RollResult
from tablelaw.run.context import Budget, Context
from tablelaw.run.play import about
from tablelaw.run.pools import Pool
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.recorder import Recorder
from tablelaw.run.trace import Event

_STEPS_EXPLAINED = 5_000
_STEPS_WITH_NOBODY_FALLING = 30_000


class NoProgressError(TablelawError):
    """The example may yet end, but not soon enough to interpret."""


class ExampleRecorder(Recorder):
    """Explains only the start of a long example, and stops a fight that is getting nowhere."""

    def __init__(self, prepared: PreparedEncounter, example: Place, is_a_fight: bool) -> None:
        super().__init__(prepared, detailed=True)
        self._example, self._explains, self._is_a_fight = example, True, is_a_fight
        self._budget, self._budget_left = Budget(0), 0
        self._steps, self._next_look, self._most_out = 0, _STEPS_WITH_NOBODY_FALLING, 0

    def starting(self, step: Step, context: Context) -> None:
        self._count_steps(context.budget)
        if self._is_a_fight and self._steps > self._next_look:
            self._make_sure_of_progress(context)
        if self._explains and self._steps > _STEPS_EXPLAINED:
            self._add(Event("say", "", "(The rest is too long to show.)"))
            self._explains = False
        if self._explains:
            super().starting(step, context)
        elif isinstance(step, Say):
            self.prepared.evaluator.text(step.text, self._working(context).context)  # It may fail.

    def entering(self, part: Step | Routine, context: Context) -> None:
        if self._explains:
            super().entering(part, context)

    def leaving(self, part: Step | Routine, context: Context) -> None:
        if self._explains:
            super().leaving(part, context)

    def rolled(
        self, step: Roll, pools: Sequence[Pool], rolled: RollResult, context: Context
    ) -> None:
        if self._explains:
            super().rolled(step, pools, rolled, context)

    def chose(self, step: Choose, was_given: bool, context: Context) -> None:
        if self._explains:
            super().chose(step, was_given, context)

    def _count_steps(self, budget: Budget) -> None:
        """Each turn has a budget of its own."""
        self._steps += self._budget_left - self._budget.left + (budget is not self._budget)
        self._budget, self._budget_left = budget, budget.left

    def _make_sure_of_progress(self, context: Context) -> None:
        prepared, is_out = self.prepared, self.prepared.program.fight.out
        out = sum(about(who, is_out, prepared, context.state) for who in range(prepared.size))
        if out <= self._most_out:
            fault = Fault(
                self._example,
                f"This example goes on for {_STEPS_WITH_NOBODY_FALLING:,} steps with nobody going "
                "out of the fight. Make sure that it can end, or give it fewer characters.",
            )
            raise NoProgressError(fault)
        self._most_out, self._next_look = out, self._steps + _STEPS_WITH_NOBODY_FALLING
