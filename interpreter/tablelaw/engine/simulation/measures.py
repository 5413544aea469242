"""The figures on which variants are compared, and their differences fight by fight."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Generic, Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from tablelaw.columns import group_rows
from tablelaw.engine.run.interpreter import ENDINGS
from tablelaw.engine.wasm.records import Recorded, Records
from tablelaw.engine.wasm.scenario import Scenario

K = TypeVar("K", bound=Hashable)

_MOST_LOOSE_PARTS = 50

Section = Literal["action", "wins", "endings", "length", "party", "out", "tallies"]


class Histograms(Generic[K]):
    """One for each key, all counted at a stroke."""

    def __init__(self, keys: Iterable[K]) -> None:
        self.keys = list(keys)
        self._parts: list[NDArray[np.int64]] = []
        """Each has three rows: the place of a key, a number, and how often it came up."""

    def add(self, table: NDArray[np.int64]) -> None:
        """It has a row of numbers for each key."""
        if not table.size:
            return
        lowest = table.min(axis=1)
        widths = table.max(axis=1) - lowest + 1
        if widths.sum(dtype=float) > 4 * table.size + 100_000:
            places = np.arange(len(table)).repeat(table.shape[1])
            self._keep(_added_up(np.stack([places, table.ravel(), np.ones_like(places)])))
            return
        ends = widths.cumsum()
        shifts = ends - widths - lowest
        counts = np.bincount((table + shifts[:, None]).ravel())
        (bins,) = counts.nonzero()
        places = ends.searchsorted(bins, "right")
        self._keep(np.stack([places, bins - shifts[places], counts[bins]]))

    def merge(self, other: "Histograms[K]") -> None:
        for part in other._parts:
            self._keep(part)

    def counts(self) -> dict[K, dict[int, int]]:
        found: list[dict[int, int]] = [{} for _ in self.keys]
        for part in self._parts:
            for place, number, times in zip(*part.tolist(), strict=True):
                found[place][number] = found[place].get(number, 0) + times
        return dict(zip(self.keys, found, strict=True))

    def _keep(self, part: NDArray[np.int64]) -> None:
        self._parts.append(part)
        if len(self._parts) > _MOST_LOOSE_PARTS:
            self._parts = [_added_up(np.concatenate(self._parts, axis=1))]


def _added_up(part: NDArray[np.int64]) -> NDArray[np.int64]:
    columns, groups = group_rows([part[0], part[1]])
    joined = part[:, columns]
    joined[2] = 0
    np.add.at(joined[2], groups, part[2])
    return joined


class Measure(NamedTuple):
    section: Section
    name: str
    is_chance: bool
    """Otherwise it is a mean."""


ANYONE_OUT = Measure("party", "anyone_out", True)
"""Of the first side."""

Samples: TypeAlias = Mapping[Measure, NDArray[np.int64] | NDArray[np.bool_]]


def in_each_fight(scenario: Scenario, records: Records) -> Samples:
    ending = records[Recorded("ending")]
    winner = records[Recorded("winner")]
    program = scenario.prepared.program
    return {
        **{
            Measure("wins", side_name, True): winner == side
            for side, side_name in enumerate(scenario.sides)
        },
        Measure("endings", "draws", True): ending == ENDINGS.index("draw"),
        Measure("endings", "stalemates", True): ending == ENDINGS.index("stalemate"),
        Measure("length", program.fight.clock.unit, False): records[Recorded("length")],
        ANYONE_OUT: records.anyone_out(scenario.party),
        **{
            Measure("out", name, True): records[Recorded("out", who=who)]
            for who, name in enumerate(scenario.characters)
        },
        **{
            Measure("tallies", tally, False): records[Recorded("tally", tally)]
            for tally in scenario.tallies
        },
    }


def differences(own: Samples, baseline: Samples) -> Histograms[Measure]:
    """Two variants throw the same dice, so their luck is linked, and only pairs show how."""
    found = Histograms(measure for measure in own if measure in baseline)
    found.add(
        np.array(
            [np.subtract(own[measure], baseline[measure], dtype=np.int64) for measure in found.keys]
        )
    )
    return found
