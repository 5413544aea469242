"""Giving one dose of a condition, and lifting it, as plain steps.

A condition is a state field of its own name. Beside it each character stores a dose: who gave it,
how it is to end, and how long is left. Lifting it puts those back to their defaults, so one that an
encounter or a GM turns on by hand lasts as it was declared. With several `givers` there is a dose
for each, and the condition is held while any of them is.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import get_args

from tablelaw.faults import Place
from tablelaw.immutable import immutable
from tablelaw.language.build.moments import Moment
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.synthetic import (
    assign,
    at_least,
    both,
    branch,
    call,
    compare,
    conditional,
    default_of,
    either,
    for_everyone,
    let,
    local,
    negated,
    no,
    nobody,
    number,
    over_everyone,
    pending,
    say,
    someone,
    state_of,
    value_of,
    worked_out_for,
)
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import GroupFunction
from tablelaw.language.formulas.tree import Formula, NamedFormula, Variable
from tablelaw.language.formulas.types import WHOLE, YES_NO
from tablelaw.language.program import steps
from tablelaw.language.program.effects import GIVER, Condition, Dose, Duration, Lasts
from tablelaw.language.program.model import Clock
from tablelaw.language.program.steps import Routine, Step, Steps, Template

KINDS: tuple[Lasts, ...] = get_args(Lasts)
WITH_AN_AMOUNT: tuple[Lasts, ...] = ("turns", "time")
_FULL = -1


@immutable
class Gift:
    holder: Formula
    giver: Formula
    lasts: Duration | None
    """In place of the condition's own."""
    level: Formula
    """What its state becomes."""
    at_once: bool


