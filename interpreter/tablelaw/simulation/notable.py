"""The fights of a run that are worth reading."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from tablelaw.columns import group_rows
from tablelaw.formulas.types import NOBODY
from tablelaw.program.steps import Ending
from tablelaw.run.interpreter import ENDINGS
from tablelaw.wasm.records import Recorded, Records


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


FirstFights: TypeAlias = dict[tuple[int, int, int], int]
"""The number of the first fight with each ending, winner and length."""


def first_of_each_kind(records: Records) -> FirstFights:
    rows = [records[Recorded(what)] for what in ("ending", "winner", "length")]
    kinds, groups = group_rows(rows)
    first = np.full(len(kinds), records.fights)
    np.minimum.at(first, groups, np.arange(records.fights))
    endings = zip(*(row[kinds].tolist() for row in rows), strict=True)
    return dict(zip(endings, (first + records.first).tolist(), strict=True))


def notable_fights(
    first_fights: FirstFights,
    endings: Mapping[int, int],
    winners: Mapping[int, int],
    median: int,
    sides: Sequence[str],
) -> dict[str, NotableFight]:
    """A typical fight, an upset if there was one, and the longest."""
    first_of = {_HowItEnded(*kind): number for kind, number in first_fights.items()}

    def times_seen(kind: _HowItEnded) -> int:
        return endings[kind.ending] if kind.winner == NOBODY else winners[kind.winner]

    def usualness(kind: _HowItEnded) -> tuple[int, int]:
        return abs(kind.length - median), first_of[kind]

    picked = {"typical": min(first_of, key=lambda it: (-times_seen(it), *usualness(it)))}
    most_wins = max((times for side, times in winners.items() if side != NOBODY), default=0)
    if upsets := [it for it in first_of if it.winner != NOBODY and times_seen(it) < most_wins]:
        picked["upset"] = min(upsets, key=lambda it: (times_seen(it), *usualness(it)))
    picked["longest"] = min(first_of, key=lambda it: (-it.length, first_of[it]))
    return {name: _fight(kind, first_of[kind], sides) for name, kind in picked.items()}


def _fight(kind: _HowItEnded, number: int, sides: Sequence[str]) -> NotableFight:
    ending = ENDINGS[kind.ending]
    assert ending is not None
    return NotableFight(
        number, ending, None if kind.winner == NOBODY else sides[kind.winner], kind.length
    )
