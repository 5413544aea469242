"""Variants of one encounter side by side: one action's odds, whole fights, and the differences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from tablelaw.faults import Fault
from tablelaw.odds.exact import Chances, Odds, TooManyWorldsError, exact_odds
from tablelaw.program.vocabulary import plain_text
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.request import NOTHING_SPECIAL, Request
from tablelaw.simulation.estimates import Estimate, Share
from tablelaw.simulation.sampled_odds import sampled_odds
from tablelaw.simulation.scheduling import Effort, run_fights
from tablelaw.simulation.summary import Simulation, summed_up

BASELINE = "baseline"
_SAMPLED_ACTIONS = 40_000

Section = Literal["action", "wins", "endings", "length", "out", "tallies"]


class Measure(NamedTuple):
    section: Section
    name: str
    is_chance: bool
    """Otherwise it is a mean."""


@dataclass(frozen=True)
class Variant:
    name: str
    house_rules: tuple[str, ...]
    odds: Odds
    simulation: Simulation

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
        return own - base if own and base and variant is not self.variants[0] else None

    def to_json(self) -> dict[str, Any]:
        return {"variants": [self._variant_json(variant) for variant in self.variants]}

    def _variant_json(self, variant: Variant) -> dict[str, Any]:
        differences = [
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
            "differences": differences,
        }


def compare(
    variants: Sequence[tuple[str, PreparedEncounter]],
    effort: Effort,
    request: Request = NOTHING_SPECIAL,
) -> Comparison:
    """The first is the baseline. All get the same seed, so an idle rule shows no change at all."""
    programs = [prepared.program for _, prepared in variants]
    matchups = [(prepared, request.among(programs, prepared.program)) for _, prepared in variants]
    all_odds = [_best_odds(prepared, asked, effort.seed) for prepared, asked in matchups]
    all_totals, cut_short = run_fights(matchups, effort)
    found = []
    for (name, prepared), odds, totals in zip(variants, all_odds, all_totals, strict=True):
        rules = tuple(rule.name for rule in prepared.program.house_rules)
        found.append(
            Variant(name, rules, odds, summed_up(prepared, totals, effort.seed, cut_short))
        )
    return Comparison(tuple(found))


def _best_odds(prepared: PreparedEncounter, request: Request, seed: int) -> Odds:
    move = request.move(prepared)
    try:
        return exact_odds(prepared, move, request.answers(prepared.program))
    except TooManyWorldsError:
        return sampled_odds(
            prepared, move, request.answers(prepared.program), _SAMPLED_ACTIONS, seed
        )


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
    for side, share in fights.wins.items():
        yield Measure("wins", side, True), share.estimate
    yield Measure("endings", "draws", True), fights.draws.estimate
    yield Measure("endings", "stalemates", True), fights.stalemates.estimate
    yield Measure("length", fights.unit, False), fights.length.estimate
    for name, share in fights.out.items():
        yield Measure("out", name, True), share.estimate
    for name, spread in fights.tallies.items():
        yield Measure("tallies", name, False), spread.estimate
