"""What a comparison comes to, in a sentence or two."""

from collections.abc import Mapping, Sequence
from math import comb
from typing import NamedTuple

from tablelaw.names import listed
from tablelaw.simulation.estimates import Estimate
from tablelaw.simulation.measures import Measure
from tablelaw.studies.comparison import Comparison, Variant
from tablelaw.studies.explained import who_wins
from tablelaw.studies.wording import amount, sentence, shortened, subject


class Shift(NamedTuple):
    measure: Measure
    variant: Variant
    base: Variant
    by: Estimate

    def __str__(self) -> str:
        before, after = (it.figures[self.measure].value for it in (self.base, self.variant))
        ends = f"from {amount(self.measure, before)} to {amount(self.measure, after)}"
        return f"{subject(self.measure)} goes {ends}"


def answer_to(comparison: Comparison) -> str:
    baseline, *others = comparison.variants
    if not others or not baseline.simulation.fights:
        return who_wins(baseline.simulation)
    if comparison.sweeps and comparison.rules == [""]:
        return _about_a_sweep(comparison)
    if change := largest_change(comparison):
        variant, who = change.variant, change.variant.rule or change.variant.label
        at = variant.label.removeprefix(f"{variant.rule}, ")
        where = f", at {at}" if variant.values else ""
        verb = "changes the fight most" if len(others) > 1 else "changes the fight"
        return f"{who} {verb}{where}: {change}."
    which = "No rule" if comparison.sweeps else "No variant"
    if len(others) == 1:
        return f"{others[0].name} does not clearly change who wins, or how long it takes."
    return f"{which} clearly changes who wins, or how long it takes."


def answer_across(comparisons: Mapping[str, Comparison]) -> str:
    if not any(it.variants[0].simulation.fights for it in comparisons.values()):
        return "No fight was finished."
    largest = {name: largest_change(it, len(comparisons)) for name, it in comparisons.items()}
    changes = {name: found for name, found in largest.items() if found}
    if not changes:
        return "In none of the encounters does any variant clearly change the fight."
    name, most = max(changes.items(), key=lambda it: (it[1].measure.is_chance, abs(it[1].by.value)))
    unmoved = [it for it in comparisons if it not in changes]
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
            if variant is base or not all(measure in it.figures for it in (variant, base)):
                continue
            by = comparison.difference(variant, measure) if base is baseline else None
            by = by or variant.figures[measure] - base.figures[measure]
            if by.picked_from(encounters * len(others) * len(measures)).exceeds_noise:
                changes.append(Shift(measure, variant, base, by))
        if changes:
            return max(changes, key=lambda it: abs(it.by.value))
    return None


def _headline_measures(comparison: Comparison) -> Sequence[Measure]:
    return [it for it in comparison.variants[0].figures if it.section in ("wins", "length")]


def _about_a_sweep(comparison: Comparison) -> str:
    measures = _headline_measures(comparison)
    for measure in measures:
        having = [it for it in comparison.variants[1:] if measure in it.figures]
        ends = [pick(having, key=lambda it: it.figures[measure].value) for pick in (min, max)]
        low, high = (it.figures[measure] for it in ends)
        if (high - low).picked_from(comb(len(having), 2) * len(measures)).exceeds_noise:
            ends.sort(key=having.index)
            first, last = (
                f"{amount(measure, it.figures[measure].value)} at {it.label}" for it in ends
            )
            return sentence(f"{subject(measure)} runs from {first} to {last}")
    names = listed(map(shortened, comparison.sweeps))
    return f"Varying {names} does not clearly change who wins, or how long it takes."
