"""Conditions as they are declared, and the steps `give` and `lift`."""

from collections.abc import Callable, Iterable, Iterator

from tablelaw.faults import Place, error
from tablelaw.language.build.assignments import (
    check_value,
    for_one_or_each,
    formula_at,
    whoever_does,
)
from tablelaw.language.build.costs import Cost
from tablelaw.language.build.countdown import Countdown
from tablelaw.language.build.doses import (
    KINDS,
    WITH_AN_AMOUNT,
    Doses,
    Gift,
    code_of,
    duration_of,
    is_from,
    period_of,
)
from tablelaw.language.build.fields import flag
from tablelaw.language.build.givers import GIVEN_BY, GiverSlot, is_lifted_by, names_the_giver
from tablelaw.language.build.implied import until_lifted
from tablelaw.language.build.modifiers import is_held
from tablelaw.language.build.moments import Moment
from tablelaw.language.build.own_names import names_in
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.synthetic import (
    arithmetic,
    at_least,
    branch,
    compare,
    conditional,
    is_somebody,
    let,
    local,
    no,
    nobody,
    number,
    pending,
    say,
    someone,
    state_of,
    stored_field,
    unshown,
    yes,
)
from tablelaw.language.build.watch import Watch
from tablelaw.language.build.written_steps import steps_within
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.check import is_a_group
from tablelaw.language.formulas.functions import Function
from tablelaw.language.formulas.tree import SELF, Formula, NamedFormula
from tablelaw.language.formulas.types import CHARACTER, WHOLE, YES_NO
from tablelaw.language.program import steps
from tablelaw.language.program.effects import (
    EVERY_POWER,
    GIVER,
    Condition,
    Dose,
    Duration,
    Giving,
    Lasts,
    Pulse,
)
from tablelaw.language.program.fields import ACTOR, STATE_SECTIONS, TARGET, Field
from tablelaw.language.program.model import Clock
from tablelaw.language.program.naming import look_up, new_name, one_of, short_text
from tablelaw.language.program.steps import Lowered, Routine, Step, Template
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, as_mapping, items_in
from tablelaw.names import Names, fold, spoken, unprimed

