"""Where an action stops short of hurting anyone: the named step that decided so.

To hurt is to change some state that `out` or the health depends on, for anyone but the actor. When
a test keeps an action from the steps that could, the blame goes to whichever named step last
decided the value that the test reads.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from tablelaw.columns import Column
from tablelaw.formulas import tree
from tablelaw.formulas.tree import Formula, Variable
from tablelaw.program import steps
from tablelaw.program.fields import ACTOR, Field, is_state
from tablelaw.program.steps import Routine, Step, Steps
from tablelaw.run.context import Context
from tablelaw.run.observer import Deaf
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.state import GridState, settled


class ActionWatcher(Deaf):
    """Tells `heard` of each action, whether it hurt anyone, and if not, where it stopped."""

    def __init__(
        self, prepared: PreparedEncounter, heard: Callable[[Routine, bool, str | None], None]
    ) -> None:
        rules = prepared.program.fight
        read = rules.out.reads | (rules.health.left.reads if rules.health else frozenset())
        self.vital = [it for it in read if isinstance(it, Field) and is_state(it)]
        self.steps_seen = 0
        self.steps_in_action = 0
        self.depends_on_the_moment = False
        """Whether it was turned away by a test of some state, such as where people stand."""
        self._prepared, self._heard = prepared, heard
        self._actions = set(prepared.program.actions.values())
        self._can_hurt = cache(self._leads_to_hurt)
        self._inside: list[Step | Routine] = []
        self._before: list[Column] = []
        self._decided_by: dict[Variable, str | None] = {}
        """In the order of deciding."""
        self._last_test: tuple[str | None, bool] = None, False
        """The step to blame for it, and whether it read any state."""
        self._turned_away: str | None = None
        self._came_to_nothing: str | None = None

    def abandon(self) -> None:
        """After a fault in the middle of an action."""
        self._inside.clear()

    def entering(self, part: Step | Routine, context: Context) -> None:
        if not self._inside and part in self._actions:
            self._before, self._decided_by = self._vitals(context), {}
            self._turned_away = self._came_to_nothing = None
            self._last_test, self.depends_on_the_moment = (None, False), False
            self.steps_in_action = 0
        if self._inside or part in self._actions:
            self._inside.append(part)

    def leaving(self, part: Step | Routine, context: Context) -> None:
        if not self._inside:
            return
        self._inside.pop()
        if not self._inside:
            assert isinstance(part, Routine)
            is_same = all(map(np.array_equal, self._before, self._vitals(context)))
            self._heard(part, not is_same, self._came_to_nothing or self._turned_away)

    def starting(self, step: Step, context: Context) -> None:
        self.steps_seen += 1
        if not self._inside:
            return
        self.steps_in_action += 1
        match step:
            case steps.Named(when=tree.FormulaNode() as test):
                holds = self._holds(test, context)
                self._tested(test, () if holds else step.steps, step.name, context)
            case steps.Branch(test=test, explained=True):
                skipped = step.otherwise if self._holds(test, context) else step.then
                self._tested(test, skipped, self._step_name(), context)
            case steps.ForEach() if self._can_hurt(step.steps):
                self._turn_away(self._blame(step.included), False)
            case steps.Set() if self._can_hurt((step,)):
                self._came_to_nothing = self._blame(step.value) or self._step_name()
            case steps.Stop():
                self._turn_away(self._last_test[0] or self._step_name(), self._last_test[1])
            case steps.Do():
                for field, value in step.inputs:
                    self._decide(field, self._blame(value) or self._step_name())
        for variable in steps.values_written_by(step):
            self._decide(variable, self._step_name())

    def _tested(self, test: Formula, skipped: Steps, own: str | None, context: Context) -> None:
        deciding = self._deciding_part(test, context)
        blamed = self._blame(deciding) or own
        self._last_test = blamed, any(map(is_state, deciding.reads))
        for step in steps.walk(skipped):
            for variable in steps.values_written_by(step):
                if variable not in self._decided_by:
                    self._decide(variable, blamed)
        if self._can_hurt(skipped):
            self._turn_away(*self._last_test)

    def _turn_away(self, blamed: str | None, by_state: bool) -> None:
        self._turned_away = self._turned_away or blamed
        self.depends_on_the_moment |= by_state

    def _deciding_part(self, test: Formula, context: Context) -> Formula:
        if isinstance(test, tree.Logic):
            for operand in test.operands:
                if self._holds(operand, context) == (test.operator == "or"):
                    return self._deciding_part(operand, context)
        return test

    def _blame(self, formula: Formula) -> str | None:
        read = (by for it, by in reversed(self._decided_by.items()) if it in formula.reads)
        return next(filter(None, read), None)

    def _decide(self, variable: Variable, by: str | None) -> None:
        self._decided_by.pop(variable, None)
        self._decided_by[variable] = by

    def _step_name(self) -> str | None:
        for part in reversed(self._inside):
            if isinstance(part, steps.Named | steps.Changed):
                return part.name if isinstance(part, steps.Named) else part.target
        return None

    def _holds(self, test: Formula, context: Context) -> bool:
        evaluator = self._prepared.evaluator
        return bool(evaluator.compiled(test)(evaluator.context(context.worlds, context.state)))

    def _vitals(self, context: Context) -> list[Column]:
        assert isinstance(context.state, GridState)
        cells, actor = context.state.cells(), int(context.worlds[ACTOR])
        return [
            np.delete(cells[settled(it)], actor) if it.section == "state" else cells[settled(it)]
            for it in self.vital
        ]

    def _leads_to_hurt(self, block: Sequence[Step]) -> bool:
        return any(
            isinstance(it, steps.Set)
            and isinstance(target := it.target, tree.State)
            and target.variable in self.vital
            and not (isinstance(target.owner, tree.Local) and target.owner.variable is ACTOR)
            for it in _through_calls(block, set())
        )


def _through_calls(block: Sequence[Step], seen: set[Routine]) -> Iterator[Step]:
    for step in steps.walk(block):
        yield step
        if isinstance(step, steps.Do) and step.routine not in seen:
            seen.add(step.routine)
            yield from _through_calls(step.routine.steps, seen)
