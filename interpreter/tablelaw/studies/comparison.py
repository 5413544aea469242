"""Variants of one encounter side by side: one action's odds, whole fights, and the differences."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from tablelaw.faults import Fault
from tablelaw.odds.exact import Chances, Odds
from tablelaw.program.vocabulary import plain_text
from tablelaw.simulation.estimates import Estimate, Share
from tablelaw.simulation.finding import Finding
from tablelaw.simulation.measures import Measure
from tablelaw.simulation.summary import Simulation, figures_of_fights

BASELINE = "baseline"


@dataclass(frozen=True)
class Variant:
    name: str
    house_rules: tuple[str, ...]
    odds: Odds
    simulation: Simulation
    paired: Mapping[Measure, Estimate] = field(default_factory=dict, repr=False)
    """Differences from the baseline, for the figures that were sampled with the same dice."""
    rule: str = ""
    """The rule or stack that it adds, as it was asked for."""
    values: tuple[str, ...] = ()
    """One for each sweep. The baseline has none."""
    short_name: str = ""

    @property
    def label(self) -> str:
        """Its name, as a sentence or a table has room for it."""
        return self.short_name or self.name

    @cached_property
    def figures(self) -> dict[Measure, Estimate]:
        return dict([*_figures_of_action(self.odds), *figures_of_fights(self.simulation)])

    def has_the_odds_of(self, other: "Variant", result: str) -> bool:
        """A rule can keep the mean and still change the spread."""
        found = (it.odds.results.get(result) for it in (self, other))
        own, theirs = (dict(it.distribution) if it else {} for it in found)
        return all(Estimate(own.get(it, 0) - theirs.get(it, 0)).is_zero for it in (*own, *theirs))


@dataclass(frozen=True)
class Comparison:
    variants: tuple[Variant, ...]
    """The baseline comes first."""
    remarks: tuple[str, ...] = ()
    """A sentence for each house rule that took the place of another."""
    sweeps: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Each name that is varied, with its values."""
    given: str | None = None
    """The condition that the odds are for."""
    answer: str = ""
    findings: tuple[Finding, ...] = ()

    @property
    def rules(self) -> list[str]:
        """With "" for none, if any variant but the baseline has none."""
        return list(dict.fromkeys(it.rule for it in self.variants[1:]))

    def at(self, rule: str, *values: str) -> Variant | None:
        """The variant with this rule, or "" for none, and these values of the sweeps."""
        return self._by_place.get((rule, values))

    def without_its_rule(self, variant: Variant) -> Variant:
        """At the same values. If those belong to the rule, that is the baseline."""
        return self.at("", *variant.values) or self.variants[0]

    @cached_property
    def _by_place(self) -> dict[tuple[str, tuple[str, ...]], Variant]:
        return {(it.rule, it.values): it for it in reversed(self.variants)}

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
        return {
            "variants": [self._variant_json(variant) for variant in self.variants],
            "answer": self.answer,
            "findings": [asdict(it) for it in self.findings],
            "given": self.given,
            "tactics": self.variants[0].simulation.tactics,
        }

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
            "values": dict(zip(self.sweeps, variant.values, strict=False)),
            "odds": variant.odds.to_json(),
            "simulation": variant.simulation.to_json(),
            "differences": changes,
        }


@dataclass(frozen=True)
class Survey:
    """One comparison, made in each of several encounters."""

    comparisons: dict[str, Comparison]
    answer: str

    @property
    def remarks(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(it for each in self.comparisons.values() for it in each.remarks))

    @property
    def warnings(self) -> tuple[Fault, ...]:
        found = (it for each in self.comparisons.values() for it in each.warnings)
        return tuple({str(it): it for it in found}.values())

    def to_json(self) -> dict[str, Any]:
        each = {name: it.to_json() for name, it in self.comparisons.items()}
        variants = [
            {"encounter": name, **variant}
            for name, it in each.items()
            for variant in it.pop("variants")
        ]
        return {"variants": variants, "answer": self.answer, "encounters": each}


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
