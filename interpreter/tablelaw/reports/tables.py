"""A comparison as tables of text, a row for each variant, for the terminal and the page alike."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from tablelaw.api.results import Comparison, Estimate, IdleStep, Measure, Variant
from tablelaw.api.text import counted, listed, percent, plain_text, spoken
from tablelaw.documents.blocks import Figure, Table, figure_table
from tablelaw.reports.wording import move_of, size_of, tactics_of

T = TypeVar("T")

MOST_ROWS = 61
ALL_IN_A_FILE = "Only some values are shown. The figures for a spreadsheet have them all."

_MOST_CHARACTERS = 12
_MOST_NAMED = 6


def action_table(comparison: Comparison) -> Table:
    """Only what some variant changes gets a column."""
    baseline, measures = comparison.variants[0], _in(comparison, "action")
    changed = [it for it in measures if is_changed(comparison, it)]
    same = [_unchanged(baseline, it) for it in measures if it not in changed]
    notes = [f"The same in every variant: {', '.join(same)}."] if same else []
    return _table(comparison, action_title(comparison), changed, [*notes, *odds_notes(comparison)])


def action_title(comparison: Comparison) -> str:
    is_sampled = any(it.odds.samples is not None for it in comparison.variants)
    given = f", given {comparison.given}" if comparison.given else ""
    method = "sampled" if is_sampled else "exact"
    return f"{move_of(comparison.variants[0].odds)}{given} ({method} odds)"


def odds_notes(comparison: Comparison) -> Iterator[str]:
    def names(variants: Sequence[Variant]) -> str:
        if len(variants) <= _MOST_NAMED and is_one_list(comparison):
            return listed(it.label for it in variants)
        return counted(len(variants), "variant")

    if sampled := [it for it in comparison.variants if it.odds.samples]:
        fewest = min(it.odds.samples or 0 for it in sampled)
        why = "Exact odds were too much work"
        yield f"{why}, so {fewest:,} actions were sampled for {names(sampled)}."
    if missed := [it for it in comparison.variants if it.odds.samples == 0]:
        yield f"The run ended before there were odds for {names(missed)}."
    if never := [it for it in comparison.variants if it.odds.given_chance == 0]:
        yield f"There are no figures for {names(never)}, where {comparison.given} never holds."


def fight_tables(comparison: Comparison) -> Iterator[Table]:
    if not comparison.variants[0].simulation.fights:
        return
    endings = [it for it in _in(comparison, "endings") if _ever_happens(comparison, it)]
    outcomes = [*_in(comparison, "wins"), *endings, *_in(comparison, "length")]
    whole = _table(comparison, "Whole fights", outcomes, [])
    if comparison.sweeps:
        wins, along = outcomes[0], thinned(comparison.variants, MOST_ROWS)
        bars = [it.figures[wins].value for it in along]
        whole = replace(whole, bars=bars)
    yield whole
    everyone = _in(comparison, "out")
    shown = sorted(everyone, key=lambda it: -_largest_change(comparison, it))[:_MOST_CHARACTERS]
    notes = [f"These {len(shown)} of the {len(everyone)} change most."] * (
        len(shown) < len(everyone)
    )
    yield _table(comparison, "Out at the end", [it for it in everyone if it in shown], notes)
    if tallies := _in(comparison, "tallies"):
        yield _table(comparison, "In an average fight", tallies, [])


def footnotes(comparison: Comparison) -> list[str]:
    variants = comparison.variants
    sampled = [it.simulation for it in variants if not it.simulation.exact]
    remarks = [*comparison.remarks, *_tactics(comparison)]
    if not sampled or not sampled[0].fights:
        return [*remarks, size_of((sampled or [variants[0].simulation])[0])]
    margin = max(it.estimate.margin for each in variants for it in each.simulation.wins.values())
    points = max(0.1, margin * 100)
    return [
        *remarks,
        size_of(sampled[0], " for each variant"),
        f"Each win share is within {points:.1f} points of the true one (95% interval).",
        *["Beside each figure is its difference from the baseline. A * means more than noise."]
        * is_one_list(comparison),
        *(f"Never ran: {it}." for it in _never_ran(comparison)),
    ]


def is_one_list(comparison: Comparison) -> bool:
    """Otherwise the variants differ in two ways or more, and make grids."""
    return len(comparison.sweeps) + any(comparison.rules) <= 1


def _tactics(comparison: Comparison) -> Iterator[str]:
    baseline, *others = (it.simulation.tactics for it in comparison.variants)
    yield tactics_of(baseline) + " Some variants have others." * any(
        it != baseline for it in others
    )


def _never_ran(comparison: Comparison) -> list[IdleStep]:
    """In a sweep, only the steps that ran at none of the values."""
    found: dict[str, list[IdleStep]] = {}
    for variant in comparison.variants:
        own, key = variant.simulation.never_ran, variant.rule if comparison.sweeps else variant.name
        found[key] = [it for it in found.get(key, own) if it in own]
    return list(dict.fromkeys(it for steps in found.values() for it in steps))


def heading(measure: Measure) -> str:
    match measure.section:
        case "wins":
            return f"won by {measure.name}"
        case "length":
            return f"length in {measure.name}s"
        case "out":
            return measure.name
    is_mean = measure.section == "action" and not measure.is_chance
    return "mean " * is_mean + spoken(measure.name)


def full_heading(measure: Measure) -> str:
    """For where no title says that a character's figure is their chance of being out."""
    return f"{heading(measure)} out" if measure.section == "out" else heading(measure)


def is_changed(comparison: Comparison, measure: Measure) -> bool:
    differences = (comparison.difference(it, measure) for it in comparison.variants[1:])
    if not all(it and it.is_zero for it in differences):
        return True
    baseline, *others = comparison.variants
    return not all(it.has_the_odds_of(baseline, measure.name) for it in others)


def thinned(items: Sequence[T], most: int) -> list[T]:
    """Evenly spaced, with both ends."""
    if len(items) <= most:
        return list(items)
    return [items[(len(items) - 1) * it // (most - 1)] for it in range(most)]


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
    return [it for it in comparison.measures if it.section == section]


def _ever_happens(comparison: Comparison, measure: Measure) -> bool:
    return any(it.figures[measure].value for it in comparison.variants)


def _largest_change(comparison: Comparison, measure: Measure) -> float:
    differences = (comparison.difference(it, measure) for it in comparison.variants)
    return max((abs(it.value) for it in differences if it), default=0.0)


def _table(
    comparison: Comparison, title: str, measures: Sequence[Measure], notes: list[str]
) -> Table:
    rows = [
        (variant.label, [cell(comparison, variant, it) for it in measures])
        for variant in thinned(comparison.variants, MOST_ROWS)
    ]
    notes = notes + [ALL_IN_A_FILE] * (len(comparison.variants) > MOST_ROWS)
    return figure_table(title, [heading(it) for it in measures], rows if measures else [], notes)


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
