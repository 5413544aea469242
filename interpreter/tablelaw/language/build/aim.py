"""Picking a target: for an action, or for a power or a condition that answers a moment."""

from dataclasses import replace
from functools import partial
from typing import get_args

from tablelaw.immutable import immutable
from tablelaw.language.build.assignments import formula_at
from tablelaw.language.build.changes import Change
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.sides import has_left, on_one_side
from tablelaw.language.build.synthetic import (
    both,
    compare,
    conditional,
    is_somebody,
    local,
    negated,
    no,
    number,
    over_everyone,
    someone,
    yes,
)
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import GroupFunction
from tablelaw.language.formulas.tree import Formula, Variable, is_constant
from tablelaw.language.formulas.types import YES_NO
from tablelaw.language.program import steps
from tablelaw.language.program.effects import Effect
from tablelaw.language.program.fields import ACTOR, TARGET, is_state
from tablelaw.language.program.naming import one_of
from tablelaw.language.program.steps import Routine, Targets


def aim_action(action: Routine, scope: Scope) -> None:
    """Says whom it can be taken on, and whom it goes to when nobody is named."""
    place = action.place
    actor = local(ACTOR, place)
    target = local(TARGET, place)

    def preference(who: Formula) -> Formula:
        last, middle, first = (number(rank, place) for rank in range(3))
        of_the_others = conditional(scope.known(who, "out"), middle, first)
        return conditional(compare(who, "==", actor), last, of_the_others)

    action.can_target = _suits(action, target, scope)
    is_open = partial(is_open_to, action, scope=scope)
    action.is_open_to = is_open(target)
    another = over_everyone(GroupFunction.WITH_HIGHEST, place, is_open, preference)
    action.aim = conditional(both(is_somebody(target), action.can_target), target, another)


def is_open_to(action: Routine, who: Formula, scope: Scope) -> Formula:
    """Whether the actor could pick them for it. Only an ally can be picked when they are out."""
    suits = _suits(action, who, scope)
    return suits if action.targets == "ally" else both(suits, negated(scope.known(who, "out")))


def _suits(action: Routine, who: Formula, scope: Scope) -> Formula:
    place = action.place
    if action.targets in ("anyone", "nobody"):
        return yes(place) if action.targets == "anyone" else no(place)
    is_an_ally = on_one_side(who, local(ACTOR, place), scope)
    return is_an_ally if action.targets == "ally" else negated(is_an_ally)


@immutable
class Aim:
    """A moment with `targets`. Its `when` and `use_when` are asked of each possible target."""

    scope: Scope
    """Here `target` is whom the holder picks."""
    target: Variable
    group: tree.Group
    among: Formula
    """Whether the target is in that group, and can be picked at all."""
    when: Formula
    """As it was written, or else all that `among` asks beyond the group."""
    wanted: Formula

    @staticmethod
    def of(change: Change, holder: Formula, scope: Scope) -> "Aim | None":
        assert change.written is not None
        written = change.written.optional("targets")
        kind = one_of(written, get_args(Targets), "kind of target") if written else "nobody"
        if not written or kind == "nobody":
            return None
        target = someone("target", written.place)
        scope = scope.inner(target.variable)
        stands = negated(scope.known(target, "out"))
        can_leave = scope.declarations.implied.has_left
        is_there = negated(has_left(target, scope)) if can_leave else yes(written.place)
        is_an_ally = on_one_side(target, holder, scope)
        is_open = stands if kind == "enemy" else is_there
        group, among = {
            "enemy": (tree.Group("enemies", holder), both(negated(is_an_ally), is_open)),
            "ally": (tree.Group("side", scope.known(holder, "side")), both(is_an_ally, is_open)),
            "anyone": (tree.Group(), is_open),
        }[kind]
        when = scope.check(change.when, YES_NO) if change.when else is_open
        is_for_the_fallen = change.when and asks_about_health(when, stands)
        wanted = formula_at(change.written, "use_when", scope, YES_NO)
        wanted = wanted or (yes(written.place) if is_for_the_fallen else stands)
        return Aim(scope, target.variable, group, among, when, wanted)

    @property
    def has_a_target(self) -> Formula | None:
        """None if anyone in the group will do, since the holder is then among them."""
        return self._over(GroupFunction.ANY, self.when) if self._narrowed_by else None

    @property
    def _narrowed_by(self) -> Formula | None:
        is_any = is_constant(self.when, True) and self.group.kind != "enemies"
        return None if is_any else self.when

    @property
    def is_wanted(self) -> Formula:
        return self._over(GroupFunction.ANY, both(self.when, self.wanted))

    def choice(self, effect: Effect, holder: Formula) -> steps.Choose:
        place = effect.place
        zero, one, two = (number(rank, place) for rank in range(3))
        rank = conditional(self.when, conditional(self.wanted, two, one), zero)
        first = self._over(GroupFunction.WITH_HIGHEST, rank)
        question = (f"Use {effect.title} on whom?",)
        fits = both(is_somebody(local(self.target, place)), self.among, self.when)
        group = replace(self.group, where=self._narrowed_by)
        name = f"{effect.name}_target"
        return steps.Choose(place, name, self.target, holder, question, first, fits, group=group)

    def _over(self, function: GroupFunction, value: Formula) -> Formula:
        gives = function.value.gives or value.type
        return tree.OverGroup(
            gives, value.place, function, self.target, self.among, value, self.group
        )


def asks_about_health(test: Formula, out: Formula) -> bool:
    """Then it has its own say about those who are out."""
    return any(map(is_state, test.reads & out.reads))
