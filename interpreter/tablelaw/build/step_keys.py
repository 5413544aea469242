"""Keys that many kinds of step have."""

from tablelaw.build.assignments import check_value
from tablelaw.build.scope import Scope
from tablelaw.build.unwritten import nobody
from tablelaw.faults import error
from tablelaw.formulas.tree import Formula
from tablelaw.formulas.types import CHARACTER, WHOLE, YES_NO, Basic, Type
from tablelaw.read.nodes import Mapping, Node, as_scalar


def formula_at(step: Mapping, key: str, scope: Scope, wanted: Type) -> Formula | None:
    written = step.optional(key)
    return check_value(written, scope, wanted) if written else None


def character_at(step: Mapping, key: str, scope: Scope, usually: str = "actor") -> Formula:
    """The character given, or else the one who goes by the usual name here, or else nobody."""
    found = formula_at(step, key, scope, CHARACTER) or scope.value(usually, step.place)
    return found if found and found.type in (CHARACTER, Basic.NOBODY) else nobody(step.place)


def check_tally(written: Node, scope: Scope) -> Formula:
    tally = scope.check(as_scalar(written))
    if tally.type not in (WHOLE, YES_NO):
        raise error(tally.place, "A tally counts a whole number, or a yes or no.")
    return tally
