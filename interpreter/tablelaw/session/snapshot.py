"""How a fight stands at one moment."""

from dataclasses import dataclass
from functools import cached_property

from tablelaw.columns import Column, take
from tablelaw.formulas.tree import SELF, Formula
from tablelaw.formulas.types import SIDE
from tablelaw.program.fields import Field
from tablelaw.program.vocabulary import Plain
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
        """`ahead` gives it as it will be once deferred changes settle."""
        context = self.prepared.evaluator.context(Worlds(1), self.state).binding(SELF, who)
        return self.prepared.evaluator.compiled(formula)(
            context.looking_ahead() if ahead else context
        )

    def field(self, field: Field, who: int = WHOLE_FIGHT, ahead: bool = False) -> Plain:
        if field in self.cells:
            value = take(self.cells[settled(field) if ahead else field], who)
        elif field.section == "sheet":
            value = take(self.prepared.sheets.traits(field), who)
        else:
            value = self.prepared.sheets.fact(field)
        return self.prepared.vocabulary.plain(value, field.type)

    @property
    def time(self) -> str:
        clock = self.prepared.program.fight.clock
        return f"{clock.unit.capitalize()} {self.value(clock.now)}"

    @property
    def verdict(self) -> str:
        """Empty until the rules end the fight."""
        ending = ENDINGS[take(self.cells.get(ENDING, 0), WHOLE_FIGHT)]
        if ending == "victory":
            winner = self.prepared.vocabulary.text(take(self.cells[WINNER], WHOLE_FIGHT), SIDE)
            return f"Victory for {winner}"
        return f"A {ending}" if ending else ""
