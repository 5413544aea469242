"""Variants of one encounter side by side: one action's odds, whole fights, and the differences."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tablelaw.faults import Fault
from tablelaw.odds.exact import Chances, Odds
from tablelaw.program.vocabulary import plain_text
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.request import NOTHING_SPECIAL, Request
from tablelaw.simulation.effort import Deadline, Effort
from tablelaw.simulation.estimates import Estimate, Share, Spread
from tablelaw.simulation.measures import Measure, differences
from tablelaw.simulation.sampled_odds import best_odds
from tablelaw.simulation.summary import Simulation, simulate_all
from tablelaw.wasm.scenario import Scenario

BASELINE = "baseline"


@dataclass(frozen=True)
class Variant:
    name: str
    house_rules: tuple[str, ...]
    odds: Odds
    simulation: Simulation
    paired: Mapping[Measure, Estimate] = field(default_factory=dict, repr=False)
    """Differences from the baseline, for the figures that were sampled with the same dice."""

    @cached_property
    def figures(self) -> dict[Measure, Estimate]:
        return dict([*_figures_of_action(self.odds), *_figures_of_fights(self.simulation)])


@dataclass(frozen=True)
class Comparison:
    variants: tuple[Variant, ...]
    """The baseline comes first."""
    remarks: tuple[str, ...] = ()
    """A sentence for each house rule that took the place of another."""

    @property
    def measures(self) -> list[Measure]:
        return list(dict.fromkeys(it for variant in self.variants for it in variant.figures))

    @property
    def warnings(self) -> tuple[Fault, ...]:
        found = (it for v in self.variants for it in (*v.odds.warnings, *v.simulation.warnings))
        return tuple({str(it): it for it in found}.values())

    def difference(self, variant: Variant, measure: Measure) -> Estimate | None:
        """From the baseline. None for the baseline itself, or if either lacks the measure."""
        own, base = variant.figures.get(measure), self.variants[0].figures.get(measure)
        if not own or not base or variant is self.variants[0]:
            return None
        apart = own - base
        return Estimate(apart.value, variant.paired.get(measure, apart).margin)

    def to_json(self) -> dict[str, Any]:
        return {"variants": [self._variant_json(variant) for variant in self.variants]}

    def _variant_json(self, variant: Variant) -> dict[str, Any]:
        changes = [
            {
                "section": measure.section,
                "name": measure.name,
                "difference": found.value,
                "margin": found.margin,
                "exceeds_noise": found.exceeds_noise,
            }
            for measure in variant.figures
            if (found := self.difference(variant, measure))
        ]
        return {
            "name": variant.name,
            "house_rules": list(variant.house_rules),
            "odds": variant.odds.to_json(),
            "simulation": variant.simulation.to_json(),
            "differences": changes,
        }


def compare(
    variants: Sequence[tuple[str, PreparedEncounter]],
    effort: Effort,
    request: Request = NOTHING_SPECIAL,
) -> Comparison:
    """The first is the baseline. All get the same dice, so an idle rule shows no change at all."""
    deadline = Deadline(effort)
    programs = list(dict.fromkeys(prepared.program for _, prepared in variants))
    requests = {it: request.among(programs, it) for it in programs}
    scenarios = [Scenario(prepared, requests[prepared.program]) for _, prepared in variants]
    actions = list(_actions(scenarios, effort, deadline))
    simulations = simulate_all(scenarios, effort, paired=True, deadline=deadline)
    found = []
    for (name, prepared), (odds, paired), fights in zip(
        variants, actions, simulations, strict=True
    ):
        rules = tuple(rule.name for rule in prepared.program.house_rules)
        found.append(Variant(name, rules, odds, fights, {**paired, **fights.differences}))
    return Comparison(tuple(found))


def _actions(
    scenarios: Sequence[Scenario], effort: Effort, deadline: Deadline
) -> Iterator[tuple[Odds, dict[Measure, Estimate]]]:
    """Each one's odds, and the differences of those that can be paired with the baseline's."""
    baseline = None
    for scenario in scenarios:
        odds, samples = best_odds(scenario.prepared, scenario.request, effort, deadline)
        baseline = samples if baseline is None else baseline
        counts = differences(samples, baseline).counts()
        yield odds, {measure: Spread.of(times).estimate for measure, times in counts.items()}


def _figures_of_action(odds: Odds) -> Iterator[tuple[Measure, Estimate]]:
    def chance(of: float) -> Estimate:
        samples = odds.samples
        return Share.of(round(of * samples), samples).estimate if samples else Estimate(of)

    for name, chances in odds.results.items():
        if chances.mean is None:
            for word, likelihood in chances.distribution:
                yield Measure("action", f"{name}: {plain_text(word)}", True), chance(likelihood)
        elif chances.is_yes_or_no:
            yield Measure("action", name, True), chance(chances.mean)
        else:
            yield Measure("action", name, False), _mean(chances, odds.samples)


def _mean(chances: Chances, samples: int | None) -> Estimate:
    numbers = [(value, chance) for value, chance in chances.distribution if isinstance(value, int)]
    return Estimate.mean_of(numbers, samples) if samples else Estimate(chances.mean or 0.0)


def _figures_of_fights(fights: Simulation) -> Iterator[tuple[Measure, Estimate]]:
    if not fights.fights:
        return
    for side, share in fights.wins.items():
        yield Measure("wins", side, True), share.estimate
    yield Measure("endings", "draws", True), fights.draws.estimate
    yield Measure("endings", "stalemates", True), fights.stalemates.estimate
    yield Measure("length", fights.unit, False), fights.length.estimate
    for name, share in fights.out.items():
        yield Measure("out", name, True), share.estimate
    for name, spread in fights.tallies.items():
        yield Measure("tallies", name, False), spread.estimate
