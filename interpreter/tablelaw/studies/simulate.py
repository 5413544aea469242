"""A simulation that says who wins, why, and how much of that is down to the choice of targets."""

from contextlib import suppress
from dataclasses import replace

from tablelaw.engine.run.play import Request
from tablelaw.engine.run.prepared import PreparedEncounter, prepare
from tablelaw.engine.simulation.options import RunOptions, untold
from tablelaw.engine.simulation.summary import (
    Deferred,
    Simulation,
    simulate_all,
)
from tablelaw.engine.wasm.scenario import Scenario
from tablelaw.faults import NOWHERE, TablelawError
from tablelaw.language.program.encounter import CheckedEncounter
from tablelaw.language.program.tactics import EVERYONE
from tablelaw.language.reading.nodes import Scalar
from tablelaw.loading.tactics import with_tactics
from tablelaw.studies.evening import how_the_evening_goes, scenario_of
from tablelaw.studies.findings import findings_of
from tablelaw.studies.wording import percent

_SECONDS_FOR_OTHER_TACTICS = 3.0
_FEWEST_FIGHTS = 5
_MOST_FIGHTS = 1_000
_WORK_FOR_A_TACTIC = 20_000_000
"""Fights times the cube of the characters, as each may count the allies who are on each foe."""


def simulate_and_explain(
    prepared: PreparedEncounter, run_options: RunOptions, request: Request
) -> Simulation:
    if prepared.encounter.then:
        evening = scenario_of(prepared.encounter, request)
        (found,) = simulate_all([evening], run_options)
        findings = Deferred(lambda: findings_of(evening, found, run_options.cancellation()))
        return replace(found, answer=who_wins(found), _findings=findings)
    names = _other_ways_to_pick_targets(prepared.encounter)
    seconds = run_options.seconds - _SECONDS_FOR_OTHER_TACTICS * bool(names)
    scenario = Scenario(prepared, request)
    (found,) = simulate_all([scenario], replace(run_options, seconds=seconds))
    found = replace(found, answer=who_wins(found))
    if found.cut_short == "stopped" or not found.fights:
        return found
    afterwards = replace(
        run_options, fights=None, progress=untold, seconds=_SECONDS_FOR_OTHER_TACTICS
    )
    affordable = max(_FEWEST_FIGHTS, _WORK_FOR_A_TACTIC // prepared.size**3, found.fights // 200)
    fights = min(_MOST_FIGHTS, affordable, _MOST_FIGHTS if found.exact else found.fights)
    others = Deferred(lambda: _under_each(names, prepared.encounter, request, afterwards, fights))
    findings = Deferred(lambda: findings_of(scenario, found, afterwards.cancellation()))
    return replace(found, _other_tactics=others, _findings=findings)


def who_wins(run: Simulation) -> str:
    if not run.fights:
        return "No fight was finished."
    if run.encounters:
        return how_the_evening_goes(run)
    endings = {f"victory for {side}": share for side, share in run.wins.items()}
    endings |= {"a draw": run.draws, "a stalemate": run.stalemates}
    (likeliest, share), (runner_up, next_share), *_ = sorted(
        endings.items(), key=lambda entry: -entry[1].share
    )
    if run.exact:
        return f"The fight ends in {likeliest}, at {run.unit} {run.length.mean:,.0f}."
    length = f"after {run.length.mean:,.1f} {run.unit}s on average"
    if share.share == 1:
        return f"Every fight ends in {likeliest}, {length}."
    also = f" and {percent(next_share.share)} in {runner_up}"
    return f"{percent(share.share)} of fights end in {likeliest}{also}, {length}."


def _other_ways_to_pick_targets(encounter: CheckedEncounter) -> list[str]:
    """None if anyone was told how to pick, or if nobody has a choice of enemies."""
    named = [tactic for tactic in encounter.program.tactics.named.values() if tactic.picks_target]
    if not named or len(encounter.characters) < 3:
        return []
    (target,) = named[0].parts
    if any(target in encounter.tactics_of(character) for character in encounter.characters):
        return []
    return [tactic.name for tactic in named if not tactic.is_usual]


def _under_each(
    names: list[str],
    encounter: CheckedEncounter,
    request: Request,
    run_options: RunOptions,
    fights: int,
) -> dict[str, Simulation]:
    if not names:
        return {}
    given = ((Scalar(EVERYONE, NOWHERE), Scalar(name, NOWHERE)) for name in names)
    # A fault under a tactic that nobody asked for must not cost the run that was asked for.
    with suppress(TablelawError):
        scenarios = [
            Scenario(prepare(with_tactics(encounter, [given_rule])), request)
            for given_rule in given
        ]
        runs = simulate_all(
            scenarios, replace(run_options, fights=fights), cancellation=run_options.cancellation()
        )
        return {name: run for name, run in zip(names, runs, strict=True) if run.fights}
    return {}
