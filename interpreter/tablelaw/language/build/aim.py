"""Picking a target for a power or a condition that answers a moment."""

from dataclasses import dataclass
from typing import get_args

from tablelaw.language.build.assignments import formula_at
from tablelaw.language.build.changes import Change
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.sides import on_one_side
from tablelaw.language.build.synthetic import both, conditional, negated, number, someone, yes
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import GroupFunction
from tablelaw.language.formulas.tree import Formula, Variable
from tablelaw.language.formulas.types import YES_NO
from tablelaw.language.program import steps
from tablelaw.language.program.effects import Effect
from tablelaw.language.program.naming import one_of
from tablelaw.language.program.steps import Targets


@dataclass(frozen=True)
class Aim:
    """A moment with `targets`. Its `when` and `use_when` are asked of each possible target."""

    scope: Scope
    """Here `target` is whom the holder picks."""
    target: Variable
    group: tree.Group
    fits: Formula
    wanted: Formula

    @staticmethod
    def of(change: Change, holder: Formula, scope: Scope) -> "Aim | None":
        assert change.written is not None
        written = change.written.optional("targets")
        if (
            not written
            or (kind := one_of(written, get_args(Targets), "kind of target")) == "nobody"
        ):
            return None
        target = someone("target", written.place)
        scope = scope.inner(target.variable)
        tests = [scope.check(change.when, YES_NO)] if change.when else []
        where = tests[0] if tests else None
        group = tree.Group(where=where)
        if kind == "ally":
            tests.insert(0, on_one_side(target, holder, scope))
            group = tree.Group("side", scope.known(holder, "side"), where)
        elif kind == "enemy":
            tests[:0] = (
                negated(on_one_side(target, holder, scope)),
                negated(scope.known(target, "out")),
            )
            group = tree.Group("enemies", holder, where)
        wanted = formula_at(change.written, "use_when", scope, YES_NO)
        fits = both(*tests) if tests else yes(written.place)
        return Aim(
            scope, target.variable, group, fits, wanted or negated(scope.known(target, "out"))
        )

    @property
    def has_a_target(self) -> Formula:
        return self._over(GroupFunction.ANY, yes(self.fits.place))

    @property
    def is_wanted(self) -> Formula:
        return self._over(GroupFunction.ANY, self.wanted)

    def choice(self, effect: Effect, holder: Formula) -> steps.Choose:
        place = effect.place
        rank = conditional(self.wanted, number(1, place), number(0, place))
        first = self._over(GroupFunction.WITH_HIGHEST, rank)
        question = (f"Use {effect.title} on whom?",)
        name = f"{effect.name}_target"
        return steps.Choose(
            place, name, self.target, holder, question, first, self.fits, group=self.group
        )

    def _over(self, function: GroupFunction, value: Formula) -> Formula:
        gives = function.value.gives or value.type
        return tree.OverGroup(
            gives, value.place, function, self.target, self.fits, value, self.group
        )
