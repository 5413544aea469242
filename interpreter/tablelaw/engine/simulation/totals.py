"""The fights of one scenario so far, counted up."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from tablelaw.columns import group_rows
from tablelaw.engine.run.interpreter import ENDINGS
from tablelaw.engine.simulation.measures import Histograms, Measure
from tablelaw.engine.wasm.records import Recorded, Records
from tablelaw.engine.wasm.scenario import Scenario
from tablelaw.faults import Fault
from tablelaw.language.formulas.types import NOBODY
from tablelaw.language.program.steps import Ending, Step


class Totals:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.fights = 0
        self.is_exact = False
        """Whether no dice are thrown, so that every fight is the same."""
        self.histograms = Histograms[Recorded](scenario.rows)
        self.differences: Histograms[Measure] | None = None
        """From a baseline, fight by fight."""
        self.anyone_out = 0
        self.parts = [Totals(fight) for fight in scenario.fights]
        self.first_of: FirstFights = {}
        self.steps_run = Counter[Step]()
        self.answers_used = Counter[int]()
        self._warnings: dict[str, Fault] = {}

    def add(self, records: Records) -> None:
        """Fights of the scenario that come after those added so far."""
        self.fights += records.fights
        self.is_exact = not records.has_dice
        self.histograms.add(records.table)
        self.anyone_out += int(records.anyone_out(self.scenario.party).sum())
        for total, reached in zip(self.parts, records.parts, strict=False):
            total.add(reached)
        self.first_of = first_of_each_kind(records) | self.first_of
        self.steps_run.update(records.steps_run)
        self.answers_used.update(records.answers_used)
        self._warnings |= {str(warning): warning for warning in records.warnings}

    def merge(self, other: "Totals") -> None:
        self.fights += other.fights
        self.is_exact |= other.is_exact
        self.histograms.merge(other.histograms)
        if self.differences and other.differences:
            self.differences.merge(other.differences)
        self.differences = self.differences or other.differences
        self.anyone_out += other.anyone_out
        for total, part in zip(self.parts, other.parts, strict=True):
            total.merge(part)
        self.first_of = other.first_of | self.first_of
        self.steps_run.update(other.steps_run)
        self.answers_used.update(other.answers_used)
        self._warnings |= other._warnings

    @property
    def warnings(self) -> tuple[Fault, ...]:
        unused = self.scenario.unused(self.answers_used) if self.fights else []
        return (*(self._warnings[key] for key in sorted(self._warnings)), *unused)


@dataclass(frozen=True)
class NotableFight:
    number: int
    """What `replay` takes, with the run's seed."""
    ending: Ending
    winner: str | None
    length: int


class _HowItEnded(NamedTuple):
    ending: int
    winner: int
    length: int


FirstFights: TypeAlias = dict[_HowItEnded, int]
"""The number of the first fight with each ending, winner and length."""


def first_of_each_kind(records: Records) -> FirstFights:
    rows = [records[Recorded(what)] for what in ("ending", "winner", "length")]
    kinds, groups = group_rows(rows)
    first = np.full(len(kinds), records.fights)
    np.minimum.at(first, groups, np.arange(records.fights))
    endings = map(_HowItEnded, *(row[kinds].tolist() for row in rows))
    numbers = first + records.first if records.numbers is None else records.numbers[first]
    return dict(zip(endings, numbers.tolist(), strict=True))


def notable_fights(
    first_of: FirstFights,
    endings: Mapping[int, int],
    winners: Mapping[int, int],
    median: int,
    sides: Sequence[str],
) -> dict[str, NotableFight]:
    """A typical fight, an upset if there was one, and the longest."""

    def times_seen(kind: _HowItEnded) -> int:
        return endings[kind.ending] if kind.winner == NOBODY else winners[kind.winner]

    def usualness(kind: _HowItEnded) -> tuple[int, int]:
        return abs(kind.length - median), first_of[kind]

    picked = {"typical": min(first_of, key=lambda ended: (-times_seen(ended), *usualness(ended)))}
    most_wins = max((times for side, times in winners.items() if side != NOBODY), default=0)
    if upsets := [
        ended for ended in first_of if ended.winner != NOBODY and times_seen(ended) < most_wins
    ]:
        picked["upset"] = min(upsets, key=lambda ended: (times_seen(ended), *usualness(ended)))
    picked["longest"] = min(first_of, key=lambda ended: (-ended.length, first_of[ended]))
    return {name: _fight(kind, first_of[kind], sides) for name, kind in picked.items()}


def _fight(kind: _HowItEnded, number: int, sides: Sequence[str]) -> NotableFight:
    ending = ENDINGS[kind.ending]
    assert ending is not None
    return NotableFight(
        number, ending, None if kind.winner == NOBODY else sides[kind.winner], kind.length
    )
