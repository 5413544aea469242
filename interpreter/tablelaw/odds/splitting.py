"""Chance for exact odds: a roll splits each world by its outcomes, and each world has a weight.

Four things keep the table small. Worlds that no later step can tell apart are merged. A result
that is final is added up and dropped. A call runs just once for all the worlds that look the same
to it. And a roll that is read face by face is dealt out face by face.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tablelaw import limits
from tablelaw.columns import Array, Column, Rows, anywhere, group_rows, take
from tablelaw.formulas.tree import Variable
from tablelaw.odds.distinctions import Distinctions
from tablelaw.odds.face_by_face import Dealer, Waiting, is_read_face_by_face
from tablelaw.odds.forked_state import ForkedState
from tablelaw.odds.grid_width import widest_group
from tablelaw.odds.liveness import Liveness
from tablelaw.odds.lookahead import Ahead, Reading
from tablelaw.odds.results import WEIGHT, Results
from tablelaw.odds.workload import Workload
from tablelaw.program.dice import RollName
from tablelaw.program.steps import ForEach, Roll, Routine, Score, Step
from tablelaw.run.chance import Chance, RollResult
from tablelaw.run.context import Context
from tablelaw.run.distributions import NEGLIGIBLE, TooManyOutcomesError
from tablelaw.run.pools import Pool
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.worlds import Worlds

_WORTH_MERGING = 500
_WORTH_LOOKING_AHEAD = 6_000
_WORTH_SHARING = 50
_WORTH_THINNING = 100_000
_FAINTEST_WEIGHT = 1e-19
_MOST_WEIGHT_LOST = 5e-14
_COLUMNS_TO_PAIR = 5
_SCRATCH_COLUMNS = 8
_WORK_TO_MERGE_A_ROW = 20
_GRIDS_FOR_A_GROUP = 3
_DWINDLING = 0.01


class _OpenCall(NamedTuple):
    frame: Worlds
    outlive_it: frozenset[Variable]
    stand_ins: Rows | None
    """For each of the caller's rows, the row that the call is run for in its place."""
    may_wait: frozenset[RollName]


