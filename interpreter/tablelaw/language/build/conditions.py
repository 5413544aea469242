"""Giving a condition, lifting it, and counting down to its end, all as plain steps.

A condition is a state field of its own name. Beside it each character stores who gave it, how it is
to end, and how long is left. Lifting it puts those back to their defaults, so one that an encounter
or a GM turns on by hand lasts as it was declared.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import get_args

from tablelaw.faults import Place, error
from tablelaw.language.build.assignments import (
    check_value,
    for_one_or_each,
    formula_at,
    whoever_does,
)
from tablelaw.language.build.costs import Cost
from tablelaw.language.build.fields import flag
from tablelaw.language.build.implied import until_lifted
from tablelaw.language.build.modifiers import is_held
from tablelaw.language.build.moments import Moment
from tablelaw.language.build.own_names import names_in
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.synthetic import (
    OfSomeone,
    anyone,
    arithmetic,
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
    is_somebody,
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
    stored_field,
    unshown,
    value_of,
    worked_out_for,
    yes,
)
from tablelaw.language.build.time_left import time_left
from tablelaw.language.build.watch import Watch
from tablelaw.language.build.written_steps import steps_within
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.check import is_a_group
from tablelaw.language.formulas.functions import Function, GroupFunction
from tablelaw.language.formulas.tree import SELF, Formula, NamedFormula, Variable
from tablelaw.language.formulas.types import WHOLE, YES_NO
from tablelaw.language.program import steps
from tablelaw.language.program.effects import EVERY_POWER, Condition, Duration, Giving, Lasts, Pulse
from tablelaw.language.program.fields import ACTOR, STATE_SECTIONS, TARGET, Field
from tablelaw.language.program.model import Clock
from tablelaw.language.program.naming import look_up, new_name, one_of, short_text
from tablelaw.language.program.steps import Lowered, Routine, Step, Steps, Template
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, as_mapping, items_in
from tablelaw.names import Names, fold, spoken

_KINDS: tuple[Lasts, ...] = get_args(Lasts)
_WITH_AN_AMOUNT: tuple[Lasts, ...] = ("turns", "time")
_MARK = -1
"""What is left of one that lasted until the turn that is now beginning."""

DeclareSteps = Callable[[Scalar, str, Node | None], Routine]
"""Makes a routine of some steps of the effect with this name. The holder is its actor."""


def routine_name(prefix: str, effect: Scalar, place: Place) -> Scalar:
    return Scalar(f"{prefix}_{new_name(effect)}", place)


class Conditions:
    def __init__(self, scope: Scope, at_work: Moment, watch: Watch, declare: DeclareSteps) -> None:
        self._scope = scope
        self._implied = scope.declarations.implied
        self._at_work = at_work
        self._place = self._implied.merged.place
        self._ticking: set[Condition] = set()
        self._watch = watch
        self._clock: Clock
        self.declared = Names[Condition]()
        declarations = scope.declarations
        for name, node in self._implied.merged.mapping("conditions").entries:
            with declarations.faults.collecting(), declarations.declaring("condition", name):
                self.declared[new_name(name)] = self._declare(name, as_mapping(node), declare)

    @property
    def fields(self) -> Iterator[Field]:
        for condition in self.declared.values():
            yield from condition.private_fields

    def _declare(self, name: Scalar, declared: Mapping, declare: DeclareSteps) -> Condition:
        declarations = self._scope.declarations
        place = name.place
        state = declarations.find(new_name(name), place)
        is_a_number = declared.get("stacks") or any(self._implied.as_given(name.text, "amount"))
        wanted = WHOLE if is_a_number else YES_NO
        if not isinstance(state, Field) or (state.section, state.type) != ("state", wanted):
            raise error(place, f"These rules have another '{name.text}'. Rename the condition.")
        own = local(SELF, place)
        scope = Scope(declarations, about_self=True).about_an_effect(name, own)
        lasts = _duration(declared.get("lasts"), scope)
        goes_on = declarations.find(until_lifted(state.name), place)
        goes_on = goes_on if isinstance(goes_on, Field) else None
        kind = _code(lasts.kind, place)
        if goes_on:
            kind = conditional(is_held(state_of(own, goes_on)), _code("until_lifted", place), kind)
        ends_when = declared.optional("ends_when")
        counter = declared.optional("counted_by")
        is_counted_by_giver = bool(counter) and (
            one_of(declared.scalar("counted_by"), ("holder", "giver"), "role") == "giver"
        )
        is_one_per_giver = flag(declared, "one_per_giver")
        condition = Condition(
            state.name,
            place,
            short_text(declared.optional("title")) or spoken(state.name),
            declared.text("about"),
            flag(declared, "hidden"),
            declarations.authors(declared),
            NamedFormula(state.name, "", is_held(state_of(own, state)), ()),
            state,
            declarations.givers[state.name],
            stored_field(f"end of {state.name}", "state", kind),
            stored_field(f"rest of {state.name}", "state", lasts.amount or number(0, place)),
            lasts,
            is_counted_by_giver,
            NamedFormula("end", "", scope.check(ends_when, YES_NO), ()) if ends_when else None,
            goes_on,
            {lasts.kind, *map(_kind_of, self._implied.as_given(state.name, "lasts"))},
            is_one_per_giver,
            is_one_per_giver or "giver" in names_in([declared]),
            declared.scalars("forbids"),
        )
        if every := declared.get("every"):
            period = check_value(as_mapping(every).scalar("time"), scope, WHOLE)
            wait = stored_field(f"wait of {state.name}", "state", at_least(1, period))
            condition.pulse = Pulse(
                period, wait, declare(name, "every", as_mapping(every).get("steps"))
            )
        if on_end := declared.get("on_end"):
            condition.on_end = declare(name, "end_of", on_end)
            self._check_what_its_end_gives(condition, on_end)
        has_own_steps = any(map(declared.get, ("changes", "each_turn", "every")))
        if state.deferred and has_own_steps and not declared.get("stacks"):
            condition.renewal = stored_field(f"renewal of {state.name}", "state", no(place))
            condition.renewal.deferred = "last"
        if self._implied.can_last_no_turns(state.name):
            condition.ends_with = stored_field(f"last turn of {state.name}", "state", nobody(place))
            condition.ends_with.deferred = condition.giver.deferred
            if lasts.kind == "turns":
                condition.left.default = at_least(1, condition.left.default)
        condition.kind.deferred = condition.left.deferred = condition.giver.deferred
        state.resets = None if condition.kinds == {"until_lifted"} else "fight"
        if declared.get("each_turn") or condition.pulse:
            self._ticking.add(condition)
        return condition

    def _check_what_its_end_gives(self, condition: Condition, on_end: Node) -> None:
        faults = self._scope.declarations.faults
        for name in (name for step in items_in(on_end) for name in _given_by(step)):
            if fold(name.text) == fold(condition.name):
                faults.warn(
                    name.place,
                    f"'on_end' also runs when '{condition.name}' is lifted, so nothing can ever "
                    "end it. To repeat something, write 'every: {time: 5, steps: [...]}'.",
                )
        ends_at_once = condition.ends_when or condition.kinds & {"time", "until_next_turn"}
        if not (self._implied.defers and ends_at_once):
            return
        for step in steps_within(items_in(on_end)):
            if step.key("give") and not step.key("at_once"):
                faults.warn(
                    step.place,
                    f"'{condition.name}' ends at once, but this waits for changes to settle, "
                    "so they can act with neither. Add 'at_once: yes', or 'no' if that is meant.",
                )

    def forbidding(self, name: str, costs: Iterable[Cost], is_a_power: bool) -> list[Condition]:
        """Those that forbid this action or power, or something that it is paid with."""
        names = [name, *(cost.purse.variable.name for cost in costs)]
        folded = set(map(fold, [*names, EVERY_POWER] if is_a_power else names))
        return [
            condition
            for condition in self.declared.values()
            if any(fold(forbidden.text) in folded for forbidden in condition.forbids)
        ]

    def check_what_they_forbid(self, actions_and_powers: Iterable[str]) -> None:
        declarations = self._scope.declarations
        state = (
            name
            for name, (section, _, _) in declarations.written.items()
            if section in STATE_SECTIONS
        )
        known = (*actions_and_powers, *state, EVERY_POWER)
        for name in (name for condition in self.declared.values() for name in condition.forbids):
            with declarations.faults.collecting():
                declarations.use("value", one_of(name, known, "action, power or state"))
                action = declarations.action_routines.get(name.text)
                if action and action.whole_sides:
                    message = f"A whole side takes '{action.name}'. To leave one out of it, use"
                    raise error(name.place, f"{message} 'skips_turn: yes'.")

    def follow(self, clock: Clock) -> None:
        """Has the watch count time down, and lift whichever have ended."""
        self._clock = clock
        for each in self.declared.values():
            each.time_left = tuple(time_left(each, clock.unit, self._scope))
        waits = [*self._waits()] if clock.stops_for_effects else []
        self._watch.add_clock(clock.now, self._time_passing, tuple(self._pulsing()), waits)
        ending = [each for each in self.declared.values() if each.ends_when or "time" in each.kinds]
        read = [each.held.body for each in ending]
        read += (each.ends_when.body for each in ending if each.ends_when)
        self._watch.add(read, self._lifting(ending, _has_ended))

    def after_a_correction(self) -> Steps:
        """Not the whole watch, since a slip in the time must set off nothing."""
        ending = [each for each in self.declared.values() if each.ends_when]
        return (*self._watch.after_a_correction, *self._lifting(ending, _has_met_its_end))

    def _lifting(
        self, ending: list[Condition], is_over: Callable[[Condition, Formula], Formula]
    ) -> Steps:
        if not ending:
            return ()
        any_is_over = anyone(
            self._place, lambda who: either(*(is_over(each, who) for each in ending))
        )
        lifts = tuple(
            for_everyone(self._place, partial(is_over, each), partial(self._lifted, each))
            for each in ending
        )
        # One's end can be the end of another.
        return (steps.Repeat(self._place, negated(any_is_over), None, lifts, is_a_chain=True),)

    def _waits(self) -> Iterator[Formula]:
        """How long until each condition next runs steps or gives turns back. 0 if nobody has it."""
        decide_turns = self._scope.takes_turns(local(SELF, self._place)).reads
        soonest = partial(over_everyone, GroupFunction.LOWEST, self._place)
        for each in self.declared.values():
            if each.pulse:
                has_it = partial(value_of, named=each.held)
                yield soonest(has_it, partial(state_of, field=each.pulse.wait))
            if (each.on_end or each.state in decide_turns) and "time" in each.kinds:
                yield soonest(partial(_ends_by, each, "time"), partial(state_of, field=each.left))

    def _time_passing(self, passed: Formula) -> Iterator[Step]:
        def count_down(field: Field, who: Formula) -> Iterator[Step]:
            left = state_of(who, field)
            yield assign(left, arithmetic(left, "-", passed))

        for each in self._lasting("time"):
            is_timed = partial(_ends_by, each, "time")
            yield for_everyone(self._place, is_timed, partial(count_down, each.left))
        for each in self.declared.values():
            if pulse := each.pulse:
                has_it = partial(value_of, named=each.held)
                yield for_everyone(self._place, has_it, partial(count_down, pulse.wait))

    def _pulsing(self) -> Iterator[Step]:
        for each in self.declared.values():
            if pulse := each.pulse:
                has_it = partial(value_of, named=each.held)
                yield for_everyone(self._place, has_it, partial(self._pulses, each, pulse))

    def _pulses(self, condition: Condition, pulse: Pulse, who: Formula) -> Iterator[Step]:
        """A clock that skips idle ticks can pass several at once."""
        wait = state_of(who, pulse.wait)
        next_one = assign(wait, arithmetic(wait, "+", default_of(who, pulse.wait)))
        credited = _credited(condition, "a while with", (call(pulse.routine, who),))
        happens = branch(self._scope.takes_turns(who), credited)
        yield steps.Repeat(
            who.place, negated(_is_due(condition, pulse, who)), None, (next_one, happens)
        )

    # The steps `give` and `lift`

    def give(self, step: Mapping, scope: Scope) -> Iterator[Step]:
        conditions = [self._named(name) for name in step.scalars("give")]
        by = whoever_does(step, scope)
        written = step.get("lasts")
        lasts = _duration(written, scope) if written else None
        times, amount = (formula_at(step, key, scope, WHOLE) for key in ("times", "amount"))
        at_once = flag(step, "at_once")
        waits_unsaid = self._implied.defers and not step.key("at_once")

        def give_to(to: Formula) -> Iterator[Step]:
            holder = someone("holder", to.place)
            giver = conditional(is_somebody(by), by, holder)
            for condition in conditions:
                if times and condition.state.maximum is None:
                    raise error(times.place, f"'times' needs '{condition.name}' to have 'stacks'.")
                if amount and condition.state.maximum is not None:
                    raise error(amount.place, f"'{condition.name}' stacks, so give it 'times'.")
                if condition.one_per_giver and is_a_group(step.scalar("to"), scope):
                    message = f"'{condition.name}' is one_per_giver, so it cannot go to a group."
                    raise error(step.scalar("to").place, message)
                level = amount or _one_more(condition, holder, times)
                given = tuple(self._given(condition, holder, giver, lasts, level, at_once))
                if amount:
                    is_some = compare(amount, ">", 0)
                    given = (branch(is_some, given, (self._if_held(condition, holder, at_once),)),)
                elif times:
                    given = (branch(compare(times, ">", 0), given),)
                is_the_holders_gift = condition.giver_matters and "holder" in scope.roles
                wording: Template = ("Give ", to, f' the condition "{condition.title}"')
                wording += (" from ", by) if step.key("by") or is_the_holders_gift else ()
                wording += (" ", times, " times over") if times else ()
                wording += (" at ", amount) if amount else ()
                if lasts:
                    wording += (" ", *lasts.wording(self._clock.unit, condition.counted_by_giver))
                whole = (let(holder.variable, to), branch(is_somebody(holder), given))
                built = Lowered(step.place, whole, wording=(*wording, "."))
                condition.givings += (Giving(built, to, lasts or condition.lasts, waits_unsaid),)
                yield built

        return for_one_or_each(step.scalar("to"), scope, give_to)

    def _given(
        self,
        condition: Condition,
        holder: Formula,
        giver: Formula,
        lasts: Duration | None,
        held: Formula,
        at_once: bool,
    ) -> Iterator[Step]:
        place = holder.place
        state = state_of(holder, condition.state)
        if condition.one_per_giver:

            def is_the_last(other: Formula) -> Formula:
                is_theirs = compare(pending(state_of(other, condition.giver)), "==", giver)
                has_it = pending(value_of(other, condition.held))
                return both(has_it, is_theirs, compare(other, "!=", holder))

            yield for_everyone(
                place, is_the_last, partial(self._lifted, condition, at_once=at_once)
            )
        kind = (lasts or condition.lasts).kind
        if condition.renewal and not at_once:
            renewal = state_of(holder, condition.renewal)
            yield assign(renewal, negated(renewal), at_once=False)
        if not condition.hidden:
            level = (" (", held, ")") if condition.state.type is WHOLE else ()
            is_news = yes(place) if level else negated(pending(state))
            ending = self._once_settled if condition.state.deferred and not at_once else "."
            gains = (holder, f" gains the {condition.title} condition")
            told = steps.Say(place, (*gains, *level, ending), (*gains, ending) if level else ())
            beat = ", but keeps its beat" if condition.pulse else ""
            renewed = say(place, holder, f"'s {condition.title} condition starts afresh{beat}.")
            again = (renewed,) if kind in _WITH_AN_AMOUNT else ()
            yield branch(is_news, (told,), _told_of_another_giver(condition, holder, giver, again))
        if condition.goes_on:
            goes_on = held if kind == "until_lifted" else _none_of(condition)
            yield assign(state_of(holder, condition.goes_on), goes_on, at_once)
        yield assign(state_of(holder, condition.giver), giver, at_once)
        yield assign(state_of(holder, condition.kind), _code(kind, place), at_once)
        yield from self._timed(condition, holder, lasts, at_once)
        if pulse := condition.pulse:  # Or someone who is bitten often would never feel the poison.
            first_wait = assign(state_of(holder, pulse.wait), default_of(holder, pulse.wait))
            yield branch(pending(value_of(holder, condition.held)), (), (first_wait,))
        yield from self._telling_of_a_fall(condition, holder, [assign(state, held, at_once)])
        yield from self._at_work.run(holder)

    def _timed(
        self, condition: Condition, holder: Formula, lasts: Duration | None, at_once: bool
    ) -> Iterator[Step]:
        """No turns is the turn that is being played. If there is none, it is one turn."""
        place = holder.place
        duration = lasts or condition.lasts
        left = duration.amount or number(0, place)
        if lasts is None:
            left = worked_out_for(holder, f"duration of {condition.name}", left)
        if condition.ends_with:
            ends_with = nobody(place)
            if duration.kind == "turns":
                ends_with = conditional(compare(left, "<=", 0), self._whose_turn(place), ends_with)
                left = at_least(1, left)
            yield assign(state_of(holder, condition.ends_with), ends_with, at_once)
        yield assign(state_of(holder, condition.left), left, at_once)

    def _whose_turn(self, place: Place) -> Formula:
        """Nobody's between turns. Of a whole side, the first."""
        return over_everyone(GroupFunction.FIRST, place, self._is_in_own_turn)

    def _is_in_own_turn(self, who: Formula) -> Formula:
        field = self._scope.declarations.implied_state("in_own_turn")
        return state_of(who, field) if field else no(who.place)

    @property
    def _once_settled(self) -> str:
        """The end of a sentence. In rounds, nothing says when changes settle."""
        return f" as the {self._clock.unit} closes." if self._clock.due else "."

    def lift(self, step: Mapping, scope: Scope) -> Iterator[Step]:
        conditions = [self._named(name) for name in step.scalars("lift")]
        at_once = flag(step, "at_once")

        def lift_from(who: Formula) -> Iterator[Step]:
            holder = someone("holder", who.place)
            for condition in conditions:
                condition.is_lifted = True
                self._warn_if_used_up_late(condition, step, scope)
                lifted = self._if_held(condition, holder, at_once)
                if condition.renewal and scope.effect == condition.name and not at_once:
                    # What it uses up is the one that they have, and not one that is on its way.
                    renewal = state_of(holder, condition.renewal)
                    lifted = branch(compare(pending(renewal), "==", renewal), (lifted,))
                yield Lowered(
                    step.place,
                    (let(holder.variable, who), branch(is_somebody(holder), (lifted,))),
                    wording=(f'Lift the condition "{condition.title}" from ', who, "."),
                )

        return for_one_or_each(step.scalar("from"), scope, lift_from, with_the_fallen=True)

    def _warn_if_used_up_late(self, condition: Condition, step: Mapping, scope: Scope) -> None:
        is_in_an_action = scope.effect == condition.name and TARGET in scope.variables()
        if is_in_an_action and condition.state.deferred and not step.key("at_once"):
            self._scope.declarations.faults.warn(
                step.place,
                f"This waits for the {self._clock.unit} to close, so '{condition.name}' counts in "
                "full for every blow until then. Add 'at_once: yes', or 'no' if that is meant.",
            )

    def ending_at_zero(self, change: Step, written: Mapping, scope: Scope) -> Step:
        """To subtract all that a condition carries is to lift it."""
        if not (isinstance(change, steps.Set) and isinstance(change.target, tree.State)):
            return change
        condition = self.declared.get(change.target.variable.name)
        if not (condition and change.verb == "subtract" and change.target.owner and change.amount):
            return change
        condition.is_lifted = True
        self._warn_if_used_up_late(condition, written, scope)
        holder = someone("holder", change.place)
        is_all = compare(change.amount, ">=", pending(change.target))
        lifted = (
            let(holder.variable, change.target.owner),
            self._if_held(condition, holder, change.at_once),
        )
        rest = arithmetic(pending(change.target), "-", change.amount)
        told = say(
            change.place, change.target.owner, f"'s {condition.title} is down to ", rest, "."
        )
        is_some = compare(change.amount, ">", 0)
        lessened = (change,) if condition.hidden else (branch(is_some, (told,)), change)
        return Lowered(change.place, (branch(is_all, lifted, lessened),), (change,))

    def _if_held(self, condition: Condition, holder: Formula, at_once: bool) -> Step:
        held = value_of(holder, condition.held)
        return branch(either(held, pending(held)), tuple(self._lifted(condition, holder, at_once)))

    def _lifted(
        self, condition: Condition, holder: Formula, at_once: bool = True
    ) -> Iterator[Step]:
        place = holder.place
        ends: Steps = ()
        if not condition.hidden:
            when = self._once_settled if condition.state.deferred and not at_once else "."
            ends = (say(place, holder, f" loses the {condition.title} condition{when}"),)
        ends += (call(condition.on_end, holder),) if condition.on_end else ()
        will_have_it = pending(value_of(holder, condition.held))
        if at_once and condition.state.deferred and not condition.hidden:
            again = f" gains the {condition.title} condition again{self._once_settled}"
            ends += (branch(will_have_it, (say(place, holder, again),)),)
        had_it = local(Variable("had it", YES_NO), place)
        yield let(had_it.variable, will_have_it)
        fields = filter(None, (condition.state, condition.goes_on))
        gone = [assign(state_of(holder, field), _none_of(condition), at_once) for field in fields]
        told = branch(had_it, _credited(condition, "the end of", ends))
        yield from self._telling_of_a_fall(condition, holder, [*gone, told])
        yield assign(state_of(holder, condition.kind), _code(condition.lasts.kind, place), at_once)
        wait = condition.pulse.wait if condition.pulse else None
        for field in filter(None, (condition.giver, condition.left, wait, condition.ends_with)):
            yield assign(state_of(holder, field), default_of(holder, field), at_once)
        yield from self._at_work.run(holder)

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

    def let_the_gm_give_and_lift(self) -> None:
        holder, giver = (local(role, self._place) for role in (ACTOR, TARGET))
        for condition in self.declared.values():
            give = self._given(
                condition, holder, giver, None, _one_more(condition, holder), at_once=True
            )
            lift = self._lifted(condition, holder)
            condition.by_hand = (
                Routine("give", condition.place, steps=(*unshown(give), *self._watch.run())),
                Routine("lift", condition.place, steps=(*unshown(lift), *self._watch.run())),
            )

    def _named(self, name: Scalar) -> Condition:
        self._scope.declarations.use("condition", name.text)
        if not self.declared:
            message = f"There is no condition called '{name.text}'. Declare it under 'conditions'."
            raise error(name.place, message)
        return look_up(name, self.declared, "condition")

    # Turns

    def as_a_turn_begins(self, actor: Formula) -> Iterator[Step]:
        def count_down(condition: Condition, who: Formula) -> Iterator[Step]:
            left = state_of(who, condition.left)
            has_more = compare(left, ">", 0)
            yield branch(has_more, (assign(left, arithmetic(left, "-", number(1, who.place))),))

        yield from self._ending_until_next_turn(actor)
        for condition in self._lasting("turns"):
            yield self._on_the_count_of(actor, condition, count_down, self._scope.takes_turns)
        yield from self._watch.run()
        running = [*self._lasting("until_next_turn", *_WITH_AN_AMOUNT), *self._ticking]
        if running and self._at_work.is_used:
            in_order = (each for each in self.declared.values() if each in running)
            has_one = either(*(value_of(actor, each.held) for each in in_order))
            yield branch(has_one, self._at_work.run(actor))

    def as_a_turn_ends(self, actor: Formula) -> Iterator[Step]:
        for condition in self._lasting("turns"):
            yield self._on_the_count_of(actor, condition, self._lifted_if_spent)
        for condition in (
            each for each in self._lasting("until_next_turn") if each.counted_by_giver
        ):
            lifted = tuple(self._lifted(condition, actor, at_once=False))
            yield branch(self._outlasts_its_giver(condition, actor), lifted)
        yield from self._watch.run()

    def as_a_fallen_givers_turn_ends(self, giver: Formula) -> Iterator[Step]:
        """Where a side acts together, whoever falls in its turn has no end of their own."""
        for condition in (each for each in self._lasting("turns") if each.counted_by_giver):
            yield self._on_the_count_of(giver, condition, self._lifted_if_spent)
            yield from self._watch.run()

    def _lifted_if_spent(self, condition: Condition, who: Formula) -> Iterator[Step]:
        # A renewal that has yet to settle counts.
        kind, left = (pending(state_of(who, field)) for field in (condition.kind, condition.left))
        is_spent = [compare(kind, "==", _code("turns", who.place)), compare(left, "<=", 0)]
        if condition.ends_with:
            is_spent.append(negated(is_somebody(pending(state_of(who, condition.ends_with)))))
        yield branch(both(*is_spent), tuple(self._lifted(condition, who, at_once=False)))

    def last_in_a_turn(self, is_a_sides: bool) -> Steps:
        """Those that were given for no turns end, as do any that their ends give."""
        place = self._place

        def is_over(ends_with: Field, who: Formula, ahead: bool = False) -> Formula:
            whose: Formula = state_of(who, ends_with)
            whose = pending(whose) if ahead else whose
            # A side's turn goes on without whoever stood for it.
            will_never_end = no(place) if is_a_sides else negated(self._scope.takes_turns(whose))
            return both(is_somebody(whose), either(self._is_in_own_turn(whose), will_never_end))

        tests: list[OfSomeone] = []
        lifts = []
        for each in self.declared.values():
            if each.ends_with:
                # One that is still waiting to settle is called off.
                for ahead in (False, True) if each.state.deferred else (False,):
                    tests.append(partial(is_over, each.ends_with, ahead=ahead))
                    lifted = partial(self._lifted, each, at_once=not ahead)
                    lifts.append(for_everyone(place, tests[-1], lifted))
        if not lifts:
            return ()
        is_done = negated(anyone(place, lambda who: either(*(test(who) for test in tests))))
        return (steps.Repeat(place, is_done, None, (*lifts, *self._watch.run()), is_a_chain=True),)

    def _ending_until_next_turn(self, actor: Formula) -> Iterator[Step]:
        """All are marked before any is lifted, since the end of one can give or renew another."""
        place = actor.place

        def mark(condition: Condition, who: Formula) -> Iterator[Step]:
            yield assign(state_of(who, condition.left), number(_MARK, place))

        def is_the_actors(condition: Condition, who: Formula) -> Formula:
            is_theirs = compare(state_of(who, condition.giver), "==", actor)
            is_orphaned = both(compare(who, "==", actor), self._outlasts_its_giver(condition, who))
            return either(both(_ends_by(condition, "until_next_turn", who), is_theirs), is_orphaned)

        lifts: list[Step] = []
        for each in self._lasting("until_next_turn"):
            has_it = _ends_by(each, "until_next_turn", actor)
            is_marked = partial(_is_marked, each)
            if each.counted_by_giver:
                yield for_everyone(place, partial(is_the_actors, each), partial(mark, each))
                has_had_a_turn = assign(state_of(actor, each.left), number(1, place))
                lifts += (
                    for_everyone(place, is_marked, partial(self._lifted, each)),
                    branch(has_it, (has_had_a_turn,)),
                )
            else:
                yield branch(has_it, tuple(mark(each, actor)))
                lifts.append(branch(is_marked(actor), tuple(self._lifted(each, actor))))
        yield from lifts

    def _outlasts_its_giver(self, condition: Condition, who: Formula) -> Formula:
        """The giver's turn will never come, but it would have come after one of the holder's."""
        return both(
            _ends_by(condition, "until_next_turn", who),
            negated(self._scope.takes_turns(state_of(who, condition.giver))),
            compare(pending(state_of(who, condition.left)), ">", 0),
        )

    def _on_the_count_of(
        self,
        actor: Formula,
        condition: Condition,
        then: Callable[[Condition, Formula], Iterable[Step]],
        giver_counts: OfSomeone = lambda giver: yes(giver.place),
    ) -> Step:
        """For each holder whose condition goes by the actor's turns.

        A giver who has fallen begins no more of them, but the one that they fell in still ends.
        """
        if not condition.counted_by_giver:
            return branch(_ends_by(condition, "turns", actor), tuple(then(condition, actor)))

        def is_counted(who: Formula) -> Formula:
            giver = state_of(who, condition.giver)
            is_orphaned = both(compare(who, "==", actor), negated(self._scope.takes_turns(giver)))
            counts = either(both(compare(giver, "==", actor), giver_counts(giver)), is_orphaned)
            return both(_ends_by(condition, "turns", who), counts)

        return for_everyone(actor.place, is_counted, partial(then, condition))

    def on_arrival(self, who: Formula) -> Iterator[Step]:
        """One that was never lifted holds, whatever their sheet says. One that the sheet gives
        goes on, if that is how it usually lasts."""
        for condition in self.declared.values():
            if condition.goes_on:
                brought, held = (
                    state_of(who, each) for each in (condition.goes_on, condition.state)
                )
                goes_on = (assign(brought, held),) if condition.lasts.kind == "until_lifted" else ()
                yield branch(is_held(brought), (assign(held, brought),), goes_on)

    def _lasting(self, *kinds: Lasts) -> list[Condition]:
        return [each for each in self.declared.values() if each.kinds.intersection(kinds)]


