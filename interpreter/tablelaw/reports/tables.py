"""A comparison as tables of text, a row for each variant, for the terminal and the page alike."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from tablelaw.api.results import (
    Comparison,
    CutShort,
    Estimate,
    IdleStep,
    Measure,
    NotableFight,
    Odds,
    Simulation,
    Variant,
)
from tablelaw.api.text import counted, listed, percent, plain_text, spoken
from tablelaw.explain.documents.blocks import Figure, Table, figure_table

T = TypeVar("T")

MOST_ROWS = 61
ALL_IN_A_FILE = "Only some values are shown. The figures for a spreadsheet have them all."
EXACT = "No dice are thrown, so the figures are exact."

_MOST_CHARACTERS = 12
_MOST_NAMED = 6

_WHY_FEWER = {
    None: "",
    "time": " That is as many as the time allowed; --fights runs more.",
    "stopped": " Stopped early: these are the fights that were finished.",
}


def action_table(comparison: Comparison) -> Table:
    """Only what some variant changes gets a column."""
    baseline = comparison.variants[0]
    measures = _in(comparison, "action")
    changed = [measure for measure in measures if is_changed(comparison, measure)]
    same = [_unchanged(baseline, measure) for measure in measures if measure not in changed]
    notes = [f"The same in every variant: {', '.join(same)}."] if same else []
    return _table(comparison, action_title(comparison), changed, [*notes, *odds_notes(comparison)])


def action_title(comparison: Comparison) -> str:
    is_sampled = any(variant.odds.samples is not None for variant in comparison.variants)
    given = f", given {comparison.given}" if comparison.given else ""
    method = "sampled" if is_sampled else "exact"
    return f"{move_of(comparison.variants[0].odds)}{given} ({method} odds)"


def odds_notes(comparison: Comparison) -> Iterator[str]:
    def names(variants: Sequence[Variant]) -> str:
        if len(variants) <= _MOST_NAMED and is_one_list(comparison):
            return listed(variant.label for variant in variants)
        return counted(len(variants), "variant")

    if sampled := [variant for variant in comparison.variants if variant.odds.samples]:
        fewest = min(sampled_run.odds.samples or 0 for sampled_run in sampled)
        why = "Exact odds were too much work"
        yield f"{why}, so {fewest:,} actions were sampled for {names(sampled)}."
    if refused := [variant for variant in comparison.variants if variant.odds.refusal]:
        yield f"The rules do not allow this action in {names(refused)}."
    if missed := [variant for variant in comparison.variants if variant.odds.samples == 0]:
        yield f"The run ended before there were odds for {names(missed)}."
    if never := [variant for variant in comparison.variants if variant.odds.given_chance == 0]:
        yield f"There are no figures for {names(never)}, where {comparison.given} never holds."


def fight_tables(comparison: Comparison) -> Iterator[Table]:
    if not comparison.variants[0].simulation.fights:
        return
    endings = [
        measure for measure in _in(comparison, "endings") if _ever_happens(comparison, measure)
    ]
    outcomes = [*_in(comparison, "wins"), *endings, *_in(comparison, "length")]
    whole = _table(comparison, "Whole fights", outcomes, [])
    if comparison.sweeps:
        wins = outcomes[0]
        along = thinned(comparison.variants, MOST_ROWS)
        bars = [variant.figures[wins].value for variant in along]
        whole = replace(whole, bars=bars)
    yield whole
    everyone = _in(comparison, "out")
    shown = sorted(everyone, key=lambda measure: -_largest_change(comparison, measure))[
        :_MOST_CHARACTERS
    ]
    notes = [f"These {len(shown)} of the {len(everyone)} change most."] * (
        len(shown) < len(everyone)
    )
    yield _table(
        comparison,
        "Out at the end",
        [*(measure for measure in everyone if measure in shown), *_anyone_out(comparison)],
        notes,
    )
    if tallies := _in(comparison, "tallies"):
        yield _table(comparison, "In an average fight", tallies, [])


def _anyone_out(comparison: Comparison) -> list[Measure]:
    """Unless the first side is one character, who has a figure already."""
    return _in(comparison, "party") * (len(comparison.variants[0].simulation.party) > 1)


def party_tables(comparison: Comparison) -> Iterator[Table]:
    """They tell nothing of the other sides."""
    party = comparison.variants[0].simulation.party
    outcomes = [*_in(comparison, "wins")[:1], *_in(comparison, "length")]
    yield _table(comparison, "How the party fares", outcomes, [])
    falls = [measure for measure in _in(comparison, "out") if measure.name in party]
    falls = [*falls[:_MOST_CHARACTERS], *_anyone_out(comparison)]
    yield _table(comparison, "Out at the end", falls, [])


def footnotes(comparison: Comparison) -> list[str]:
    variants = comparison.variants
    sampled = [variant.simulation for variant in variants if not variant.simulation.exact]
    remarks = [*comparison.remarks, *_tactics(comparison), *about_an_evening(comparison)]
    if not sampled or not sampled[0].fights:
        return [*remarks, size_of((sampled or [variants[0].simulation])[0])]
    margin = max(
        share.estimate.margin for each in variants for share in each.simulation.wins.values()
    )
    points = max(0.1, margin * 100)
    return [
        *remarks,
        size_of(sampled[0], " for each variant"),
        f"Each win share is within {points:.1f} points of the true one (95% interval).",
        *["Beside each figure is its difference from the baseline. A * means more than noise."]
        * is_one_list(comparison),
        *(f"Never ran: {idle}." for idle in _never_ran(comparison)),
    ]


def about_an_evening(comparison: Comparison) -> Iterator[str]:
    if names := [fight.name for fight in comparison.variants[0].simulation.encounters]:
        yield (
            f"Each run is {', then '.join(names)}. To win it is to win them all, and to be out is "
            "to end any of them out."
        )


def is_one_list(comparison: Comparison) -> bool:
    """Otherwise the variants differ in two ways or more, and make grids."""
    return len(comparison.sweeps) + any(comparison.rules) <= 1


def _tactics(comparison: Comparison) -> Iterator[str]:
    baseline, *others = (variant.simulation.tactics for variant in comparison.variants)
    yield tactics_of(baseline) + " Some variants have others." * any(
        theirs != baseline for theirs in others
    )


def _never_ran(comparison: Comparison) -> list[IdleStep]:
    """In a sweep, only the steps that ran at none of the values."""
    found: dict[str, list[IdleStep]] = {}
    for variant in comparison.variants:
        own = variant.simulation.never_ran
        key = variant.rule if comparison.sweeps else variant.name
        found[key] = [step for step in found.get(key, own) if step in own]
    return list(dict.fromkeys(step for steps in found.values() for step in steps))


def heading(measure: Measure) -> str:
    match measure.section:
        case "wins":
            return f"won by {measure.name}"
        case "length":
            return f"length in {measure.name}s"
        case "out":
            return measure.name
        case "party":
            return "anyone on the first side"
    is_mean = measure.section == "action" and not measure.is_chance
    return "mean " * is_mean + spoken(measure.name)


def full_heading(measure: Measure) -> str:
    """For where no title says that a character's figure is their chance of being out."""
    return f"{heading(measure)} out" if measure.section in ("out", "party") else heading(measure)


