"""The exact chances of an action's results: each roll splits every world by its outcomes."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np

from tablelaw import limits
from tablelaw.analysis.liveness import Liveness
from tablelaw.faults import Fault, TablelawError
from tablelaw.formulas.tree import LOOKS_AHEAD, Variable
from tablelaw.formulas.types import WHOLE, YES_NO
from tablelaw.rules.program import Field, Program, Routine
from tablelaw.rules.steps import Roll, Step, walk
from tablelaw.rules.vocabulary import Plain
from tablelaw.run.answers import Answers
from tablelaw.run.cast import Cast
from tablelaw.run.chance import Chance, Rolled
from tablelaw.run.columns import Array, Column, distinct, group_rows, take, where
from tablelaw.run.distributions import NEGLIGIBLE, TooManyOutcomesError
from tablelaw.run.interpreter import Interpreter
from tablelaw.run.observer import Observer
from tablelaw.run.play import Move, act_alone
from tablelaw.run.pools import Pool
from tablelaw.run.state import Cell, State
from tablelaw.run.worlds import Worlds

_WEIGHT = "weight"
_WORTH_MERGING = 500


class TooManyWorldsError(TablelawError):
    """The odds cannot be worked out exactly, though the action can still be sampled."""


@dataclass(frozen=True)
class Chances:
    distribution: list[tuple[Plain, float]]
    mean: float | None
    """For yes or no, the chance of yes. Words have none."""

    @staticmethod
    def of(result: Field, weights: Sequence[tuple[Column, float]], cast: Cast) -> "Chances":
        total = math.fsum(weight for _, weight in weights)
        pairs = [(value, weight / total) for value, weight in weights if weight]
        has_mean = result.type in (WHOLE, YES_NO)
        mean = math.fsum(value * chance for value, chance in pairs) if has_mean else None
        plain = cast.vocabulary.plain
        return Chances([(plain(value, result.type), chance) for value, chance in pairs], mean)

    @property
    def is_yes_or_no(self) -> bool:
        return isinstance(self.distribution[0][0], bool)

    def at_least(self) -> list[float]:
        """For each value in turn, the chance of it or a later one."""
        return list(accumulate(chance for _, chance in reversed(self.distribution)))[::-1]

    def to_json(self) -> dict[str, Any]:
        mean = {} if self.mean is None else {"mean": self.mean}
        return {"distribution": [list(pair) for pair in self.distribution], **mean}


@dataclass(frozen=True)
class Odds:
    results: dict[str, Chances]
    action: str
    actor: str
    target: str | None
    samples: int | None = None
    """None when the odds are exact."""
    warnings: tuple[Fault, ...] = ()

    def to_json(self) -> dict[str, Any]:
        results = {name: chances.to_json() for name, chances in self.results.items()}
        move = {"action": self.action, "actor": self.actor, "target": self.target}
        return {"results": results, **move, "exact": not self.samples, "samples": self.samples}


def exact_odds(
    cast: Cast, move: Move, answers: Answers, midway: dict[Cell, Column] | None = None
) -> Odds:
    """`midway` is the state of a fight under way. Without it, the action is taken alone."""
    liveness = _liveness(cast.program, move.action)
    worlds = Worlds(1)
    worlds.declare(_WEIGHT, np.ones(1))
    splitting = _Splitting(cast, liveness, move.action, worlds)
    state = _ForkedState(midway or cast.starting_cells(), worlds, liveness)
    interpreter = Interpreter(cast, state, splitting, answers, Observer())
    if midway:
        interpreter.perform(move.action, worlds, move.actor, move.target, dict(move.options))
    else:
        act_alone(interpreter, move, worlds)
    results = {
        result.name: splitting.final.get(result) or chances_of(result, worlds, cast)
        for result in move.action.results
    }
    return Odds(results, *move.names(cast), warnings=answers.finish())


def chances_of(result: Field, worlds: Worlds, cast: Cast) -> Chances:
    column, weights = worlds[result], worlds[_WEIGHT]
    if not isinstance(column, Array):
        return Chances.of(result, [(column, 1.0)], cast)
    rows, groups = group_rows([column])
    totals = zip(column[rows].tolist(), np.bincount(groups, weights).tolist(), strict=True)
    return Chances.of(result, list(totals), cast)


@lru_cache(maxsize=16)
def _liveness(program: Program, action: Routine) -> Liveness:
    return Liveness(program, [program.fight.alone, action])


class _Splitting(Chance):
    def __init__(self, cast: Cast, liveness: Liveness, action: Routine, root: Worlds) -> None:
        self._cast, self._liveness, self._root = cast, liveness, root
        self._results, self._own_steps = action.results, set(walk(action.steps))
        self.final: dict[Field, Chances] = {}

    def roll(self, step: Roll, worlds: Worlds, pools: Sequence[Pool], which: Column) -> Rolled:
        try:
            known = [self._cast.dice.distributions.of(pool) for pool in pools]
        except TooManyOutcomesError:
            raise _too_many(step) from None
        which = np.broadcast_to(which, worlds.size)
        sizes = np.array([len(distribution) for distribution in known])
        ways = sizes.take(which)
        if ways.sum() + _rows_waiting_above(worlds) > limits.ODDS_ROWS:
            raise _too_many(step)
        first_outcome, first_row = (np.cumsum(sizes) - sizes).take(which), np.cumsum(ways) - ways
        picks = (first_outcome - first_row).repeat(ways) + np.arange(ways.sum())
        weights = worlds[_WEIGHT].repeat(ways)
        worlds.reshape(np.arange(worlds.size).repeat(ways))
        worlds.assign(_WEIGHT, weights * np.concatenate([it.chances for it in known]).take(picks))
        outcomes = np.concatenate([it.outcomes for it in known])
        return Rolled([column.take(picks) for column in outcomes.T])

    def is_negligible(self, worlds: Worlds) -> bool:
        return bool(worlds[_WEIGHT].sum() < NEGLIGIBLE)

    def before(self, step: Step, worlds: Worlds) -> None:
        mentioned = self._liveness.mentioned_from.get(step)
        if mentioned is None or worlds.size < _WORTH_MERGING:
            return
        if worlds.parent is self._root and step in self._own_steps:
            self._close_results(worlds, mentioned)
        needed = mentioned | self._liveness.outlive_their_routine
        for key in [key for key in worlds.own if isinstance(key, Variable) and key not in needed]:
            worlds.own[key] = False
        _merge_equal_rows(worlds)

    def _close_results(self, worlds: Worlds, mentioned: frozenset[Variable]) -> None:
        """Results are reported one by one, so a final one need not tell worlds apart any more."""
        for result in self._results:
            if result not in mentioned and result not in self.final:
                self.final[result] = chances_of(result, worlds, self._cast)
                worlds.own[result] = False


def _merge_equal_rows(worlds: Worlds) -> None:
    if worlds.origin is None:
        return
    own = (column for key, column in worlds.own.items() if key != _WEIGHT)
    rows, groups = group_rows([worlds.origin, *(it for it in own if isinstance(it, Array))])
    if len(rows) < worlds.size:
        weights = np.bincount(groups, worlds[_WEIGHT])
        worlds.reshape(rows)
        worlds.assign(_WEIGHT, weights)


def _rows_waiting_above(worlds: Worlds) -> int:
    rows = 0
    while worlds.parent:
        rows += 0 if worlds.origin is None else worlds.parent.size
        worlds = worlds.parent
    return rows


def _too_many(step: Roll) -> TooManyWorldsError:
    message = (
        f"With this roll there are too many ways for the action to go (the limit is "
        f"{limits.ODDS_ROWS:,}) to give exact odds. Use 'simulate' or 'compare', which sample."
    )
    return TooManyWorldsError(Fault(step.place, message))


class _ForkedState(State):
    """Each value that has been written is a column, so it splits and merges with the worlds."""

    def __init__(self, cells: dict[Cell, Column], root: Worlds, liveness: Liveness) -> None:
        super().__init__(cells)
        self._start, self._root = cells, root
        self._written: dict[Cell, set[int]] = defaultdict(set)
        fields = [cell for cell in cells if isinstance(cell, Field)]
        read = {it for it in fields if it in liveness.read_anywhere}
        sees_ahead = liveness.settles or LOOKS_AHEAD in liveness.read_anywhere
        self._never_read = {
            cell
            for cell in cells
            if isinstance(cell, tuple) and not (sees_ahead and cell[0] in read)
        } | (set(fields) - read)

    def read(self, worlds: Worlds, cell: Cell, who: Column) -> Column:
        value = take(self._start.get(cell, 0), who)
        for character in self._written.get(cell, ()):
            value = where(who == character, worlds[cell, character], value)
        return value

    def write(self, worlds: Worlds, cell: Cell, who: Column, value: Column) -> None:
        for character in () if cell in self._never_read else distinct(who):
            if character not in self._written[cell]:
                self._root.declare((cell, character), take(self._start.get(cell, 0), character))
                self._written[cell].add(character)
            worlds.assign(
                (cell, character), where(who == character, value, worlds[cell, character])
            )