def _kind_of(lasts: Node) -> Lasts:
    if isinstance(lasts, Scalar):
        bare = [kind for kind in _KINDS if kind not in _WITH_AN_AMOUNT]
        if lasts.text in Names((kind, kind) for kind in bare):
            return one_of(lasts, bare, "duration")
    elif len(keys := [kind for kind in _WITH_AN_AMOUNT if as_mapping(lasts).get(kind)]) == 1:
        return keys[0]
    raise error(
        lasts.place,
        "Say how long it lasts with one of: fight, until_next_turn, until_lifted, {turns: 2} for "
        "the holder's turns, or {time: 2} for rounds or ticks.",
    )


def _duration(lasts: Node | None, scope: Scope) -> Duration:
    kind = _kind_of(lasts) if lasts else "fight"
    if isinstance(lasts, Mapping):
        return Duration(kind, check_value(lasts.scalar(kind), scope, WHOLE))
    return Duration(kind)


def _code(kind: Lasts, place: Place) -> Formula:
    return number(_KINDS.index(kind), place)


def _one_more(condition: Condition, holder: Formula, times: Formula | None = None) -> Formula:
    """What its state becomes when it is given with no amount."""
    place = holder.place
    if condition.state.type is not WHOLE:
        return yes(place)
    so_far = pending(state_of(holder, condition.state))
    if condition.state.maximum is None:
        return at_least(1, so_far)
    more = arithmetic(so_far, "+", times or number(1, place))
    most = number(int(condition.state.maximum), place)
    return tree.Call(WHOLE, place, Function.MIN, (most, more))


