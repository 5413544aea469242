"""The `leave` step, and what follows from it."""

from collections.abc import Iterator

from tablelaw.build.scope import Scope
from tablelaw.build.unwritten import both, branch, is_somebody, negated
from tablelaw.faults import error
from tablelaw.formulas import tree
from tablelaw.formulas.tree import Formula
from tablelaw.formulas.types import CHARACTER, YES_NO
from tablelaw.program.steps import Set, Step
from tablelaw.read.nodes import Mapping


def build_leave(step: Mapping, scope: Scope) -> Iterator[Step]:
    who, place = scope.check(step.scalar("leave"), CHARACTER), step.place
    yes = tree.Constant(YES_NO, place, True, "yes")
    yield Set(place, has_left(who, scope), yes, at_once=True)
    if isinstance(out := scope.member(who, "out", place), tree.State):
        yield Set(place, out, yes, at_once=True)


def unless_gone(actor: Formula, act: Step, scope: Scope) -> Step:
    """Someone who leaves after their turn has come round still does not take it."""
    if not scope.declarations.has_left:
        return act
    return branch(both(is_somebody(actor), negated(has_left(actor, scope))), (act,))


def has_left(who: Formula, scope: Scope) -> tree.State:
    name = scope.declarations.has_left
    assert name is not None
    found = scope.member(who, name, who.place)
    if not isinstance(found, tree.State) or found.type is not YES_NO:
        raise error(who.place, f"'leave' needs '{name}' to be state, and yes or no. Rename yours.")
    return found