class Doses:
    def __init__(self, scope: Scope, at_work: Moment, clock: Clock) -> None:
        self._scope = scope
        self._at_work = at_work
        self._clock = clock

    def given(self, condition: Condition, gift: Gift) -> Iterator[Step]:
        holder = gift.holder
        place = holder.place
        giver = someone("giver", place)
        yield let(giver.variable, gift.giver)
        gift = replace(gift, giver=giver)
        moved = tuple(self._lifted_from_others(condition, gift))
        filled = [tuple(self._filled(dose, gift)) for dose in condition.doses]
        if (first := condition.doses[0]).in_use is None:
            yield from (*moved, *filled[0])
        else:
            # It starts in use, for the sake of a condition that is turned on by hand.
            yield assign(state_of(holder, first.in_use), value_of(holder, first.held))
            to_fill = _dose_to_fill(condition, holder, giver)
            if moved:
                yield branch(compare(to_fill, "!=", _FULL), moved)
            # Asked again, since lifting it from others runs `on_end`, which may fill a place.
            chosen = local(Variable("dose", WHOLE), place)
            yield let(chosen.variable, to_fill)
            for position, block in (*enumerate(filled), (_FULL, _no_room(condition, holder))):
                yield branch(compare(chosen, "==", position), block)
        yield from self._at_work.run(holder)

    def _lifted_from_others(self, condition: Condition, gift: Gift) -> Iterator[Step]:
        def is_the_last(dose: Dose, other: Formula) -> Formula:
            is_theirs = pending(is_from(dose, other, gift.giver))
            return both(is_theirs, compare(other, "!=", gift.holder))

        for dose in condition.doses if condition.one_per_giver else ():
            lifted = partial(self.lifted, dose, at_once=gift.at_once, overrules=True)
            yield for_everyone(gift.holder.place, partial(is_the_last, dose), lifted)

    def _filled(self, dose: Dose, gift: Gift) -> Iterator[Step]:
        condition = dose.condition
        holder, giver, at_once = gift.holder, gift.giver, gift.at_once
        kind = (gift.lasts or condition.lasts).kind
        if not condition.hidden:
            yield self._telling_of_a_gain(dose, gift, kind)
        writes = [
            assign(state_of(holder, dose.giver), giver, at_once),
            assign(state_of(holder, dose.kind), code_of(kind, holder.place), at_once),
            *self._timed(dose, gift, kind),
        ]
        if dose.renewal:
            renewal = state_of(holder, dose.renewal)
            writes.append(assign(renewal, renewal if at_once else negated(renewal), at_once))
        if dose.wait:  # Or someone who is bitten often would never feel the poison.
            first_wait = assign(state_of(holder, dose.wait), period_of(condition, holder, giver))
            writes.append(branch(pending(value_of(holder, dose.held)), (), (first_wait,)))
        writes += _holding(dose, holder, gift.level, kind == "until_lifted", at_once)
        change = tuple(map(_overruling, writes))
        if at_once and condition.state.deferred not in (None, "last"):
            # State such as `prone` has its own way of merging the gifts of one tick.
            change = (branch(pending(value_of(holder, dose.held)), tuple(writes), change),)
        yield from self._telling_of_a_fall(condition, holder, change)

    def _timed(self, dose: Dose, gift: Gift, kind: Lasts) -> Iterator[Step]:
        """No turns is the turn that is being played. If there is none, it is one turn."""
        holder = gift.holder
        place = holder.place
        if gift.lasts:
            left = gift.lasts.amount or number(0, place)
        else:
            left = duration_of(dose.condition, holder, gift.giver)
        if dose.ends_with:
            ends_with = nobody(place)
            if kind == "turns":
                # Of a whole side, the first stands for it.
                whose_turn = over_everyone(GroupFunction.FIRST, place, self._scope.is_in_own_turn)
                ends_with = conditional(compare(left, "<=", 0), whose_turn, ends_with)
                left = at_least(1, left)
            yield assign(state_of(holder, dose.ends_with), ends_with, gift.at_once)
        yield assign(state_of(holder, dose.left), left, gift.at_once)

    def lifted_if_held(
        self, dose: Dose, holder: Formula, at_once: bool, overrules: bool = False
    ) -> Step:
        held = _now_or_soon(value_of(holder, dose.held))
        return branch(held, tuple(self.lifted(dose, holder, at_once, overrules)))

    def lifted(
        self, dose: Dose, holder: Formula, at_once: bool = True, overrules: bool = False
    ) -> Iterator[Step]:
        """At once, it leaves a dose that is on its way, unless it `overrules`."""
        condition = dose.condition
        place = holder.place
        had_it = local(Variable("had it", YES_NO), place)
        yield let(had_it.variable, pending(value_of(holder, dose.held)))
        giver = someone("giver", place)
        if condition.on_end or dose.in_use:
            its_giver = state_of(holder, dose.giver)
            is_held_now = value_of(holder, dose.held)
            yield let(giver.variable, conditional(is_held_now, its_giver, pending(its_giver)))
        gone = [*_holding(dose, holder, _none_of(condition), False, at_once)]
        # Before `on_end`, which may give it again.
        usual_kind = code_of(condition.lasts.kind, place)
        gone.append(assign(state_of(holder, dose.kind), usual_kind, at_once))
        for field in filter(None, (dose.giver, dose.left, dose.wait, dose.ends_with)):
            gone.append(assign(state_of(holder, field), default_of(holder, field), at_once))
        if overrules:
            gone = [*map(_overruling, gone)]
        ends = tuple(self._ending(dose, holder, giver, at_once))
        told = branch(had_it, credited(condition, "the end of", ends))
        yield from self._telling_of_a_fall(condition, holder, [*gone, told])
        yield from self._at_work.run(holder)

    def _ending(self, dose: Dose, holder: Formula, giver: Formula, at_once: bool) -> Iterator[Step]:
        condition = dose.condition
        place = holder.place
        if not condition.hidden:
            when = self._when(condition, at_once)
            yield say(place, holder, " loses the ", *_in_words(dose, giver), when)
        if at_once and condition.state.deferred and not condition.hidden:
            again = f" gains the {condition.title} condition again{self._when(condition, False)}"
            yield branch(pending(value_of(holder, dose.held)), (say(place, holder, again),))
        if condition.on_end:
            yield run_for(condition.on_end, holder, giver)

    # What the log says

    def _telling_of_a_gain(self, dose: Dose, gift: Gift, kind: Lasts) -> Step:
        condition = dose.condition
        holder, giver, at_once = gift.holder, gift.giver, gift.at_once
        place = holder.place
        gains = (holder, " gains the ", *_in_words(dose, giver))
        when = self._when(condition, at_once)
        if condition.state.type is WHOLE:
            return steps.Say(place, (*gains, " (", gift.level, ")", when), (*gains, when))
        beat = ", but keeps its beat" if condition.pulse else ""
        renewed = (holder, "'s ", *_in_words(dose, giver), f" starts afresh{beat}.")
        again: Steps = (say(place, *renewed),) if kind in WITH_AN_AMOUNT else ()
        if condition.giver_matters and not condition.has_several_givers:
            earlier = pending(state_of(holder, dose.giver))
            has_it_from = f" now has the {condition.title} condition from "
            told = say(place, holder, has_it_from, giver, ", in place of ", earlier, ".")
            was_anothers = both(compare(earlier, "!=", giver), compare(earlier, "!=", holder))
            again = (branch(was_anothers, (told,), again),)
        held = value_of(holder, dose.held)
        is_a_renewal = both(held, pending(held)) if at_once else pending(held)
        return branch(is_a_renewal, again, (say(place, *gains, when),))

    def _when(self, condition: Condition, at_once: bool) -> str:
        """The end of a sentence. In rounds, nothing says when changes settle."""
        waits = condition.state.deferred and not at_once
        return f" as the {self._clock.unit} closes." if waits and self._clock.due else "."

    def _telling_of_a_fall(
        self, condition: Condition, holder: Formula, change: Iterable[Step]
    ) -> Steps:
        """Gaining or losing it can put someone out, with no blow whose line would say so."""
        out = self._scope.known(holder, "out")
        if condition.state not in out.reads:
            return tuple(change)
        was_out = local(Variable("was out", YES_NO), holder.place)
        falls = branch(both(out, negated(was_out)), (say(holder.place, holder, " is out."),))
        return (let(was_out.variable, out), *change, falls)


