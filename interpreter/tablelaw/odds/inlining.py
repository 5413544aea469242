"""Puts a value's formula in place of its name, so that odds can see through a `let`."""

from dataclasses import fields, replace
from typing import Any

from tablelaw.formulas import tree
from tablelaw.formulas.tree import Formula, Variable

_LARGEST = 600
_DEEPEST = 60


def is_plain_arithmetic(formula: Formula) -> bool:
    """Whether it is safe to work out with any numbers at all."""
    if isinstance(formula, tree.Derived | tree.Lookup | tree.NamedByWord | tree.SideNumbered):
        return False
    divides = isinstance(formula, tree.Arithmetic) and any(it == "/" for it, _ in formula.rest)
    return not divides and all(map(is_plain_arithmetic, formula.parts))


def inlined(formula: Formula, variable: Variable, value: Formula) -> Formula | None:
    """None if that would make it too large to be of use."""

    def within(part: Any) -> Any:
        if isinstance(part, tuple):
            return tuple(map(within, part))
        if not isinstance(part, Formula) or variable not in part.reads:
            return part
        if isinstance(part, tree.Local):
            return value
        return replace(part, **{it.name: within(getattr(part, it.name)) for it in fields(part)})

    longer: Formula = within(formula)
    is_small = longer.size <= _LARGEST and longer.depth <= _DEEPEST and longer.group_depth <= 1
    return longer if is_small else None
