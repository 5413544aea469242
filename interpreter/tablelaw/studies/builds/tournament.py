"""Playing every pair of builds, and then again those whose winner is still in doubt."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from tablelaw.columns import Column
from tablelaw.engine.cancellation import Cancellation, CutShort
from tablelaw.engine.run.prepared import prepare
from tablelaw.engine.simulation.options import RunOptions, untold
from tablelaw.engine.wasm.records import Recorded, Records
from tablelaw.engine.wasm.scenario import Scenario, Starts
from tablelaw.studies.builds.field import FieldOfBuilds, is_about_one_sheet

USUAL_FIGHTS_FOR_A_PAIR = 4_000

_PAIRS_IN_FULL = 150
"""The first stage, and the rest together, each have the fights that so many pairs would take."""
_GROWTH = 4
_MOST_STAGES = 8


class Tournament:
    """Each table has a row for a build and a column for its opponent."""

    def __init__(self, builds: FieldOfBuilds, run_options: RunOptions) -> None:
        size = len(builds)
        self.builds = builds
        self.fights = np.zeros((size, size), np.int32)
        self.wins = np.zeros((size, size), np.int32)
        self.has_dice = np.zeros((size, size), bool)
        self.hurts: NDArray[np.bool_] | None = None
        """Whether each has ever hurt another. None if the rules give no way to tell."""
        self.played = 0
        self.wins_by_side = [0, 0]
        self.cut_short: CutShort | None = None
        self._run_options = run_options
        self._most = -(-(run_options.fights or USUAL_FIGHTS_FOR_A_PAIR) // 2)
        """For one pair, each way round."""
        self._duel = prepare(builds.duel)
        health = self._duel.program.fight.health
        if health and is_about_one_sheet(health.left):
            self._health = builds.value_for_each(health.left)
            self.hurts = np.zeros(size, bool)
        self._expected = 0

    def play(self) -> None:
        first, second = (half.astype(np.int16) for half in np.triu_indices(len(self.builds), 1))
        budget = self._most * _PAIRS_IN_FULL
        each = min(self._most, max(1, budget // len(first)))
        self._expected = 2 * len(first) * each
        self._play(first, second, 1)  # This shows which pairs throw no dice, and so need no more.
        has_dice = self.has_dice[first, second]
        first, second = first[has_dice], second[has_dice]
        self._expected = self.played + 2 * (len(first) * (each - 1) + budget * (each < self._most))
        self._play(first, second, each - 1)
        while each < self._most and len(first) and not self.cut_short:
            more = min(self._most - each, (_GROWTH - 1) * each)
            first, second = self._in_doubt(first, second, budget // 3 // more)
            self._play(first, second, more)
            budget -= len(first) * more
            each += more
        self._run_options.progress(self.played, self.played)

    @property
    def shares(self) -> NDArray[np.float64]:
        """Of wins against an average opponent, however many fights each of them took."""
        against_each = self.wins / np.maximum(1, self.fights).astype(np.float32)
        opponents = np.maximum(1, np.count_nonzero(self.fights, axis=1))
        return np.asarray(against_each.sum(axis=1, dtype=np.float64) / opponents)

    @property
    def beats(self) -> NDArray[np.bool_]:
        """By more than noise. Among all of one build's opponents, luck does so 1 time in 20."""
        tests = (len(self.builds) - 1) * _MOST_STAGES
        deviations = np.float32(NormalDist().inv_cdf(1 - 0.05 / tests))
        noise = np.sqrt(self.wins + self.wins.T, dtype=np.float32) * deviations * self.has_dice
        return np.asarray((self.wins - self.wins.T > noise) & (self.fights > 1))

    def _in_doubt(self, first: Column, second: Column, most: int) -> tuple[Column, Column]:
        """If they are too many, those of the strongest builds, since the top is what is asked."""
        beats = self.beats
        is_open = ~(beats[first, second] | beats[second, first])
        first, second = first[is_open], second[is_open]
        ranks = (-self.shares).argsort().argsort() + 1
        wanted = (ranks[first] * ranks[second]).argsort()[:most]
        return first[wanted], second[wanted]

    def _play(self, first: Column, second: Column, times: int) -> None:
        """Each pair so many times, both ways round. A stop leaves all with about as many."""
        # Loading wasmtime takes a while, which other commands should not wait for.
        from tablelaw.engine.simulation.scheduling import play_rounds

        if self.cut_short or not (wanted := 2 * len(first) * times):
            return
        dice_used = self.played

        def contenders(fights: range) -> tuple[Column, Column]:
            pair, is_swapped = np.divmod(np.arange(fights.start - 1, fights.stop - 1), 2)
            one, other = first[pair % len(first)], second[pair % len(first)]
            return np.where(is_swapped, other, one), np.where(is_swapped, one, other)

        def own_sheets(fights: range) -> Starts:
            return self.builds.duels(fights, dice_used + fights.start, *contenders(fights))

        def add(records: Records) -> None:
            self._count(records, contenders(range(records.first, records.first + records.fights)))
            self._run_options.progress(self.played, max(self.played, self._expected))

        scenario = Scenario(self._duel, own_sheets=own_sheets)
        quietly = replace(self._run_options, progress=untold)
        play_rounds([scenario], wanted, quietly, Cancellation(quietly.stop), next, add)
        if self.played - dice_used < wanted:
            self.cut_short = "stopped"

    def _count(self, records: Records, both: tuple[Column, Column]) -> None:
        self.played += records.fights
        for side in (0, 1):
            own, other = both[side], both[1 - side]
            np.add.at(self.fights, (own, other), np.int32(1))
            won = records[Recorded("winner")] == side
            self.wins_by_side[side] += int(won.sum())
            np.add.at(self.wins, (own[won], other[won]), np.int32(1))
            thrown = records[Recorded("dice")] != 0
            self.has_dice[own[thrown], other[thrown]] = True
            if self.hurts is not None:
                is_hurt = records[Recorded("health", who=1 - side)] < self._health[other]
                self.hurts[own[is_hurt | won]] = True
