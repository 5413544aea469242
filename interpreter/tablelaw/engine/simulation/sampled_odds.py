"""The chances of one action: exact if that can be done, and otherwise from a sample."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tablelaw.engine.cancellation import Cancellation
from tablelaw.engine.dice.distributions import TooManyWorldsError
from tablelaw.engine.odds.exact import Chances, NeverHoldsError, Odds, exact_odds
from tablelaw.engine.run.play import Request
from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.engine.simulation.measures import Measure, Samples
from tablelaw.engine.simulation.options import RunOptions, untold
from tablelaw.engine.wasm.records import Recorded, Records
from tablelaw.engine.wasm.scenario import Scenario
from tablelaw.faults import Fault
from tablelaw.language.formulas.tree import Formula
from tablelaw.language.formulas.types import WHOLE, YES_NO
from tablelaw.language.program.vocabulary import plain_text

SAMPLED_ACTIONS = 40_000


class BestOdds(NamedTuple):
    odds: Odds
    samples: Samples
    """Action by action, for pairing with another variant's. Empty if there are none to pair."""


def best_odds(
    prepared: PreparedEncounter,
    request: Request,
    run_options: RunOptions,
    cancellation: Cancellation | None = None,
    given: Formula | None = None,
) -> BestOdds:
    """Against a cancellation, exact odds get half of the time, since there is more to do."""
    move = request.move(prepared)
    answers = request.answers(prepared.program)
    stop = cancellation.is_half_gone if cancellation else None
    if not (stop and stop()):
        with suppress(TooManyWorldsError):
            return BestOdds(exact_odds(prepared, move, answers, given=given, stop=stop), {})
    scenario = Scenario(prepared, request, move=move, condition=given)
    return sampled_odds(
        scenario, SAMPLED_ACTIONS, run_options, cancellation or run_options.cancellation()
    )


def sampled_odds(
    scenario: Scenario, wanted: int, run_options: RunOptions, cancellation: Cancellation
) -> BestOdds:
    # Loading wasmtime takes a while, which exact odds should not wait for.
    from tablelaw.engine.simulation.scheduling import play_rounds

    prepared = scenario.prepared
    move = scenario.move
    assert move is not None
    parts: list[Records] = []
    quietly = replace(run_options, progress=untold)
    play_rounds([scenario], wanted, quietly, cancellation, next, parts.append)
    if not parts:
        return BestOdds(Odds({}, *move.names(prepared), samples=0), {})
    records = Records.joined(parts)
    holds = records[Recorded("condition")] != 0
    if scenario.condition and not holds.any():
        message = f"This held in none of {records.fights:,} sampled actions, so it leaves no odds."
        raise NeverHoldsError(Fault(scenario.condition.place, message))
    chances = {}
    samples = {}
    for result in move.action.results:
        values = records[Recorded("result", result.name)][holds]
        seen, times = (found.tolist() for found in np.unique(values, return_counts=True))
        chances[result.name] = Chances.of(result, list(zip(seen, times, strict=True)), prepared)
        if result.type in (WHOLE, YES_NO):
            samples[Measure("action", result.name, result.type is YES_NO)] = values
            continue
        for code in seen:
            word = plain_text(prepared.vocabulary.plain(code, result.type))
            samples[Measure("action", f"{result.name}: {word}", True)] = values == code
    warnings = (*dict.fromkeys(records.warnings), *scenario.unused(records.answers_used))
    given_chance = float(holds.mean()) if scenario.condition else None
    odds = Odds(chances, *move.names(prepared), int(holds.sum()), warnings, given_chance)
    return BestOdds(odds, samples if holds.all() and records.fights == wanted else {})
