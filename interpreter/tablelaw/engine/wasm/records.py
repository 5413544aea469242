"""How each fight of a run came out, whichever way it was played."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablelaw.faults import Fault
from tablelaw.language.program.steps import Step


class Recorded(NamedTuple):
    """One number that is kept about every fight."""

    what: Literal[
        "ending", "winner", "length", "dice", "tally", "out", "fate", "health",
        "state", "condition", "result",
    ]  # fmt: skip
    name: str = ""
    who: int | None = None


@dataclass
class Records:
    first: int
    """The number of the first of these fights. A run counts them from 1."""
    rows: dict[Recorded, int]
    table: NDArray[np.int64]
    """A row for each thing that is recorded, and a column for each fight."""
    steps_run: Counter[Step] = field(default_factory=Counter)
    answers_used: Counter[int] = field(default_factory=Counter)
    """In how many of the fights each of the scenario's answers was used."""
    warnings: tuple[Fault, ...] = ()
    seconds: float = 0.0
    """Spent on the fights themselves."""
    numbers: NDArray[np.int64] | None = None
    """Of each fight, if they do not follow one another."""
    parts: tuple["Records", ...] = ()
    """For each fight of an evening, the runs that reached it."""

    def __getitem__(self, recorded: Recorded) -> NDArray[np.int64]:
        row: NDArray[np.int64] = self.table[self.rows[recorded]]
        return row

    def anyone_out(self, among: Sequence[int]) -> NDArray[np.bool_]:
        rows = [self.rows[Recorded("out", who=who)] for who in among]
        return np.asarray(self.table[rows].any(axis=0))

    @property
    def fights(self) -> int:
        return int(self.table.shape[1])

    @property
    def has_dice(self) -> bool:
        return bool(self[Recorded("dice")].any())

    @staticmethod
    def joined(parts: Sequence["Records"]) -> "Records":
        if len(parts) == 1:
            return parts[0]
        return Records(
            parts[0].first,
            parts[0].rows,
            np.concatenate([part.table for part in parts], axis=1),
            sum((part.steps_run for part in parts), Counter()),
            sum((part.answers_used for part in parts), Counter()),
            tuple(warning for part in parts for warning in part.warnings),
            sum(part.seconds for part in parts),
        )
