"""Which columns a later step may still read. Odds stay small by dropping the rest."""

from collections.abc import Iterable, Iterator

from tablelaw.formulas import tree
from tablelaw.formulas.tree import Variable
from tablelaw.rules import steps
from tablelaw.rules.program import Program, Routine
from tablelaw.rules.steps import Step, Steps


class Liveness:
    def __init__(self, program: Program, roots: Iterable[Routine]) -> None:
        self._program = program
        self.routines = self._reached_from(roots)
        self._mentions: dict[Step, frozenset[Variable]] = {}
        self.mentioned_from: dict[Step, frozenset[Variable]] = {}
        """For each step that can roll: what it, or a later step of its routine, mentions."""
        for routine in self.routines:
            self._look_back(routine.steps, frozenset())
        everything = [step for routine in self.routines for step in steps.walk(routine.steps)]
        shared = (step.same_rolls for step in everything if isinstance(step, steps.Do))
        self.outlive_their_routine = frozenset(
            [result for routine in self.routines for result in routine.results]
            + [variable for rolls in shared for roll in rolls for variable in roll.variables]
        )
        self.read_anywhere = frozenset[Variable]().union(
            *(
                field.default.reads
                for routine in self.routines
                for field in routine.fields.values()
            ),
            *map(_reads, everything),
        )
        self.settles = any(isinstance(step, steps.Settle) for step in everything)

    def _reached_from(self, roots: Iterable[Routine]) -> list[Routine]:
        reached = list(roots)
        for routine in reached:
            reached += [it for it in dict.fromkeys(self._called_by(routine)) if it not in reached]
        return reached

    def _called_by(self, routine: Routine) -> Iterator[Routine]:
        for step in steps.walk(routine.steps):
            if isinstance(step, steps.Do):
                yield step.routine
            elif isinstance(step, steps.Act):
                yield from self._program.actions.values()

    def _look_back(self, block: Steps, afterwards: frozenset[Variable]) -> None:
        for step in reversed(block):
            from_here = afterwards | self._mentioned_in(step)
            is_loop = isinstance(step, steps.ForEach | steps.Repeat)
            for inner in steps.blocks_in(step):
                self._look_back(inner, from_here if is_loop else afterwards)
            if any(isinstance(it, steps.Roll | steps.Do | steps.Act) for it in steps.walk([step])):
                self.mentioned_from[step] = from_here
            afterwards = from_here

    def _mentioned_in(self, step: Step) -> frozenset[Variable]:
        if step not in self._mentions:
            inner = (self._mentioned_in(it) for block in steps.blocks_in(step) for it in block)
            self._mentions[step] = _reads(step).union(_writes(step), *inner)
        return self._mentions[step]


def _reads(step: Step) -> frozenset[Variable]:
    formulas = [] if isinstance(step, steps.Say) else list(steps.formulas_of(step))
    if isinstance(step, steps.Set):
        formulas = [step.value, *step.target.parts]
    return frozenset[Variable]().union(*(formula.reads for formula in formulas))


def _writes(step: Step) -> list[Variable]:
    match step:
        case steps.Set(target=tree.Local(variable=variable)):
            return [variable]
        case steps.Roll(name=name):
            return list(name.variables)
        case steps.Do(outputs=outputs, same_rolls=rolls):
            return [it.variable for it in outputs] + [it for roll in rolls for it in roll.variables]
    return []
