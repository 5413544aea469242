"""Chance for exact odds: a roll splits each world by its outcomes, and each world has a weight.

Four things keep the table small. Worlds that no later step can tell apart are merged. A result
that is final is added up and dropped. A call runs just once for all the worlds that look the same
to it. And a roll that is read face by face is dealt out face by face.
"""

from collections import defaultdict
from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np

from tablelaw import limits
from tablelaw.columns import (
    Array,
    Column,
    Rows,
    anywhere,
    distinct,
    group_rows,
    least,
    most,
    take,
    where,
)
from tablelaw.engine.dice.distributions import NEGLIGIBLE, TooManyWorldsError
from tablelaw.engine.dice.pools import Pool
from tablelaw.engine.odds.distinctions import Distinctions
from tablelaw.engine.odds.face_by_face import Dealer, Waiting, is_read_face_by_face
from tablelaw.engine.odds.lookahead import Ahead, Liveness, Reading
from tablelaw.engine.odds.workload import Workload, widest_group
from tablelaw.engine.run.chance import Chance, RollResult
from tablelaw.engine.run.context import Context
from tablelaw.engine.run.evaluate import Evaluator
from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.engine.run.sheets import is_fixed
from tablelaw.engine.run.state import Cell, FightState, field_of
from tablelaw.engine.run.worlds import Worlds
from tablelaw.language.formulas.tree import LOOKS_AHEAD, Formula, Variable
from tablelaw.language.program.dice import RollName
from tablelaw.language.program.fields import Field
from tablelaw.language.program.steps import ForEach, Roll, Routine, Score, Step

WEIGHT = "weight"

_FEW_VALUES = 200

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


class ForkedState(FightState):
    """Kept in the worlds, so it splits and merges with them. What no step reads is not written."""

    def __init__(self, cells: dict[Cell, Column], root: Worlds, liveness: Liveness) -> None:
        super().__init__(cells)
        self._start = cells
        self._root = root
        self._written: dict[Cell, set[int]] = defaultdict(set)
        read = liveness.read_anywhere
        sees_ahead = liveness.settles or LOOKS_AHEAD in read
        self._never_read = {
            cell
            for cell in cells
            if (field := field_of(cell)) and not (field in read and (cell is field or sees_ahead))
        }

    def read(self, worlds: Worlds, cell: Cell, who: Column) -> Column:
        value = take(self._start.get(cell, 0), who)
        for character in self._written.get(cell, ()):
            value = where(who == character, worlds[cell, character], value)
        return value

    def write(self, worlds: Worlds, cell: Cell, who: Column, value: Column) -> None:
        for character in () if cell in self._never_read else distinct(who):
            key = (cell, character)
            if character not in self._written[cell]:
                self._root.declare(key, take(self._start.get(cell, 0), character))
                self._written[cell].add(character)
            worlds.assign(key, where(who == character, value, worlds[key]))

    def count(self, worlds: Worlds, tally: str, actor: Column, amount: Column) -> list[Column]:
        """Odds report no tallies, and keeping them would tell worlds apart."""
        return []

    def columns(self, worlds: Worlds, fields: Set[Variable]) -> list[Column]:
        """All that has been written to these fields, or to any bookkeeping."""
        return [
            worlds[cell, character]
            for cell, characters in self._written.items()
            if (field := field_of(cell)) is None or field in fields
            for character in characters
        ]


