"""What happens as soon as something becomes so: a condition's end, a new round, or a wound.

One routine looks for them all. It is called after each step that changes what it reads.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from tablelaw import limits
from tablelaw.faults import Place
from tablelaw.language.build.moments import Moment
from tablelaw.language.build.synthetic import (
    OfSomeone,
    arithmetic,
    assign,
    both,
    branch,
    call,
    compare,
    equals,
    for_everyone,
    let,
    local,
    negated,
    no,
    nobody,
    number,
    state_of,
    stored_field,
    unshown,
)
from tablelaw.language.formulas.tree import Formula, Variable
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
        self._place = place
        self._watched = frozenset[Variable]()
        self._remembered: dict[Field, OfSomeone] = {}

    def add(self, read: Iterable[Formula], looks: Iterable[Step]) -> None:
        self._watched = self._watched.union(*(formula.reads for formula in read))
        self.routine.steps += tuple(looks)

    def add_clock(self, now: Formula, then: Callable[[Formula], Iterable[Step]]) -> None:
        """`then` is given the time that has passed."""
        passed = local(Variable("time passed", WHOLE), self._place)
        if not (follows := tuple(then(passed))):
            return
        field = stored_field("time last seen", "fight_state", number(_NOT_STARTED, self._place))
        self.fields.append(field)
        seen = state_of(None, field)
        has_moved = both(negated(equals(seen, _NOT_STARTED)), compare(now, "!=", seen))
        moves = let(passed.variable, arithmetic(now, "-", seen)), assign(seen, now)
        self.add([now], [branch(has_moved, (*moves, *follows))])
        # Time counts from the first turn, so that a round of a condition is a round of play.
        self.as_a_turn_begins = (branch(equals(seen, _NOT_STARTED), (assign(seen, now),)),)

    def add_wounds(self, health: OfSomeone, moment: Moment) -> None:
        def tell(who: Formula, before: Formula) -> Step:
            lost = arithmetic(before, "-", health(who))
            told = replace(
                call(moment.routine, who), inputs=((moment.routine.fields["amount"], lost),)
            )
            return branch(compare(health(who), "<", before), (told,))

        self._add_changes("health", number(0, self._place), health, tell)

    def add_falls(self, is_out: OfSomeone, moment: Moment) -> None:
        self._add_changes(
            "out", no(self._place), is_out, lambda who, _: branch(is_out(who), moment.run(who))
        )

    def _add_changes(
        self, name: str, blank: Formula, value: OfSomeone, tell: Callable[[Formula, Formula], Step]
    ) -> None:
        """`tell` is given the character, and what their value was before."""
        field = stored_field(f"{name} last seen", "state", blank)
        self.fields.append(field)
        self._remembered[field] = value

        def has_changed(who: Formula) -> Formula:
            return compare(value(who), "!=", state_of(who, field))

        def take_note(who: Formula) -> Iterator[Step]:
            before = local(Variable("before", blank.type), self._place)
            noted = (
                let(before.variable, state_of(who, field)),
                assign(state_of(who, field), value(who)),
            )
            # Telling of someone earlier in the loop may have dealt with this one too.
            yield branch(has_changed(who), (*noted, tell(who, before)))

        loop = for_everyone(self._place, has_changed, take_note)
        self.add([loop.included], [loop])

    def on_arrival(self, who: Formula) -> Iterator[Step]:
        """How someone comes into a fight is no news."""
        for field, value in self._remembered.items():
            yield assign(state_of(who, field), value(who))

    def after(self, built: Iterable[Step]) -> Steps:
        """To follow steps that change state."""
        for step in steps.walk(built) if self._watched else ():
            is_watched = isinstance(step, steps.Set) and step.target.variable in self._watched
            if is_watched or isinstance(step, steps.Settle):
                return self.run()
        return ()

    def run(self) -> Steps:
        return unshown([call(self.routine, nobody(self._place))] if self.routine.steps else [])
