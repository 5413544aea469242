"""Leaving the fight and changing side, as state that the language declares by itself.

They work in any ruleset, and cost nothing in one that has no use for them.
"""

from collections.abc import Iterator, Sequence

from tablelaw.faults import Place, error
from tablelaw.language.build.merge import value_names
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.synthetic import both, branch, is_somebody, negated
from tablelaw.language.build.written_steps import steps_of_file
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.tree import Formula
from tablelaw.language.formulas.types import CHARACTER, YES_NO
from tablelaw.language.program.steps import Set, Step
from tablelaw.language.reading import nodes
from tablelaw.language.reading.nodes import Mapping, Scalar, as_mapping
from tablelaw.names import fold


def first_leave(files: Sequence[Mapping], has_left: str) -> Scalar | None:
    """A `leave` step, or else a step that brings someone in."""
    keys = (step.key("leave") for root in files for step in steps_of_file(root))
    return next(filter(None, keys), None) or _first_to_set(has_left, files)


def _first_to_set(field: str, files: Sequence[Mapping]) -> Scalar | None:
    steps = (step for root in files for step in steps_of_file(root))
    changed = (name for step in steps for name, _ in step.mapping("set").entries)
    return next((name for name in changed if fold(name.text).endswith(f".{fold(field)}")), None)


def with_implied_state(merged: Mapping, files: Sequence[Mapping], has_left: str) -> Mapping:
    """`has_left` is the spelling of that field in these rules."""
    if leave := first_leave(files, has_left):
        merged = _with_state(
            merged, has_left, leave.place, default="no", about="Has left the fight."
        )
        merged = _out_once_gone(merged, has_left, leave.place)
    if side := _first_to_set("side", files):
        merged = _with_state(merged, "side", side.place, about="The side that they are on now.")
    return merged


def _with_state(merged: Mapping, name: str, place: Place, **keys: str) -> Mapping:
    if any(fold(declared.text) == fold(name) for _, declared in value_names(merged)):
        return merged
    field = Mapping(
        tuple((Scalar(key, place), Scalar(text, place)) for key, text in keys.items()), place
    )
    return merged.with_entry("state", merged.mapping("state").with_entry(name, field))


def _out_once_gone(merged: Mapping, has_left: str, place: Place) -> Mapping:
    """Where `out` is state and not a formula, the `leave` step sets it."""
    formulas = merged.mapping("formulas")
    for name, node in formulas.entries:
        if fold(name.text) == "out":
            out = as_mapping(node)
            layers = nodes.Sequence(
                (*out.items("formula"), Scalar(f"out or {has_left}", place)), place
            )
            return merged.with_entry(
                "formulas", formulas.with_entry(name.text, out.with_entry("formula", layers))
            )
    return merged


def build_leave(step: Mapping, scope: Scope) -> Iterator[Step]:
    who = scope.check(step.scalar("leave"), CHARACTER)
    place = step.place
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
