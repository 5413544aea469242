"""For each step, the formulas that may yet read the values that it finds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias, assert_never

from tablelaw.faults import Place
from tablelaw.formulas.tree import LOOKS_AHEAD, Formula, Local, Variable
from tablelaw.names import fold
from tablelaw.odds.inlining import inlined, is_plain_arithmetic
from tablelaw.program import steps
from tablelaw.program.dice import RollName
from tablelaw.program.fields import is_state
from tablelaw.program.steps import Routine, Step, Steps
from tablelaw.run.sheets import is_fixed

_MOST_READINGS_OF_A_FORMULA = 24
_MOST_TO_INLINE = 100


class Reading(NamedTuple):
    """A formula as it will be worked out on one path through the steps."""

    formula: Formula
    overwritten: frozenset[Variable] = frozenset()
    """What it reads that will have a new value by then."""

    @staticmethod
    def of(variable: Variable, place: Place) -> "Reading":
        return Reading(Local(variable.type, place, variable))

    @property
    def present_values(self) -> set[Variable]:
        return {it for it in self.formula.reads - self.overwritten if _is_of_the_call(it)}


Readings: TypeAlias = frozenset[Reading]


@dataclass(frozen=True)
class Ahead:
    readings: Readings

    @cached_property
    def live(self) -> frozenset[Variable]:
        return frozenset().union(*(reading.present_values for reading in self.readings))

    def about(
        self, roll: RollName, others: Sequence[RollName]
    ) -> tuple[list[RollName], list[Reading]]:
        """The roll and those of the others that are read along with it, and what reads them."""
        rolls, readings = [roll], set[Reading]()
        for each in rolls:
            readings |= {it for it in self.readings if it.present_values & set(each.variables)}
            read = Ahead(frozenset(readings)).live
            rolls += [it for it in others if it not in rolls and read & set(it.variables)]
        return sorted(rolls, key=lambda it: it.name), list(readings)


class Lookahead:
    """Goes backwards through one routine, and round each loop until it finds nothing new."""

    def __init__(
        self,
        routine: Routine,
        at_end: Iterable[Formula],
        outlive_it: Set[Variable],
        skipped: Set[str],
    ) -> None:
        """`outlive_it` has what the caller keeps, and `skipped` the steps that it may leave out."""
        self._place, self._skipped = routine.place, skipped
        self._shared = {roll for roll in routine.rolls if roll.made in outlive_it}
        self._of_dice = {variable for roll in routine.rolls for variable in roll.variables}
        self._in_a_straight_line = set(self._straight_through(routine.steps))
        self._found: dict[Step, Readings] = {}
        self._paths: dict[Formula, set[Reading]] = defaultdict(set)
        self._in_full: dict[Variable, Reading] = {}
        last = _readings(at_end) | self._whole(outlive_it)
        self._block(routine.steps, last, last)
        self.at = {step: Ahead(readings) for step, readings in self._found.items()}

    def _straight_through(self, block: Steps) -> Iterator[Step]:
        """Inlining any others would double the readings at each branch, and never end in a loop."""
        for step in block:
            if isinstance(step, steps.Named | steps.Changed | steps.Stoppable):
                yield from self._straight_through(step.steps)
            else:
                yield step

    def _block(self, block: Steps, after: Readings, at_stop: Readings) -> Readings:
        for step in reversed(block):
            if not step.only_speaks:
                after = self._before(step, after, at_stop)
                # A step that is redone stands in two places.
                self._found[step] = after | self._found[step] if step in self._found else after
        return after

    def _before(self, step: Step, after: Readings, at_stop: Readings) -> Readings:
        own, written = _readings(formulas_that_matter(step)), steps.values_written_by(step)
        match step:
            case steps.Let(value=value) | steps.Set(value=value) if written:
                through = self._seen_through(step, written[0], value, after)
                return own | self._overwriting(written, after) if through is None else through
            case steps.Let() | steps.Set() | steps.Score():
                return own | self._overwriting(written, after)
            case steps.Roll(name=name):
                rolled = own | self._overwriting(written, after)
                return rolled | after if name in self._shared else rolled
            case steps.Choose():
                return self._overwriting(written, own | after)
            case steps.Do(outputs=outputs, same_rolls=rolls):
                after = self._overwriting([it.variable for it in outputs], after)
                for roll in rolls:
                    after |= self._overwriting(roll.variables, after)
                    after |= self._whole(roll.variables)
                return own | after
            case steps.Branch(then=then, otherwise=otherwise):
                return own.union(*(self._block(way, after, at_stop) for way in (then, otherwise)))
            case steps.Named(name=name, when=when):
                inside = own | self._block(step.steps, after, at_stop)
                return inside | after if when or fold(name) in self._skipped else inside
            case steps.HookedRoll(name=name):
                inside = self._block(step.steps, after, at_stop)
                return inside | after if name in self._shared else inside
            case steps.Changed() | steps.Redo() | steps.WithTactics():
                return self._block(step.steps, after, at_stop)
            case steps.Stoppable():
                return self._block(step.steps, after, after)
            case steps.ForEach() | steps.Repeat():
                # Worlds that have stopped stay in the loop's table until it ends.
                start = self._overwriting(written, own) | after | at_stop
                start |= self._found.get(step, start)
                while True:
                    again = self._overwriting(written, self._block(step.steps, start, at_stop))
                    if again <= start:
                        return start
                    start |= again
            case steps.Stop() | steps.End():
                return own | at_stop
            case steps.Act() | steps.Say() | steps.Refuse() | steps.Settle() | steps.Tally():
                return own | after
            case _:
                assert_never(step)

    def _seen_through(
        self, step: Step, variable: Variable, value: Formula, after: Readings
    ) -> Readings | None:
        """What is made of dice matters only as far as the formulas that use it can tell."""
        if step not in self._in_a_straight_line or step in self._found:
            return None
        if self._of_dice.isdisjoint(value.reads) or not is_plain_arithmetic(value):
            return None
        using, through = {it for it in after if variable in it.present_values}, set()
        if not 0 < len(using) <= _MOST_TO_INLINE:
            return None
        for formula, overwritten in using:
            longer = inlined(formula, variable, value)
            if longer is None or not overwritten.isdisjoint(value.reads):
                return None
            through.add(Reading(longer, overwritten))
        return (after - using) | through

    def _overwriting(self, written: Iterable[Variable], after: Readings) -> Readings:
        variables = frozenset(written)
        touched = [it for it in after if not variables.isdisjoint(it.formula.reads)]
        changed: set[Reading] = set()
        for formula, overwritten in touched:
            reading = Reading(formula, overwritten | (variables & formula.reads))
            paths = self._paths[formula]
            if not reading.present_values:
                continue
            if reading in paths or len(paths) < _MOST_READINGS_OF_A_FORMULA:
                paths.add(reading)
                changed.add(reading)
            else:
                changed |= self._whole(reading.present_values)
        return after.difference(touched) | changed if touched else after

    def _whole(self, variables: Iterable[Variable]) -> Readings:
        """Stands for any use at all of these values."""
        return frozenset(
            self._in_full.setdefault(it, Reading.of(it, self._place)) for it in variables
        )


def formulas_that_matter(step: Step) -> Iterable[Formula]:
    """Odds keep no log and no tallies, so a tally matters only if it can fail."""
    if isinstance(step, steps.Tally):
        return [it for it in step.formulas if not isinstance(it, Local)]
    return () if step.only_speaks else steps.formulas_read_by(step)


def _readings(formulas: Iterable[Formula]) -> Readings:
    return frozenset(it for it in map(Reading, formulas) if it.present_values)


def _is_of_the_call(variable: Variable) -> bool:
    return not (is_fixed(variable) or is_state(variable) or variable is LOOKS_AHEAD)
