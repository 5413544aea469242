"""Playing the variants of a comparison."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tablelaw.program.model import Program
from tablelaw.read.nodes import Scalar
from tablelaw.run.cancellation import Cancellation
from tablelaw.run.prepared import prepare
from tablelaw.run.request import Request
from tablelaw.simulation.effort import Effort
from tablelaw.simulation.estimates import Spread
from tablelaw.simulation.measures import differences
from tablelaw.simulation.summary import simulate_all
from tablelaw.studies.action_odds import action_odds, require_outcomes
from tablelaw.studies.comparison import Comparison, Variant
from tablelaw.studies.comparison_answer import answer_to
from tablelaw.studies.comparison_findings import findings_in
from tablelaw.studies.given_formulas import GIVEN_FORMULAS
from tablelaw.studies.variants import PlannedVariant
from tablelaw.wasm.scenario import Scenario

_MOST_AT_ONCE = 60
"""Besides the baseline."""
_USUAL_FIGHTS_IN_A_LONG_SWEEP = 2_000_000
_SECONDS_FOR_A_VARIANT = 0.15


def compare(
    planned: Sequence[PlannedVariant],
    effort: Effort,
    request: Request,
    given: Scalar | None = None,
    sweeps: Mapping[str, tuple[str, ...]] | None = None,
) -> Comparison:
    """The first is the baseline. All get the same dice, so an idle rule shows no change at all."""
    programs = list(dict.fromkeys(it.encounter.program for it in planned))
    requests = {it: request.among(programs, it) for it in programs}
    if len(planned) - 1 <= _MOST_AT_ONCE:
        variants = list(_together(planned, requests, given, effort, effort.cancellation()))
    else:
        variants = _few_at_a_time(planned, requests, given, effort)
    require_outcomes([it.odds for it in variants], given)
    ended = f"The run ended after {len(variants) - 1:,} of the {len(planned) - 1:,} variants."
    remarks = (ended,) * (len(variants) < len(planned))
    found = Comparison(tuple(variants), remarks, dict(sweeps or {}), given.text if given else None)
    encounters = [it.encounter for it in planned[: len(variants)]]
    findings = findings_in(found, encounters, requests, effort.cancellation())
    return replace(found, answer=answer_to(found), findings=findings)


def _few_at_a_time(
    planned: Sequence[PlannedVariant],
    requests: Mapping[Program, Request],
    given: Scalar | None,
    effort: Effort,
) -> list[Variant]:
    """So that memory stays small. A stop keeps those that have had all of their fights."""
    seconds = max(effort.seconds, _SECONDS_FOR_A_VARIANT * len(planned))
    cancellation, variants = replace(effort, seconds=seconds).cancellation(), list[Variant]()
    fights = effort.fights or _USUAL_FIGHTS_IN_A_LONG_SWEEP // len(planned) // 100 * 100

    def tell(done: int, wanted: int) -> None:
        if effort.progress:  # The baseline is played again each time, but counts once.
            again = done * fights // wanted if variants else 0
            effort.progress(fights * len(variants) + done - again, fights * len(planned))

    each_time = replace(effort, fights=fights, progress=tell)
    for start in range(1, len(planned), _MOST_AT_ONCE):
        few = [planned[0], *planned[start : start + _MOST_AT_ONCE]]
        baseline, *others = _together(few, requests, given, each_time, cancellation)
        if not variants:
            variants += (baseline, *others)
        elif not baseline.simulation.cut_short:
            variants += others
        if cancellation.reason:
            break
        gc.collect()  # Prepared encounters refer to themselves, and would pile up until it ran.
    return variants


def _together(
    planned: Sequence[PlannedVariant],
    requests: Mapping[Program, Request],
    given: Scalar | None,
    effort: Effort,
    cancellation: Cancellation,
) -> Iterator[Variant]:
    scenarios = [Scenario(prepare(it.encounter), requests[it.encounter.program]) for it in planned]
    actions, first_samples = [], None
    for scenario in scenarios:
        odds, samples = action_odds(
            scenario.prepared, scenario.request, given, effort, cancellation
        )
        first_samples = samples if first_samples is None else first_samples
        counts = differences(samples, first_samples).counts()
        actions.append((odds, {it: Spread.of(times).estimate for it, times in counts.items()}))
    simulations = simulate_all(scenarios, effort, paired=True, cancellation=cancellation)
    for plan, (odds, paired), fights in zip(planned, actions, simulations, strict=True):
        names = (rule.name for rule in plan.encounter.program.house_rules)
        rules = tuple(it for it in names if it != GIVEN_FORMULAS)
        where = plan.rule, plan.values, plan.short_name
        yield Variant(plan.name, rules, odds, fights, {**paired, **fights.differences}, *where)
