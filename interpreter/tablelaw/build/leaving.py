"""The `leave` step, and what follows from it."""

from collections.abc import Iterator

from tablelaw.build.implied import HAS_LEFT
from tablelaw.build.scope import Scope
from tablelaw.faults import error
from tablelaw.formulas import tree
from tablelaw.formulas.functions import Function
from tablelaw.formulas.tree import Formula
from tablelaw.formulas.types import CHARACTER, NOBODY, YES_NO
from tablelaw.program.steps import Act, Branch, Set, Step
from tablelaw.read.nodes import Mapping


def build_leave(step: Mapping, scope: Scope) -> Iterator[Step]:
    who, place = scope.check(step.scalar("leave"), CHARACTER), step.place
    yes = tree.Constant(YES_NO, place, True, "yes")
    yield Set(place, has_left(who, scope), yes, at_once=True)
    if isinstance(out := scope.member(who, "out", place), tree.State):
        yield Set(place, out, yes, at_once=True)


def unless_gone(act: Act, scope: Scope) -> Step:
    """Someone who leaves after their turn has come round still does not take it."""
    if not scope.declarations.can_leave:
        return act
    place = act.place
    nobody = tree.Constant(CHARACTER, place, NOBODY, "nobody")
    is_somebody = tree.Comparison(YES_NO, place, "!=", act.actor, nobody)
    stays = tree.Call(YES_NO, place, Function.NOT, (has_left(act.actor, scope),))
    return Branch(
        place, tree.Logic(YES_NO, place, "and", (is_somebody, stays)), (act,), explained=False
    )


def has_left(who: Formula, scope: Scope) -> tree.State:
    found = scope.member(who, HAS_LEFT, who.place)
    if not isinstance(found, tree.State) or found.type is not YES_NO:
        raise error(
            who.place, f"'leave' needs '{HAS_LEFT}' to be state, and yes or no. Rename yours."
        )
    return found
