"""The exact chance of each outcome of a pool, built up from the chances of one die."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from itertools import accumulate
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tablelaw.columns import group_rows
from tablelaw.engine.dice.pools import Faces, Outcome, Pool

NEGLIGIBLE = 1e-15
_MOST_WORK = 30_000_000
_WORK_OF_A_STEP = 5_000

Watcher: TypeAlias = Callable[[int], None]
"""Hears of each piece of work before it is done, and may raise to stop it."""


class TooManyWorldsError(Exception):
    """Exact odds are given up, though the action can still be sampled."""


class TooManyOutcomesError(TooManyWorldsError):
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


class Rank(NamedTuple):
    """The ways for a die of one handful to fall that tie when dice are kept."""

    handful: int
    chance: float
    """That a die is of this rank, if it is of no earlier one."""
    ways: Distribution


@dataclass
class Job:
    """Has a budget of its own, so that a refusal never depends on what was asked before."""

    watcher: Watcher
    work: int = 0

    def charge(self, work: int) -> None:
        self.work += work
        if self.work > _MOST_WORK:
            raise TooManyOutcomesError
        self.watcher(work)

    def add(self, left: Distribution, right: Distribution) -> Distribution:
        pairs = left.size * right.size
        if left.is_a_run and right.is_a_run:
            self.charge(pairs // 20 + left.size + _WORK_OF_A_STEP)
            chances = np.convolve(left.chances, right.chances)
            lowest = left.outcomes.item(0) + right.outcomes.item(0)
            return Distribution(np.arange(lowest, lowest + len(chances))[:, None], chances)
        self.charge(max(10, 2 * left.outcomes.shape[1]) * pairs + _WORK_OF_A_STEP)
        outcomes = (left.outcomes[:, None] + right.outcomes).reshape(pairs, -1)
        return _mixed([Distribution(outcomes, np.outer(left.chances, right.chances).ravel())])

    def one_die(self, faces: Faces, outcomes: NDArray[np.int64]) -> Distribution:
        """`outcomes` has a row for each side."""
        chances = _chances_of_standing(faces)
        stops = ~np.array(faces.explodes) & (chances > 0)
        goes_on = np.array(faces.explodes) & (chances > 0)
        endings = [_mixed([Distribution(outcomes[stops], chances[stops])])]
        if goes_on.any():
            again = so_far = _mixed([Distribution(outcomes[goes_on], chances[goes_on])])
            while so_far.chances.sum() >= NEGLIGIBLE:
                endings.append(self.add(so_far, endings[0]))
                so_far = self.add(so_far, again)
        return _mixed(endings) if len(endings) > 1 else endings[0]


class Distributions:
    """Remembers its results, since a pool of ten is a pool of nine and one more die.

    It stores only what is finished, so threads may share it and a watcher may stop it.
    """

    def __init__(self) -> None:
        self._known: dict[Hashable, Distribution | None] = {}
        self._sums: dict[tuple[Faces, int], tuple[Distribution, int]] = {}
        """Each with the work that it took in all."""

    def of(self, pool: Pool, watcher: Watcher = lambda _: None) -> Distribution:
        if known := self._known.get(pool):
            return known
        method = self._sum if pool.keep == pool.dice else self._kept
        return self._remembered(pool, lambda: method(pool, watcher))

    def _remembered(self, key: Hashable, work_out: Callable[[], Distribution]) -> Distribution:
        if key not in self._known:
            try:
                self._known[key] = work_out()
            except TooManyOutcomesError:
                self._known[key] = None
        if (known := self._known[key]) is None:
            raise TooManyOutcomesError
        return known

    def _die(self, faces: Faces, watcher: Watcher) -> Distribution:
        return self._remembered(
            faces, lambda: Job(watcher).one_die(faces, np.array(faces.outcomes))
        )

    def _sum(self, pool: Pool, watcher: Watcher) -> Distribution:
        return reduce(
            Job(watcher).add, [self._alike(*handful, watcher) for handful in pool.handfuls]
        )

    def _alike(self, faces: Faces, dice: int, watcher: Watcher) -> Distribution:
        if (faces, 0) not in self._sums:
            self._sums[faces, 0] = _certain((0,) * len(faces.outcomes[0])), 0
        known = dice
        while (faces, known) not in self._sums:
            known -= 1
        total, work = self._sums[faces, known]
        if known < dice:
            job = Job(watcher, work)
            die = self._die(faces, watcher)
            for count in range(known + 1, dice + 1):
                total = job.add(total, die)
                self._sums[faces, count] = total, job.work
        return total

    def _kept(self, pool: Pool, watcher: Watcher) -> Distribution:
        """Goes through the ranks from the best down, asking how many dice have each."""
        job = Job(watcher)
        nothing = _certain(pool.nothing)
        unfinished = {(0,) * len(pool.handfuls): nothing}
        finished = list[Distribution]()
        for handful, chance, ways in self._ranks(pool, watcher):
            reached: dict[tuple[int, ...], list[Distribution]] = defaultdict(list)
            sums = [nothing]
            for kept, so_far in unfinished.items():
                left = pool.handfuls[handful][1] - kept[handful]
                wanted = pool.keep - sum(kept)
                exactly = _binomial(left, chance)
                job.charge(5 * len(exactly) + _WORK_OF_A_STEP // 20)
                for showing, likelihood in enumerate([*exactly[:wanted], sum(exactly[wanted:])]):
                    if likelihood <= 0:
                        continue
                    job.charge(so_far.size + _WORK_OF_A_STEP // 10)
                    if ways.size == 1:
                        outcomes = so_far.outcomes + showing * ways.outcomes
                        chances = so_far.chances
                    else:
                        while len(sums) <= showing:
                            sums.append(job.add(sums[-1], ways))
                        outcomes, chances = job.add(so_far, sums[showing])
                    now = (*kept[:handful], kept[handful] + showing, *kept[handful + 1 :])
                    into = finished if showing == wanted else reached[now]
                    into.append(Distribution(outcomes, chances * likelihood))
            unfinished = {kept: _mixed(parts) for kept, parts in reached.items()}
        return _mixed(finished)

    def _ranks(self, pool: Pool, watcher: Watcher) -> Iterator[Rank]:
        """Faces break ties, which matters only where some are counted."""
        dice = {}
        for handful, (faces, count) in enumerate(pool.handfuls):
            if count and len(pool.nothing) > 1:
                sides = np.insert(np.array(faces.outcomes), 1, faces.numbers, axis=1)
                dice[handful] = Job(watcher).one_die(faces, sides)
            elif count:
                scores, chances = self._die(faces, watcher)
                dice[handful] = Distribution(scores.repeat(2, axis=1), chances)
        others = [0, *range(2, len(pool.nothing) + 1)]
        return _alike_joined(
            rank._replace(ways=Distribution(rank.ways.outcomes[:, others], rank.ways.chances))
            for rank in ranks(dice, pool.keeps_lowest)
        )


def ranks(dice: dict[int, Distribution], lowest_first: bool) -> list[Rank]:
    """In the order in which dice are kept. Each outcome starts with its score and what it shows."""
    found = []
    sign = 1 if lowest_first else -1
    for handful, (outcomes, chances) in dice.items():
        keys = (sign * outcomes[:, :2]).tolist()
        starts = [row for row, key in enumerate(keys) if row == 0 or key != keys[row - 1]]
        spans = list(zip(starts, [*starts[1:], len(keys)], strict=True))
        totals = np.add.reduceat(chances, starts).tolist()
        this_or_later = 0.0
        for (start, end), total in list(zip(spans, totals, strict=True))[::-sign]:
            if total > 0:
                this_or_later += total
                ways = Distribution(outcomes[start:end], chances[start:end] / total)
                found.append((keys[start], Rank(handful, total / this_or_later, ways)))
    return [rank for _, rank in sorted(found, key=lambda pair: pair[0])]


def _binomial(dice: int, chance: float) -> list[float]:
    """The chance that none, one, two ... of the dice show something that has this chance."""
    showing = np.arange(dice + 1)
    chances = _ways_to_choose(dice) * chance**showing * (1 - chance) ** (dice - showing)
    return list(chances.tolist())


@cache
def _ways_to_choose(dice: int) -> NDArray[np.float64]:
    ways = accumulate(range(dice), lambda so_far, n: so_far * (dice - n) // (n + 1), initial=1)
    return np.array(list(map(float, ways)))


def _alike_joined(in_order: Iterator[Rank]) -> Iterator[Rank]:
    """Neighbours that come to the same are one rank."""
    held = next(in_order)
    for rank in in_order:
        is_alike = rank.handful == held.handful and rank.ways.size == held.ways.size == 1
        if is_alike and rank.ways.outcomes.tolist() == held.ways.outcomes.tolist():
            held = held._replace(chance=1 - (1 - held.chance) * (1 - rank.chance))
        else:
            yield held
            held = rank
    yield held


def _certain(outcome: Outcome) -> Distribution:
    return Distribution(np.array([outcome]), np.ones(1))


def _mixed(parts: Sequence[Distribution]) -> Distribution:
    outcomes = np.concatenate([part.outcomes for part in parts])
    rows, groups = group_rows(list(outcomes.T))
    chances = np.bincount(groups, np.concatenate([part.chances for part in parts]))
    return Distribution(outcomes[rows], chances.astype(np.float64, copy=False))


def _chances_of_standing(faces: Faces) -> NDArray[np.float64]:
    """The chance that each face is the one that scores, after any rerolls."""
    once = np.array(faces.rerolls_once)
    always = np.array(faces.rerolls)
    after_once = (~once + once.mean()) / faces.sides
    return np.where(always, 0.0, after_once + after_once[always].sum() / (~always).sum())
