"""What a `roll` step does, whether chance or a person supplies its dice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from tablelaw import limits
from tablelaw.faults import error
from tablelaw.program.steps import Roll
from tablelaw.run.answers import Answer, Answers
from tablelaw.run.chance import Chance, RollResult
from tablelaw.run.context import Context
from tablelaw.run.dice import DiceBag
from tablelaw.run.observer import Observer
from tablelaw.run.pools import Pool
from tablelaw.run.worlds import Worlds


@dataclass
class Rolling:
    step: Roll
    dice: DiceBag
    context: Context
    observer: Observer

    def by_chance(self, chance: Chance) -> None:
        pools, which = self.dice.pools(self.step, self.context)
        self._keep(pools, chance.roll(self.step, self.context.worlds, pools, which), self.context)

    def as_given(self, answer: Answer, answers: Answers) -> None:
        name = self.step.name

        def read(pool: Pool, worlds: Worlds) -> None:
            rolled = answers.rolled(answer, [pool], 0, self.dice.distributions)
            if name.hand and rolled.kept is None:
                message = f"The rules read the roll '{name.name}' die by die, so give its faces."
                raise error(answer.place, message)
            self._keep([pool], rolled, replace(self.context, worlds=worlds))

        pools, which = self.dice.pools(self.step, self.context)
        self.context.worlds.split([(which == n, partial(read, it)) for n, it in enumerate(pools)])

    def _keep(self, pools: Sequence[Pool], rolled: RollResult, context: Context) -> None:
        name, worlds = self.step.name, context.worlds
        throws = max(pools[-1].dice, len(rolled.faces or ()))
        context.budget.spend(throws // limits.PARTS_IN_A_STEP)
        self.observer.rolled(self.step, pools, rolled, context)
        score, *others = rolled.outcome
        if name.hand:
            kept = None if rolled.kept is None else [die.numbers for die in rolled.kept]
            others.append(rolled.hands if kept is None else worlds.hands.add_one(kept))
        for variable, column in zip(name.variables, (score, True, *others), strict=True):
            worlds.assign(variable, column)
