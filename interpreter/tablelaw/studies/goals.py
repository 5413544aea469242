"""What `balance` aims at: one figure of a simulation, and the value that it should have."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tablelaw.faults import error
from tablelaw.names import Names, listed, nearest
from tablelaw.program.encounter import CheckedEncounter
from tablelaw.read.nodes import Scalar
from tablelaw.simulation.measures import Measure

_NUMBER = re.compile(r"\s*([+-]?(?:\d{1,15}(?:\.\d{0,15})?|\.\d{1,15}))\s*(%?)\s*")
_MOST_CHARACTERS_LISTED = 3


class Goal(NamedTuple):
    measure: Measure
    wanted: float


def read_goal(written: Scalar, encounter: CheckedEncounter) -> Goal:
    """Such as `heroes=50%`, `Ava.out=10%` or `length=20`."""
    name, equals, number = written.text.rpartition("=")
    known = Names(reversed(list(_measures(encounter))))
    possible = f"A goal is like {listed(example_goals(encounter, _MOST_CHARACTERS_LISTED), 'or')}."
    if not equals:
        raise error(written.place, f"This needs a name, '=' and a figure. {possible}")
    if name not in known:
        meant = f" Did you mean '{match}'?" if (match := nearest(name, known)) else ""
        raise error(written.place, f"No figure is called '{name[:60]}'.{meant} {possible}")
    measure, place = known[name], written.place_at(len(name) + 1)
    if not (found := _NUMBER.fullmatch(number)):
        raise error(place, f"This must be a number. {possible}")
    wanted, is_percent = float(found[1]), bool(found[2])
    if not measure.is_chance and is_percent:
        raise error(place, f"'{name}' is not a chance, so leave out the %. {possible}")
    wanted /= 100 if is_percent else 1
    if measure.is_chance and not 0 <= wanted <= 1:
        raise error(place, "A chance is from 0% to 100%, as in 50%.")
    return Goal(measure, wanted)


def example_goals(encounter: CheckedEncounter, most_characters: int | None = None) -> list[str]:
    unlisted = encounter.vocabulary.characters[most_characters:] if most_characters else ()
    return [
        f"{name}={'50%' if it.section == 'wins' else '10%' if it.is_chance else 20}"
        for name, it in _measures(encounter)
        if not (it.section == "out" and it.name in unlisted)
    ]


def _measures(encounter: CheckedEncounter) -> Iterator[tuple[str, Measure]]:
    """Of two with one name, the earlier is meant."""
    names, program = encounter.vocabulary, encounter.program
    yield from ((side, Measure("wins", side, True)) for side in names.sides)
    yield from ((f"{name}.out", Measure("out", name, True)) for name in names.characters)
    yield "length", Measure("length", program.fight.clock.unit, False)
    yield from ((name, Measure("endings", name, True)) for name in ("draws", "stalemates"))
    yield from ((name, Measure("tallies", name, False)) for name in program.tallies)
