"""For each step, the formulas that may yet read the values that it finds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeAlias, assert_never

from tablelaw.engine.run.sheets import is_fixed
from tablelaw.faults import Place
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.tree import LOOKS_AHEAD, Formula, Local, Variable
from tablelaw.language.program import steps
from tablelaw.language.program.dice import RollName
from tablelaw.language.program.fields import is_state
from tablelaw.language.program.model import Program
from tablelaw.language.program.steps import Routine, Step, Steps
from tablelaw.names import fold

_MOST_READINGS_OF_A_FORMULA = 24
_MOST_TO_INLINE = 100

_LARGEST = 600
_DEEPEST = 60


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
        return {
            variable
            for variable in self.formula.reads - self.overwritten
            if _is_of_the_call(variable)
        }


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
        rolls = [roll]
        readings = set[Reading]()
        for each in rolls:
            readings |= {
                reading for reading in self.readings if reading.present_values & set(each.variables)
            }
            read = Ahead(frozenset(readings)).live
            rolls += [name for name in others if name not in rolls and read & set(name.variables)]
        return sorted(rolls, key=lambda name: name.name), list(readings)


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
        self._place = routine.place
        self._skipped = skipped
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
        own = _readings(formulas_that_matter(step))
        written = steps.values_written_by(step)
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
                after = self._overwriting([output.variable for output in outputs], after)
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
            case steps.Changed() | steps.Redo() | steps.Lowered():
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
        using = {reading for reading in after if variable in reading.present_values}
        through = set()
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
        touched = [reading for reading in after if not variables.isdisjoint(reading.formula.reads)]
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
            self._in_full.setdefault(variable, Reading.of(variable, self._place))
            for variable in variables
        )


def formulas_that_matter(step: Step) -> Iterable[Formula]:
    """Odds keep no log and no tallies, so a tally matters only if it can fail."""
    if isinstance(step, steps.Tally):
        return [formula for formula in step.formulas if not isinstance(formula, Local)]
    return () if step.only_speaks else steps.formulas_read_by(step)


def _readings(formulas: Iterable[Formula]) -> Readings:
    return frozenset(reading for reading in map(Reading, formulas) if reading.present_values)


def _is_of_the_call(variable: Variable) -> bool:
    return not (is_fixed(variable) or is_state(variable) or variable is LOOKS_AHEAD)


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
                frozenset().union(*(formula.reads for formula in _tallies_that_can_fail(routine))),
            )
        self.steps_of = {action: frozenset(steps.walk(action.steps)) for action in self.routines}
        formulas = [formula for routine in self.routines for formula in self._formulas_in(routine)]
        formulas += filter(None, [at_end])
        self.read_anywhere = frozenset[Variable]().union(*(formula.reads for formula in formulas))
        self.over_groups = {
            step
            for step in self._mentions
            if isinstance(step, steps.ForEach)
            or any(formula.extent.group_depth for formula in formulas_that_matter(step))
        }
        self.settles = self._has(steps.Settle, self.routines)
        self.rolling = {
            action
            for action in self.routines
            if self._has(steps.Roll, self._reached_from([action]))
        }
        self.touched_by = cache(self._touched_by)
        self._routine_of = {
            step: action for action in self.routines for step in self.steps_of[action]
        }
        calls = [step for step in self._routine_of if isinstance(step, steps.Do)]
        self._shared = {roll for call in calls for roll in call.same_rolls}
        self._skipped = {name for call in calls for name in call.skip}
        self._lookahead = cache(self._look_ahead)
        self.may_wait = {action: self._rolls_that_may_wait(action) for action in self.routines}
        """The rolls whose dice need not be thrown until a step asks about them."""
        self.rolls_asked_about = cache(self._rolls_asked_about)

    def ahead(self, step: Step, outlive_the_call: frozenset[Variable]) -> Ahead:
        return self._lookahead(self._routine_of[step], outlive_the_call).at[step]

    def _look_ahead(self, routine: Routine, outlive_it: frozenset[Variable]) -> Lookahead:
        return Lookahead(routine, _tallies_that_can_fail(routine), outlive_it, self._skipped)

    def _rolls_that_may_wait(self, routine: Routine) -> frozenset[RollName]:
        tallied = _rolls_read(routine, _tallies_that_can_fail(routine))
        return frozenset(
            name for name in routine.rolls - self._shared - tallied if name.reads_faces
        )

    def _rolls_asked_about(self, step: Step) -> list[RollName]:
        routine = self._routine_of[step]
        asked = _rolls_read(routine, formulas_that_matter(step)) & self.may_wait[routine]
        return sorted(asked, key=lambda name: name.name)

    def _touched_by(self, routine: Routine) -> set[Variable]:
        """Among others, all the state that a call may read or change."""
        reached = self._reached_from([routine])
        if self._has(steps.Settle, reached):
            return set(self._program.fields.values())
        sets = (
            assignment
            for each in reached
            for assignment in self.steps_of[each]
            if isinstance(assignment, steps.Set)
        )
        reads = (formula.reads for each in reached for formula in self._formulas_in(each))
        return {step.target.variable for step in sets}.union(*reads)

    def _has(self, kind: type[Step], routines: Iterable[Routine]) -> bool:
        return any(
            isinstance(step, kind) for routine in routines for step in self.steps_of[routine]
        )

    def _formulas_in(self, routine: Routine) -> Iterator[Formula]:
        yield from (field.default for field in routine.fields.values())
        yield from _tallies_that_can_fail(routine)
        for step in self.steps_of[routine]:
            yield from formulas_that_matter(step)
            if isinstance(step, steps.Act):
                yield from (action.aim for action in self._program.actions.values() if action.aim)

    def _reached_from(self, roots: Iterable[Routine]) -> list[Routine]:
        return steps.routines_reached(roots, self._program.actions.values())

    def _look_back(self, block: Steps, afterwards: frozenset[Variable]) -> None:
        for step in reversed(block):
            from_here = afterwards | self._mentioned_in(step)
            is_loop = isinstance(step, steps.ForEach | steps.Repeat)
            for inner in steps.blocks_in(step):
                self._look_back(inner, from_here if is_loop else afterwards)
            if any(
                isinstance(inner, steps.Roll | steps.Do | steps.Act) for inner in steps.walk([step])
            ):
                # A step that is redone stands in two places.
                self.mentioned_from[step] = from_here | self.mentioned_from.get(step, frozenset())
            afterwards = from_here

    def _mentioned_in(self, step: Step) -> frozenset[Variable]:
        if step not in self._mentions:
            inner = (
                self._mentioned_in(inner) for block in steps.blocks_in(step) for inner in block
            )
            reads = (formula.reads for formula in formulas_that_matter(step))
            self._mentions[step] = frozenset(steps.values_written_by(step)).union(*reads, *inner)
        return self._mentions[step]


def _rolls_read(routine: Routine, formulas: Iterable[Formula]) -> frozenset[RollName]:
    read = frozenset[Variable]().union(*(formula.reads for formula in formulas))
    return frozenset(roll for roll in routine.rolls if not read.isdisjoint(roll.variables))


def _tallies_that_can_fail(routine: Routine) -> list[Formula]:
    """Odds keep no tallies, so a bare name among them need not stay alive."""
    return [tally for tally in routine.tallies.values() if not isinstance(tally, tree.Local)]


def is_plain_arithmetic(formula: Formula) -> bool:
    """Whether it is safe to work out with any numbers at all."""
    if isinstance(formula, tree.Derived | tree.Lookup | tree.NamedByWord | tree.SideNumbered):
        return False
    divides = isinstance(formula, tree.Arithmetic) and any(term == "/" for term, _ in formula.rest)
    return not divides and all(map(is_plain_arithmetic, formula.parts))


def inlined(formula: Formula, variable: Variable, value: Formula) -> Formula | None:
    """None if that would make it too large to be of use."""

    def within(part: Any) -> Any:
        if isinstance(part, tuple):
            return tuple(map(within, part))
        if not isinstance(part, Formula) or variable not in part.reads:
            return part
        if isinstance(part, tree.Local):
            return value
        return replace(
            part, **{field.name: within(getattr(part, field.name)) for field in fields(part)}
        )

    longer: Formula = within(formula)
    is_small = (
        longer.extent.size <= _LARGEST
        and longer.extent.depth <= _DEEPEST
        and longer.extent.group_depth <= 1
    )
    return longer if is_small else None
