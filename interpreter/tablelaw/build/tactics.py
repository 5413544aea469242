"""Tactics to steps: one procedure for actions and targets, and a few steps before each choice."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from tablelaw.build import unwritten
from tablelaw.build.assignments import check_value
from tablelaw.build.declarations import Declarations
from tablelaw.build.scope import Scope
from tablelaw.build.tactic_routine import TacticRoutine
from tablelaw.faults import Fault, Faults, Place, error
from tablelaw.formulas.functions import Function
from tablelaw.formulas.tree import Call, Conditional, Formula, Trait, Variable
from tablelaw.formulas.types import CHARACTER, WHOLE, YES_NO
from tablelaw.names import Names, fold, nearest
from tablelaw.program import steps
from tablelaw.program.fields import Field
from tablelaw.program.naming import new_name
from tablelaw.program.steps import Act, Choose, Routine, Step
from tablelaw.program.tactics import Tactic, Tactics
from tablelaw.read.nodes import Mapping, Node, as_mapping, is_blank

OWN = "their own"
_NEAR_MISS = 0.8


def own_tactics(encounter: Mapping) -> tuple[Mapping, ...]:
    """Those that an encounter or an example writes out. They become part of its program."""
    given = encounter.mapping("tactics")
    found = (item for who, _ in given.entries for item in given.items(who.text))
    return tuple(dict.fromkeys(item for item in found if isinstance(item, Mapping)))


class TacticsBuilder:
    def __init__(
        self, declared: Mapping, own: Sequence[Mapping], declarations: Declarations, faults: Faults
    ) -> None:
        self._place, self._faults = declared.place, faults
        self._in_use = unwritten.sheet_field("follows tactics", YES_NO, self._place)
        self._target = unwritten.sheet_field("tactic for the target", WHOLE, self._place)
        self._action = unwritten.sheet_field("tactic for the action", WHOLE, self._place)
        self._choices = Names[Field]()
        self._asked = Names[str]()
        self._written: dict[Tactic, Mapping] = {}
        self._named = Names[Tactic]()
        for name, node in declared.entries:
            with faults.collecting():
                self._named[new_name(name)] = self._declare(
                    new_name(name), as_mapping(node), name.place
                )
        self._own: dict[Node, Tactic] = {}
        for lines in own:
            with faults.collecting():
                self._own[lines] = self._declare(OWN, lines, lines.place)
        self._routine = TacticRoutine(declarations, self._place, faults) if self._written else None

    def before_act(self, act: Act) -> Step:
        if self._routine is None:
            return act
        place, (action, whom) = act.place, self._routine.routine.results
        chosen, picked = Variable("action", action.type), Variable("target", CHARACTER)
        outputs = (steps.Output(action, chosen, False), steps.Output(whom, picked, False))
        nothing = frozenset[Any]()
        call = steps.Do(
            place,
            self._routine.routine,
            act.actor,
            act.target,
            ((action, act.action),),
            outputs,
            nothing,
            nothing,
            nothing,
        )
        follows = Trait(YES_NO, place, self._in_use, act.actor)
        tactical = replace(
            act,
            action=Conditional(
                action.type, place, follows, unwritten.local(chosen, place), act.action
            ),
            target=Conditional(
                CHARACTER, place, follows, unwritten.local(picked, place), act.target
            ),
        )
        lets = (unwritten.let(chosen, action.default), unwritten.let(picked, whom.default))
        plan = unwritten.branch(unwritten.both(unwritten.is_somebody(act.actor), follows), (call,))
        return steps.WithTactics(place, (*lets, plan, tactical), act)

    def before_choice(self, choose: Choose, scope: Scope) -> Step:
        """In a tactic's answer, the choice's own name stands for the usual one."""
        self._asked[choose.name] = choose.name
        if (field := self._choices.get(choose.name)) is None:
            return choose
        place, with_answer = choose.place, scope.inner(choose.answer)
        answer = unwritten.local(choose.answer, place)
        usual = Variable("usual answer", choose.answer.type)
        ways = []
        for tactic, written in self._written.items():
            if field in tactic.parts:
                text = Names((name.text, it) for name, it in written.mapping("choices").entries)[
                    choose.name
                ]
                value = _brought_into_range(check_value(text, with_answer, answer.type), choose)
                is_followed = unwritten.follows(
                    Trait(WHOLE, place, field, choose.by), tactic.number
                )
                keep = unwritten.branch(
                    choose.allowed, (steps.Set(place, unwritten.local(usual, place), answer),)
                )
                ways.append(
                    unwritten.branch(
                        is_followed,
                        (
                            unwritten.let(choose.answer, unwritten.local(usual, place)),
                            unwritten.let(choose.answer, value),
                            keep,
                        ),
                    )
                )
        consider = unwritten.branch(unwritten.is_somebody(choose.by), tuple(ways))
        tactical = replace(choose, default=unwritten.local(usual, place))
        return steps.WithTactics(
            place, (unwritten.let(usual, choose.default), consider, tactical), choose
        )

    def finish(self, actions: Names[Routine]) -> Tactics:
        """Once every routine is built, so that all the choices are known."""
        self._faults.add(self._unknown_choices())
        fields = (self._in_use, self._target, self._action, *self._choices.values())
        if self._routine is None:
            return Tactics(self._named, self._own, self._in_use, (), None)
        self._routine.build(self._written, self._target, self._action, actions)
        fields += (self._routine.last_target,)
        return Tactics(self._named, self._own, self._in_use, fields, self._routine.routine)

    def _declare(self, name: str, written: Mapping, place: Place) -> Tactic:
        parts = [self._target] * bool(written.get("target")) + [self._action] * bool(
            written.get("actions")
        )
        for choice, answer in written.mapping("choices").entries:
            if not is_blank(answer):
                new = unwritten.sheet_field(f"tactic for {choice.text}", WHOLE, self._place)
                parts.append(self._choices.setdefault(choice.text, new))
        if not parts:
            raise error(
                place, "This tactic decides nothing. Give it 'target', 'actions' or 'choices'."
            )
        for key in ("ties", "keep_target"):
            if (idle := written.get(key)) and self._target not in parts:
                raise error(idle.place, f"'{key}' needs a 'target' in the same tactic.")
        number = len(self._written) + 1
        tactic = Tactic(
            name,
            written.text("about"),
            number,
            tuple(parts),
            parts == [self._target],
            fold(written.text("ties")) == "random",
        )
        self._written[tactic] = written
        return tactic

    def _unknown_choices(self) -> Iterator[Fault]:
        """One that is like no other may belong to a house rule that is not in force just now."""
        for written in self._written.values():
            for name, _ in written.mapping("choices").entries:
                if name.text in self._asked:
                    continue
                message = f"These rules have no choice called '{name.text}'"
                if meant := nearest(name.text, self._asked, _NEAR_MISS):
                    yield Fault(name.place, f"{message}. Did you mean '{meant}'?")
                else:
                    yield Fault(name.place, f"{message}, so this changes nothing.", "warning")


def _brought_into_range(value: Formula, choose: Choose) -> Formula:
    for function, bound in ((Function.MAX, choose.minimum), (Function.MIN, choose.maximum)):
        if bound:
            value = Call(WHOLE, value.place, function, (value, bound))
    return value
