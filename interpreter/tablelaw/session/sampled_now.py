"""The odds of an action in the middle of a fight, where it can go too many ways to be exact."""

from dataclasses import replace
from functools import lru_cache

from tablelaw.odds.exact import Odds
from tablelaw.program.model import Program
from tablelaw.run.fight import Checkpoint
from tablelaw.run.play import Move
from tablelaw.run.prepared import prepare
from tablelaw.run.snapshot import Snapshot
from tablelaw.simulation.effort import Effort
from tablelaw.simulation.sampled_odds import SAMPLED_ACTIONS, sampled_odds
from tablelaw.wasm.scenario import Scenario

_EFFORT = Effort(seed=0, seconds=2)


def sampled_odds_now(now: Snapshot, move: Move) -> Odds:
    encounter = now.prepared.encounter
    program, options = _with_no_alone_steps(encounter.program), encounter.options | move.options
    prepared = prepare(replace(encounter, program=program, options=options))
    scenario = Scenario(prepared, midway=Checkpoint(prepared, now.cells), move=move)
    return sampled_odds(scenario, SAMPLED_ACTIONS, _EFFORT, _EFFORT.cancellation()).odds


@lru_cache(maxsize=16)
def _with_no_alone_steps(program: Program) -> Program:
    """They stand in for the start of a turn, which at the table has really been played."""
    return replace(
        program, fight=replace(program.fight, alone=replace(program.fight.alone, steps=()))
    )
