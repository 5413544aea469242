"""Each kind of answer, written up once for the terminal and the page alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias, assert_never

from tablelaw.api.results import (
    Advice,
    Balance,
    Comparison,
    Estimate,
    Matchups,
    Measure,
    PooledOdds,
    Survey,
)
from tablelaw.api.text import amount, counted, percent, plain_text, shortened, spoken
from tablelaw.reports import tables
from tablelaw.reports.grids import MOST_GRIDS, SweepGrid, sweep_grids
from tablelaw.reports.tables import FigureTable, ShownFigure
from tablelaw.reports.wording import tactics_of, why_fewer

Answered: TypeAlias = Comparison | Survey | Balance | Matchups | Advice

_EXACT = "No dice are thrown, so the figures are exact."


@dataclass(frozen=True)
class Section:
    title: str = ""
    notes: Sequence[str] = ()
    tables: Sequence[FigureTable] = ()
    grids: Sequence[SweepGrid] = ()
    """Figures that are in none of the tables."""
    curves: Sequence[SweepGrid] = ()
    """Figures of the tables, for a page to draw."""


@dataclass(frozen=True)
class WriteUp:
    answer: str
    findings: Sequence[str]
    sections: Sequence[Section]
    footnotes: Sequence[str]


def write_up(found: Answered) -> WriteUp:
    match found:
        case Comparison():
            findings = list(map(str, found.findings))
            return WriteUp(found.answer, findings, list(_parts(found)), tables.footnotes(found))
        case Survey():
            return _survey(found)
        case Balance():
            return _balance(found)
        case Matchups():
            return _matchups(found)
        case Advice():
            return _advice(found)
        case _:
            assert_never(found)


def pairs_table(odds: PooledOdds) -> FigureTable:
    """The mean of each result that differs from pair to pair."""
    means = [{name: it.mean for name, it in each.results.items()} for each in odds.pairs]
    names = [
        name
        for name in odds.results
        if len({round(it[name] or 0, 9) for it in means if name in it}) > 1
    ]

    def cell(name: str, mean: float | None) -> ShownFigure:
        measure = Measure("action", name, odds.results[name].is_yes_or_no)
        return ShownFigure("-" if mean is None else amount(measure, mean))

    rows = [
        (
            f"{it.actor} on {it.target}" if it.target else it.actor,
            [cell(n, own.get(n)) for n in names],
        )
        for it, own in zip(odds.pairs, means, strict=True)
    ]
    notes = ["The first of a counted group stands for the rest."]
    if not names:
        rows, notes = [], ["Every pair has the same figures."]
    return FigureTable("Pair by pair, on average", list(map(spoken, names)), rows, notes)


def _parts(comparison: Comparison) -> Iterator[Section]:
    if not comparison.sweeps:
        yield Section(tables=[tables.action_table(comparison), *tables.fight_tables(comparison)])
        return
    of_action, of_fights = (sweep_grids(comparison, it) for it in (True, False))
    if tables.is_one_list(comparison):
        yield Section(tables=list(tables.fight_tables(comparison))[:1], curves=of_fights)
        yield Section(tables=[tables.action_table(comparison)], curves=of_action)
        yield Section(tables=list(tables.fight_tables(comparison))[1:])
        return
    action = tables.action_title(comparison), list(tables.odds_notes(comparison)), of_action
    fights = "Whole fights", list[str](), of_fights
    for title, notes, grids in (action, fights) if comparison.given else (fights, action):
        if grids:
            notes += [tables.ALL_IN_A_FILE] * (len(grids) == MOST_GRIDS)
            yield Section(title, notes, grids=grids)


def _survey(survey: Survey) -> WriteUp:
    each = {name: write_up(it) for name, it in survey.comparisons.items()}
    sections = [Section(tables=[overview])] if (overview := _overview(survey)).rows else []
    footnotes = next(iter(each.values())).footnotes
    footnotes = [it for it in footnotes if all(it in own.footnotes for own in each.values())]
    for name, own in each.items():
        notes = [own.answer, *own.findings, *(it for it in own.footnotes if it not in footnotes)]
        sections += (Section(f"In {name}", notes), *own.sections)
    return WriteUp(survey.answer, (), sections, footnotes)


def _overview(survey: Survey) -> FigureTable:
    """Each variant's wins in each encounter, unless there are too many for one table."""
    headings, columns = [], []
    for name, comparison in survey.comparisons.items():
        wins = [it for it in comparison.variants[0].figures if it.section == "wins"]
        if wins and tables.is_one_list(comparison):
            headings.append(f"{name}: {wins[0].name}")
            shown = tables.thinned(comparison.variants, tables.MOST_ROWS)
            columns.append({it.label: tables.cell(comparison, it, wins[0]) for it in shown})
    names = dict.fromkeys(name for column in columns for name in column)
    rows = [(name, [it.get(name, ShownFigure("-")) for it in columns]) for name in names]
    return FigureTable("Won by the first side", headings, rows, [])


