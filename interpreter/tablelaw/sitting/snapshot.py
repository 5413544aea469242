"""How a fight stands at one moment."""

from dataclasses import dataclass
from functools import cached_property

from tablelaw.formulas.tree import SELF, Formula
from tablelaw.formulas.types import SIDE
from tablelaw.rules.program import Field
from tablelaw.rules.vocabulary import Plain
from tablelaw.run.cast import Cast
from tablelaw.run.columns import Column, take
from tablelaw.run.interpreter import ENDINGS
from tablelaw.run.state import ENDING, WHOLE_FIGHT, WINNER, Cell, FightStates, settled
from tablelaw.run.worlds import Worlds


@dataclass(frozen=True, eq=False)
class Snapshot:
    cast: Cast
    cells: dict[Cell, Column]

    @cached_property
    def state(self) -> FightStates:
        """For reading only."""
        return FightStates(self.cells)

    def value(self, formula: Formula, who: int = WHOLE_FIGHT, ahead: bool = False) -> Column:
        """`ahead` gives it as it will be once deferred changes settle."""
        context = self.cast.context(Worlds(1), self.state).binding(SELF, who)
        return self.cast.compiled(formula)(context.looking_ahead() if ahead else context)

    def field(self, field: Field, who: int = WHOLE_FIGHT, ahead: bool = False) -> Plain:
        if field in self.cells:
            value = take(self.cells[settled(field) if ahead else field], who)
        elif field.section == "sheet":
            value = take(self.cast.traits(field), who)
        else:
            value = self.cast.fact(field)
        return self.cast.vocabulary.plain(value, field.type)

    @property
    def time(self) -> str:
        clock = self.cast.program.fight.clock
        return f"{clock.unit.capitalize()} {self.value(clock.now)}"

    @property
    def verdict(self) -> str:
        """Empty until the rules end the fight."""
        ending = ENDINGS[take(self.cells.get(ENDING, 0), WHOLE_FIGHT)]
        if ending == "victory":
            winner = self.cast.vocabulary.text(take(self.cells[WINNER], WHOLE_FIGHT), SIDE)
            return f"Victory for {winner}"
        return f"A {ending}" if ending else ""