def _told_of_another_giver(
    condition: Condition, holder: Formula, giver: Formula, otherwise: Steps
) -> Steps:
    """Where it matters who gave it, since a character has it from only one at a time."""
    if not condition.giver_matters:
        return otherwise
    earlier = pending(state_of(holder, condition.giver))
    has_it_from = f" now has the {condition.title} condition from "
    told = say(holder.place, holder, has_it_from, giver, ", in place of ", earlier, ".")
    was_anothers = both(compare(earlier, "!=", giver), compare(earlier, "!=", holder))
    return (branch(was_anothers, (told,), otherwise),)


def _given_by(step: Node) -> tuple[Scalar, ...]:
    return step.scalars("give") if isinstance(step, Mapping) else ()


def _none_of(condition: Condition) -> Formula:
    return number(0, condition.place) if condition.state.type is WHOLE else no(condition.place)


def _credited(condition: Condition, occasion: str, block: Steps) -> Steps:
    """To the rule that declares the condition, and not the one that happens to be running."""
    if not condition.house_rules:
        return block
    moment = f"{occasion} {condition.name}"
    return (steps.Changed(condition.place, condition.house_rules[0], "after", moment, block),)


def _ends_by(condition: Condition, kind: Lasts, who: Formula) -> Formula:
    held = value_of(who, condition.held)
    if condition.kinds == {kind}:
        return held
    return both(held, compare(state_of(who, condition.kind), "==", _code(kind, who.place)))