class Results:
    def __init__(
        self,
        action: Routine,
        given: Formula | None,
        evaluator: Evaluator,
        state: FightState,
        liveness: Liveness,
        workload: Workload,
    ) -> None:
        self._action = action
        self._given = given
        self._evaluator = evaluator
        self._state = state
        self._liveness = liveness
        self._workload = workload
        self._results = frozenset(action.results)
        self._tested = (
            {variable for variable in given.reads if not is_fixed(variable)} if given else set()
        )
        self._closed: dict[Field, list[tuple[Column, float]]] = {}

    def close(self, step: Step, frame: Worlds) -> None:
        """Results are reported one by one, so a final one need not tell worlds apart any more."""
        if step not in self._liveness.steps_of[self._action]:
            return
        final = self._results - self._liveness.mentioned_from[step]
        if self._tested <= final:
            for result in final - self._tested - self._closed.keys():
                self._closed[result] = self.weights_of(result, frame)
                frame.own[result] = False

    def weights_of(self, result: Field, worlds: Worlds) -> list[tuple[Column, float]]:
        """Each value that the result has, with its weight."""
        if result in self._closed:
            return self._closed[result]
        if not isinstance(column := worlds[result], Array):
            return [(column, 1.0)]
        if column.dtype != object and least(column) >= 0 and most(column) < _FEW_VALUES:
            return list(enumerate(np.bincount(column, self._weights(worlds)).tolist()))
        rows, groups = group_rows([column])
        if len(rows) > limits.ODDS_OUTCOMES:
            raise TooManyWorldsError
        totals = np.bincount(groups, self._weights(worlds))
        return list(zip(column[rows].tolist(), totals.tolist(), strict=True))

    def chance_of_condition(self, worlds: Worlds) -> float:
        return float(self._weights(worlds).sum() / worlds[WEIGHT].sum())

    def _weights(self, worlds: Worlds) -> Column:
        if self._given is None:
            return worlds[WEIGHT]
        context = self._evaluator.context(worlds, self._state)
        return worlds[WEIGHT] * self._evaluator.compiled(self._given)(context)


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
        self._prepared = prepared
        self._state = state
        self._liveness = liveness
        self._results = results
        self._workload = workload
        self._dealer = Dealer(prepared.evaluator, workload)
        self._calls: list[_OpenCall] = []
        self._weight_to_spare = _MOST_WEIGHT_LOST

    def roll(self, step: Roll, worlds: Worlds, pools: Sequence[Pool], which: Column) -> RollResult:
        name = step.name
        read = self._liveness.read_anywhere
        dice = self._prepared.dice
        counted = (name.score, *name.counts.values())
        if name.counts and not read.issuperset(counted):
            pools = [
                dice.counting_only([variable in read for variable in counted], pool)
                for pool in pools
            ]
        if not (name.reads_faces and is_read_face_by_face(name, pools, read)):
            return RollResult(self._split_by_outcome(worlds, pools, which), hands=0)
        numbers = take(self._dealer.numbered(pools), which)
        if name in self._calls[-1].may_wait:
            worlds.assign(Waiting(name), numbers)
            return RollResult(pools[0].nothing, hands=0)
        readings = [
            Reading.of(variable, step.place) for variable in name.variables if variable in read
        ]
        self._deal(worlds, {name: numbers}, readings)
        return RollResult(
            [worlds[variable] for variable in counted], hands=name.hand and worlds[name.hand]
        )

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
            raise TooManyWorldsError
        stand_ins = None
        if frame.size >= _WORTH_SHARING and routine in self._liveness.rolling:
            self._workload.charge(frame.size * _WORK_TO_MERGE_A_ROW)
            state = self._state.columns(frame, self._liveness.touched_by(routine))
            seen = [*frame.own.values(), *(frame[variable] for variable in shared), *state]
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
        known = [distributions.of(pool, self._workload.charge_for_dice) for pool in pools]
        sizes = np.array([distribution.size for distribution in known])
        chances = [distribution.chances for distribution in known]
        which = which + np.zeros(worlds.size, dtype=np.intp)
        picks = self._split(worlds, sizes, np.concatenate(chances), which)
        return [
            column.take(picks)
            for column in np.concatenate([distribution.outcomes for distribution in known]).T
        ]

    def _throw_what_is_asked_about(self, step: Step, worlds: Worlds) -> None:
        for roll in self._liveness.rolls_asked_about(step):
            if anywhere(worlds[Waiting(roll)]):
                self._thin_out(step, worlds)
                rolls, readings = self._ahead(step).about(roll, self._waiting(worlds))
                self._deal(worlds, {name: worlds[Waiting(name)] for name in rolls}, readings)
                for each in rolls:
                    worlds.assign(Waiting(each), 0)
        if isinstance(step, Roll | Score) and step.name in self._calls[-1].may_wait:
            worlds.assign(Waiting(step.name), 0)

    def _waiting(self, worlds: Worlds) -> list[RollName]:
        return [name for name in self._calls[-1].may_wait if anywhere(worlds[Waiting(name)])]

    def _deal(
        self, worlds: Worlds, pools: dict[RollName, Column], readings: Sequence[Reading]
    ) -> None:
        dealt = self._dealer.deal(pools, readings, self._context(worlds))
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
        caller = frame.parent
        weights = frame[WEIGHT]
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
            rows = rows[kept]
            picks = picks[kept]
            weights = weights[kept]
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
        columns = set[object]()
        table = worlds
        while table.parent:
            columns.update(key for key, column in table.own.items() if isinstance(column, Array))
            if self._calls and table is self._calls[-1].frame:
                break
            rows += 0 if table.origin is None else table.parent.size
            table = table.parent
        waiting = sum(call.frame.size * _width(call.frame) for call in self._calls[:-1])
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
        readings = [
            reading for reading in ahead.readings if not in_part.isdisjoint(reading.present_values)
        ]
        if readings:
            kinds = Distinctions(self._prepared.evaluator, self._context(worlds), self._workload)
            kinds.add(worlds.origin, *(worlds[key] for key in varying - in_part - {WEIGHT}))
            kinds.add_readings(readings, unrolled)
            _keep_one_of_each(worlds, *kinds.groups())

    def _widest_group(self, step: Step, worlds: Worlds) -> int:
        evaluator = self._prepared.evaluator
        context = self._context(worlds)
        widths = (widest_group(formula, evaluator, context) for formula in step.formulas)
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
    return group_rows([column for column in columns if isinstance(column, Array)])


def _width(worlds: Worlds) -> int:
    return sum(isinstance(column, Array) for column in worlds.own.values())
