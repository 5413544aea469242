"""A routine's step list, with the house rules' changes in it, to checked steps."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import get_args

from tablelaw.build.assignments import build_choose, build_let, build_set, check_value, included
from tablelaw.build.changes import Change, Hooks
from tablelaw.build.fields import flag
from tablelaw.build.redo import build_redo
from tablelaw.build.rolls import build_roll
from tablelaw.build.routines import Routines
from tablelaw.build.scope import Scope
from tablelaw.build.templates import build_template
from tablelaw.faults import Place, error
from tablelaw.formulas import tree
from tablelaw.formulas.check import require
from tablelaw.formulas.functions import Function
from tablelaw.formulas.tree import Formula, Variable
from tablelaw.formulas.types import CHARACTER, DECIMAL, NOBODY, SIDE, WHOLE, YES_NO, Basic, Type
from tablelaw.names import Names, fold
from tablelaw.program import steps
from tablelaw.program.fields import Field
from tablelaw.program.naming import look_up, new_name, one_of, short_text
from tablelaw.program.steps import Routine, Step, Steps
from tablelaw.read.nodes import Mapping, Node, Scalar, as_mapping, is_blank

_KINDS = (
    *("step", "let", "set", "add", "roll", "if", "say"),
    *("for_each", "repeat", "choose", "do", "redo", "refuse", "act", "end"),
)


def build_steps(
    routines: Routines, routine: Routine, name: Scalar, own: tuple[Node, ...], scope: Scope
) -> Steps:
    return StepBuilder(routines, routine).build(name, own, scope)


class StepBuilder:
    def __init__(self, routines: Routines, routine: Routine) -> None:
        self._routines = routines
        self._routine = routine
        self._faults = routines.faults
        self._earlier = Names[steps.Named]()

    def build(self, name: Scalar, own: tuple[Node, ...], scope: Scope) -> Steps:
        hooks = self._routines.changes.at(name, own)
        body = self._up_to_after(hooks, own, scope)
        after = [self._change(change, scope) for change in hooks.after]
        return (steps.Stoppable(name.place, body), *after) if after else body

    def _up_to_after(self, hooks: Hooks, own: tuple[Node, ...], scope: Scope) -> Steps:
        """What is hooked on before a named step, and then its own steps or their replacement."""
        return (
            *(self._change(change, scope) for change in hooks.before),
            *([self._change(hooks.instead, scope)] if hooks.instead else self._block(own, scope)),
        )

    def _change(self, change: Change, scope: Scope) -> Step:
        body = self._block(_unwrapped(change), scope)
        name = change.target
        return steps.Changed(name.place, change.rule.name, change.verb, new_name(name), body)

    def _block(self, written: Iterable[Node], outer: Scope) -> Steps:
        scope = outer.inner()
        built: list[Step] = []
        for node in written:
            with self._faults.collecting():
                built += () if is_blank(node) else self._step(node, scope)
        return tuple(built)

    def _step(self, node: Node, scope: Scope) -> Iterable[Step]:
        if isinstance(node, Scalar):
            word = one_of(node, ("stop", "settle"), "one-word step")
            return [steps.Stop(node.place) if word == "stop" else steps.Settle(node.place)]
        step = as_mapping(node)
        kind = next((kind for kind in _KINDS if step.key(kind)), None)
        match kind:
            case "step":
                return [self._named(step, scope)]
            case "let":
                return build_let(step, scope, self._faults)
            case "set" | "add":
                return build_set(step, kind, scope, self._faults)
            case "roll":
                return [build_roll(step, scope, self._routines.dice, self._by(step, scope))]
            case "if":
                return self._branch(step, scope)
            case "say":
                return [steps.Say(step.place, build_template(step.scalar("say"), scope))]
            case "for_each":
                return [self._for_each(step, scope)]
            case "repeat":
                return self._repeat(step, scope)
            case "choose":
                return build_choose(step, scope, self._by(step, scope))
            case "do":
                return self._do(step, scope)
            case "redo":
                return [build_redo(step, self._earlier, scope)]
            case "refuse":
                return [steps.Refuse(step.place, build_template(step.scalar("refuse"), scope))]
            case "act":
                return [self._act(step, scope)]
            case "end":
                return [_end(step, scope)]
        raise error(step.place, f"A step starts with one of: {', '.join(_KINDS)}.")

    def _by(self, step: Mapping, scope: Scope) -> Formula:
        """Goes on past a fault, since later steps need the name that this step makes."""
        with self._faults.collecting():
            return _who(step, "by", scope)
        return _nobody(step.place)

    def _named(self, step: Mapping, scope: Scope) -> Step:
        name, own = step.scalar("step"), step.items("steps")
        hooks = self._routines.changes.at(name, own)
        body, when = self._up_to_after(hooks, own, scope), None
        with self._faults.collecting():
            when = _optional(step, "when", scope, YES_NO)
        title, about = short_text(step.optional("title")), step.text("about")
        named = steps.Named(name.place, new_name(name), title, about, when, body)
        for change in hooks.after:
            # A hook that redoes its own step gets the step as far as that hook, and so no loop.
            self._earlier[named.name] = named
            named = replace(named, steps=(*named.steps, self._change(change, scope)))
        self._earlier[named.name] = named
        return named

    def _branch(self, step: Mapping, scope: Scope) -> Iterable[Step]:
        test = None
        with self._faults.collecting():
            test = scope.check(step.scalar("if"), YES_NO)
        then, otherwise = (self._block(step.items(key), scope) for key in ("then", "else"))
        return [steps.Branch(step.place, test, then, otherwise)] if test else []

    def _for_each(self, step: Mapping, scope: Scope) -> Step:
        each = Variable(new_name(step.scalar("for_each")), CHARACTER)
        inside = scope.inner(each)
        body = self._block(step.items("steps"), inside)
        order = _optional(step, "highest_first", inside, DECIMAL)
        if lowest := _optional(step, "lowest_first", inside, DECIMAL):
            if order:
                raise error(lowest.place, "Give either highest_first or lowest_first, not both.")
            order = tree.Call(lowest.type, lowest.place, Function.NEGATIVE, (lowest,))
        return steps.ForEach(step.place, each, included(step, scope, each), order, body)

    def _repeat(self, step: Mapping, scope: Scope) -> Iterable[Step]:
        body = self._block(step.items("repeat"), scope)
        until = _optional(step, "until", scope, YES_NO)
        times = _optional(step, "times", scope, WHOLE)
        if until is None and times is None:
            raise error(step.place, "Say when this stops repeating, with 'until' or 'times'.")
        return [steps.Repeat(step.place, until, times, body)]

    def _do(self, step: Mapping, scope: Scope) -> Iterator[Step]:
        assert scope.rolls is not None
        called = self._routines.called(step.scalar("do"))
        self._routines.skipped += [(called, name) for name in step.scalars("skip")]
        self._routines.shared += [(called, name) for name in step.scalars("same_roll")]
        inputs = []
        for name, written in step.mapping("with").entries:
            with self._faults.collecting():
                if name.text in self._routines.faulty_fields(called):
                    continue
                field = look_up(name, called.fields, f"option or value of '{called.name}'")
                inputs.append((field, check_value(written, scope, field.type)))
        if flag(step, "same_options"):
            inputs = [*self._shared_options(called, scope, step.place), *inputs]
        outputs = tuple(self._outputs(step, called, scope))
        at_once = [it for name in step.scalars("at_once") for it in _deferred_fields(name, scope)]
        yield steps.Do(
            step.place,
            called,
            _who(step, "actor", scope, "actor"),
            _who(step, "target", scope, "target"),
            tuple(inputs),
            outputs,
            frozenset(fold(name.text) for name in step.scalars("skip")),
            frozenset(scope.rolls.make(name) for name in step.scalars("same_roll")),
            frozenset(at_once),
        )

    def _shared_options(
        self, called: Routine, scope: Scope, place: Place
    ) -> Iterator[tuple[Field, Formula]]:
        scope.expand(len(called.fields), place)
        for option in called.options:
            own = self._routine.fields.setdefault(option.name, option)
            yield option, require(tree.Local(own.type, place, own), option.type)

    def _outputs(self, step: Mapping, called: Routine, scope: Scope) -> Iterator[steps.Output]:
        prefix, reports = step.optional("as"), flag(step, "report")
        if prefix is None and not reports:
            return
        self._routines.build(called)  # It may gain results from the calls that it reports.
        scope.expand(len(called.fields), step.place)
        for faulty in self._routines.faulty_fields(called):
            scope.own[f"{new_name(prefix)}_{faulty}" if prefix else faulty] = None
        for result in called.results:
            name = f"{new_name(prefix)}_{result.name}" if prefix else result.name
            kept = self._reported(result, name, step.place) if reports else None
            scope.own[name] = variable = kept or Variable(name, result.type)
            yield steps.Output(result, variable, is_new=kept is None)

    def _reported(self, result: Field, name: str, place: Place) -> Field:
        default = result.default
        if not isinstance(default, tree.Constant):
            first = self._routines.declarations.vocabulary.blank(result.type, place)
            default = tree.Constant(result.type, place, first, "")
        own = self._routine.fields.setdefault(name, replace(result, name=name, default=default))
        if own.type != result.type:
            raise error(place, f"'{name}' is {own.type} here, but this call gives {result.type}.")
        return own

    def _act(self, step: Mapping, scope: Scope) -> Step:
        actions = self._routines.action_words
        action = _optional(step, "action", scope, actions)
        action = action or scope.word(actions.words[0], step.place, actions)
        assert action is not None
        actor = scope.check(step.scalar("act"), CHARACTER)
        return steps.Act(step.place, actor, action, _who(step, "target", scope, "target"))


def _optional(step: Mapping, key: str, scope: Scope, wanted: Type) -> Formula | None:
    written = step.optional(key)
    return check_value(written, scope, wanted) if written else None


def _who(step: Mapping, key: str, scope: Scope, usually: str = "actor") -> Formula:
    """The character given, or else the one who goes by the usual name here, or else nobody."""
    found = _optional(step, key, scope, CHARACTER) or scope.value(usually, step.place)
    return found if found and found.type in (CHARACTER, Basic.NOBODY) else _nobody(step.place)


def _deferred_fields(name: Scalar, scope: Scope) -> list[str]:
    """One field, or those that a list of words names."""
    deferred, lists = scope.declarations.deferred, scope.declarations.vocabulary.lists
    if name.text in lists and name.text not in deferred:
        return [deferred[word] for word in lists[name.text].words if word in deferred]
    return [look_up(name, deferred, "deferred state")]


def _nobody(place: Place) -> Formula:
    return tree.Constant(Basic.NOBODY, place, NOBODY, "nobody")


def _end(step: Mapping, scope: Scope) -> Step:
    ending: steps.Ending = one_of(step.scalar("end"), get_args(steps.Ending), "ending")
    winner = _optional(step, "winner", scope, SIDE)
    if (ending == "victory") != (winner is not None):
        raise error(
            step.place, "A victory, and only a victory, has a winner: 'winner: actor.side'."
        )
    return steps.End(step.place, ending, winner or _nobody(step.place))


def _unwrapped(change: Change) -> tuple[Node, ...]:
    """A replacement pasted in whole, name and all, means just its steps."""
    match change.steps:
        case (Mapping() as only,) if fold(only.text("step")) == fold(change.target.text):
            return only.items("steps") if change.verb == "replace" else change.steps
    return change.steps
