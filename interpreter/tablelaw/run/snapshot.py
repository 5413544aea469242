"""How one fight stands at one moment, and the words for its time and its ending."""

from dataclasses import dataclass
from functools import cached_property

from tablelaw.columns import Column, take
from tablelaw.formulas.tree import SELF, Formula, Value
from tablelaw.formulas.types import SIDE
from tablelaw.program.fields import ACTOR, Field
from tablelaw.program.steps import Ending
from tablelaw.run.interpreter import ENDINGS
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.state import ENDING, WHOLE_FIGHT, WINNER, Cell, GridState, settled
from tablelaw.run.worlds import Worlds


@dataclass(frozen=True, eq=False)
class Snapshot:
    prepared: PreparedEncounter
    cells: dict[Cell, Column]

    @cached_property
    def state(self) -> GridState:
        """For reading only."""
        return GridState(self.cells)

    def value(self, formula: Formula, who: int = WHOLE_FIGHT, ahead: bool = False) -> Column:
        """`who` is its `self` or `actor`. `ahead` gives it as deferred changes will leave it."""
        context = self.prepared.evaluator.context(Worlds(1), self.state)
        context = context.binding(SELF, who).binding(ACTOR, who)
        return self.prepared.evaluator.compiled(formula)(
            context.looking_ahead() if ahead else context
        )

    def field(self, field: Field, who: int = WHOLE_FIGHT, ahead: bool = False) -> Value:
        value: Value
        if field in self.cells:
            value = take(self.cells[settled(field) if ahead else field], who)
        elif field.section == "sheet":
            value = take(self.prepared.sheets.traits(field), who)
        else:
            value = self.prepared.sheets.fact(field)
        return value

    def is_out(self, who: int, ahead: bool = False) -> bool:
        return bool(self.value(self.prepared.program.fight.out, who, ahead))

    def side_of(self, who: int) -> int:
        return int(self.value(self.prepared.program.fight.side, who))

    @property
    def time(self) -> int:
        return int(self.value(self.prepared.program.fight.clock.now))

    @property
    def ending(self) -> Ending | None:
        return ENDINGS[int(take(self.cells.get(ENDING, 0), WHOLE_FIGHT))]

    @property
    def winner(self) -> str | None:
        if self.ending != "victory":
            return None
        return self.prepared.vocabulary.text(take(self.cells[WINNER], WHOLE_FIGHT), SIDE)


def verdict(ending: Ending, winner: str | None) -> str:
    return f"Victory for {winner}" if ending == "victory" else f"A {ending}"