def is_changed(comparison: Comparison, measure: Measure) -> bool:
    differences = (comparison.difference(variant, measure) for variant in comparison.variants[1:])
    if not all(difference and difference.is_zero for difference in differences):
        return True
    baseline, *others = comparison.variants
    return not all(theirs.has_the_odds_of(baseline, measure.name) for theirs in others)


def thinned(items: Sequence[T], most: int) -> list[T]:
    """Evenly spaced, with both ends."""
    if len(items) <= most:
        return list(items)
    return [items[(len(items) - 1) * index // (most - 1)] for index in range(most)]


def figure_text(measure: Measure, figure: Estimate) -> str:
    if measure.is_chance:
        return percent(figure.value, _places(measure))
    return f"{figure.value:z,.{_places(measure)}f}"


def _unchanged(baseline: Variant, measure: Measure) -> str:
    chances = baseline.odds.results.get(measure.name)
    if chances and len(chances.distribution) == 1:
        return f"{spoken(measure.name)} {plain_text(chances.distribution[0][0])}"
    if baseline.figures[measure].value == 1 and measure.is_chance:
        return spoken(measure.name).replace(":", "")
    return f"{heading(measure)} {figure_text(measure, baseline.figures[measure])}"


def _in(comparison: Comparison, section: str) -> list[Measure]:
    return [measure for measure in comparison.measures if measure.section == section]


def _ever_happens(comparison: Comparison, measure: Measure) -> bool:
    return any(variant.figures[measure].value for variant in comparison.variants)


def _largest_change(comparison: Comparison, measure: Measure) -> float:
    differences = (comparison.difference(variant, measure) for variant in comparison.variants)
    return max((abs(difference.value) for difference in differences if difference), default=0.0)


def _table(
    comparison: Comparison,
    title: str,
    measures: Sequence[Measure],
    notes: list[str],
) -> Table:
    rows = [
        (variant.label, [cell(comparison, variant, measure) for measure in measures])
        for variant in thinned(comparison.variants, MOST_ROWS)
    ]
    notes = notes + [ALL_IN_A_FILE] * (len(comparison.variants) > MOST_ROWS)
    return figure_table(title, list(map(heading, measures)), rows if measures else [], notes)


def cell(comparison: Comparison, variant: Variant, measure: Measure) -> Figure:
    if (figure := variant.figures.get(measure)) is None:
        return Figure("-")
    if (difference := comparison.difference(variant, measure)) is None:
        return Figure(figure_text(measure, figure))
    size = difference.value * (100 if measure.is_chance else 1)
    signed = "same" if difference.is_zero else f"{size:+,.{_places(measure)}f}"
    return Figure(figure_text(measure, figure), signed, difference.exceeds_noise)


def _places(measure: Measure) -> int:
    return 2 if measure.section in ("action", "tallies") else 1


def move_of(odds: Odds) -> str:
    on = f" on {odds.target}" if odds.target else ""
    return f"{odds.actor}: {spoken(odds.action)}{on}"


def method_of(odds: Odds) -> str:
    return "exact odds" if odds.samples is None else f"sampled {counted(odds.samples, 'time')}"


def size_of(fights: Simulation, each: str = "") -> str:
    if fights.exact and fights.encounters:
        return EXACT
    if fights.exact:
        return "No dice are thrown, so one fight was played, and its figures are exact."
    if not fights.fights:
        why = "Stopped" if fights.cut_short == "stopped" else "The time ran out"
        return f"{why} before any fight was finished, so there are no figures for whole fights."
    how_many = counted(fights.fights, "run" if fights.encounters else "fight")
    return f"{how_many}{each}, seed {fights.seed}.{_WHY_FEWER[fights.cut_short]}"


def how_it_ended(fight: NotableFight, unit: str) -> str:
    ending = f"victory for {fight.winner}" if fight.winner else f"a {fight.ending}"
    return f"{ending} at {unit} {fight.length}"


def why_fewer(cut_short: CutShort | None) -> str:
    """To follow a sentence."""
    return _WHY_FEWER[cut_short]


def tactics_of(tactics: Mapping[str, Sequence[str]]) -> str:
    if not tactics:
        return "Tactics: none. Everyone does what the rules call usual."
    return f"Tactics: {'; '.join(f'{listed(names)} for {who}' for who, names in tactics.items())}."


def condition_of(odds: Odds, given: str | None) -> str:
    chance = f", which holds {percent(odds.given_chance or 0, 2)} of the time"
    return f"Only the outcomes with {given}{chance}." if given else ""
