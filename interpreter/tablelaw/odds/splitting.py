"""Chance for exact odds: a roll splits each world by its outcomes, and each world has a weight.

Three things keep the table small. Columns that no later step reads are dropped, and rows that are
then equal are merged. A result that is final is added up and dropped too. And a call runs just
once for all the worlds that look the same to it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tablelaw import limits
from tablelaw.columns import Array, Column, Rows, group_rows
from tablelaw.faults import Fault, Place, TablelawError
from tablelaw.formulas.tree import Variable
from tablelaw.odds.forked_state import ForkedState
from tablelaw.odds.liveness import Liveness
from tablelaw.program.fields import Field
from tablelaw.program.steps import ForEach, Roll, Routine, Step
from tablelaw.run.chance import Chance, RollResult
from tablelaw.run.distributions import NEGLIGIBLE, TooManyOutcomesError
from tablelaw.run.pools import Pool
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.worlds import Worlds

WEIGHT = "weight"

_WORTH_MERGING = 500
_WORTH_SHARING = 50
_WORTH_THINNING = 100_000
_FAINTEST_WEIGHT = 1e-19
_MOST_WEIGHT_LOST = 5e-14
_COLUMNS_TO_PAIR = 5
_SCRATCH_COLUMNS = 8
_WORK_TO_MERGE_A_ROW = 20
_WORK_OF_DICE = 9
_GRIDS_FOR_A_GROUP = 3
_DWINDLING = 0.01


class TooManyWorldsError(TablelawError):
    """The odds cannot be worked out exactly, though the action can still be sampled."""


class _Lists(NamedTuple):
    """Lists of outcomes, end to end."""

    sizes: Rows
    chances: Column


class _OpenCall(NamedTuple):
    frame: Worlds
    outlive_it: frozenset[Variable]
    stand_ins: Rows | None
    """For each of the caller's rows, the row that the call is run for in its place."""


