"""What stands out in a comparison: thresholds, rules that change nothing, and stalemates."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, islice, pairwise

from tablelaw.names import listed, spoken
from tablelaw.program.encounter import CheckedEncounter
from tablelaw.program.model import Program
from tablelaw.run.cancellation import Cancellation
from tablelaw.run.prepared import prepare
from tablelaw.run.request import Request
from tablelaw.simulation.estimates import Estimate
from tablelaw.simulation.finding import Finding
from tablelaw.simulation.measures import Measure
from tablelaw.studies.comparison import Comparison, Variant
from tablelaw.studies.findings import about_stalemates, findings_of, idle_rules
from tablelaw.studies.wording import percent, shortened
from tablelaw.wasm.scenario import Scenario

_MOST_THRESHOLDS = 5
_MOST_STRETCHES = 3


def findings_in(
    comparison: Comparison,
    encounters: Sequence[CheckedEncounter],
    requests: Mapping[Program, Request],
    cancellation: Cancellation,
) -> tuple[Finding, ...]:
    def scenario_of(variant: int) -> Scenario:
        return Scenario(prepare(encounters[variant]), requests[encounters[variant].program])

    baseline, *others = comparison.variants
    if not baseline.simulation.fights:
        return ()
    of_baseline = findings_of(scenario_of(0), baseline.simulation, cancellation)
    return (
        *islice(_thresholds(comparison), _MOST_THRESHOLDS),
        *_unchanging_rules(comparison, encounters),
        *(it.only("In the baseline") if others else it for it in of_baseline),
        *_stalemates(comparison, scenario_of, cancellation),
    )


def _stalemates(
    comparison: Comparison, scenario_of: Callable[[int], Scenario], cancellation: Cancellation
) -> Iterator[Finding]:
    """Of the variant that has most, unless the baseline has been explained already."""
    shares = [it.simulation.stalemates.share for it in comparison.variants]
    stuck = [index for index, share in enumerate(shares) if share > 0.5]
    if not stuck or stuck[0] == 0:
        return
    worst = max(stuck, key=lambda index: shares[index])
    variant = comparison.variants[worst]
    others = f" Most fights are stalemates in {len(stuck)} variants." * (len(stuck) > 1)
    for found in about_stalemates(scenario_of(worst), variant.simulation, cancellation):
        yield replace(found, text=found.text + others).only(f"With {variant.label}")


def _unchanging_rules(
    comparison: Comparison, encounters: Sequence[CheckedEncounter]
) -> Iterator[Finding]:
    for rule in filter(None, comparison.rules):
        own = [it for it in zip(comparison.variants, encounters, strict=True) if it[0].rule == rule]
        if not all(_is_same(it, comparison.without_its_rule(it)) for it, _ in own):
            continue
        added = set(own[0][0].house_rules) - set(comparison.variants[0].house_rules)
        is_idle = all(
            added <= {idle.house_rule for idle in idle_rules(encounter.program, variant.simulation)}
            for variant, encounter in own
        )
        why = " It is in force already." * (not added)
        why = why or " No fight got as far as any step of it." * is_idle
        text = f"{rule} never changed a result: with the same dice, every figure is the same.{why}"
        yield Finding("no_change", text)


def _is_same(variant: Variant, base: Variant) -> bool:
    """A figure that only one of them has is 0 in the other."""
    own, theirs = (_every_figure(it) for it in (variant, base))
    return (
        variant.simulation.length == base.simulation.length
        and all(Estimate(own.get(it, 0) - theirs.get(it, 0)).is_zero for it in (*own, *theirs))
        and all(variant.has_the_odds_of(base, name) for name in base.odds.results)
    )


def _every_figure(variant: Variant) -> dict[Hashable, float]:
    found: dict[Hashable, float] = {measure: it.value for measure, it in variant.figures.items()}
    for who, own in variant.simulation.characters.items():
        found[who, "health"] = own.health_left.mean if own.health_left else 0
        found.update(((who, "tally", name), it.mean) for name, it in own.tallies.items())
        found.update(((who, "fate", name), it.share) for name, it in own.fates.items())
    return found


def _thresholds(comparison: Comparison) -> Iterator[Finding]:
    """A yes-or-no result that is certain over one stretch of a sweep, and not over the next."""
    if len(comparison.sweeps) != 1:
        return
    ((name, values),) = comparison.sweeps.items()
    for measure in comparison.measures:
        if measure.section != "action" or not measure.is_chance:
            continue
        rules_that_say: dict[str, list[str]] = {}
        for rule in comparison.rules:
            along = [it for value in values if (it := comparison.at(rule, value))]
            along = [it for it in along if it.odds.samples is None and it.odds.results]
            if said := _stretches(along, measure):
                rules_that_say.setdefault(said, []).append(rule)
        for said, rules in rules_that_say.items():
            names = listed(rule or "no added rule" for rule in rules)
            under = "" if len(rules) == len(comparison.rules) else f"under {names}, "
            given = f"given {comparison.given}, " if comparison.given else ""
            text = f"{under}{given}'{spoken(measure.name)}' holds {said}"
            yield Finding("threshold", f"As {shortened(name)} varies, {text}.")


def _stretches(along: Sequence[Variant], measure: Measure) -> str:
    """Such as "every time at 0 to 1, and never at 2 to 9". Empty unless there is a sharp step."""
    runs = [(how, list(run)) for how, run in groupby(along, lambda it: _how_often(it, measure))]
    certain = {how for how, _ in runs if how}
    if len(certain) < 2 or len(runs) > _MOST_STRETCHES:
        return ""
    parts = []
    for how, run in runs:
        chances = sorted(it.figures[measure].value for it in run if not how)
        ends = dict.fromkeys(map(percent, chances[:1] + chances[-1:]))
        values = _named([it.values[0] for it in run])
        parts.append(f"{how or ' to '.join(ends) + ' of the time'} at {values}")
    return listed(parts)


def _named(values: Sequence[str]) -> str:
    """As a range only if nothing that lies in it went untried."""
    numbers = [int(it) for it in values if it.removeprefix("-").isdecimal()]
    if len(numbers) == len(values) > 1 and all(low + 1 == high for low, high in pairwise(numbers)):
        return f"{values[0]} to {values[-1]}"
    return ", ".join(values)


def _how_often(variant: Variant, measure: Measure) -> str:
    """Empty if it is neither never, nor always, nor just as often as an earlier result."""
    own = variant.figures.get(measure, Estimate(0.0))
    if own.is_zero or (own - Estimate(1.0)).is_zero:
        return "never" if own.is_zero else "every time"
    for other, figure in variant.figures.items():
        if other == measure:
            break
        if other.is_chance and (own - figure).is_zero:
            return f"as often as '{spoken(other.name)}'"
    return ""