_THE_HOLDER = ("holder", "actor")
_GROUPS_WITH_THE_HOLDER = ("holder.side", "actor.side", "everyone")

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
        self._watch = watch
        self._clock: Clock
        self._doses: Doses
        self.countdown: Countdown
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
        slots = declarations.givers[state.name]
        if len(slots) > 1 and (is_a_number or state.name not in self._implied.added):
            what = "a number" if is_a_number else "state that these rules already have"
            message = f"'{state.name}' is {what}, so it can have only one giver at a time."
            raise error(declared.scalar("givers").place, message)
        own = local(SELF, place)
        scope = Scope(declarations, about_self=True).about_an_effect(name, own, local(GIVER, place))
        lasts = _duration(declared.get("lasts"), scope)
        goes_on = declarations.find(until_lifted(state.name), place)
        counter = declared.optional("counted_by")
        is_counted_by_giver = bool(counter) and (
            one_of(declared.scalar("counted_by"), ("holder", "giver"), "role") == "giver"
        )
        condition = Condition(
            state.name,
            place,
            short_text(declared.optional("title")) or spoken(state.name),
            declared.text("about"),
            flag(declared, "hidden"),
            declarations.authors(declared),
            NamedFormula(state.name, "", is_held(state_of(own, state)), ()),
            state,
            lasts,
            counted_by_giver=is_counted_by_giver,
            ends_when=formula_at(declared, "ends_when", scope, YES_NO),
            goes_on=goes_on if isinstance(goes_on, Field) else None,
            kinds={lasts.kind, *map(_kind_of, self._implied.as_given(state.name, "lasts"))},
            one_per_giver=flag(declared, "one_per_giver"),
            giver_matters=len(slots) > 1 or self._is_its_giver_asked_about(state.name, declared),
            forbids=declared.scalars("forbids"),
            has_steps_each_turn=bool(declared.get("each_turn")),
        )
        if every := declared.get("every"):
            period = check_value(as_mapping(every).scalar("time"), scope, WHOLE)
            condition.pulse = Pulse(period, declare(name, "every", as_mapping(every).get("steps")))
        if on_end := declared.get("on_end"):
            condition.on_end = declare(name, "end_of", on_end)
            self._check_what_its_end_gives(condition, on_end)
        condition.doses = tuple(self._dose(condition, declared, slot) for slot in slots)
        state.resets = None if condition.kinds == {"until_lifted"} else "fight"
        return condition

    def _is_its_giver_asked_about(self, name: str, declared: Mapping) -> bool:
        by_someone = (step for step in self._implied.written_steps if step.key("by"))
        return (
            names_the_giver(declared)
            or flag(declared, "one_per_giver")
            or is_lifted_by(by_someone, name)
            or fold(name + GIVEN_BY) in names_in(self._implied.files)
        )

    def _dose(self, condition: Condition, declared: Mapping, slot: GiverSlot) -> Dose:
        name, place, lasts = condition.name, condition.place, condition.lasts
        own = local(SELF, place)

        def stored(what: str, default: Formula) -> Field:
            field = stored_field(f"{what} of {name}", "state", default)
            field.deferred = slot.giver.deferred
            return field

        kind = code_of(lasts.kind, place)
        if condition.goes_on:
            was_brought = is_held(state_of(own, condition.goes_on))
            kind = conditional(was_brought, code_of("until_lifted", place), kind)
        left = duration_of(condition, own, own)
        held = NamedFormula(name, "", slot.is_held(own, condition.held.body), ())
        dose = Dose(
            condition, held, slot.giver, slot.in_use, stored("end", kind), stored("rest", left)
        )
        if condition.pulse:
            dose.wait = stored_field(f"wait of {name}", "state", period_of(condition, own, own))
        has_own_steps = any(map(declared.get, ("changes", "each_turn", "every")))
        if condition.state.deferred and has_own_steps and not declared.get("stacks"):
            dose.renewal = stored_field(f"renewal of {name}", "state", no(place))
            dose.renewal.deferred = "last"
        if self._implied.can_last_no_turns(name):
            dose.ends_with = stored("last turn", nobody(place))
            if lasts.kind == "turns":
                dose.left.default = at_least(1, left)
        return dose

    def _check_what_its_end_gives(self, condition: Condition, on_end: Node) -> None:
        faults = self._scope.declarations.faults
        # A group leaves out its fallen, so one that ends with a fall can be passed on to the rest.
        whom = _THE_HOLDER if condition.ends_when else _THE_HOLDER + _GROUPS_WITH_THE_HOLDER
        for name in (name for step in items_in(on_end) for name in _given_to(whom, step)):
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
        """Before any step is built."""
        self._clock = clock
        self._doses = Doses(self._scope, self._at_work, clock)
        self.countdown = Countdown(
            self.declared.values(), self._doses, self._scope, self._at_work, self._watch, clock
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
                gift = Gift(holder, giver, lasts, level, at_once)
                given = tuple(self._doses.given(condition, gift))
                if amount:
                    lifted = tuple(self._doses_lifted(condition, holder, at_once))
                    given = (branch(compare(amount, ">", 0), given, lifted),)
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

    def lift(self, step: Mapping, scope: Scope) -> Iterator[Step]:
        conditions = [self._named(name) for name in step.scalars("lift")]
        at_once = flag(step, "at_once")
        named = formula_at(step, "by", scope, CHARACTER)

        def lift_from(who: Formula) -> Iterator[Step]:
            holder = someone("holder", who.place)
            for condition in conditions:
                condition.is_lifted = True
                self._warn_if_used_up_late(condition, step, scope)
                is_its_own = scope.effect == condition.name
                by = named
                if is_its_own and condition.has_several_givers:
                    by = named or scope.roles.get("giver")
                lifted = tuple(self._doses_lifted(condition, holder, at_once, by, is_its_own))
                wording: Template = (f'Lift the condition "{condition.title}" from ', who)
                wording += (", as given by ", by) if by else ()
                whole = (let(holder.variable, who), branch(is_somebody(holder), lifted))
                yield Lowered(step.place, whole, wording=(*wording, "."))

        return for_one_or_each(step.scalar("from"), scope, lift_from, with_the_fallen=True)

    def _doses_lifted(
        self,
        condition: Condition,
        holder: Formula,
        at_once: bool,
        by: Formula | None = None,
        is_used_up: bool = False,
    ) -> Iterator[Step]:
        for dose in condition.doses:
            lifted = self._doses.lifted_if_held(dose, holder, at_once)
            if by:
                is_theirs = is_from(dose, holder, by)
                lifted = branch(is_theirs if at_once else pending(is_theirs), (lifted,))
            if dose.renewal and is_used_up and not at_once:
                # What it uses up is the one that they have, and not one that is on its way.
                renewal = state_of(holder, dose.renewal)
                lifted = branch(compare(pending(renewal), "==", renewal), (lifted,))
            yield lifted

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
            *self._doses_lifted(condition, holder, change.at_once),
        )
        rest = arithmetic(pending(change.target), "-", change.amount)
        told = say(
            change.place, change.target.owner, f"'s {condition.title} is down to ", rest, "."
        )
        is_some = compare(change.amount, ">", 0)
        lessened = (change,) if condition.hidden else (branch(is_some, (told,)), change)
        return Lowered(change.place, (branch(is_all, lifted, lessened),), (change,))

    def let_the_gm_give_and_lift(self) -> None:
        holder, giver = (local(role, self._place) for role in (ACTOR, TARGET))
        for condition in self.declared.values():
            gift = Gift(holder, giver, None, _one_more(condition, holder), at_once=True)
            give = self._doses.given(condition, gift)
            lift = (
                self._doses.lifted_if_held(dose, holder, at_once=True, overrules=True)
                for dose in condition.doses
            )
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


def _kind_of(lasts: Node) -> Lasts:
    if isinstance(lasts, Scalar):
        bare = [kind for kind in KINDS if kind not in WITH_AN_AMOUNT]
        if lasts.text in Names((kind, kind) for kind in bare):
            return one_of(lasts, bare, "duration")
    elif len(keys := [kind for kind in WITH_AN_AMOUNT if as_mapping(lasts).get(kind)]) == 1:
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


def _given_to(whom: tuple[str, ...], step: Node) -> tuple[Scalar, ...]:
    if not isinstance(step, Mapping):
        return ()
    to = ".".join(fold(unprimed(name)) for name in step.text("to").split("."))
    return step.scalars("give") if to in whom else ()
