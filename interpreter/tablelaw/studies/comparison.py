"""Variants of one encounter side by side: one action's odds, whole fights, and the differences."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from math import comb
from typing import Any, NamedTuple

from tablelaw.engine.odds.exact import Chances, Odds
from tablelaw.engine.simulation.estimates import Estimate, Share
from tablelaw.engine.simulation.measures import Measure
from tablelaw.engine.simulation.summary import Finding, Simulation, figures_of_fights
from tablelaw.faults import Fault, each_once
from tablelaw.language.program.vocabulary import plain_text
from tablelaw.names import listed
from tablelaw.studies.simulate import who_wins
from tablelaw.studies.wording import amount, sentence, shortened, subject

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
        found = (variant.odds.results.get(result) for variant in (self, other))
        own, theirs = (dict(chances.distribution) if chances else {} for chances in found)
        return all(
            Estimate(own.get(outcome, 0) - theirs.get(outcome, 0)).is_zero
            for outcome in (*own, *theirs)
        )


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
    summaries: dict[str, str] = field(default_factory=dict)
    """Each house rule that is compared, with its own sentence about itself."""
    varies_the_foes: bool = False
    """Whether a sweep moves the numbers of anyone but the first side."""

    @property
    def rules(self) -> list[str]:
        """With "" for none, if any variant but the baseline has none."""
        return list(dict.fromkeys(variant.rule for variant in self.variants[1:]))

    def at(self, rule: str, *values: str) -> Variant | None:
        """The variant with this rule, or "" for none, and these values of the sweeps."""
        return self._by_place.get((rule, values))

    def without_its_rule(self, variant: Variant) -> Variant:
        """At the same values. If those belong to the rule, that is the baseline."""
        return self.at("", *variant.values) or self.variants[0]

    @cached_property
    def _by_place(self) -> dict[tuple[str, tuple[str, ...]], Variant]:
        return {(variant.rule, variant.values): variant for variant in reversed(self.variants)}

    @property
    def measures(self) -> list[Measure]:
        return list(
            dict.fromkeys(figure for variant in self.variants for figure in variant.figures)
        )

    @property
    def warnings(self) -> tuple[Fault, ...]:
        found = (
            fault for v in self.variants for fault in (*v.odds.warnings, *v.simulation.warnings)
        )
        return each_once(found)

    def difference(self, variant: Variant, measure: Measure) -> Estimate | None:
        """From the baseline. None for the baseline itself, or if either lacks the measure."""
        own = variant.figures.get(measure)
        base = self.variants[0].figures.get(measure)
        if not own or not base or variant is self.variants[0]:
            return None
        apart = own - base
        return Estimate(apart.value, variant.paired.get(measure, apart).margin)

    def to_json(self) -> dict[str, Any]:
        return {
            "variants": [self._variant_json(variant) for variant in self.variants],
            "answer": self.answer,
            "findings": [asdict(finding) for finding in self.findings],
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
        return tuple(
            dict.fromkeys(remark for each in self.comparisons.values() for remark in each.remarks)
        )

    @property
    def warnings(self) -> tuple[Fault, ...]:
        found = (warning for each in self.comparisons.values() for warning in each.warnings)
        return each_once(found)

    def to_json(self) -> dict[str, Any]:
        each = {name: comparison.to_json() for name, comparison in self.comparisons.items()}
        variants = [
            {"encounter": name, **variant}
            for name, compared in each.items()
            for variant in compared.pop("variants")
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


class Shift(NamedTuple):
    measure: Measure
    variant: Variant
    base: Variant
    by: Estimate

    def __str__(self) -> str:
        before, after = (
            variant.figures[self.measure].value for variant in (self.base, self.variant)
        )
        ends = f"from {amount(self.measure, before)} to {amount(self.measure, after)}"
        return f"{subject(self.measure)} goes {ends}"


def answer_to(comparison: Comparison) -> str:
    baseline, *others = comparison.variants
    if not others or not baseline.simulation.fights:
        return who_wins(baseline.simulation)
    if comparison.sweeps and comparison.rules == [""]:
        return _about_a_sweep(comparison)
    if change := largest_change(comparison):
        variant = change.variant
        who = change.variant.rule or change.variant.label
        at = variant.label.removeprefix(f"{variant.rule}, ")
        where = f", at {at}" if variant.values else ""
        verb = "changes the fight most" if len(others) > 1 else "changes the fight"
        return f"{who} {verb}{where}: {change}."
    which = "No rule" if comparison.sweeps else "No variant"
    if len(others) == 1:
        return f"{others[0].name} does not clearly change who wins, or how long it takes."
    return f"{which} clearly changes who wins, or how long it takes."


def answer_across(comparisons: Mapping[str, Comparison]) -> str:
    if not any(comparison.variants[0].simulation.fights for comparison in comparisons.values()):
        return "No fight was finished."
    largest = {
        name: largest_change(comparison, len(comparisons))
        for name, comparison in comparisons.items()
    }
    changes = {name: found for name, found in largest.items() if found}
    if not changes:
        return "In none of the encounters does any variant clearly change the fight."
    name, most = max(
        changes.items(), key=lambda entry: (entry[1].measure.is_chance, abs(entry[1].by.value))
    )
    unmoved = [comparison for comparison in comparisons if comparison not in changes]
    rest = f" Nothing clearly changes in {listed(unmoved, 'or')}." * bool(unmoved)
    return f"{most.variant.label} changes most, in {name}: {most}.{rest}"


def largest_change(comparison: Comparison, encounters: int = 1) -> Shift | None:
    """In who wins, or else in the length. A rule is held against none at the same values."""
    baseline, *others = comparison.variants
    has_rules = any(comparison.rules)
    measures = _headline_measures(comparison)
    for measure in measures:
        changes = []
        for variant in others:
            base = comparison.without_its_rule(variant) if has_rules else baseline
            if variant is base or not all(
                measure in compared.figures for compared in (variant, base)
            ):
                continue
            by = comparison.difference(variant, measure) if base is baseline else None
            by = by or variant.figures[measure] - base.figures[measure]
            if by.picked_from(encounters * len(others) * len(measures)).exceeds_noise:
                changes.append(Shift(measure, variant, base, by))
        if changes:
            return max(changes, key=lambda shift: abs(shift.by.value))
    return None


def _headline_measures(comparison: Comparison) -> Sequence[Measure]:
    return [
        figure for figure in comparison.variants[0].figures if figure.section in ("wins", "length")
    ]


def _about_a_sweep(comparison: Comparison) -> str:
    measures = _headline_measures(comparison)
    for measure in measures:
        having = [variant for variant in comparison.variants[1:] if measure in variant.figures]
        ends = [
            pick(having, key=lambda variant: variant.figures[measure].value) for pick in (min, max)
        ]
        low, high = (end.figures[measure] for end in ends)
        if (high - low).picked_from(comb(len(having), 2) * len(measures)).exceeds_noise:
            ends.sort(key=having.index)
            first, last = (
                f"{amount(measure, end.figures[measure].value)} at {end.label}" for end in ends
            )
            return sentence(f"{subject(measure)} runs from {first} to {last}")
    names = listed(map(shortened, comparison.sweeps))
    return f"Varying {names} does not clearly change who wins, or how long it takes."