def _balance(found: Balance) -> WriteUp:
    measure, heading = found.measure, tables.heading(found.measure)
    rows = []
    for it in found.tried:
        margin = f"{100 * it.margin:.1f}" if measure.is_chance else amount(measure, it.margin)
        figures = amount(measure, it.figure), margin, f"{it.fights:,}"
        cells = [*map(ShownFigure, figures), ShownFigure("nearest" * (it is found.best))]
        rows.append((plain_text(it.value), cells))
    heading += " out" * (measure.section == "out")
    longest = 1 if measure.is_chance else max((abs(it.figure) for it in found.tried), default=1)
    bars = [abs(it.figure) / (longest or 1) for it in found.tried]
    headings = [heading, "give or take", "fights", ""]
    table = FigureTable(
        "The values that were tried", headings, rows, [], shortened(found.name), bars
    )
    figures_tried = [[Estimate(it.figure, it.margin)] for it in found.tried]
    title, values = heading[:1].upper() + heading[1:], [name for name, _ in rows]
    curve = SweepGrid(
        title, measure, table.corner, values, "", [heading], figures_tried, True, found.goal
    )
    size = f"Seed {found.seed}. Each figure is within its margin 95 times in 100."
    is_exact = not any(it.margin for it in found.tried)
    return WriteUp(
        found.answer,
        [*found.remarks, *map(str, found.findings)],
        [Section(tables=[table], curves=[curve])] if rows else [],
        [tactics_of(found.tactics), (_EXACT if is_exact else size) + why_fewer(found.cut_short)]
        * bool(rows),
    )


def _matchups(found: Matchups) -> WriteUp:
    if not found.pairs:
        return WriteUp(found.answer, (), (), ())
    ranking = found.ranking
    names = [f"{rank}. {it.name}" for rank, it in enumerate(ranking, start=1)]
    rows = [
        (name, [ShownFigure(percent(it.share)), ShownFigure(f"{it.beats} of {it.opponents}")])
        for name, it in zip(names, ranking, strict=True)
    ]
    bars = [it.share for it in ranking]
    table = FigureTable("From the strongest down", ["wins", "beats"], rows, [], bars=bars)
    cells = [
        [share.estimate if (share := own.get(foe.name)) else None for foe in ranking]
        for own in (found.wins[it.name] for it in ranking)
    ]
    ranks = [str(rank) for rank in range(1, len(names) + 1)]
    measure = Measure("wins", "", True)
    grid = SweepGrid(
        "How often each wins", measure, "character", names, "the foe's rank", ranks, cells
    )
    size = _EXACT
    played = [way for it in found.pairs for way in (it, it.swapped) if way]
    if sampled := [it for it in played if not it.exact]:
        points = max(0.1, 100 * max(it.first_wins.estimate.margin for it in sampled))
        size = f"{counted(min(it.fights for it in sampled), 'fight')} each way round, seed "
        size += f"{found.seed}. Each share is within {points:.1f} points (95% interval)."
    both_ways = "Each pair fights both ways round, so that neither is always listed first."
    footnotes = [both_ways, tactics_of(found.tactics), size + why_fewer(found.cut_short)]
    return WriteUp(found.answer, found.remarks, [Section(tables=[table], grids=[grid])], footnotes)


def _advice(found: Advice) -> WriteUp:
    if not found.options:
        return WriteUp(found.answer, (), (), ())
    rows = []
    for it in found.options:
        interval = f"{it.wins.low:.1%} to {it.wins.high:.1%}"
        behind = "same" if it.behind.is_zero else f"{-100 * it.behind.value:+.1f}"
        wins = ShownFigure(percent(it.wins.share))
        if it is not found.options[0]:
            wins = replace(wins, difference=behind, exceeds_noise=not it.is_as_good)
        rows.append(
            (
                it.text + " (usual)" * it.is_usual,
                [wins, *[ShownFigure(interval)] * (not found.exact)],
            )
        )
    headings = [f"won by {found.side}", *["95% interval"] * (not found.exact)]
    bars = [it.wins.share for it in found.options]
    table = FigureTable(f"What {found.actor} could do", headings, rows, [], bars=bars)
    size = f"{counted(found.fights, 'fight')} for each, with the same dice, seed {found.seed}."
    footnotes = [
        "Beside each is how far it is behind the best. A * means more than noise.",
        f"Each is taken once. After that, {found.actor} acts as usual.",
        tactics_of(found.tactics),
        (_EXACT if found.exact else size) + why_fewer(found.cut_short),
    ]
    return WriteUp(found.answer, (), [Section(tables=[table])], footnotes)
