"""Playing the variants of a comparison, and finding what stands out in it."""

import gc
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, islice, pairwise

from tablelaw.engine.cancellation import Cancellation
from tablelaw.engine.run.play import Request
from tablelaw.engine.simulation.estimates import Estimate, Spread
from tablelaw.engine.simulation.measures import Measure, differences
from tablelaw.engine.simulation.options import RunOptions
from tablelaw.engine.simulation.summary import Finding, simulate_all
from tablelaw.engine.wasm.scenario import Scenario
from tablelaw.language.program.encounter import CheckedEncounter
from tablelaw.language.program.model import Program
from tablelaw.language.reading.nodes import Scalar
from tablelaw.names import listed, spoken
from tablelaw.studies.comparison import Comparison, Variant, answer_to
from tablelaw.studies.evening import scenario_of
from tablelaw.studies.findings import about_stalemates, findings_of, idle_rules
from tablelaw.studies.odds import action_odds, require_outcomes
from tablelaw.studies.variants import PlannedVariant
from tablelaw.studies.wording import percent, shortened

_MOST_AT_ONCE = 60
"""Besides the baseline."""
_USUAL_FIGHTS_IN_A_LONG_SWEEP = 2_000_000
_SECONDS_FOR_A_VARIANT = 0.15

_MOST_THRESHOLDS = 5
_MOST_STRETCHES = 3


def compare(
    planned: Sequence[PlannedVariant],
    run_options: RunOptions,
    request: Request,
    given: Scalar | None = None,
    sweeps: Mapping[str, tuple[str, ...]] | None = None,
) -> Comparison:
    """The first is the baseline. All get the same dice, so an idle rule shows no change at all."""
    programs = list(dict.fromkeys(plan.encounter.program for plan in planned))
    requests = {program: request.among(programs, program) for program in programs}
    if len(planned) - 1 <= _MOST_AT_ONCE:
        variants = list(
            _together(planned, requests, given, run_options, run_options.cancellation())
        )
    else:
        variants = _few_at_a_time(planned, requests, given, run_options)
    if given or request.action or request.actor:  # Otherwise the fights are what was asked about.
        require_outcomes([variant.odds for variant in variants], given)
    ended = f"The run ended after {len(variants) - 1:,} of the {len(planned) - 1:,} variants."
    remarks = (ended,) * (len(variants) < len(planned))
    found = Comparison(tuple(variants), remarks, dict(sweeps or {}), given.text if given else None)
    encounters = [variant.encounter for variant in planned[: len(variants)]]
    findings = findings_in(found, encounters, requests, run_options.cancellation())
    return replace(
        found,
        answer=answer_to(found),
        findings=findings,
        summaries=_summaries(encounters),
        varies_the_foes=bool(sweeps) and len(set(map(_foes, encounters))) > len(programs),
    )


def _summaries(encounters: Sequence[CheckedEncounter]) -> dict[str, str]:
    """Of each house rule that some have and others lack."""
    each = [one.program.named_rules for one in encounters]
    shared = set(each[0]).intersection(*each)
    return {
        name: rule.document.root.text("summary")
        for rules in each
        for name, rule in rules.items()
        if name not in shared
    }


def _foes(evening: CheckedEncounter) -> Hashable:
    party = {character.name for character in evening.party}
    return evening.program, *(
        (character.name, frozenset(character.given.items()))
        for encounter in (evening, *evening.then)
        for character in encounter.characters
        if character.name not in party
    )


def _few_at_a_time(
    planned: Sequence[PlannedVariant],
    requests: Mapping[Program, Request],
    given: Scalar | None,
    run_options: RunOptions,
) -> list[Variant]:
    """So that memory stays small. A stop keeps those that have had all of their fights."""
    seconds = max(run_options.seconds, _SECONDS_FOR_A_VARIANT * len(planned))
    cancellation = replace(run_options, seconds=seconds).cancellation()
    variants = list[Variant]()
    fights = run_options.fights or _USUAL_FIGHTS_IN_A_LONG_SWEEP // len(planned) // 100 * 100

    def tell(done: int, wanted: int) -> None:
        # The baseline is played again each time, but counts once.
        again = done * fights // wanted if variants else 0
        run_options.progress(fights * len(variants) + done - again, fights * len(planned))

    each_time = replace(run_options, fights=fights, progress=tell)
    for start in range(1, len(planned), _MOST_AT_ONCE):
        few = [planned[0], *planned[start : start + _MOST_AT_ONCE]]
        baseline, *others = _together(few, requests, given, each_time, cancellation)
        if not variants:
            variants += (baseline, *others)
        elif not baseline.simulation.cut_short:
            variants += others
        if cancellation.reason:
            break
        each_time = replace(each_time, first_round=1 if baseline.simulation.exact else fights)
        gc.collect(1)  # Prepared encounters refer to themselves, and would pile up until it ran.
    return variants


