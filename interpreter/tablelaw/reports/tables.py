"""A comparison as tables of text, a row for each variant, for the terminal and the page alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tablelaw.api.results import Comparison, Estimate, Measure, Variant
from tablelaw.api.text import listed, plain_text, spoken
from tablelaw.reports.wording import move_of, percent, size_of

_MOST_CHARACTERS = 12


@dataclass(frozen=True)
class Cell:
    figure: str
    difference: str = ""
    exceeds_noise: bool = False


@dataclass(frozen=True)
class FigureTable:
    title: str
    headings: list[str]
    rows: list[tuple[str, list[Cell]]]
    notes: list[str]


def action_table(comparison: Comparison) -> FigureTable:
    """Only what some variant changes gets a column."""
    baseline, measures = comparison.variants[0], _in(comparison, "action")
    changed = [it for it in measures if is_changed(comparison, it)]
    same = [_unchanged(baseline, it) for it in measures if it not in changed]
    notes = [f"The same in every variant: {', '.join(same)}."] if same else []
    sampled = [it for it in comparison.variants if it.odds.samples is not None]
    if sampled:
        fewest = min(it.odds.samples or 0 for it in sampled)
        notes.append(
            f"Exact odds were too much work, so {fewest:,} actions were "
            f"sampled for {listed(it.name for it in sampled)}."
        )
    title = f"{move_of(baseline.odds)} ({'sampled' if sampled else 'exact'} odds)"
    return _table(comparison, title, changed, notes)


def fight_tables(comparison: Comparison) -> Iterator[FigureTable]:
    if not comparison.variants[0].simulation.fights:
        return
    endings = [it for it in _in(comparison, "endings") if _ever_happens(comparison, it)]
    outcomes = [*_in(comparison, "wins"), *endings, *_in(comparison, "length")]
    yield _table(comparison, "Whole fights", outcomes, [])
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
    if not sampled or not sampled[0].fights:
        return [*comparison.remarks, size_of((sampled or [variants[0].simulation])[0])]
    margin = max(it.estimate.margin for each in variants for it in each.simulation.wins.values())
    points = max(0.1, margin * 100)
    return [
        *comparison.remarks,
        size_of(sampled[0], " for each variant"),
        f"Each win share is within {points:.1f} points of the true one (95% interval).",
        "Beside each figure is its difference from the baseline. A * means more than noise.",
        *dict.fromkeys(
            f"Never ran: {it}." for each in variants for it in each.simulation.never_ran
        ),
    ]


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


def is_changed(comparison: Comparison, measure: Measure) -> bool:
    differences = (comparison.difference(it, measure) for it in comparison.variants[1:])
    if not all(it and it.is_zero for it in differences):
        return True
    # A rule can keep the mean and still change the spread.
    found = [it.odds.results.get(measure.name) for it in comparison.variants]
    baseline, *others = (dict(it.distribution) if it else {} for it in found)
    return any(
        not Estimate(chances.get(value, 0) - baseline.get(value, 0)).is_zero
        for chances in others
        for value in (*chances, *baseline)
    )


def _unchanged(baseline: Variant, measure: Measure) -> str:
    chances = baseline.odds.results.get(measure.name)
    if chances and len(chances.distribution) == 1:
        return f"{spoken(measure.name)} {plain_text(chances.distribution[0][0])}"
    if baseline.figures[measure].value == 1 and measure.is_chance:
        return spoken(measure.name).replace(":", "")
    return f"{heading(measure)} {_figure(measure, baseline.figures[measure])}"


def _in(comparison: Comparison, section: str) -> list[Measure]:
    return [it for it in comparison.measures if it.section == section]


def _ever_happens(comparison: Comparison, measure: Measure) -> bool:
    return any(variant.figures[measure].value for variant in comparison.variants)


def _largest_change(comparison: Comparison, measure: Measure) -> float:
    differences = (comparison.difference(it, measure) for it in comparison.variants)
    return max((abs(it.value) for it in differences if it), default=0.0)


def _table(
    comparison: Comparison, title: str, measures: Sequence[Measure], notes: list[str]
) -> FigureTable:
    rows = [
        (variant.name, [_cell(comparison, variant, it) for it in measures])
        for variant in comparison.variants
    ]
    return FigureTable(title, [heading(it) for it in measures], rows if measures else [], notes)


def _cell(comparison: Comparison, variant: Variant, measure: Measure) -> Cell:
    if (figure := variant.figures.get(measure)) is None:
        return Cell("-")
    if (difference := comparison.difference(variant, measure)) is None:
        return Cell(_figure(measure, figure))
    size = difference.value * (100 if measure.is_chance else 1)
    signed = "same" if difference.is_zero else f"{size:+,.{_places(measure)}f}"
    return Cell(_figure(measure, figure), signed, difference.exceeds_noise)


def _figure(measure: Measure, figure: Estimate) -> str:
    if measure.is_chance:
        return percent(figure.value, _places(measure))
    return f"{figure.value:z,.{_places(measure)}f}"


def _places(measure: Measure) -> int:
    return 2 if measure.section in ("action", "tallies") else 1
