"""The exact chance of each outcome of a pool, built up from the chances of one die."""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablelaw.columns import group_rows
from tablelaw.run.pools import Faces, Pool

NEGLIGIBLE = 1e-15
_MOST_WORK = 30_000_000
_WORK_OF_A_STEP = 5_000


class TooManyOutcomesError(Exception):
    """The pool can be thrown, but its chances would take too long to list."""


class Distribution(NamedTuple):
    outcomes: NDArray[np.int64]
    """A row for each outcome, in order."""
    chances: NDArray[np.float64]

    @property
    def size(self) -> int:
        return len(self.chances)

    @property
    def is_a_run(self) -> bool:
        """Whether the outcomes are plain scores with no gaps between them."""
        rows, columns = self.outcomes.shape
        return bool(columns == 1 and self.outcomes.item(-1) - self.outcomes.item(0) + 1 == rows)

    @property
    def cumulative(self) -> NDArray[np.float64]:
        running: NDArray[np.float64] = self.chances.cumsum()
        return running / float(running[-1])


class Distributions:
    """Remembers its results, since a pool of ten is a pool of nine and one more die."""

    def __init__(self) -> None:
        self._known: dict[Pool, Distribution | None] = {}
        self._one_die: dict[Faces, Distribution | None] = {}
        self._sums: dict[Faces, list[Distribution]] = {}
        self._work: dict[Hashable, int] = defaultdict(int)
        """Each job has its own budget, so a refusal never depends on what was asked before."""
        self._job: Hashable = None
        self.work_done = 0

    def of(self, pool: Pool) -> Distribution:
        if pool not in self._known:
            self._known[pool] = None
            self._known[pool] = self._sum(pool) if pool.keep == pool.dice else self._kept(pool)
        return _unless_refused(self._known[pool])

    def _sum(self, pool: Pool) -> Distribution:
        if pool.faces not in self._sums:
            self._sums[pool.faces] = [_certain(pool.faces.nothing)]
        sums = self._sums[pool.faces]
        while len(sums) <= pool.dice:
            die, self._job = self._die(pool.faces), ("sums", pool.faces)
            sums.append(self._add(sums[-1], die))
        return sums[pool.dice]

    def _die(self, faces: Faces) -> Distribution:
        if faces not in self._one_die:
            self._one_die[faces], self._job = None, faces
            outcomes, chances = np.array(faces.outcomes), _chances_of_standing(faces)
            stops = ~np.array(faces.explodes) & (chances > 0)
            goes_on = np.array(faces.explodes) & (chances > 0)
            endings = [_mixed([Distribution(outcomes[stops], chances[stops])])]
            if goes_on.any():
                again = so_far = _mixed([Distribution(outcomes[goes_on], chances[goes_on])])
                while so_far.chances.sum() >= NEGLIGIBLE:
                    endings.append(self._add(so_far, endings[0]))
                    so_far = self._add(so_far, again)
            self._one_die[faces] = _mixed(endings) if len(endings) > 1 else endings[0]
        return _unless_refused(self._one_die[faces])

    def _kept(self, pool: Pool) -> Distribution:
        """Goes through the outcomes of a die from the best down, asking how many dice show each."""
        die, nothing = self._die(pool.faces), _certain(pool.faces.nothing)
        self._job = pool
        order = np.arange(die.size)[:: 1 if pool.keeps_lowest else -1]
        remaining = np.cumsum(die.chances[order][::-1])[::-1]
        unfinished, finished = {0: nothing}, []
        for row, chance_left in zip(order, remaining, strict=True):
            chance = min(1.0, die.chances[row] / chance_left)
            reached = defaultdict(list)
            for kept, so_far in unfinished.items():
                wanted = pool.keep - kept
                exactly = [
                    _binomial(pool.dice - kept, n, chance) for n in range(pool.dice - kept + 1)
                ]
                for showing, likelihood in enumerate([*exactly[:wanted], sum(exactly[wanted:])]):
                    if likelihood > 0:
                        self._charge(so_far.size + _WORK_OF_A_STEP // 10)
                        outcomes = so_far.outcomes + showing * die.outcomes[row]
                        longer = Distribution(outcomes, so_far.chances * likelihood)
                        reached[kept + showing].append(longer)
                self._charge(50 * len(exactly))
            finished += reached.pop(pool.keep, [])
            unfinished = {kept: _mixed(ways) for kept, ways in reached.items()}
        return _mixed(finished)

    def _add(self, left: Distribution, right: Distribution) -> Distribution:
        pairs = left.size * right.size
        if left.is_a_run and right.is_a_run:
            self._charge(pairs // 20 + left.size + _WORK_OF_A_STEP)
            chances = np.convolve(left.chances, right.chances)
            lowest = left.outcomes.item(0) + right.outcomes.item(0)
            return Distribution(np.arange(lowest, lowest + len(chances))[:, None], chances)
        self._charge(10 * pairs + _WORK_OF_A_STEP)
        outcomes = (left.outcomes[:, None] + right.outcomes).reshape(pairs, -1)
        return _mixed([Distribution(outcomes, np.outer(left.chances, right.chances).ravel())])

    def _charge(self, work: int) -> None:
        self._work[self._job] += work
        if self._work[self._job] > _MOST_WORK:
            raise TooManyOutcomesError
        self.work_done += work


def _unless_refused(known: Distribution | None) -> Distribution:
    if known is None:
        raise TooManyOutcomesError
    return known


def _certain(outcome: tuple[int, ...]) -> Distribution:
    return Distribution(np.array([outcome]), np.ones(1))


def _mixed(parts: Sequence[Distribution]) -> Distribution:
    outcomes = np.concatenate([part.outcomes for part in parts])
    rows, groups = group_rows(list(outcomes.T))
    chances = np.bincount(groups, np.concatenate([part.chances for part in parts]))
    return Distribution(outcomes[rows], chances.astype(np.float64, copy=False))


def _chances_of_standing(faces: Faces) -> NDArray[np.float64]:
    """The chance that each face is the one that scores, after any rerolls."""
    once, always = np.array(faces.rerolls_once), np.array(faces.rerolls)
    after_once = (~once + once.mean()) / faces.sides
    return np.where(always, 0.0, after_once + after_once[always].sum() / (~always).sum())


def _binomial(dice: int, showing: int, chance: float) -> float:
    return (
        math.comb(dice, showing)
        * float(chance) ** showing
        * (1 - float(chance)) ** (dice - showing)
    )
