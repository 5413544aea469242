"""Figures as they stand in a sentence."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tablelaw.names import spoken

if TYPE_CHECKING:  # A command that simulates nothing should not wait for it.
    from tablelaw.engine.simulation.measures import Measure

_LONGEST_NAME = 44


def percent(chance: float, places: int = 1) -> str:
    """Only what never happens is 0%, and only what always happens is 100%."""
    least = 10.0**-places
    if 0 < chance * 100 < least / 2:
        return f"<{least:.{places}f}%"
    if 100 - least / 2 <= chance * 100 < 100 - 1e-11:
        return f">{100 - least:.{places}f}%"
    return f"{chance:.{places}%}"


def interval(low: float, high: float) -> str:
    return f"{percent(low)} to {percent(high)}"


def points(change: float) -> str:
    """A difference between two chances."""
    return f"{100 * change:+z.1f}"


def amount(measure: Measure, value: float) -> str:
    if measure.is_chance:
        return percent(value)
    return f"{value:z,.{1 if measure.section == 'length' else 2}f}"


def subject(measure: Measure) -> str:
    """What a figure is of, to go before `is 12.5%`."""
    match measure.section:
        case "wins":
            return f"the share won by {measure.name}"
        case "endings":
            return f"the share of {measure.name}"
        case "length":
            return f"the mean length in {measure.name}s"
        case "party":
            return "the chance that anyone on the first side ends up out"
        case "out":
            return f"the chance that {measure.name} ends up out"
        case "tallies":
            return f"the count of {spoken(measure.name)} in a fight"
    return f"the {'chance' if measure.is_chance else 'mean'} of '{spoken(measure.name)}'"


def shortened(name: str) -> str:
    """Many names that move together are too long to say each time."""
    first, *others = name.split("+")
    if not others or len(name) <= _LONGEST_NAME:
        return name
    family = first
    while family and not all(text.startswith(f"{family}_") for text in (first, *others)):
        family = family.rpartition("_")[0]
    return f"{family}_*" if family else f"({first} and {len(others)} more)"


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
