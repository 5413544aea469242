"""Actions, procedures and the fight's step lists."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from typing import get_args

from tablelaw.faults import Fault, error
from tablelaw.immutable import immutable
from tablelaw.language.build.aim import aim_action
from tablelaw.language.build.assignments import check_tally
from tablelaw.language.build.changes import Changes
from tablelaw.language.build.conditions import Conditions, routine_name
from tablelaw.language.build.costs import Costs, can_pay_for_anyone, needs_of_first_part
from tablelaw.language.build.declarations import Declarations
from tablelaw.language.build.fields import declare_field, flag
from tablelaw.language.build.harm import Harm
from tablelaw.language.build.health import HealthChanges
from tablelaw.language.build.moments import Moment
from tablelaw.language.build.powers import Powers
from tablelaw.language.build.scope import RollsOfRoutine, Scope
from tablelaw.language.build.synthetic import (
    both,
    branch,
    local,
    negated,
    nobody,
    say,
    stored_field,
    unshown,
    value_of,
)
from tablelaw.language.build.tactics import TacticsBuilder
from tablelaw.language.build.turns import Turns, resets_of_everyone
from tablelaw.language.build.watch import Watch
from tablelaw.language.build.written_steps import FIGHT_LISTS, MOMENTS, says_something
from tablelaw.language.formulas.tree import Formula, Variable
from tablelaw.language.formulas.types import YES_NO
from tablelaw.language.program import steps
from tablelaw.language.program.dice import Die, RollName
from tablelaw.language.program.fields import ACTOR, TARGET, Field
from tablelaw.language.program.model import Clock, Health
from tablelaw.language.program.naming import look_up, new_name, one_of
from tablelaw.language.program.steps import Routine, Targets
from tablelaw.language.reading.nodes import (
    Mapping,
    Node,
    Scalar,
    Sequence,
    Written,
    as_mapping,
    mapping_at,
    typed_fields,
)
from tablelaw.names import Names, spoken, suggestion, surely_meant

BuildSteps = Callable[["Routines", Routine, Scalar, tuple[Node, ...], Scope], steps.Steps]
"""Builds a routine's steps. It may come back here for the routines that they call."""

_FIELDS_OF_MOMENTS: dict[str, dict[str, dict[str, Written]]] = {
    "whose_turn": {
        "values": {"previous": {"type": "character", "about": "Who went last."}},
        "results": {"next_up": {"type": "character", "about": "Who goes now."}},
    },
    "is_hurt": {"values": {"amount": {"about": "The health that was lost."}}},
    "is_healed": {"values": {"amount": {"about": "The health that was got back."}}},
}


@immutable
class _Unbuilt:
    name: Scalar
    steps: tuple[Node, ...]
    tallies: Mapping
    withdrawn: tuple[Scalar, ...]
    scope: Scope