def _is_marked(condition: Condition, who: Formula) -> Formula:
    is_marked = compare(state_of(who, condition.left), "==", _MARK)
    return both(_ends_by(condition, "until_next_turn", who), is_marked)


def _is_due(condition: Condition, pulse: Pulse, who: Formula) -> Formula:
    wait = state_of(who, pulse.wait)
    tests = [value_of(who, condition.held), compare(wait, "<=", 0)]
    if "time" in condition.kinds:
        is_in_time = compare(wait, "<=", state_of(who, condition.left))
        tests.append(either(is_in_time, negated(_ends_by(condition, "time", who))))
    return both(*tests)


def _has_ended(condition: Condition, who: Formula) -> Formula:
    ways = []
    if "time" in condition.kinds:
        is_spent = compare(state_of(who, condition.left), "<=", 0)
        if condition.pulse:  # What fell due before its end still happens.
            is_spent = both(is_spent, negated(_is_due(condition, condition.pulse, who)))
        ways.append(both(_ends_by(condition, "time", who), is_spent))
    if condition.ends_when:
        ways.append(_has_met_its_end(condition, who))
    return either(*ways)


def _has_met_its_end(condition: Condition, who: Formula) -> Formula:
    assert condition.ends_when is not None
    return both(value_of(who, condition.held), value_of(who, condition.ends_when))
