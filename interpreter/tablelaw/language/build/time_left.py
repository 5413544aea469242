"""How long a condition has left, in words. The table and the phone say it alike."""

from collections.abc import Iterator
from typing import assert_never

from tablelaw.language.build.doses import KINDS, ends_by
from tablelaw.language.build.scope import Scope
from tablelaw.language.build.synthetic import (
    both,
    compare,
    is_somebody,
    local,
    pending,
    state_of,
    yes,
)
from tablelaw.language.formulas.tree import SELF, Formula
from tablelaw.language.program.effects import Dose, Lasts
from tablelaw.language.program.steps import Template

Wordings = Iterator[tuple[Formula, Template]]


def time_left(dose: Dose, unit: str, scope: Scope) -> Wordings:
    """Each wording with its test of the holder. The first that holds is the one to say."""
    condition = dose.condition
    holder = local(SELF, condition.place)
    sooner = (", unless it ends sooner",) if condition.ends_when else ()
    whose = ("from ", pending(state_of(holder, dose.giver)), ": ") if dose.in_use else ()
    for lasts in (kind for kind in KINDS if kind in condition.kinds):
        ends_so = pending(ends_by(dose, lasts, holder))
        for test, wording in _wordings(dose, lasts, unit, scope):
            yield both(ends_so, test), (*whose, *wording, *sooner)


def _wordings(dose: Dose, lasts: Lasts, unit: str, scope: Scope) -> Wordings:
    condition = dose.condition
    place = condition.place
    holder = local(SELF, place)
    left = pending(state_of(holder, dose.left))
    giver = pending(state_of(holder, dose.giver))
    has_more = compare(left, ">", 0)
    is_anothers = both(is_somebody(giver), compare(giver, "!=", holder))
    giver_counts = both(is_anothers, scope.takes_turns(giver))
    otherwise = yes(place)
    match lasts:
        case "time":
            yield compare(left, "==", 1), (f"1 {unit} left",)
            yield has_more, (left, f" {unit}s left")
            yield otherwise, ("about to end",)
        case "turns":
            if dose.ends_with:
                ends_with = pending(state_of(holder, dose.ends_with))
                yield is_somebody(ends_with), ("until this turn ends",)
            if condition.counted_by_giver:
                yield both(has_more, giver_counts), (left, " more of ", giver, "'s turns")
            yield has_more, (left, " more of their turns")
            yield otherwise, ("until this turn ends",)
        case "until_next_turn":
            if condition.counted_by_giver:
                yield giver_counts, ("until ", giver, "'s next turn")
                yield is_anothers, ("no longer than their next turn",)
            yield otherwise, ("until their next turn",)
        case "fight":
            yield otherwise, ("for the fight",)
        case "until_lifted":
            yield otherwise, ("until it is lifted",)
        case _:
            assert_never(lasts)
