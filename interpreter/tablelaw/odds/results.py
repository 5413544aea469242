"""Adds up the weight of each value of each result, in the worlds where a condition holds."""

import numpy as np

from tablelaw import limits
from tablelaw.columns import Array, Column, group_rows, least, most
from tablelaw.formulas.tree import Formula
from tablelaw.odds.liveness import Liveness
from tablelaw.odds.workload import Workload
from tablelaw.program.fields import Field
from tablelaw.program.steps import Routine, Step
from tablelaw.run.evaluate import Evaluator
from tablelaw.run.sheets import is_fixed
from tablelaw.run.state import FightState
from tablelaw.run.worlds import Worlds

WEIGHT = "weight"

_FEW_VALUES = 200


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
        self._action, self._given, self._evaluator = action, given, evaluator
        self._state, self._liveness, self._workload = state, liveness, workload
        self._results = frozenset(action.results)
        self._tested = {it for it in given.reads if not is_fixed(it)} if given else set()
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
            raise self._workload.refusal()
        totals = np.bincount(groups, self._weights(worlds))
        return list(zip(column[rows].tolist(), totals.tolist(), strict=True))

    def chance_of_condition(self, worlds: Worlds) -> float:
        return float(self._weights(worlds).sum() / worlds[WEIGHT].sum())

    def _weights(self, worlds: Worlds) -> Column:
        if self._given is None:
            return worlds[WEIGHT]
        context = self._evaluator.context(worlds, self._state)
        return worlds[WEIGHT] * self._evaluator.compiled(self._given)(context)
