"""The moments `is_hurt`, `is_healed`, `goes_out`, `gets_up` and `as_soon_as`: drops in a measure.

The watch notes every drop at once. Drops that a moment itself causes wait until it is over, so a
chain of them is a loop and not a call inside a call.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from tablelaw.faults import error
from tablelaw.immutable import immutable
from tablelaw.language.build.moments import Moment
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.sides import has_fallen
from tablelaw.language.build.synthetic import (
    arithmetic,
    assign,
    both,
    branch,
    call,
    chain,
    compare,
    conditional,
    either,
    for_everyone,
    let,
    local,
    negated,
    no,
    number,
    say,
    state_of,
    stored_field,
    unshown,
    value_of,
    yes,
)
from tablelaw.language.build.watch import Watch
from tablelaw.language.formulas.tree import (
    SELF,
    ComparisonOperator,
    Formula,
    NamedFormula,
    Variable,
)
from tablelaw.language.formulas.types import WHOLE, YES_NO
from tablelaw.language.program import steps
from tablelaw.language.program.effects import Power
from tablelaw.language.program.fields import ACTOR, Field
from tablelaw.language.program.model import Health
from tablelaw.language.program.steps import Lowered, Routine, Step, Steps


@immutable
class _Gauge:
    value: NamedFormula
    last_seen: Field

    def compared(self, who: Formula, operator: ComparisonOperator) -> Formula:
        return compare(value_of(who, self.value), operator, state_of(who, self.last_seen))

    def read(self, who: Formula) -> Step:
        return assign(state_of(who, self.last_seen), value_of(who, self.value))


@immutable
class _Measure:
    gauges: tuple[_Gauge, ...]
    """A drop counts only if it shows on them all. The first says how far it is."""
    moment: Routine
    untold: Field
    """How far it has dropped since its moment last ran."""
    is_a_trigger: bool

    def has_changed(self, who: Formula) -> Formula:
        return either(*(gauge.compared(who, "!=") for gauge in self.gauges))

    def has_dropped(self, who: Formula) -> Formula:
        return compare(state_of(who, self.untold), ">", 0)

    def take_stock(self, who: Formula) -> Iterator[Step]:
        return (gauge.read(who) for gauge in self.gauges)

    def note(self, who: Formula) -> Iterator[Step]:
        first = self.gauges[0]
        drop = arithmetic(state_of(who, first.last_seen), "-", value_of(who, first.value))
        untold = state_of(who, self.untold)
        more = assign(untold, arithmetic(untold, "+", drop))
        yield branch(both(*(gauge.compared(who, "<") for gauge in self.gauges)), (more,))
        yield from self.take_stock(who)

    def tell(self, who: Formula) -> Iterator[Step]:
        drop = local(Variable("drop", WHOLE), who.place)
        yield let(drop.variable, state_of(who, self.untold))
        yield assign(state_of(who, self.untold), number(0, who.place))
        inputs = tuple((amount, drop) for amount in self.moment.fields.values())
        told = replace(call(self.moment, who), inputs=inputs)
        if self.is_a_trigger:  # An earlier moment may have made it untrue again.
            yield branch(compare(state_of(who, self.gauges[0].last_seen), "!=", 0), (told,))
        else:
            yield told


class Harm:
    def __init__(self, watch: Watch, scope: Scope) -> None:
        self._watch = watch
        self._scope = scope
        self._place = place = scope.declarations.implied.merged.place
        self._measures: list[_Measure] = []
        self.look_for_triggers: Steps = ()
        """The last of the watch, so that a new round has opened before what it sets off."""
        self._has_begun = stored_field("has begun", "fight_state", no(place))
        self._flags = [stored_field(name, "fight_state", no(place)) for name in ("telling", "told")]
        self._is_telling, self._has_told = (state_of(None, flag) for flag in self._flags)

    def follow(
        self, health: Health | None, moments: dict[str, Moment], powers: Iterable[Power]
    ) -> None:
        goes_out, gets_up = moments["goes_out"], moments["gets_up"]
        place = self._place
        for name in (name for name in ("is_hurt", "is_healed") if moments[name].is_used):
            routine = moments[name].routine
            if health is None:
                raise error(routine.place, f"'{name}' needs the fight to have a 'health'.")
            # Against the full, so that a condition that raises both is neither. By itself too,
            # since health that stops at 0 does not keep step with the full.
            gauges = (arithmetic(health.left, "-", health.full), health.left)
            upside_down = (arithmetic(number(0, place), "-", gauge) for gauge in gauges)
            self._measure(routine, *(gauges if name == "is_hurt" else upside_down))
        if goes_out.is_used or gets_up.is_used:
            self._follow_falls(goes_out, gets_up)
        for power in powers:
            self._follow_trigger(power)
        if not (measures := self._measures):
            return
        tells = chain(place, [(each.has_dropped, each.tell) for each in measures])
        assert tells.until is not None
        telling = (
            assign(self._is_telling, yes(place)),
            tells,
            assign(self._is_telling, no(place)),
            assign(self._has_told, yes(place)),
        )
        tell = branch(self._is_telling, (), (branch(tells.until, (), telling),))
        read = (gauge.value.body for each in measures for gauge in each.gauges)
        self._watch.add(read, (*self._notes(of_triggers=False), tell))
        if notes := self._notes(of_triggers=True):
            self._watch.fields.append(self._has_begun)
            self.look_for_triggers = unshown((*notes, tell))
        self._watch.fields += self._flags
        # A GM's correction can cut a moment short.
        self._watch.as_a_turn_begins += (assign(self._is_telling, no(place)),)

    def _notes(self, of_triggers: bool) -> Steps:
        measures = (each for each in self._measures if each.is_a_trigger == of_triggers)
        return tuple(for_everyone(self._place, each.has_changed, each.note) for each in measures)

    def _follow_falls(self, goes_out: Moment, gets_up: Moment) -> None:
        place = self._place
        fallen = has_fallen(local(SELF, place), self._scope)
        zero, one = number(0, place), number(1, place)
        if goes_out.is_used:
            self._measure(goes_out.routine, conditional(fallen, zero, one))
        self._measure(gets_up.routine, conditional(fallen, one, zero))
        actor = local(ACTOR, place)
        is_back = say(place, actor, " is back in the fight.")
        # They may have fallen again since, or have been carried off.
        is_still_out = self._scope.known(actor, "out")
        gets_up.first = unshown([branch(is_still_out, (steps.Stop(place),), (is_back,))])

    def _follow_trigger(self, power: Power) -> None:
        """A gauge starts at 0, so one that holds as the fight begins has dropped."""
        if trigger := power.as_soon_as:
            holds = both(state_of(None, self._has_begun), power.held.body, trigger.test)
            gauge = conditional(holds, number(-1, self._place), number(0, self._place))
            self._measure(trigger.routine, gauge, is_a_trigger=True)

    def beginning(self) -> Steps:
        """Triggers wait for this, and so for whatever happens between fights."""
        begun = assign(state_of(None, self._has_begun), yes(self._place))
        return unshown([begun, *self._watch.run()]) if self.look_for_triggers else ()

    def _measure(self, moment: Routine, *values: Formula, is_a_trigger: bool = False) -> None:
        def stored(what: str) -> Field:
            field = stored_field(f"{what} for {moment.name}", "state", number(0, self._place))
            self._watch.fields += (field,)
            return field

        gauges = tuple(
            _Gauge(NamedFormula(moment.name, "", value, ()), stored(f"gauge {position}"))
            for position, value in enumerate(values, 1)
        )
        self._measures.append(_Measure(gauges, moment, stored("untold"), is_a_trigger))

    def taking_stock(self) -> Steps:
        """How someone comes into a fight, or is corrected by the GM, is no wound and no fall."""
        return unshown(
            for_everyone(self._place, each.has_changed, each.take_stock)
            for each in self._measures
            if not each.is_a_trigger
        )

    def as_one_blow(self, loop: Step, calls: Callable[[], Iterable[Routine]]) -> Steps:
        """These moments wait for the end of a loop, unless somebody acts in it or it is left early.

        `calls` gives all the routines that the loop leads to.
        """
        if not self._measures or any(isinstance(step, steps.Stop) for step in steps.walk([loop])):
            return (loop,)
        called = list(calls())
        inside = steps.walk([loop, *(step for routine in called for step in routine.steps)])
        takes_time = any(isinstance(step, steps.Act | steps.Settle | steps.End) for step in inside)
        has_an_action = any(routine.can_target for routine in called)
        if takes_time or has_an_action or not called:
            return (loop,)
        place = loop.place
        was_telling = local(Variable("was telling", YES_NO), place)
        hold = let(was_telling.variable, self._is_telling), assign(self._is_telling, yes(place))
        release = (assign(self._is_telling, was_telling), *self._watch.run())
        return (Lowered(place, (*hold, loop, *release), (loop,)),)

    def settled(self, settle: steps.Settle) -> Steps:
        """What these moments do as wounds settle counts then too, and not a tick later."""
        once = (settle, *self._watch.after([settle]))
        if not self._measures:
            return once
        again = (assign(self._has_told, no(self._place)), *once)
        loop = steps.Repeat(settle.place, negated(self._has_told), None, again, is_a_chain=True)
        return (Lowered(settle.place, (assign(self._has_told, yes(self._place)), loop), (settle,)),)