class Splitting(Chance):
    def __init__(
        self, prepared: PreparedEncounter, state: ForkedState, liveness: Liveness, action: Routine
    ) -> None:
        self._prepared, self._state, self._liveness, self._action = (
            prepared,
            state,
            liveness,
            action,
        )
        self._calls: list[_OpenCall] = []
        self._latest_roll: Place = action.place
        self._work, self._weight_to_spare = 0, _MOST_WEIGHT_LOST
        self._closed: dict[Field, list[tuple[Column, float]]] = {}

    def roll(self, step: Roll, worlds: Worlds, pools: Sequence[Pool], which: Column) -> RollResult:
        self._latest_roll, distributions = step.place, self._prepared.dice.distributions
        if step.name.hand:
            raise self._refusal()
        try:
            known = [distributions.of(pool, self._charge_for_dice) for pool in pools]
        except TooManyOutcomesError:
            raise self._refusal() from None
        lists = _Lists(
            np.array([it.size for it in known]), np.concatenate([it.chances for it in known])
        )
        which = which + np.zeros(worlds.size, dtype=np.intp)
        rows, picks, weights = self._paired(worlds, worlds[WEIGHT], lists, which)
        worlds.reshape(rows)
        worlds.assign(WEIGHT, weights)
        outcomes = np.concatenate([it.outcomes for it in known])
        return RollResult([column.take(picks) for column in outcomes.T])

    def is_negligible(self, worlds: Worlds) -> bool:
        return bool(worlds[WEIGHT].sum() < NEGLIGIBLE)

    def before(self, step: Step, worlds: Worlds) -> None:
        if worlds.size < _WORTH_MERGING:
            return
        is_later_pass = isinstance(step, ForEach) and step.each in worlds.own
        needs_grids = step in self._liveness.over_groups and not is_later_pass
        grid_columns = _GRIDS_FOR_A_GROUP * self._prepared.size * needs_grids
        self._charge(worlds.size * (step.cost + grid_columns))
        if worlds.size * (_width(worlds) + grid_columns + _SCRATCH_COLUMNS) > limits.ODDS_VALUES:
            raise self._refusal()
        if (mentioned := self._liveness.mentioned_from.get(step)) is None:
            return
        if worlds is self._calls[0].frame and step in self._liveness.steps_of[self._action]:
            self._close_results(worlds, mentioned)
        needed = mentioned | self._calls[-1].outlive_it
        for key in [key for key in worlds.own if isinstance(key, Variable) and key not in needed]:
            worlds.own[key] = False
        self._merge_equal_rows(worlds)

    def calling(
        self, routine: Routine, frame: Worlds, shared: list[Variable], kept: list[Variable]
    ) -> None:
        # Calls that dice make ever rarer are not endless, so sampling may still manage.
        is_deepest = len(self._calls) == limits.CALL_DEPTH - 1
        if is_deepest and NEGLIGIBLE <= frame[WEIGHT].sum() < _DWINDLING:
            raise self._refusal()
        stand_ins = None
        if frame.size >= _WORTH_SHARING and routine in self._liveness.rolling:
            self._charge(frame.size * _WORK_TO_MERGE_A_ROW)
            state = self._state.columns(frame, self._liveness.touched_by(routine))
            seen = [*frame.own.values(), *(frame[it] for it in shared), *state]
            rows, groups = _grouped([np.zeros(frame.size, dtype=np.intp), *seen])
            weights, stand_ins = np.bincount(groups, frame[WEIGHT]), rows.take(groups)
            frame.reshape(rows)
            frame.assign(WEIGHT, weights)
        self._calls.append(_OpenCall(frame, frozenset([*shared, *kept]), stand_ins))

    def returning(self, frame: Worlds) -> None:
        stand_ins = self._calls.pop().stand_ins
        frame.own = {key: frame.own[key] for key in frame.changed}
        if stand_ins is not None or (self._calls and frame.size >= _WORTH_SHARING):
            self._merge_equal_rows(frame)
        if stand_ins is not None:
            self._share_out(frame, stand_ins)

    def weights_of(self, result: Field, worlds: Worlds) -> list[tuple[Column, float]]:
        """Each value that the result has, with its weight."""
        if result in self._closed:
            return self._closed[result]
        if not isinstance(column := worlds[result], Array):
            return [(column, 1.0)]
        rows, groups = group_rows([column])
        if len(rows) > limits.ODDS_OUTCOMES:
            raise self._refusal()
        totals = np.bincount(groups, worlds[WEIGHT])
        return list(zip(column[rows].tolist(), totals.tolist(), strict=True))

    def _share_out(self, frame: Worlds, stand_ins: Rows) -> None:
        """Gives each of the caller's rows every outcome that its stand-in had."""
        assert frame.parent and frame.origin is not None
        frame.reshape(frame.origin.argsort(kind="stable"))
        caller, weights = frame.parent, frame[WEIGHT]
        totals = np.bincount(frame.origin, weights).take(frame.origin)
        chances = np.divide(weights, totals, out=np.zeros(frame.size), where=totals > 0)
        lists = _Lists(np.bincount(frame.origin, minlength=caller.size), chances)
        rows, picks, weights = self._paired(frame, caller[WEIGHT], lists, stand_ins)
        frame.reshape(picks)
        frame.origin = rows
        frame.assign(WEIGHT, weights)

    def _paired(
        self, worlds: Worlds, weights: Column, lists: _Lists, which: Rows
    ) -> tuple[Rows, Rows, Column]:
        """Pairs each row with every item of list `which`: each pair's row, item and weight."""
        ways = lists.sizes.take(which)
        if (pairs := int(ways.sum())) * _COLUMNS_TO_PAIR > limits.ODDS_VALUES:
            raise self._refusal()
        first_item = (lists.sizes.cumsum() - lists.sizes).take(which)
        picks = (first_item - (ways.cumsum() - ways)).repeat(ways) + np.arange(pairs)
        rows = np.arange(len(which)).repeat(ways)
        weights = weights.take(rows) * lists.chances.take(picks)
        if pairs > _WORTH_THINNING:
            self._charge(pairs * _COLUMNS_TO_PAIR)
            kept = self._thinned(weights)
            rows, picks, weights = rows[kept], picks[kept], weights[kept]
        self._make_sure_of_room(worlds, len(rows))
        return rows, picks, weights

    def _thinned(self, weights: Column) -> Column:
        """Most rows of a very large table are so unlikely that together they do not count."""
        is_kept = weights >= min(_FAINTEST_WEIGHT, weights.max())
        if (lost := weights[~is_kept].sum()) > self._weight_to_spare:
            return slice(None)
        self._weight_to_spare -= lost
        return is_kept

    def _close_results(self, worlds: Worlds, mentioned: frozenset[Variable]) -> None:
        """Results are reported one by one, so a final one need not tell worlds apart any more."""
        for result in self._action.results:
            if result not in mentioned and result not in self._closed:
                self._closed[result] = self.weights_of(result, worlds)
                worlds.own[result] = False

    def _merge_equal_rows(self, worlds: Worlds) -> None:
        if worlds.origin is None:
            return
        self._charge(worlds.size * _WORK_TO_MERGE_A_ROW)
        own = (column for key, column in worlds.own.items() if key != WEIGHT)
        rows, groups = _grouped([worlds.origin, *own])
        if len(rows) < worlds.size:
            weights = np.bincount(groups, worlds[WEIGHT])
            worlds.reshape(rows)
            worlds.assign(WEIGHT, weights)

    def _make_sure_of_room(self, worlds: Worlds, rows: int) -> None:
        """The new rows spread to every table up to the call's. Those above it only wait."""
        if rows < _WORTH_MERGING:
            return
        columns, table = set[object](), worlds
        while table.parent:
            columns.update(key for key, it in table.own.items() if isinstance(it, Array))
            if self._calls and table is self._calls[-1].frame:
                break
            rows += 0 if table.origin is None else table.parent.size
            table = table.parent
        waiting = sum(it.frame.size * _width(it.frame) for it in self._calls[:-1])
        values = rows * (len(columns) + _SCRATCH_COLUMNS)
        if values + waiting > limits.ODDS_VALUES:
            raise self._refusal()
        self._charge(values)

    def _charge_for_dice(self, work: int) -> None:
        self._charge(_WORK_OF_DICE * work)

    def _charge(self, work: int) -> None:
        self._work += work
        if self._work > limits.ODDS_WORK:
            raise self._refusal()

    def _refusal(self) -> TooManyWorldsError:
        message = (
            "With this roll there are too many ways for the action to go to give exact odds. "
            "Use 'simulate' or 'compare', which sample."
        )
        return TooManyWorldsError(Fault(self._latest_roll, message))


def _grouped(columns: Sequence[Column]) -> tuple[Rows, Rows]:
    return group_rows([it for it in columns if isinstance(it, Array)])


def _width(worlds: Worlds) -> int:
    return sum(isinstance(it, Array) for it in worlds.own.values())
