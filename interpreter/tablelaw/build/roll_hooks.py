"""Wraps a roll in what house rules hook onto every roll of its name or of its die.

The roll's numbers become values that the hooks can read and set, and the roll then uses those.
"""

from collections.abc import Callable
from dataclasses import replace

from tablelaw.build.changes import Change, Changes
from tablelaw.build.scope import THIS_ROLL, Scope
from tablelaw.build.unwritten import let, local, number
from tablelaw.formulas.tree import Arithmetic, Formula, Local, Variable
from tablelaw.formulas.types import CHARACTER, WHOLE, YES_NO, Type
from tablelaw.names import Names, fold
from tablelaw.program import steps
from tablelaw.program.dice import Handful
from tablelaw.program.steps import Roll, Step
from tablelaw.read.nodes import as_scalar


class RollHooker:
    def __init__(
        self,
        changes: Changes,
        build_change: Callable[[Change, Scope], Step],
        earlier: Names[steps.Named],
    ) -> None:
        """`earlier` holds the steps that `redo` can name."""
        self._changes, self._build_change, self._earlier = changes, build_change, earlier
        self._under_way: list[Change] = []

    def hooked(self, roll: Roll, scope: Scope) -> Step:
        # A hook never reaches the rolls that it makes itself, or that its fellows make.
        reaching = self._changes.on_roll(roll.name.name, (it.die.name for it in roll.handfuls))
        hooks = [it for it in reaching if it not in self._under_way]
        if not hooks:
            return roll
        outer, self._under_way = self._under_way, [*self._under_way, *hooks]
        try:
            return self._wrapped(roll, hooks, replace(scope.inner(), hooked_roll=roll.name.name))
        finally:
            self._under_way = outer

    def _wrapped(self, roll: Roll, hooks: list[Change], scope: Scope) -> Step:
        scopes = [scope.inner() for _ in roll.handfuls]
        lets, thrown = _opened_up(roll, scope, scopes)
        # A hook names the numbers of one handful, but a `redo` in it throws them all.
        numbers = (variable for step in lets for variable in steps.values_written_by(step))
        unnamed = (*scope.unnamed, *numbers)
        scopes = [replace(own, unnamed=unnamed) for own in scopes]
        scope.own["extra_score"] = extra = Variable("extra_score", WHOLE)

        def seen_by(change: Change) -> list[Scope]:
            """A hook on a die sees the handfuls of that die, and a hook on a roll its first."""
            target = fold(change.target.text)
            if target == fold(roll.name.name):
                return scopes[:1]
            pairs = zip(roll.handfuls, scopes, strict=True)
            return [own for handful, own in pairs if fold(handful.die.name) == target]

        before = [
            self._build_change(change, own)
            for change in hooks
            if change.verb == "before_roll"
            for own in seen_by(change)
        ]
        made: Step = thrown
        for change in (it for it in hooks if it.verb == "replace_roll"):
            made = _replaced(change, made, thrown, seen_by(change)[0])
        this_roll = steps.Named(roll.place, THIS_ROLL, "", "", None, (made,))
        if any(extra in steps.values_written_by(it) for it in steps.walk(before)):
            this_roll = replace(this_roll, steps=(made, _added(extra, roll)))
        lets.append(let(extra, number(0, roll.place)))
        scope.own["score"] = roll.name.score
        for change in (it for it in hooks if it.verb == "after_roll"):
            # As with a step, a hook that redoes the roll gets it as far as that hook.
            self._earlier[THIS_ROLL] = this_roll
            this_roll = replace(
                this_roll, steps=(*this_roll.steps, self._build_change(change, seen_by(change)[0]))
            )
        self._earlier.pop(THIS_ROLL, None)
        return steps.HookedRoll(roll.place, roll.name, (*lets, *before, *this_roll.steps), roll)


def _opened_up(roll: Roll, scope: Scope, scopes: list[Scope]) -> tuple[list[Step], Roll]:
    """Steps that name each handful's numbers in its scope, and the roll that reads them back."""
    lets: list[Step] = []

    def named(name: str, of_type: Type, value: Formula, where: Scope) -> Formula:
        where.own[name] = variable = Variable(name, of_type)
        lets.append(steps.Let(roll.place, variable, value, explained=name == "dice"))
        return Local(of_type, value.place, variable)

    def opened(handful: Handful, own: Scope) -> Handful:
        die, dice, sides, given = handful
        inputs = zip(die.inputs.values(), given, strict=True)
        return Handful(
            die,
            named("dice", WHOLE, dice, own),
            named("sides", WHOLE, sides, own),
            tuple(named(field.name, field.type, value, own) for field, value in inputs),
        )

    by = named("roller", CHARACTER, roll.by, scope)
    return lets, replace(roll, by=by, handfuls=tuple(map(opened, roll.handfuls, scopes)))


def _added(extra: Variable, roll: Roll) -> Step:
    score = local(roll.name.score, roll.place)
    total = Arithmetic(WHOLE, roll.place, score, (("+", local(extra, roll.place)),))
    return steps.Set(roll.place, score, total, verb="add")


def _replaced(change: Change, otherwise: Step, roll: Roll, scope: Scope) -> Step:
    value = scope.check(as_scalar(change.steps[0]), WHOLE)
    score = steps.Score(value.place, roll.name, roll.by, value)
    instead = steps.Changed(
        change.target.place, change.rule.name, change.verb, roll.name.name, (score,)
    )
    if change.when is None:
        return instead
    return steps.Branch(
        change.when.place, scope.check(change.when, YES_NO), (instead,), (otherwise,)
    )
