"""The figures on which variants are compared, and their differences fight by fight."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tablelaw.run.interpreter import ENDINGS
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.simulation.histograms import Histograms
from tablelaw.wasm.records import Recorded, Records

Section = Literal["action", "wins", "endings", "length", "out", "tallies"]


class Measure(NamedTuple):
    section: Section
    name: str
    is_chance: bool
    """Otherwise it is a mean."""


Samples: TypeAlias = Mapping[Measure, NDArray[np.int64] | NDArray[np.bool_]]


def in_each_fight(prepared: PreparedEncounter, records: Records) -> Samples:
    ending, winner = records[Recorded("ending")], records[Recorded("winner")]
    names, program = prepared.vocabulary, prepared.program
    return {
        **{Measure("wins", it, True): winner == side for side, it in enumerate(names.sides)},
        Measure("endings", "draws", True): ending == ENDINGS.index("draw"),
        Measure("endings", "stalemates", True): ending == ENDINGS.index("stalemate"),
        Measure("length", program.fight.clock.unit, False): records[Recorded("length")],
        **{
            Measure("out", name, True): records[Recorded("out", who=who)]
            for who, name in enumerate(names.characters)
        },
        **{Measure("tallies", it, False): records[Recorded("tally", it)] for it in program.tallies},
    }


def differences(own: Samples, baseline: Samples) -> Histograms[Measure]:
    """Two variants throw the same dice, so their luck is linked, and only pairs show how."""
    found = Histograms(it for it in own if it in baseline)
    found.add(np.array([np.subtract(own[it], baseline[it], dtype=np.int64) for it in found.keys]))
    return found