class Splitting(Chance):
    def __init__(
        self,
        prepared: PreparedEncounter,
        state: ForkedState,
        liveness: Liveness,
        results: Results,
        workload: Workload,
    ) -> None:
        self._prepared, self._state, self._liveness = prepared, state, liveness
        self._results, self._workload = results, workload
        self._dealer = Dealer(prepared.evaluator, workload)
        self._calls: list[_OpenCall] = []
        self._weight_to_spare = _MOST_WEIGHT_LOST

    def roll(self, step: Roll, worlds: Worlds, pools: Sequence[Pool], which: Column) -> RollResult:
        name, read, dice = step.name, self._liveness.read_anywhere, self._prepared.dice
        self._workload.blamed = step.place
        counted = (name.score, *name.counts.values())
        if name.counts and not read.issuperset(counted):
            pools = [dice.counting_only([it in read for it in counted], pool) for pool in pools]
        if not (name.reads_faces and is_read_face_by_face(name, pools, read)):
            return RollResult(self._split_by_outcome(worlds, pools, which), hands=0)
        numbers = take(self._dealer.numbered(pools), which)
        if name in self._calls[-1].may_wait:
            worlds.assign(Waiting(name), numbers)
            return RollResult(pools[0].nothing, hands=0)
        readings = [Reading.of(it, step.place) for it in name.variables if it in read]
        self._deal(worlds, {name: numbers}, readings)
        return RollResult([worlds[it] for it in counted], hands=name.hand and worlds[name.hand])

    def is_negligible(self, worlds: Worlds) -> bool:
        return bool(worlds[WEIGHT].sum() < NEGLIGIBLE)

    def before(self, step: Step, worlds: Worlds) -> None:
        if self._calls[-1].may_wait:
            self._throw_what_is_asked_about(step, worlds)
        if worlds.size < _WORTH_MERGING:
            self._workload.charge(0)
            return
        is_later_pass = isinstance(step, ForEach) and step.each in worlds.own
        needs_grids = step in self._liveness.over_groups and not is_later_pass
        grids = _GRIDS_FOR_A_GROUP * self._widest_group(step, worlds) if needs_grids else 0
        self._workload.charge(worlds.size * (step.cost + grids))
        self._workload.make_room(worlds.size * (_width(worlds) + grids + _SCRATCH_COLUMNS))
        if step in self._liveness.mentioned_from:
            self._thin_out(step, worlds)

    def calling(
        self, routine: Routine, frame: Worlds, shared: list[Variable], kept: list[Variable]
    ) -> None:
        # Calls that dice make ever rarer are not endless, so sampling may still manage.
        is_deepest = len(self._calls) == limits.CALL_DEPTH - 1
        if is_deepest and NEGLIGIBLE <= frame[WEIGHT].sum() < _DWINDLING:
            raise self._workload.refusal()
        stand_ins = None
        if frame.size >= _WORTH_SHARING and routine in self._liveness.rolling:
            self._workload.charge(frame.size * _WORK_TO_MERGE_A_ROW)
            state = self._state.columns(frame, self._liveness.touched_by(routine))
            seen = [*frame.own.values(), *(frame[it] for it in shared), *state]
            rows, groups = _grouped([np.zeros(frame.size, dtype=np.intp), *seen])
            stand_ins = rows.take(groups)
            _keep_one_of_each(frame, rows, groups)
        may_wait = self._liveness.may_wait[routine]
        frame.own.update(dict.fromkeys(map(Waiting, may_wait), 0))
        self._calls.append(_OpenCall(frame, frozenset([*shared, *kept]), stand_ins, may_wait))

    def returning(self, frame: Worlds) -> None:
        stand_ins = self._calls.pop().stand_ins
        frame.own = {key: frame.own[key] for key in frame.changed}
        if stand_ins is not None or (self._calls and frame.size >= _WORTH_SHARING):
            self._merge_equal_rows(frame)
        if stand_ins is not None:
            self._share_out(frame, stand_ins)

    # Splitting

    def _split_by_outcome(
        self, worlds: Worlds, pools: Sequence[Pool], which: Column
    ) -> list[Column]:
        distributions = self._prepared.dice.distributions
        try:
            known = [distributions.of(pool, self._workload.charge_for_dice) for pool in pools]
        except TooManyOutcomesError:
            raise self._workload.refusal() from None
        sizes, chances = np.array([it.size for it in known]), [it.chances for it in known]
        which = which + np.zeros(worlds.size, dtype=np.intp)
        picks = self._split(worlds, sizes, np.concatenate(chances), which)
        return [column.take(picks) for column in np.concatenate([it.outcomes for it in known]).T]

    def _throw_what_is_asked_about(self, step: Step, worlds: Worlds) -> None:
        for roll in self._liveness.rolls_asked_about(step):
            if anywhere(worlds[Waiting(roll)]):
                self._thin_out(step, worlds)
                rolls, readings = self._ahead(step).about(roll, self._waiting(worlds))
                self._deal(worlds, {it: worlds[Waiting(it)] for it in rolls}, readings)
                for each in rolls:
                    worlds.assign(Waiting(each), 0)
        if isinstance(step, Roll | Score) and step.name in self._calls[-1].may_wait:
            worlds.assign(Waiting(step.name), 0)

    def _waiting(self, worlds: Worlds) -> list[RollName]:
        return [it for it in self._calls[-1].may_wait if anywhere(worlds[Waiting(it)])]

    def _deal(
        self, worlds: Worlds, pools: dict[RollName, Column], readings: Sequence[Reading]
    ) -> None:
        try:
            dealt = self._dealer.deal(pools, readings, self._context(worlds))
        except TooManyOutcomesError:
            raise self._workload.refusal() from None
        picks = self._split(worlds, dealt.sizes, dealt.chances, dealt.which, len(dealt.values))
        for variable, column in dealt.values.items():
            worlds.assign(variable, column.take(picks))

    def _split(
        self, worlds: Worlds, sizes: Rows, chances: Column, which: Rows, new_columns: int = 0
    ) -> Rows:
        rows, picks, weights = self._paired(worlds[WEIGHT], sizes, chances, which)
        self._make_sure_of_room(worlds, len(rows), new_columns)
        worlds.reshape(rows)
        worlds.assign(WEIGHT, weights)
        return picks

    def _share_out(self, frame: Worlds, stand_ins: Rows) -> None:
        """Gives each of the caller's rows every outcome that its stand-in had."""
        assert frame.parent and frame.origin is not None
        frame.reshape(frame.origin.argsort(kind="stable"))
        caller, weights = frame.parent, frame[WEIGHT]
        totals = np.bincount(frame.origin, weights).take(frame.origin)
        chances = np.divide(weights, totals, out=np.zeros(frame.size), where=totals > 0)
        sizes = np.bincount(frame.origin, minlength=caller.size)
        rows, picks, weights = self._paired(caller[WEIGHT], sizes, chances, stand_ins)
        self._make_sure_of_room(frame, len(rows), 0)
        frame.reshape(picks)
        frame.origin = rows
        frame.assign(WEIGHT, weights)

    def _paired(
        self, weights: Column, sizes: Rows, chances: Column, which: Rows
    ) -> tuple[Rows, Rows, Column]:
        """Pairs each row with every item of list `which`: each pair's row, item and weight.

        The lists have these sizes, and their chances stand end to end.
        """
        ways = sizes.take(which)
        self._workload.make_room((pairs := int(ways.sum())) * _COLUMNS_TO_PAIR)
        first_item = (sizes.cumsum() - sizes).take(which)
        picks = (first_item - (ways.cumsum() - ways)).repeat(ways) + np.arange(pairs)
        rows = np.arange(len(which)).repeat(ways)
        weights = weights.take(rows) * chances.take(picks)
        if pairs > _WORTH_THINNING:
            self._workload.charge(pairs * _COLUMNS_TO_PAIR)
            kept = self._likely_enough(weights)
            rows, picks, weights = rows[kept], picks[kept], weights[kept]
        return rows, picks, weights

    def _likely_enough(self, weights: Column) -> Column:
        """Most rows of a very large table are so unlikely that together they do not count."""
        is_kept = weights >= min(_FAINTEST_WEIGHT, weights.max())
        if (lost := weights[~is_kept].sum()) > self._weight_to_spare:
            return slice(None)
        self._weight_to_spare -= lost
        return is_kept

    def _make_sure_of_room(self, worlds: Worlds, rows: int, new_columns: int) -> None:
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
        values = rows * (len(columns) + new_columns + _SCRATCH_COLUMNS)
        self._workload.make_room(values + waiting)
        self._workload.charge(values)

    # Merging

    def _thin_out(self, step: Step, worlds: Worlds) -> None:
        if worlds.size < _WORTH_MERGING:
            return
        if worlds is self._calls[0].frame and step in self._liveness.mentioned_from:
            self._results.close(step, worlds)
        ahead = self._ahead(step)
        for key in [
            key for key in worlds.own if isinstance(key, Variable) and key not in ahead.live
        ]:
            worlds.own[key] = False
        self._merge_equal_rows(worlds)
        if worlds.size >= _WORTH_LOOKING_AHEAD and worlds.origin is not None:
            self._merge_rows_that_read_alike(worlds, ahead)

    def _merge_equal_rows(self, worlds: Worlds) -> None:
        if worlds.origin is not None:
            self._workload.charge(worlds.size * _WORK_TO_MERGE_A_ROW)
            own = (column for key, column in worlds.own.items() if key != WEIGHT)
            rows, groups = _grouped([worlds.origin, *own])
            if len(rows) < worlds.size:
                _keep_one_of_each(worlds, rows, groups)

    def _merge_rows_that_read_alike(self, worlds: Worlds, ahead: Ahead) -> None:
        unrolled = {variable for roll in self._waiting(worlds) for variable in roll.variables}
        varying = {key for key, column in worlds.own.items() if isinstance(column, Array)}
        in_part = (varying & ahead.live) - unrolled
        readings = [it for it in ahead.readings if not in_part.isdisjoint(it.present_values)]
        if readings:
            kinds = Distinctions(self._prepared.evaluator, self._context(worlds), self._workload)
            kinds.add(worlds.origin, *(worlds[key] for key in varying - in_part - {WEIGHT}))
            kinds.add_readings(readings, unrolled)
            _keep_one_of_each(worlds, *kinds.groups())

    def _widest_group(self, step: Step, worlds: Worlds) -> int:
        evaluator, context = self._prepared.evaluator, self._context(worlds)
        widths = (widest_group(it, evaluator, context) for it in step.formulas)
        return max(self._prepared.size * isinstance(step, ForEach), *widths)

    def _ahead(self, step: Step) -> Ahead:
        return self._liveness.ahead(step, self._calls[-1].outlive_it)

    def _context(self, worlds: Worlds) -> Context:
        return self._prepared.evaluator.context(worlds, self._state)


def _keep_one_of_each(worlds: Worlds, rows: Rows, groups: Rows) -> None:
    weights = np.bincount(groups, worlds[WEIGHT])
    worlds.reshape(rows)
    worlds.assign(WEIGHT, weights)


def _grouped(columns: Sequence[Column]) -> tuple[Rows, Rows]:
    return group_rows([it for it in columns if isinstance(it, Array)])


def _width(worlds: Worlds) -> int:
    return sum(isinstance(it, Array) for it in worlds.own.values())
