"""Counting each dose of a condition down to its end, by the clock or by turns, as plain steps."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from tablelaw.language.build.doses import (
    Doses,
    code_of,
    credited,
    ends_by,
    period_of,
    run_for,
    worked_out_between,
)
from tablelaw.language.build.modifiers import is_held
from tablelaw.language.build.moments import Moment
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.synthetic import (
    OfSomeone,
    arithmetic,
    assign,
    both,
    branch,
    chain,
    compare,
    either,
    for_everyone,
    is_somebody,
    local,
    negated,
    no,
    number,
    over_everyone,
    pending,
    state_of,
    value_of,
    yes,
)
from tablelaw.language.build.time_left import time_left
from tablelaw.language.build.watch import Watch
from tablelaw.language.formulas.functions import GroupFunction
from tablelaw.language.formulas.tree import SELF, Formula
from tablelaw.language.program import steps
from tablelaw.language.program.effects import Condition, Dose, Lasts, Pulse
from tablelaw.language.program.fields import Field
from tablelaw.language.program.model import Clock
from tablelaw.language.program.steps import Step, Steps

_MARK = -1
"""What is left of one that lasted until the turn that is now beginning."""


class Countdown:
    def __init__(
        self,
        conditions: Iterable[Condition],
        doses: Doses,
        scope: Scope,
        at_work: Moment,
        watch: Watch,
        clock: Clock,
    ) -> None:
        """Has the watch count time down, and lift whichever have ended."""
        self._conditions = list(conditions)
        self._every_dose = [dose for each in self._conditions for dose in each.doses]
        self._doses = doses
        self._scope = scope
        self._at_work = at_work
        self._watch = watch
        self._place = scope.declarations.implied.merged.place
        for dose in self._every_dose:
            dose.time_left = tuple(time_left(dose, clock.unit, self._scope))
        waits = [*self._waits()] if clock.stops_for_effects else []
        self._watch.add_clock(clock.now, self._time_passing, tuple(self._pulsing()), waits)
        ending = [
            dose
            for dose in self._every_dose
            if dose.condition.ends_when or "time" in dose.condition.kinds
        ]
        own = local(SELF, self._place)
        read = [dose.held.body for dose in ending]
        read += (_has_met_its_end(dose, own) for dose in ending if dose.condition.ends_when)
        self._watch.add(read, self._lifting(ending, _has_ended))

    def after_a_correction(self) -> Steps:
        """Not the whole watch, since a slip in the time must set off nothing."""
        ending = [each for each in self._every_dose if each.condition.ends_when]
        return (*self._watch.after_a_correction, *self._lifting(ending, _has_met_its_end))

    def _lifting(self, ending: list[Dose], is_over: Callable[[Dose, Formula], Formula]) -> Steps:
        lifts = [(partial(is_over, each), partial(self._doses.lifted, each)) for each in ending]
        return (chain(self._place, lifts),) if lifts else ()

    def _waits(self) -> Iterator[Formula]:
        """How long until each condition next runs steps or gives turns back. 0 if nobody has it."""
        decide_turns = self._scope.takes_turns(local(SELF, self._place)).reads
        soonest = partial(over_everyone, GroupFunction.LOWEST, self._place)
        for each in self._every_dose:
            condition = each.condition
            if each.wait:
                has_it = partial(value_of, named=each.held)
                yield soonest(has_it, partial(state_of, field=each.wait))
            if (condition.on_end or condition.state in decide_turns) and "time" in condition.kinds:
                yield soonest(partial(ends_by, each, "time"), partial(state_of, field=each.left))

    def _time_passing(self, passed: Formula) -> Iterator[Step]:
        def count_down(field: Field, who: Formula) -> Iterator[Step]:
            left = state_of(who, field)
            yield assign(left, arithmetic(left, "-", passed))

        for each in self._lasting("time"):
            is_timed = partial(ends_by, each, "time")
            yield for_everyone(self._place, is_timed, partial(count_down, each.left))
        for each in self._every_dose:
            if each.wait:
                has_it = partial(value_of, named=each.held)
                yield for_everyone(self._place, has_it, partial(count_down, each.wait))

    def _pulsing(self) -> Iterator[Step]:
        for each in self._every_dose:
            if pulse := each.condition.pulse:
                has_it = partial(value_of, named=each.held)
                yield for_everyone(self._place, has_it, partial(self._pulses, each, pulse))

    def _pulses(self, dose: Dose, pulse: Pulse, who: Formula) -> Iterator[Step]:
        """A clock that skips idle ticks can pass several at once."""
        assert dose.wait is not None
        wait, giver = state_of(who, dose.wait), state_of(who, dose.giver)
        next_one = assign(wait, arithmetic(wait, "+", period_of(dose.condition, who, giver)))
        its_steps = credited(dose.condition, "a while with", (run_for(pulse.routine, who, giver),))
        happens = branch(self._scope.takes_turns(who), its_steps)
        yield steps.Repeat(who.place, negated(_is_due(dose, who)), None, (next_one, happens))

    # Turns

    def as_a_turn_begins(self, actor: Formula) -> Iterator[Step]:
        def count_down(dose: Dose, who: Formula) -> Iterator[Step]:
            left = state_of(who, dose.left)
            has_more = compare(left, ">", 0)
            yield branch(has_more, (assign(left, arithmetic(left, "-", number(1, who.place))),))

        yield from self._ending_until_next_turn(actor)
        for dose in self._lasting("turns"):
            yield self._on_the_count_of(actor, dose, count_down, self._scope.takes_turns)
        yield from self._watch.run()
        running = [each for each in self._conditions if each.runs_on]
        if running and self._at_work.is_used:
            has_one = either(*(value_of(actor, each.held) for each in running))
            yield branch(has_one, self._at_work.run(actor))

    def as_a_turn_ends(self, actor: Formula) -> Iterator[Step]:
        for dose in self._lasting("turns"):
            yield self._on_the_count_of(actor, dose, self._lifted_if_spent)
        for dose in self._counted_by_givers("until_next_turn"):
            lifted = tuple(self._doses.lifted(dose, actor, at_once=False))
            yield branch(self._outlasts_its_giver(dose, actor), lifted)
        yield from self._watch.run()

    def as_a_fallen_givers_turn_ends(self, giver: Formula) -> Iterator[Step]:
        """Where a side acts together, whoever falls in its turn has no end of their own."""
        for dose in self._counted_by_givers("turns"):
            yield self._on_the_count_of(giver, dose, self._lifted_if_spent)
            yield from self._watch.run()

    def _lifted_if_spent(self, dose: Dose, who: Formula) -> Iterator[Step]:
        # A renewal that has yet to settle counts.
        kind, left = (pending(state_of(who, field)) for field in (dose.kind, dose.left))
        is_spent = [compare(kind, "==", code_of("turns", who.place)), compare(left, "<=", 0)]
        if dose.ends_with:
            is_spent.append(negated(is_somebody(pending(state_of(who, dose.ends_with)))))
        yield branch(both(*is_spent), tuple(self._doses.lifted(dose, who, at_once=False)))

    def last_in_a_turn(self, is_a_sides: bool) -> Steps:
        """Those that were given for no turns end, as do any that their ends give."""
        place = self._place

        def is_over(ends_with: Field, who: Formula, ahead: bool = False) -> Formula:
            whose: Formula = state_of(who, ends_with)
            whose = pending(whose) if ahead else whose
            # A side's turn goes on without whoever stood for it.
            will_never_end = no(place) if is_a_sides else negated(self._scope.takes_turns(whose))
            is_ending = either(self._scope.is_in_own_turn(whose), will_never_end)
            return both(is_somebody(whose), is_ending)

        lifts = []
        for each in self._every_dose:
            if each.ends_with:
                # One that is still waiting to settle is called off.
                for ahead in (False, True) if each.condition.state.deferred else (False,):
                    test = partial(is_over, each.ends_with, ahead=ahead)
                    lifted = partial(self._doses.lifted, each, at_once=not ahead)
                    lifts.append((test, lifted))
        return (chain(place, lifts, self._watch.run()),) if lifts else ()

    def _ending_until_next_turn(self, actor: Formula) -> Iterator[Step]:
        """All are marked before any is lifted, since the end of one can give or renew another."""
        place = actor.place

        def mark(dose: Dose, who: Formula) -> Iterator[Step]:
            yield assign(state_of(who, dose.left), number(_MARK, place))

        def is_the_actors(dose: Dose, who: Formula) -> Formula:
            is_theirs = compare(state_of(who, dose.giver), "==", actor)
            is_orphaned = both(compare(who, "==", actor), self._outlasts_its_giver(dose, who))
            return either(both(ends_by(dose, "until_next_turn", who), is_theirs), is_orphaned)

        lifts: list[Step] = []
        for each in self._lasting("until_next_turn"):
            has_it = ends_by(each, "until_next_turn", actor)
            is_marked = partial(_is_marked, each)
            if each.condition.counted_by_giver:
                yield for_everyone(place, partial(is_the_actors, each), partial(mark, each))
                has_had_a_turn = assign(state_of(actor, each.left), number(1, place))
                lifts += (
                    for_everyone(place, is_marked, partial(self._doses.lifted, each)),
                    branch(has_it, (has_had_a_turn,)),
                )
            else:
                yield branch(has_it, tuple(mark(each, actor)))
                lifts.append(branch(is_marked(actor), tuple(self._doses.lifted(each, actor))))
        yield from lifts

    def _outlasts_its_giver(self, dose: Dose, who: Formula) -> Formula:
        """The giver's turn will never come, but it would have come after one of the holder's."""
        return both(
            ends_by(dose, "until_next_turn", who),
            negated(self._scope.takes_turns(state_of(who, dose.giver))),
            compare(pending(state_of(who, dose.left)), ">", 0),
        )

    def _on_the_count_of(
        self,
        actor: Formula,
        dose: Dose,
        then: Callable[[Dose, Formula], Iterable[Step]],
        giver_counts: OfSomeone = lambda giver: yes(giver.place),
    ) -> Step:
        """For each holder whose condition goes by the actor's turns.

        A giver who has fallen begins no more of them, but the one that they fell in still ends.
        """
        if not dose.condition.counted_by_giver:
            return branch(ends_by(dose, "turns", actor), tuple(then(dose, actor)))

        def is_counted(who: Formula) -> Formula:
            giver = state_of(who, dose.giver)
            is_orphaned = both(compare(who, "==", actor), negated(self._scope.takes_turns(giver)))
            counts = either(both(compare(giver, "==", actor), giver_counts(giver)), is_orphaned)
            return both(ends_by(dose, "turns", who), counts)

        return for_everyone(actor.place, is_counted, partial(then, dose))

    def on_arrival(self, who: Formula) -> Iterator[Step]:
        """One that was never lifted holds, whatever their sheet says. One that the sheet gives
        goes on, if that is how it usually lasts."""
        for condition in self._conditions:
            if condition.goes_on:
                brought, held = (
                    state_of(who, each) for each in (condition.goes_on, condition.state)
                )
                goes_on = (assign(brought, held),) if condition.lasts.kind == "until_lifted" else ()
                yield branch(is_held(brought), (assign(held, brought),), goes_on)

    def _lasting(self, kind: Lasts) -> list[Dose]:
        return [dose for dose in self._every_dose if kind in dose.condition.kinds]

    def _counted_by_givers(self, kind: Lasts) -> list[Dose]:
        return [dose for dose in self._lasting(kind) if dose.condition.counted_by_giver]


def _is_marked(dose: Dose, who: Formula) -> Formula:
    is_marked = compare(state_of(who, dose.left), "==", _MARK)
    return both(ends_by(dose, "until_next_turn", who), is_marked)


def _is_due(dose: Dose, who: Formula) -> Formula:
    assert dose.wait is not None
    wait = state_of(who, dose.wait)
    tests = [value_of(who, dose.held), compare(wait, "<=", 0)]
    if "time" in dose.condition.kinds:
        is_in_time = compare(wait, "<=", state_of(who, dose.left))
        tests.append(either(is_in_time, negated(ends_by(dose, "time", who))))
    return both(*tests)


def _has_ended(dose: Dose, who: Formula) -> Formula:
    ways = []
    if "time" in dose.condition.kinds:
        is_spent = compare(state_of(who, dose.left), "<=", 0)
        if dose.wait:  # What fell due before its end still happens.
            is_spent = both(is_spent, negated(_is_due(dose, who)))
        ways.append(both(ends_by(dose, "time", who), is_spent))
    if dose.condition.ends_when:
        ways.append(_has_met_its_end(dose, who))
    return either(*ways)


def _has_met_its_end(dose: Dose, who: Formula) -> Formula:
    assert dose.condition.ends_when is not None
    is_over = worked_out_between(who, state_of(who, dose.giver), "end", dose.condition.ends_when)
    return both(value_of(who, dose.held), is_over)
