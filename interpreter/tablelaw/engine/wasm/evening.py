"""Playing several fights in a row, each from what the one before left of the party."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from tablelaw.columns import Column
from tablelaw.engine.cancellation import Cancellation
from tablelaw.engine.wasm.player import FightPlayer
from tablelaw.engine.wasm.records import Recorded, Records
from tablelaw.engine.wasm.scenario import Scenario
from tablelaw.language.formulas.types import NOBODY
from tablelaw.language.program.fields import Field


class EveningPlayer:
    """It plays runs as a `FightPlayer` plays fights, and records each as if it were one fight."""

    def __init__(self, evening: Scenario, seed: int, cancellation: Cancellation) -> None:
        self._rows = evening.rows
        self._players = [FightPlayer(fight, seed, cancellation) for fight in evening.fights]

    def play(self, runs: range) -> Records:
        whole = Records(runs.start, self._rows, np.zeros((len(self._rows), len(runs)), np.int64))
        first, *later = self._players
        going = np.arange(len(runs))
        records = first.play(runs)
        won = _add(whole, going, records, first.scenario)
        parts = [records]
        for player in later:
            going = going[won]
            if not going.size:
                break
            left: Callable[[Field, int], Column] = partial(_left_by, records, won)
            starts = player.scenario.starts_after(runs.start + going, left)
            records = player.play(range(len(going)), starts)
            won = _add(whole, going, records, player.scenario)
            parts.append(replace(records, numbers=runs.start + going))
        return _with_parts(whole, parts)


def _left_by(records: Records, won: NDArray[np.bool_], field: Field, who: int) -> Column:
    return records[Recorded("state", field.name, who)][won]


def _add(
    whole: Records, going: NDArray[np.intp], records: Records, fight: Scenario
) -> NDArray[np.bool_]:
    """Counts one more fight into the runs that reached it, and says which of them it was won in."""
    winner = records[Recorded("winner")]
    won: NDArray[np.bool_] = winner == fight.party_side
    for recorded in whole.rows:
        member = None if recorded.who is None else fight.party[recorded.who]
        own = recorded._replace(who=member)
        row = whole[recorded]
        match recorded.what:
            case "winner":
                row[going] = np.where(winner == NOBODY, NOBODY, ~won)
            case "ending" | "health":
                row[going] = records[own]
            case "out":
                row[going] |= records[own]
            case "fate":
                row[going] = 1 - whole[recorded._replace(what="out")][going]
            case _ if own in records.rows:
                row[going] += records[own]
    return won


def _with_parts(whole: Records, parts: Sequence[Records]) -> Records:
    return replace(
        whole,
        steps_run=sum((part.steps_run for part in parts), Counter()),
        answers_used=parts[0].answers_used,
        warnings=tuple(warning for part in parts for warning in part.warnings),
        seconds=sum(part.seconds for part in parts),
        parts=tuple(parts),
    )
