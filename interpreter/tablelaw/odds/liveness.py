"""What the steps that an action can reach read and change. Odds stay small by ignoring the rest."""

from collections.abc import Iterable, Iterator
from functools import cache

from tablelaw.formulas import tree
from tablelaw.formulas.tree import Formula, Variable
from tablelaw.odds.lookahead import Ahead, Lookahead, formulas_that_matter
from tablelaw.program import steps
from tablelaw.program.dice import RollName
from tablelaw.program.model import Program
from tablelaw.program.steps import Routine, Step, Steps


class Liveness:
    def __init__(self, program: Program, roots: Iterable[Routine], at_end: Formula | None) -> None:
        self._program = program
        self.routines = self._reached_from(roots)
        self._mentions: dict[Step, frozenset[Variable]] = {}
        self.mentioned_from: dict[Step, frozenset[Variable]] = {}
        """For each step that can roll: what it, or a later step of its routine, mentions."""
        for routine in self.routines:
            self._look_back(
                routine.steps,
                frozenset().union(*(it.reads for it in _tallies_that_can_fail(routine))),
            )
        self.steps_of = {it: frozenset(steps.walk(it.steps)) for it in self.routines}
        formulas = [it for routine in self.routines for it in self._formulas_in(routine)]
        formulas += filter(None, [at_end])
        self.read_anywhere = frozenset[Variable]().union(*(it.reads for it in formulas))
        self.over_groups = {
            step
            for step in self._mentions
            if isinstance(step, steps.ForEach)
            or any(it.group_depth for it in formulas_that_matter(step))
        }
        self.settles = self._has(steps.Settle, self.routines)
        self.rolling = {
            it for it in self.routines if self._has(steps.Roll, self._reached_from([it]))
        }
        self.touched_by = cache(self._touched_by)
        self._routine_of = {step: it for it in self.routines for step in self.steps_of[it]}
        calls = [step for step in self._routine_of if isinstance(step, steps.Do)]
        self._shared = {roll for call in calls for roll in call.same_rolls}
        self._skipped = {name for call in calls for name in call.skip}
        self._lookahead = cache(self._look_ahead)
        self.may_wait = {it: self._rolls_that_may_wait(it) for it in self.routines}
        """The rolls whose dice need not be thrown until a step asks about them."""
        self.rolls_asked_about = cache(self._rolls_asked_about)

    def ahead(self, step: Step, outlive_the_call: frozenset[Variable]) -> Ahead:
        return self._lookahead(self._routine_of[step], outlive_the_call).at[step]

    def _look_ahead(self, routine: Routine, outlive_it: frozenset[Variable]) -> Lookahead:
        return Lookahead(routine, _tallies_that_can_fail(routine), outlive_it, self._skipped)

    def _rolls_that_may_wait(self, routine: Routine) -> frozenset[RollName]:
        tallied = _rolls_read(routine, _tallies_that_can_fail(routine))
        return frozenset(it for it in routine.rolls - self._shared - tallied if it.reads_faces)

    def _rolls_asked_about(self, step: Step) -> list[RollName]:
        routine = self._routine_of[step]
        asked = _rolls_read(routine, formulas_that_matter(step)) & self.may_wait[routine]
        return sorted(asked, key=lambda it: it.name)

    def _touched_by(self, routine: Routine) -> set[Variable]:
        """Among others, all the state that a call may read or change."""
        reached = self._reached_from([routine])
        if self._has(steps.Settle, reached):
            return set(self._program.fields.values())
        sets = (it for each in reached for it in self.steps_of[each] if isinstance(it, steps.Set))
        reads = (it.reads for each in reached for it in self._formulas_in(each))
        return {step.target.variable for step in sets}.union(*reads)

    def _has(self, kind: type[Step], routines: Iterable[Routine]) -> bool:
        return any(isinstance(step, kind) for it in routines for step in self.steps_of[it])

    def _formulas_in(self, routine: Routine) -> Iterator[Formula]:
        yield from (field.default for field in routine.fields.values())
        yield from _tallies_that_can_fail(routine)
        for step in self.steps_of[routine]:
            yield from formulas_that_matter(step)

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
                # A step that is redone stands in two places.
                self.mentioned_from[step] = from_here | self.mentioned_from.get(step, frozenset())
            afterwards = from_here

    def _mentioned_in(self, step: Step) -> frozenset[Variable]:
        if step not in self._mentions:
            inner = (self._mentioned_in(it) for block in steps.blocks_in(step) for it in block)
            reads = (formula.reads for formula in formulas_that_matter(step))
            self._mentions[step] = frozenset(steps.values_written_by(step)).union(*reads, *inner)
        return self._mentions[step]


def _rolls_read(routine: Routine, formulas: Iterable[Formula]) -> frozenset[RollName]:
    read = frozenset[Variable]().union(*(formula.reads for formula in formulas))
    return frozenset(it for it in routine.rolls if not read.isdisjoint(it.variables))


def _tallies_that_can_fail(routine: Routine) -> list[Formula]:
    """Odds keep no tallies, so a bare name among them need not stay alive."""
    return [it for it in routine.tallies.values() if not isinstance(it, tree.Local)]
