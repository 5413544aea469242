"""Actions, procedures and the fight's step lists."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import get_args

from tablelaw.faults import Fault, Faults, error
from tablelaw.language.build.assignments import check_tally
from tablelaw.language.build.changes import Changes
from tablelaw.language.build.declarations import Declarations
from tablelaw.language.build.fields import declare_field, flag
from tablelaw.language.build.scope import RollsOfRoutine, Scope
from tablelaw.language.build.synthetic import compare, local
from tablelaw.language.build.tactics import TacticsBuilder
from tablelaw.language.formulas.tree import Constant, Formula, Variable
from tablelaw.language.formulas.types import YES_NO
from tablelaw.language.program import steps
from tablelaw.language.program.dice import Die, RollName
from tablelaw.language.program.fields import ACTOR, TARGET
from tablelaw.language.program.naming import look_up, new_name, one_of
from tablelaw.language.program.steps import Routine, Targets
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, as_mapping
from tablelaw.names import Names, suggestion, surely_meant

BuildSteps = Callable[["Routines", Routine, Scalar, tuple[Node, ...], Scope], steps.Steps]
"""Builds a routine's steps. It may come back here for the routines that they call."""


@dataclass(frozen=True)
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
        faults: Faults,
        build_steps: BuildSteps,
        tactics: TacticsBuilder,
    ) -> None:
        self.tactics = tactics
        self._build_steps = build_steps
        self.declarations = declarations
        self.dice = dice
        self.changes = changes
        self.faults = faults
        self.rolls = Names[RollName]()
        self.actions = Names[Routine]()
        self.procedures = Names[Routine]()
        self.skipped: list[tuple[Routine, Scalar]] = []
        self.shared: list[tuple[Routine, Scalar]] = []
        self._faulty_fields: dict[Routine, Names[Scalar]] = {}
        self._unbuilt: dict[Routine, _Unbuilt] = {}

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
        action.can_target = self._can_target(action)
        action.whole_sides = flag(declared, "whole_sides")
        if offered := declared.optional("offered_when"):
            action.offered = Scope(self.declarations).inner(ACTOR).check(offered, YES_NO)

    def _can_target(self, action: Routine) -> Formula:
        if action.targets in ("anyone", "nobody"):
            return Constant(YES_NO, action.place, action.targets == "anyone", "")
        scope = Scope(self.declarations)
        own, theirs = (
            scope.member(local(role, action.place), "side", action.place)
            for role in (ACTOR, TARGET)
        )
        assert own and theirs
        return compare(theirs, "==" if action.targets == "ally" else "!=", own)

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
        self.changes.report_unknown_rolls(
            Names((known, known) for known in (*self.rolls, *self.dice)), self.faults
        )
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


def _rolls_in(routine: Routine) -> Names[RollName]:
    return Names((roll.name, roll) for roll in routine.rolls)


def _named_steps_in(routine: Routine) -> Names[steps.Named]:
    return Names(
        (named.name, named) for named in steps.walk(routine.steps) if isinstance(named, steps.Named)
    )
