"""One fight played on from each answer to one question, all with the same dice."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tablelaw.run.cancellation import Cancellation
from tablelaw.simulation.effort import Effort
from tablelaw.simulation.estimates import Estimate, Share, Spread
from tablelaw.wasm.records import Recorded, Records
from tablelaw.wasm.scenario import Given, Scenario


@dataclass
class Outcomes:
    """Counts of fights, with a row for each answer. The first row leaves it to the rules."""

    fights: int
    won_together: NDArray[np.int64]
    """For each two rows, the fights that both won."""
    taken: NDArray[np.int64]
    """Those in which the question came up, and the answer was allowed."""
    as_usual: NDArray[np.int64]
    """Those that went just as in the first row."""
    is_exact: bool = False

    @staticmethod
    def of(won: Sequence[ArrayLike], taken: ArrayLike, as_usual: ArrayLike) -> "Outcomes":
        """`won` has, for each row, whether each fight was won."""
        grid = np.array(won, dtype=np.float64)  # Whole numbers would multiply far more slowly.
        together = (grid @ grid.T).astype(np.int64)
        return Outcomes(grid.shape[1], together, np.array(taken), np.array(as_usual))

    def add(self, more: "Outcomes") -> None:
        self.fights += more.fights
        self.won_together += more.won_together
        self.taken += more.taken
        self.as_usual += more.as_usual
        self.is_exact = more.is_exact

    def wins(self, row: int) -> Share:
        return Share.of(int(self.won_together[row, row]), self.fights, self.is_exact)

    def lead(self, row: int, other: int) -> Estimate:
        both = self.won_together[row, other]
        ahead, behind = (int(self.won_together[it, it] - both) for it in (row, other))
        counts = {1: ahead, -1: behind, 0: self.fights - ahead - behind}
        return Spread.of(counts, self.is_exact or row == other).estimate


def outcomes_of(
    standing: Scenario,
    answers: Sequence[Given],
    side: int,
    fights: int,
    effort: Effort,
    cancellation: Cancellation,
) -> Outcomes:
    # Loading wasmtime takes a while, which a command that simulates nothing should not wait for.
    from tablelaw.simulation.scheduling import rounds

    def count_up(played: Iterator[Records]) -> Outcomes:
        won, taken, as_usual, usual, throws_dice = [], [], [], None, False
        for records in played:
            usual = usual or records
            won.append(records[Recorded("winner")] == side)
            taken.append(records.answers_used[len(standing.given)])
            as_usual.append((records.table == usual.table).all(axis=0).sum())
            throws_dice |= bool(records[Recorded("dice")].any())
        return replace(Outcomes.of(won, taken, as_usual), is_exact=not throws_dice)

    rows = len(answers)
    found = Outcomes.of([[]] * rows, [0] * rows, [0] * rows)
    scenarios = [replace(standing, given=(*standing.given, it)) for it in answers]
    with closing(rounds(scenarios, fights, effort, cancellation, count_up)) as finished:
        for part in finished:
            found.add(part)
            if effort.progress:
                effort.progress(rows * (fights if found.is_exact else found.fights), rows * fights)
            if found.is_exact:
                break
    return found
