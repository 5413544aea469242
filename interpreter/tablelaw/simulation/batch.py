"""One batch of fights, a row for each, run to the end and counted up."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from tablelaw.columns import Column
from tablelaw.faults import Fault
from tablelaw.formulas.tree import SELF
from tablelaw.program.steps import Step
from tablelaw.run.context import Context
from tablelaw.run.interpreter import Interpreter
from tablelaw.run.observer import Deaf
from tablelaw.run.play import turns
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.request import Request
from tablelaw.run.state import ENDING, WHOLE_FIGHT, WINNER, GridState, TallyTotal
from tablelaw.run.worlds import Worlds
from tablelaw.simulation.sampling import SampledDice

LENGTH = "length"
OUT = "out"

_VALUES_IN_A_BATCH = 22_000_000
_SCRATCH_VALUES = 80
_FIRST_BATCH = 20_000
_TURNS_BEFORE_DOUBT = 50
_LARGE_BLOCK = 30_000_000


class Batch(NamedTuple):
    """Its dice depend on the seed and its number alone, so any process can run it."""

    seed: int
    number: int
    fights: int


Matchup: TypeAlias = tuple[PreparedEncounter, Request]


class Task(NamedTuple):
    matchup: int
    batch: Batch


@dataclass
class Totals:
    fights: int = 0
    counts: dict[Hashable, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    """How many fights had each `ENDING`, `WINNER`, `LENGTH` and tally, and each one `OUT`."""
    places_run: set[str] = field(default_factory=set)
    warnings: dict[str, Fault] = field(default_factory=dict)

    def add(self, other: "Totals") -> None:
        # An answer "never came up" only if that is so in every batch.
        agreed = {key: it for key, it in self.warnings.items() if key in other.warnings}
        self.warnings = agreed if self.fights else other.warnings
        self.fights += other.fights
        self.places_run |= other.places_run
        for what, counts in other.counts.items():
            self.counts[what].update(counts)


def batches(encounters: Sequence[PreparedEncounter], fights: int, seed: int) -> Iterator[Batch]:
    """Large batches spread the cost of each step, but small ones come first, for short runs.

    No size depends on how many are wanted, so a run that is cut short can be repeated.
    """
    values = max(len(it.starting_cells()) * it.size for it in encounters) + _SCRATCH_VALUES
    largest = max(2, _VALUES_IN_A_BATCH // values)
    size, number = min(_FIRST_BATCH, max(1, largest // 3)), 0
    while fights > 0:
        yield Batch(seed, number, min(size, fights))
        fights, number = fights - size, number + 1
        size = min(largest, size if number == 1 else 2 * size)


def run_batch(
    prepared: PreparedEncounter, request: Request, batch: Batch, is_called_off: Callable[[], bool]
) -> Totals | None:
    # Once glibc has freed a block this large, it stops handing memory back after every step.
    np.empty(_LARGE_BLOCK, dtype=np.uint8)
    state, counter = GridState(prepared.starting_cells(), batch.fights), _Counter(prepared)
    dice, answers = (
        SampledDice(prepared, batch.seed, batch.number),
        request.answers(prepared.program),
    )
    interpreter = Interpreter(prepared, state, dice, answers, counter)
    for number, routine in enumerate(turns(prepared)):
        if is_called_off():
            return None
        if number == _TURNS_BEFORE_DOUBT and state.fights == batch.fights >= _FIRST_BATCH // 4:
            # If these fights can never end, one alone reaches the limit far sooner than all.
            run_batch(prepared, request, batch._replace(fights=1), is_called_off)
        worlds = Worlds(state.fights)
        interpreter.perform(routine, worlds)
        if ended := worlds.part(state.read(worlds, ENDING, WHOLE_FIGHT) != 0):
            counter.count_up(interpreter.context(ended))
            if ended.origin is None:
                break
            state.drop(ended.origin)
    return counter.totals(answers.finish())


class _Counter(Deaf):
    def __init__(self, prepared: PreparedEncounter) -> None:
        self._prepared = prepared
        self._steps_run: set[Step] = set()
        self._cells = (ENDING, WINNER, *map(TallyTotal, prepared.program.tallies))
        self._finished: dict[Hashable, list[Column]] = defaultdict(list)
        self._out = np.zeros(prepared.size, dtype=np.int64)

    def starting(self, step: Step, context: Context) -> None:
        self._steps_run.add(step)

    def count_up(self, ended: Context) -> None:
        prepared, fights = self._prepared, ended.worlds.size
        columns = {cell: ended.state.read(ended.worlds, cell, WHOLE_FIGHT) for cell in self._cells}
        columns[LENGTH] = prepared.evaluator.compiled(prepared.program.fight.clock.now)(ended)
        for what, column in columns.items():
            self._finished[what].append(np.broadcast_to(column, fights))
        out = prepared.program.fight.out
        # A formula that looks over a group itself needs the grid, so it goes one by one.
        for who in range(prepared.size) if out.group_depth else [prepared.evaluator.everyone]:
            is_out = prepared.evaluator.compiled(out)(ended.binding(SELF, who))
            self._out[who] += (
                np.broadcast_to(is_out, (np.size(who), fights)).sum(1).reshape(np.shape(who))
            )

    def totals(self, warnings: tuple[Fault, ...]) -> Totals:
        counts: dict[Hashable, Counter[int]] = {OUT: Counter(dict(enumerate(self._out.tolist())))}
        for what, columns in self._finished.items():
            values, times = np.unique(np.concatenate(columns), return_counts=True)
            counts[what] = Counter(dict(zip(values.tolist(), times.tolist(), strict=True)))
        places = {str(step.place) for step in self._steps_run}
        return Totals(counts[LENGTH].total(), counts, places, {str(it): it for it in warnings})
