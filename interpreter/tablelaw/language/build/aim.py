"""Picking a target for a power or a condition that answers a moment."""

from dataclasses import replace
from typing import get_args

from tablelaw.immutable import immutable
from tablelaw.language.build.assignments import formula_at
from tablelaw.language.build.changes import Change
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.sides import has_fallen, on_one_side
from tablelaw.language.build.synthetic import (
    both,
    conditional,
    either,
    negated,
    number,
    someone,
    yes,
)
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import GroupFunction
from tablelaw.language.formulas.tree import Formula, Variable
from tablelaw.language.formulas.types import YES_NO
from tablelaw.language.program import steps
from tablelaw.language.program.effects import Effect
from tablelaw.language.program.fields import is_state
from tablelaw.language.program.naming import one_of
from tablelaw.language.program.steps import Targets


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
        is_there = either(stands, has_fallen(target, scope))
        is_an_ally = on_one_side(target, holder, scope)
        group, among = {
            "enemy": (tree.Group("enemies", holder), both(negated(is_an_ally), stands)),
            "ally": (tree.Group("side", scope.known(holder, "side")), both(is_an_ally, is_there)),
            "anyone": (tree.Group(), is_there),
        }[kind]
        when = scope.check(change.when, YES_NO) if change.when else among
        is_for_the_fallen = change.when and asks_about_health(when, stands)
        wanted = formula_at(change.written, "use_when", scope, YES_NO)
        wanted = wanted or (yes(written.place) if is_for_the_fallen else stands)
        return Aim(scope, target.variable, group, among, when, wanted)

    @property
    def has_a_target(self) -> Formula:
        return self._over(GroupFunction.ANY, self.when)

    @property
    def is_wanted(self) -> Formula:
        return self._over(GroupFunction.ANY, both(self.when, self.wanted))

    def choice(self, effect: Effect, holder: Formula) -> steps.Choose:
        place = effect.place
        zero, one, two = (number(rank, place) for rank in range(3))
        rank = conditional(self.when, conditional(self.wanted, two, one), zero)
        first = self._over(GroupFunction.WITH_HIGHEST, rank)
        question = (f"Use {effect.title} on whom?",)
        fits = both(self.among, self.when)
        group = replace(self.group, where=self.when)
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
