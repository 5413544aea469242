"""State that the language declares by itself, and only for rules that need it.

Leaving the fight and changing side then work in any ruleset, and cost the others nothing.
"""

from collections.abc import Sequence

from tablelaw.build.merge import value_names
from tablelaw.build.written_steps import steps_of_file
from tablelaw.faults import Place
from tablelaw.names import fold
from tablelaw.read import nodes
from tablelaw.read.nodes import Mapping, Scalar, as_mapping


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