def _together(
    planned: Sequence[PlannedVariant],
    requests: Mapping[Program, Request],
    given: Scalar | None,
    run_options: RunOptions,
    cancellation: Cancellation,
) -> Iterator[Variant]:
    scenarios = [scenario_of(plan.encounter, requests[plan.encounter.program]) for plan in planned]
    actions = []
    first_samples = None
    for scenario in scenarios:
        prepared = scenario.prepared
        with prepared.evaluator.borrowing_from(scenarios[0].prepared.evaluator):
            odds, samples = action_odds(
                prepared, scenario.request, given, run_options, cancellation
            )
        first_samples = samples if first_samples is None else first_samples
        counts = differences(samples, first_samples).counts()
        actions.append(
            (odds, {measure: Spread.of(times).estimate for measure, times in counts.items()})
        )
    simulations = simulate_all(scenarios, run_options, paired=True, cancellation=cancellation)
    for plan, (odds, paired), fights in zip(planned, actions, simulations, strict=True):
        rules = tuple(plan.encounter.program.named_rules)
        where = plan.rule, plan.values, plan.short_name
        yield Variant(plan.name, rules, odds, fights, {**paired, **fights.differences}, *where)


def findings_in(
    comparison: Comparison,
    encounters: Sequence[CheckedEncounter],
    requests: Mapping[Program, Request],
    cancellation: Cancellation,
) -> tuple[Finding, ...]:
    def scenario_at(variant: int) -> Scenario:
        return scenario_of(encounters[variant], requests[encounters[variant].program])

    baseline, *others = comparison.variants
    if not baseline.simulation.fights:
        return ()
    of_baseline = findings_of(scenario_at(0), baseline.simulation, cancellation)
    # A rule that is compared may be just what plays it.
    is_everywhere = len({encounter.not_played for encounter in encounters}) == 1
    of_baseline = tuple(
        replace(finding, text=f"In the baseline: {finding.text}")
        if finding.kind == "not_played" and not is_everywhere
        else finding
        for finding in of_baseline
    )
    return (
        *islice(_thresholds(comparison), _MOST_THRESHOLDS),
        *_unchanging_rules(comparison, encounters),
        *(finding.only("In the baseline") if others else finding for finding in of_baseline),
        *_stalemates(comparison, scenario_at, cancellation),
    )


def _stalemates(
    comparison: Comparison, scenario_at: Callable[[int], Scenario], cancellation: Cancellation
) -> Iterator[Finding]:
    """Of the variant that has most, unless the baseline has been explained already."""
    shares = [variant.simulation.stalemates.share for variant in comparison.variants]
    stuck = [index for index, share in enumerate(shares) if share > 0.5]
    if not stuck or stuck[0] == 0:
        return
    worst = max(stuck, key=lambda index: shares[index])
    variant = comparison.variants[worst]
    others = f" Most fights are stalemates in {len(stuck)} variants." * (len(stuck) > 1)
    for found in about_stalemates(scenario_at(worst), variant.simulation, cancellation):
        yield replace(found, text=found.text + others).only(f"With {variant.label}")


def _unchanging_rules(
    comparison: Comparison, encounters: Sequence[CheckedEncounter]
) -> Iterator[Finding]:
    for rule in filter(None, comparison.rules):
        own = [
            pair
            for pair in zip(comparison.variants, encounters, strict=True)
            if pair[0].rule == rule
        ]
        if not all(_is_same(variant, comparison.without_its_rule(variant)) for variant, _ in own):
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
    own, theirs = (_every_figure(compared) for compared in (variant, base))
    return (
        variant.simulation.length == base.simulation.length
        and all(
            Estimate(own.get(outcome, 0) - theirs.get(outcome, 0)).is_zero
            for outcome in (*own, *theirs)
        )
        and all(variant.has_the_odds_of(base, name) for name in base.odds.results)
    )


def _every_figure(variant: Variant) -> dict[Hashable, float]:
    found: dict[Hashable, float] = {
        measure: estimate.value for measure, estimate in variant.figures.items()
    }
    for who, own in variant.simulation.characters.items():
        found[who, "health"] = own.health_left.mean if own.health_left else 0
        found.update(((who, "tally", name), spread.mean) for name, spread in own.tallies.items())
        found.update(((who, "fate", name), share.share) for name, share in own.fates.items())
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
            along = [variant for value in values if (variant := comparison.at(rule, value))]
            along = [
                compared
                for compared in along
                if compared.odds.samples is None and compared.odds.results
            ]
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
    runs = [
        (how, list(run))
        for how, run in groupby(along, lambda variant: _how_often(variant, measure))
    ]
    certain = {how for how, _ in runs if how}
    if len(certain) < 2 or len(runs) > _MOST_STRETCHES:
        return ""
    parts = []
    for how, run in runs:
        chances = sorted(variant.figures[measure].value for variant in run if not how)
        ends = dict.fromkeys(map(percent, chances[:1] + chances[-1:]))
        values = _named([variant.values[0] for variant in run])
        parts.append(f"{how or ' to '.join(ends) + ' of the time'} at {values}")
    return listed(parts)


def _named(values: Sequence[str]) -> str:
    """As a range only if nothing that lies in it went untried."""
    numbers = [int(setting) for setting in values if setting.removeprefix("-").isdecimal()]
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
