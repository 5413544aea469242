"""What happens as soon as something becomes so: a condition's end, a new round, or a wound.

One routine looks for them all. It is called after each step that changes what it reads.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

from tablelaw import limits
from tablelaw.faults import Place
from tablelaw.language.build.synthetic import (
    arithmetic,
    assign,
    both,
    branch,
    call,
    compare,
    let,
    local,
    nobody,
    number,
    state_of,
    stored_field,
    unshown,
)
from tablelaw.language.formulas.tree import Formula, State, Variable
from tablelaw.language.formulas.types import WHOLE
from tablelaw.language.program import steps
from tablelaw.language.program.fields import Field
from tablelaw.language.program.steps import Routine, Step, Steps

_NOT_STARTED = -limits.WHOLE_NUMBER


class Watch:
    """All is added before any step is built, since those steps must call it."""

    def __init__(self, place: Place) -> None:
        self.routine = Routine("watch", place)
        self.fields: list[Field] = []
        self.as_a_turn_begins: Steps = ()
        self.after_a_correction: Steps = ()
        self._place = place
        self._watched = frozenset[Variable]()
        self._clock = frozenset[Variable]()

    def add(self, read: Iterable[Formula], looks: Iterable[Step]) -> None:
        self._watched = self._watched.union(*(formula.reads for formula in read))
        self.routine.steps += tuple(looks)

    def add_clock(
        self,
        now: Formula,
        count_down: Callable[[Formula], Iterable[Step]],
        then: Steps,
        waits: Sequence[Formula],
    ) -> None:
        """`count_down` is given the time that has passed. That counts from the first turn, so that
        a round of a condition is a round of play. The clock skips none of `waits` that is above 0.
        """
        self._clock = now.reads
        passed = local(Variable("time passed", WHOLE), self._place)
        if counts := tuple(count_down(passed)):
            seen = self._time("time last seen", _NOT_STARTED)
            has_moved = both(compare(seen, "!=", _NOT_STARTED), compare(now, "!=", seen))
            moves = let(passed.variable, arithmetic(now, "-", seen)), assign(seen, now), *counts
            stops = (step for wait in waits for step in _stopping(now, seen, wait))
            catches_up: Steps = ()
            marks: Steps = ()
            if then:  # A correction only counts the time, and leaves these for when play goes on.
                is_owed = self._time("time was corrected", 0)
                marks = (assign(is_owed, number(1, self._place)),)
                cleared = assign(is_owed, number(0, self._place))
                catches_up = (branch(compare(is_owed, "==", 1), (cleared, *then)),)
            self.add([now], [*catches_up, branch(has_moved, (*stops, *moves, *then))])
            is_the_first = compare(seen, "==", _NOT_STARTED)
            self.as_a_turn_begins += (branch(is_the_first, (assign(seen, now),)),)
            self.after_a_correction = (branch(has_moved, (*moves, *marks)),)

    def add_rounds(self, now: Formula, as_each_opens: Steps) -> None:
        if as_each_opens:
            seen = self._time("round last seen", 0)
            self.add([now], [branch(compare(now, "!=", seen), (assign(seen, now), *as_each_opens))])

    def _time(self, name: str, at_first: int) -> State:
        self.fields.append(stored_field(name, "fight_state", number(at_first, self._place)))
        return state_of(None, self.fields[-1])

    def after(self, built: Iterable[Step]) -> Steps:
        """To follow steps that change state."""
        for step in steps.walk(built) if self._watched else ():
            is_watched = isinstance(step, steps.Set) and step.target.variable in self._watched
            if is_watched or isinstance(step, steps.Settle):
                return self.run()
        return ()

    def moves_the_clock(self, built: Iterable[Step]) -> bool:
        sets = (step for step in steps.walk(built) if isinstance(step, steps.Set))
        return any(step.target.variable in self._clock for step in sets)

    def run(self) -> Steps:
        return unshown([call(self.routine, nobody(self._place))] if self.routine.steps else [])


def _stopping(now: Formula, seen: Formula, wait: Formula) -> Iterator[Step]:
    assert isinstance(now, State)
    due = local(Variable("due", WHOLE), now.place)
    yield let(due.variable, arithmetic(seen, "+", wait))
    yield branch(both(compare(seen, "<", due), compare(due, "<", now)), (assign(now, due),))
