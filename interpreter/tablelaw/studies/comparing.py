"""Playing the variants of a comparison."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tablelaw.odds.exact import Odds
from tablelaw.read.nodes import Scalar
from tablelaw.run.prepared import PreparedEncounter, prepare
from tablelaw.run.request import Request
from tablelaw.simulation.effort import USUAL_FIGHTS, Deadline, Effort
from tablelaw.simulation.estimates import Estimate, Spread
from tablelaw.simulation.measures import Measure, differences
from tablelaw.simulation.summary import simulate_all
from tablelaw.studies.action_odds import action_odds, require_outcomes
from tablelaw.studies.comparison import Comparison, Variant
from tablelaw.studies.comparison_answer import answer_to
from tablelaw.studies.comparison_findings import findings_in
from tablelaw.studies.given_formulas import GIVEN_FORMULAS
from tablelaw.studies.variants import PlannedVariant
from tablelaw.wasm.scenario import Scenario

_MOST_VARIANTS_IN_FULL = 60
"""More than these share the usual fights of that many."""
_SECONDS_FOR_A_VARIANT = 0.03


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
    if len(planned) - 1 > _MOST_VARIANTS_IN_FULL and not effort.fights:
        shared = USUAL_FIGHTS * _MOST_VARIANTS_IN_FULL // len(planned)
        effort = replace(effort, fights=shared // 100 * 100)
    programs = list(dict.fromkeys(it.encounter.program for it in planned))
    requests = {it: request.among(programs, it) for it in programs}
    scenarios = [Scenario(prepare(it.encounter), requests[it.encounter.program]) for it in planned]
    actions = list(_actions(scenarios, given, effort, deadline))
    require_outcomes([odds for odds, _ in actions], given)
    simulations = simulate_all(scenarios, effort, paired=True, deadline=deadline)
    variants = []
    for plan, (odds, paired), fights in zip(planned, actions, simulations, strict=True):
        names = (rule.name for rule in plan.encounter.program.house_rules)
        rules = tuple(it for it in names if it != GIVEN_FORMULAS)
        paired |= fights.differences
        variants.append(Variant(plan.name, rules, odds, fights, paired, plan.rule, plan.values))
    found = Comparison(tuple(variants), (), dict(sweeps or {}), given.text if given else None)
    findings = findings_in(found, [it.prepared for it in scenarios], Deadline(effort))
    return replace(found, answer=answer_to(found), findings=findings)


def _actions(
    scenarios: Sequence[Scenario], given: Scalar | None, effort: Effort, deadline: Deadline
) -> Iterator[tuple[Odds, dict[Measure, Estimate]]]:
    """Each one's odds, and the differences of those that can be paired with the baseline's."""
    baseline = None
    for scenario in scenarios:
        # The tables of dice that odds leave behind would add up over a long sweep.
        passing = PreparedEncounter(scenario.prepared.encounter)
        odds, samples = action_odds(passing, scenario.request, given, effort, deadline)
        baseline = samples if baseline is None else baseline
        counts = differences(samples, baseline).counts()
        yield odds, {measure: Spread.of(times).estimate for measure, times in counts.items()}