class Routines:
    """Declares every routine first, so that they can call each other in any order."""

    def __init__(
        self,
        declarations: Declarations,
        dice: Names[Die],
        changes: Changes,
        build_steps: BuildSteps,
        tactics: TacticsBuilder,
    ) -> None:
        self.tactics = tactics
        self._build_steps = build_steps
        self.declarations = declarations
        self.dice = dice
        self.changes = changes
        self.faults = declarations.faults
        self.rolls = Names[RollName]()
        self.actions = declarations.action_routines
        self.procedures = Names[Routine]()
        self.lists: dict[str, Routine] = {}
        """The fight's own."""
        self.skipped: list[tuple[Routine, Scalar]] = []
        self.shared: list[tuple[Routine, Scalar]] = []
        self._faulty_fields: dict[Routine, Names[Scalar]] = {}
        self._unbuilt: dict[Routine, _Unbuilt] = {}
        self.moments = {name: self._declare_moment(name) for name in MOMENTS}
        scope = Scope(declarations)
        self.watch = Watch(declarations.implied.merged.place)
        self.harm = Harm(self.watch, scope)
        at_work = self.moments["effect_at_work"]
        self.conditions = Conditions(scope, at_work, self.watch, self._declare_steps_of)
        self.costs = Costs(declarations.implied.merged.mapping("costs"), at_work)
        self.powers = Powers(
            scope, self.conditions, self.costs, self.watch, tactics, self._declare_steps_of
        )
        self.openings: dict[Routine, steps.Steps] = {}
        """What an action does before anything else: refuse, or pay."""
        self.like_powers: set[Routine] = set()
        """Actions that are powers, or are paid for, or that a fighter takes unasked."""
        self.silent: set[Routine] = set()
        """Those, but for powers, whose steps say nothing, so that the language tells of them."""
        self.prices: dict[Routine, Mapping] = {}
        self.turns: Turns
        self.health_changes: HealthChanges

    def _declare_list(self, name: str, given: Iterable[Variable], **parts: Node) -> Routine:
        """One of the fight's."""
        fight = self.declarations.implied.merged.mapping("fight")
        key = fight.key(name) or Scalar(name, fight.place)
        declared = mapping_at(key.place, steps=Sequence(fight.items(name), key.place), **parts)
        return self.declare(key, declared, given)

    def _declare_steps_of(self, effect: Scalar, prefix: str, written: Node | None) -> Routine:
        written = written or Sequence((), effect.place)
        name = routine_name(prefix, effect, written.place)
        routine = self.declare(name, mapping_at(written.place, steps=written), [ACTOR])
        giver = None
        if effect.text in self.declarations.givers:
            routine.fields["giver"] = stored_field("giver", "values", nobody(effect.place))
            giver = local(routine.fields["giver"], effect.place)
        self._as_the_holder(routine, effect, giver)
        return routine

    def _as_the_holder(
        self, routine: Routine, effect: Scalar, giver: Formula | None = None
    ) -> None:
        unbuilt = self._unbuilt[routine]
        scope = unbuilt.scope.about_an_effect(effect, local(ACTOR, routine.place), giver)
        self._unbuilt[routine] = replace(unbuilt, scope=scope)

    def _declare_moment(self, name: str) -> Moment:
        implied = self.declarations.implied
        fields = _FIELDS_OF_MOMENTS.get(name, {})
        parts = {section: typed_fields(declared) for section, declared in fields.items()}
        routine = self._declare_list(implied.spelling(name), [ACTOR], **parts)
        return Moment(routine, implied.has_steps_at(name))

    def declare_fight(self, clock: Clock, health: Health | None) -> None:
        """After the actions and procedures, and before any step is built."""
        for name in FIGHT_LISTS:
            self.lists[name] = self._declare_list(
                name, [ACTOR] if name in ("join", "alone") else []
            )
        self._require_their_parts()
        scope = Scope(self.declarations)
        self.health_changes = HealthChanges(health, scope)
        with self.faults.collecting():
            self.harm.follow(health, self.moments, self.powers.declared.values())
        self.watch.add_rounds(clock.now, resets_of_everyone("round", scope))
        self.conditions.follow(clock)
        self.watch.add((), self.harm.look_for_triggers)
        self.turns = Turns(
            scope,
            self.conditions,
            self.watch,
            self.harm,
            clock,
            self.moments,
            self.lists,
            self.procedures,
            self.build,
        )

    def declare(self, name: Scalar, declared: Mapping, given: Iterable[Variable]) -> Routine:
        routine = Routine(new_name(name), name.place, declared.text("about"))
        scope = Scope(self.declarations, rolls=RollsOfRoutine(self.rolls)).inner(*given)
        for section in ("options", "values", "results"):
            for key, node in declared.mapping(section).entries:
                with self.faults.collecting():
                    self._declare_field(routine, key, as_mapping(node), section, scope)
        self._unbuilt[routine] = _Unbuilt(
            name,
            declared.items("steps"),
            declared.mapping("tallies"),
            declared.scalars("withdraw"),
            scope,
        )
        return routine

    def declare_action(self, name: Scalar, declared: Mapping) -> None:
        action = self.declare(name, declared, (ACTOR, TARGET))
        self.actions[action.name] = action
        targets = declared.optional("targets")
        action.targets = (
            one_of(targets, get_args(Targets), "kind of target") if targets else "enemy"
        )
        aim_action(action, Scope(self.declarations))
        action.is_later = action.name in self.declarations.implied.later_names
        action.whole_sides = flag(declared, "whole_sides")
        if offered := declared.optional("offered_when"):
            action.offered = Scope(self.declarations).inner(ACTOR, TARGET).check(offered, YES_NO)
            if TARGET in action.offered.reads:
                raise error(
                    offered.place,
                    "'offered_when' is asked before there is a 'target'. To rule some out, begin "
                    "the steps with an 'if' and a 'refuse', and test the same in any 'use_when'.",
                )
        self._declare_use(action, name, declared)

    def _declare_use(self, action: Routine, name: Scalar, declared: Mapping) -> None:
        """Who can take the action, what it costs them, and when they want to."""
        actor = local(ACTOR, action.place)
        needs: list[Formula] = []
        opening: list[steps.Step] = []
        is_aimed = action.targets != "nobody" and not action.whole_sides
        on_whom: steps.Template = (" on ", local(TARGET, action.place)) if is_aimed else ()
        if power := self.powers.actions.get(action.name):
            self._as_the_holder(action, name)
            self.like_powers.add(action)
            needs.append(value_of(actor, power.held))
            refusal = steps.Refuse(action.place, (actor, f" does not have {power.title}."))
            opening += [branch(needs[0], (), (refusal,)), *self.powers.used(power, actor, on_whom)]
        elif declared.get("costs") or declared.get("use_when"):
            self.like_powers.add(action)
            if not says_something(declared.items("steps")):
                self.silent.add(action)
                takes = f" takes the {spoken(action.name)} action"
                opening.append(say(action.place, actor, takes, *on_whom, "."))
        scope = self._unbuilt[action].scope
        self.prices[action] = price = declared.mapping("costs")
        costs = self.costs.in_state(price, actor, scope)
        for condition in self.conditions.forbidding(action.name, costs, is_a_power=bool(power)):
            needs.append(negated(value_of(actor, condition.held)))
            reason = f" cannot take the {spoken(action.name)} action: {condition.title}."
            opening.append(branch(needs[-1], (), (steps.Refuse(action.place, (actor, reason)),)))
        opening += (cost.refusal(actor, spoken(action.name)) for cost in costs)
        payment = tuple(self.costs.payment(costs, actor, scope))
        self.openings[action] = (*unshown(opening), *self._credited(payment, action, declared))
        if action.offered and _can_be_told(action.offered):
            only_if = ("It is on offer only if ", action.offered, ".")
            told = steps.Lowered(action.offered.place, (), wording=only_if)
            self.openings[action] = (told, *self.openings[action])
        varying = {TARGET, *action.fields.values()}
        needs += (cost.can_be_paid for cost in costs if varying.isdisjoint(cost.amount.reads))
        if tests := [cost.can_be_paid for cost in costs if varying & cost.amount.reads]:
            action.can_pay = both(*tests)
        action.allowed = both(*needs) if needs else None
        needs += can_pay_for_anyone(action, scope)
        action.possible = both(*needs) if needs else None
        needs += self.powers.lacks_what_it_gives(declared, actor)
        needs += [action.offered] if action.offered else []
        action.offered = both(*needs) if needs else None
        if use_when := declared.optional("use_when"):
            self.tactics.use_when(action, use_when, replace(scope, rolls=None))

    def _credited(self, payment: steps.Steps, action: Routine, declared: Mapping) -> steps.Steps:
        """A price that a house rule puts on another file's action is shown as its change."""
        price = declared.mapping("costs")
        authors = self.declarations.authors
        steps_by = authors(declared.get("steps") or price)
        if payment and (priced_by := [rule for rule in authors(price) if rule not in steps_by]):
            return (steps.Changed(price.place, priced_by[-1], "before", action.name, payment),)
        return payment

    def _require_their_parts(self) -> None:
        """Whoever cannot attack cannot make a double attack either."""
        for action in self.actions.values():
            unbuilt = self._unbuilt[action]
            actor = local(ACTOR, action.place)
            if needs := needs_of_first_part(unbuilt.steps, actor, unbuilt.scope):
                action.allowed = both(*needs, *filter(None, [action.allowed]))
                action.possible = both(*needs, *filter(None, [action.possible]))
                action.offered = both(*needs, *filter(None, [action.offered]))

    def declare_procedure(self, name: Scalar, declared: Mapping) -> None:
        procedure = self.declare(name, declared, (ACTOR, TARGET))
        self.procedures[procedure.name] = procedure

    def called(self, name: Scalar) -> Routine:
        self.declarations.use("procedure", name.text)
        if name.text in self.procedures:
            return self.procedures[name.text]
        if name.text in self.actions:
            return self.actions[name.text]
        known = Names([*self.actions.items(), *self.procedures.items()])
        if self.changes.was_built(name.text):
            raise error(name.place, f"'{name.text}' is a step. To run it again, use 'redo'.")
        if meant := surely_meant(name.text, known):  # Later steps may use what it gives back.
            message = f"There is no action or procedure called '{name.text}'."
            self.faults.add([Fault(name.place, f"{message} Did you mean '{meant}'?")])
            return known[meant]
        return look_up(name, known, "action or procedure")

    def faulty_fields(self, routine: Routine) -> Names[Scalar]:
        """Those whose own fault has been reported, so that a call need not report another."""
        return self._faulty_fields.setdefault(routine, Names())

    def build_all(self) -> None:
        for routine in list(self._unbuilt):
            try:
                self.build(routine)
            except RecursionError:
                raise error(
                    routine.place,
                    f"The steps of '{routine.name}' lie too deep inside one another, counting "
                    "its calls and what house rules hook onto it. Flatten them.",
                ) from None
        self.changes.report_unapplied(self.faults)
        self.changes.report_unknown_rolls([*self.rolls, *self.dice], self.faults)
        rolls_in = cache(_rolls_in)
        steps_in = cache(_named_steps_in)
        for routine, name in self.shared:
            with self.faults.collecting():
                look_up(name, rolls_in(routine), f"roll in '{routine.name}'")
        for routine, name in self.skipped:
            with self.faults.collecting():
                if name.text not in steps_in(routine) and not self.changes.was_lost(name.text):
                    advice = suggestion(name.text, steps_in(routine))
                    raise error(name.place, f"'{routine.name}' has no step '{name.text}'.{advice}")

    def build(self, routine: Routine) -> None:
        """Does nothing if it is built, or is being built further up."""
        if (unbuilt := self._unbuilt.pop(routine, None)) is None:
            return
        scope = unbuilt.scope
        with self.faults.collecting():
            routine.steps = self._build_steps(self, routine, unbuilt.name, unbuilt.steps, scope)
        for name, written in unbuilt.tallies.entries:
            with self.faults.collecting():
                routine.tallies[new_name(name)] = check_tally(written, scope)
        for name in unbuilt.withdrawn:
            with self.faults.collecting():
                results = Names((field.name, field) for field in routine.handed_back)
                routine.withdrawn.add(look_up(name, results, f"result of '{routine.name}'"))
        assert scope.rolls is not None
        scope.rolls.report_unmade(self.faults)
        routine.rolls = frozenset(scope.rolls.made.values())

    def reached_from(self, block: steps.Steps) -> list[Routine]:
        """All that it calls, directly or not, each built. What the watch sets off is left out."""
        reached = list(dict.fromkeys(steps.calls_in(block)))
        for routine in (each for each in reached if each is not self.watch.routine):
            self.build(routine)
            reached += (each for each in steps.calls_in(routine.steps) if each not in reached)
        return reached

    def _declare_field(
        self, routine: Routine, name: Scalar, declared: Mapping, section: str, scope: Scope
    ) -> None:
        if name.text in scope.own:
            raise error(name.place, f"'{routine.name}' already has a '{name.text}'.")
        field = None
        try:
            field = declare_field(
                name, declared, section, self.declarations.vocabulary, scope.check
            )
        finally:
            scope.own[new_name(name)] = field
            if field is None:
                self.faulty_fields(routine)[new_name(name)] = name
        field.house_rules = self.declarations.authors(declared)
        routine.fields[field.name] = field


def _can_be_told(test: Formula) -> bool:
    is_hidden = any(isinstance(read, Field) and read.hidden for read in test.reads)
    return bool(test.reads) and not is_hidden


def _rolls_in(routine: Routine) -> Names[RollName]:
    return Names((roll.name, roll) for roll in routine.rolls)


def _named_steps_in(routine: Routine) -> Names[steps.Named]:
    return Names(
        (named.name, named) for named in steps.walk(routine.steps) if isinstance(named, steps.Named)
    )