def _overruling(write: Step) -> Step:
    """If it is made at once, an earlier change that still waits must not undo it."""
    if isinstance(write, steps.Set) and write.at_once and _can_wait(write.target):
        return replace(write, overrules=True)
    return write


def _dose_to_fill(condition: Condition, holder: Formula, giver: Formula) -> Formula:
    """The place of the giver's own, or else of a spare one. One that is ending is not yet spare."""
    theirs = (_now_or_soon(is_from(dose, holder, giver)) for dose in condition.doses)
    spare = (negated(_now_or_soon(value_of(holder, dose.held))) for dose in condition.doses)
    chosen = number(_FULL, holder.place)
    for position, suits in reversed([*enumerate(theirs), *enumerate(spare)]):
        chosen = conditional(suits, number(position, holder.place), chosen)
    return chosen


def _can_wait(state: Formula) -> bool:
    return isinstance(pending(state), tree.Pending)


def _now_or_soon(test: Formula) -> Formula:
    return either(test, pending(test))


def _no_room(condition: Condition, holder: Formula) -> Steps:
    limit = f" can have the {condition.title} condition from only {len(condition.doses)} at once."
    return () if condition.hidden else (say(holder.place, holder, limit),)


def _holding(
    dose: Dose, holder: Formula, level: Formula, goes_on: bool, at_once: bool
) -> Iterator[Step]:
    condition = dose.condition
    if dose.in_use is None:
        if condition.goes_on:
            brought = level if goes_on else _none_of(condition)
            yield assign(state_of(holder, condition.goes_on), brought, at_once)
        yield assign(state_of(holder, condition.state), level, at_once)
        return
    yield assign(state_of(holder, dose.in_use), level, at_once)
    in_use = {each: state_of(holder, each.in_use) for each in condition.doses if each.in_use}
    yield from _kept_as(state_of(holder, condition.state), either(*in_use.values()), at_once)
    if condition.goes_on:
        lasting = either(*(ends_by(each, "until_lifted", holder) for each in condition.doses))
        yield from _kept_as(state_of(holder, condition.goes_on), lasting, at_once)


def _kept_as(state: tree.State, value: Formula, at_once: bool) -> Iterator[Step]:
    """Both now, and once the changes that are waiting have settled."""
    if at_once:
        yield assign(state, value)
    if not at_once or _can_wait(state):
        to_be = assign(state, pending(value), at_once=False)
        yield branch(compare(pending(state), "!=", pending(value)), (to_be,))


def _in_words(dose: Dose, giver: Formula) -> Template:
    return (f"{dose.condition.title} condition", *((" from ", giver) if dose.in_use else ()))


def _none_of(condition: Condition) -> Formula:
    return number(0, condition.place) if condition.state.type is WHOLE else no(condition.place)


def code_of(kind: Lasts, place: Place) -> Formula:
    return number(KINDS.index(kind), place)


def is_from(dose: Dose, holder: Formula, giver: Formula) -> Formula:
    return both(value_of(holder, dose.held), compare(state_of(holder, dose.giver), "==", giver))


def ends_by(dose: Dose, kind: Lasts, who: Formula) -> Formula:
    held = value_of(who, dose.held)
    if dose.condition.kinds == {kind}:
        return held
    return both(held, compare(state_of(who, dose.kind), "==", code_of(kind, who.place)))


def worked_out_between(holder: Formula, giver: Formula, name: str, formula: Formula) -> Formula:
    """One of a condition's own formulas, for this holder and giver."""
    if GIVER not in formula.reads:
        return worked_out_for(holder, name, formula)
    named = NamedFormula(name, "", formula, (), (GIVER,))
    owner = holder if named.is_about_a_character else None
    return tree.Derived(formula.type, holder.place, named, owner, (giver,))


def duration_of(condition: Condition, holder: Formula, giver: Formula) -> Formula:
    amount = condition.lasts.amount or number(0, holder.place)
    return worked_out_between(holder, giver, f"duration of {condition.name}", amount)


def period_of(condition: Condition, holder: Formula, giver: Formula) -> Formula:
    assert condition.pulse is not None
    period = worked_out_between(
        holder, giver, f"period of {condition.name}", condition.pulse.period
    )
    return at_least(1, period)


def run_for(routine: Routine, holder: Formula, giver: Formula) -> Step:
    """One of a condition's own routines."""
    inputs = ((routine.fields["giver"], giver),)
    return replace(call(routine, holder), inputs=inputs, explained=False)


def credited(condition: Condition, occasion: str, block: Steps) -> Steps:
    """To the rule that declares the condition, and not the one that happens to be running."""
    if not condition.house_rules:
        return block
    moment = f"{occasion} {condition.name}"
    return (steps.Changed(condition.place, condition.house_rules[0], "after", moment, block),)
