"""How a fight stands at one moment, and what can be asked of it then."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tablelaw.columns import Column, take
from tablelaw.engine.run.answers import ActionAnswer
from tablelaw.engine.run.context import Context
from tablelaw.engine.run.interpreter import ENDINGS
from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.engine.run.state import (
    ENDING,
    WHOLE_FIGHT,
    WINNER,
    Cell,
    GridState,
    settled,
)
from tablelaw.engine.run.worlds import Worlds
from tablelaw.language.formulas.tree import SELF, Formula, Value
from tablelaw.language.formulas.types import NOBODY, SIDE
from tablelaw.language.program.fields import ACTOR, TARGET, Field
from tablelaw.language.program.steps import Ending, Routine, Template
from tablelaw.language.program.vocabulary import Plain


@dataclass(frozen=True, eq=False)
class Snapshot:
    prepared: PreparedEncounter
    cells: dict[Cell, Column]

    @classmethod
    def at_start(cls, prepared: PreparedEncounter) -> Self:
        return cls(prepared, prepared.starting_cells)

    @cached_property
    def state(self) -> GridState:
        """For reading only."""
        return GridState(self.cells)

    def value(
        self, formula: Formula, who: int = WHOLE_FIGHT, ahead: bool = False, target: Column = NOBODY
    ) -> Column:
        """`who` is its `self` or `actor`. `ahead` gives it as deferred changes will leave it."""
        context = self._about(who).binding(TARGET, target)
        compiled = self.prepared.evaluator.compiled(formula)
        return compiled(context.looking_ahead() if ahead else context)

    def text(self, template: Template, who: int) -> str:
        return self.prepared.evaluator.text(template, self._about(who))

    def _about(self, who: int) -> Context:
        context = self.prepared.evaluator.context(Worlds(1), self.state)
        return context.binding(SELF, who).binding(ACTOR, who)

    def field(self, field: Field, who: int = WHOLE_FIGHT, ahead: bool = False) -> Value:
        value: Value
        if field in self.cells:
            value = take(self.cells[settled(field) if ahead else field], who)
        elif field.section == "sheet":
            value = take(self.prepared.sheets.traits(field), who)
        else:
            value = self.prepared.sheets.fact(field)
        return value

    def aim(self, action: Routine, who: int, usual_target: int) -> int:
        assert action.aim
        return int(self.value(action.aim, who, target=usual_target))

    def is_open_to(self, action: Routine, who: int, target: int) -> bool:
        assert action.is_open_to
        return bool(self.value(action.is_open_to, who, target=target))

    def targets_for(self, action: Routine, actor: int) -> list[int]:
        """In listed order, but with those who are out, and then the actor, last."""
        assert action.can_target
        fits = self.value(action.can_target, actor, target=self.prepared.evaluator.everyone)
        fit = np.flatnonzero(np.broadcast_to(fits, (self.prepared.size, 1))).tolist()
        return sorted(fit, key=lambda who: (who == actor, self.is_out(who)))

    def offers(self, action: Routine, who: int) -> bool:
        return not action.offered or bool(self.value(action.offered, who))

    def allows(self, decision: ActionAnswer, who: int) -> bool:
        """Whether its action is on offer to them, and open to its target."""
        action = decision.action_in(self.prepared.program)
        assert action is not None
        target = decision.target_in(self.prepared.encounter)
        return self.offers(action, who) and (target is None or self.is_open_to(action, who, target))

    def is_out(self, who: int, ahead: bool = False) -> bool:
        return bool(self.value(self.prepared.program.fight.out, who, ahead))

    def side_of(self, who: int) -> int:
        return int(self.value(self.prepared.program.fight.side, who))

    def side_name(self, who: int) -> str:
        return self.prepared.vocabulary.text(self.side_of(who), SIDE)

    def on_side_of(self, who: int) -> list[int]:
        """Everyone on their side, they and those who are out included."""
        side = self.side_of(who)
        return [member for member in range(self.prepared.size) if self.side_of(member) == side]

    def state_of_everyone(self) -> dict[str, dict[str, Plain]]:
        fields = self.prepared.program.fields_in("state")
        plain = self.prepared.vocabulary.plain
        return {
            character.name: {
                **{field.name: plain(self.field(field, who), field.type) for field in fields},
                "out": self.is_out(who),
            }
            for who, character in enumerate(self.prepared.encounter.characters)
        }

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
