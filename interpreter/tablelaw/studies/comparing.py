"""Playing the variants of a comparison."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from tablelaw.odds.exact import Odds
from tablelaw.read.nodes import Scalar
from tablelaw.run.prepared import PreparedEncounter, prepare
from tablelaw.run.request import Request
from tablelaw.simulation.effort import Deadline, Effort
from tablelaw.simulation.estimates import Estimate, Spread
from tablelaw.simulation.measures import Measure, differences
from tablelaw.simulation.summary import Simulation, simulate_all
from tablelaw.studies.action_odds import action_odds, require_outcomes
from tablelaw.studies.comparison import Comparison, Variant
from tablelaw.studies.comparison_answer import answer_to
from tablelaw.studies.comparison_findings import findings_in
from tablelaw.studies.given_formulas import GIVEN_FORMULAS
from tablelaw.studies.variants import PlannedVariant
from tablelaw.wasm.scenario import Scenario

_FEW_VARIANTS = 61
_USUAL_FIGHTS_IN_A_LONG_SWEEP = 2_000_000
_SECONDS_FOR_A_VARIANT = 0.1

_Action: TypeAlias = tuple[Odds, dict[Measure, Estimate]]


def compare(
    planned: Sequence[PlannedVariant],
    effort: Effort,
    request: Request,
    given: Scalar | None = None,
    sweeps: Mapping[str, tuple[str, ...]] | None = None,
) -> Comparison:
    """The first is the baseline. All get the same dice, so an idle rule shows no change at all."""
    seconds = max(effort.seconds, _SECONDS_FOR_A_VARIANT * len(planned))
    deadline = Deadline(replace(effort, seconds=seconds))
    programs = list(dict.fromkeys(it.encounter.program for it in planned))
    requests = {it: request.among(programs, it) for it in programs}
    scenarios = [Scenario(prepare(it.encounter), requests[it.encounter.program]) for it in planned]
    each_action = _actions(scenarios, given, effort, deadline)
    if len(planned) <= _FEW_VARIANTS:
        actions = list(each_action)
        require_outcomes([odds for odds, _ in actions], given)
        simulations = simulate_all(scenarios, effort, paired=True, deadline=deadline)
    else:
        actions, simulations = _long_sweep(scenarios, each_action, effort, deadline)
        require_outcomes([odds for odds, _ in actions], given)
    variants = []
    for plan, (odds, paired), fights in zip(planned, actions, simulations, strict=True):
        names = (rule.name for rule in plan.encounter.program.house_rules)
        rules = tuple(it for it in names if it != GIVEN_FORMULAS)
        paired |= fights.differences
        where = plan.rule, plan.values, plan.short_name
        variants.append(Variant(plan.name, rules, odds, fights, paired, *where))
    found = Comparison(tuple(variants), (), dict(sweeps or {}), given.text if given else None)
    findings = findings_in(found, [it.prepared for it in scenarios], Deadline(effort))
    return replace(found, answer=answer_to(found), findings=findings)


def _long_sweep(
    scenarios: Sequence[Scenario],
    each_action: Iterator[_Action],
    effort: Effort,
    deadline: Deadline,
) -> tuple[list[_Action], list[Simulation]]:
    """Fights come first, as a stop then leaves a whole curve. Odds count as half of the work."""
    fights = effort.fights or _USUAL_FIGHTS_IN_A_LONG_SWEEP // len(scenarios) // 100 * 100
    in_all, tell = fights * len(scenarios), effort.progress or (lambda done, wanted: None)
    actions = [next(each_action)]  # A mistake in the request shows at once.
    halved = replace(effort, fights=fights, progress=lambda done, _: tell(done // 2, in_all))
    simulations = simulate_all(scenarios, halved, paired=True, deadline=deadline)
    for action in each_action:
        actions.append(action)
        tell((in_all + fights * len(actions)) // 2, in_all)
    return actions, simulations


def _actions(
    scenarios: Sequence[Scenario], given: Scalar | None, effort: Effort, deadline: Deadline
) -> Iterator[_Action]:
    """Each one's odds, and the differences of those that can be paired with the baseline's."""
    baseline = None
    for scenario in scenarios:
        # The tables of dice that odds leave behind would add up over a long sweep.
        passing = PreparedEncounter(scenario.prepared.encounter)
        odds, samples = action_odds(passing, scenario.request, given, effort, deadline)
        baseline = samples if baseline is None else baseline
        counts = differences(samples, baseline).counts()
        yield odds, {measure: Spread.of(times).estimate for measure, times in counts.items()}
