"""What a formula can see while it is worked out, and how it fails."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from tablelaw.columns import Column, anywhere, both
from tablelaw.engine.run.state import FightState
from tablelaw.engine.run.worlds import Worlds
from tablelaw.faults import Place, error
from tablelaw.language.formulas.tree import Variable


class OverBudgetError(Exception):
    """Whichever loop is to blame turns this into a message."""


@dataclass(slots=True)
class Budget:
    left: int
    _paid_for: set[Hashable] | None = None

    def spend(self, steps: int = 1) -> None:
        self.left -= steps
        if self.left < 0:
            raise OverBudgetError

    def spend_once(self, work: Hashable, steps: int) -> None:
        """For work that is cached, so that the price does not depend on what ran before."""
        if steps and work not in (paid_for := self._paid_for or set()):
            paid_for.add(work)
            self._paid_for = paid_for
            self.spend(steps)


@dataclass(slots=True)
class Context:
    worlds: Worlds
    state: FightState
    budget: Budget
    bound: dict[Variable, Column] = field(default_factory=dict)
    """`self`, and the character of each group that the formula is inside."""
    conditions: tuple[Column, ...] = ()
    """Both sides of an `if` are worked out for every row, but only these rows can fail."""
    looks_ahead: bool = False

    def local(self, variable: Variable) -> Column:
        return self.bound[variable] if variable in self.bound else self.worlds[variable]

    def binding(self, variable: Variable, column: Column) -> "Context":
        bound = {**self.bound, variable: column}
        return Context(
            self.worlds, self.state, self.budget, bound, self.conditions, self.looks_ahead
        )

    def only_where(self, test: Column) -> "Context":
        conditions = (*self.conditions, test)
        return Context(
            self.worlds, self.state, self.budget, self.bound, conditions, self.looks_ahead
        )

    def looking_ahead(self) -> "Context":
        return Context(self.worlds, self.state, self.budget, self.bound, self.conditions, True)

    def unlimited(self) -> "Context":
        """Explaining must not use up the steps that the rules themselves may take."""
        return replace(self, budget=Budget(10**9))

    def fail_where(self, failed: Column, place: Place, message: str) -> None:
        for condition in self.conditions:
            failed = both(failed, condition)
        if anywhere(failed):
            raise error(place, message)


Compiled: TypeAlias = Callable[[Context], Column]
