"""Each kind of answer as a document, for the terminal and the page alike."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias, assert_never

from tablelaw.api.faults import NOWHERE, error
from tablelaw.api.results import (
    Advice,
    Balance,
    Builds,
    Comparison,
    Estimate,
    Matchups,
    Measure,
    Simulation,
    Survey,
    Worth,
)
from tablelaw.api.text import amount, counted, interval, listed, percent, plain_text, shortened
from tablelaw.explain.documents.blocks import (
    Block,
    Charts,
    Figure,
    Heading,
    Lead,
    Notes,
    Table,
    bold,
    capitalised,
    figure_table,
    joined,
    listing,
    styled,
)
from tablelaw.reports import tables
from tablelaw.reports.campaign import builds_blocks, evening_blocks, worth_blocks
from tablelaw.reports.figures import simulation_blocks
from tablelaw.reports.grids import (
    MOST_GRIDS,
    SweepGrid,
    grid_as_text,
    grid_table,
    sweep_grids,
)
from tablelaw.reports.pictures import charts_of, curves
from tablelaw.reports.tables import tactics_of, why_fewer

Answered: TypeAlias = (
    Simulation | Comparison | Survey | Balance | Matchups | Advice | Worth | Builds
)


_MOST_ROWS_IN_AN_OPENING = 12


def write_up(
    found: Answered, house_rules: Sequence[str] = (), is_a_page: bool = False
) -> Iterator[Block]:
    """The answer, what else there is to know, the rules in force, and then the figures."""
    remarks: Iterable[object] = ()
    body: Iterator[Block]
    match found:
        case Simulation():
            remarks = found.findings
            body = evening_blocks(found) if found.encounters else simulation_blocks(found)
        case Comparison():
            remarks = found.findings
            body = iter([*_comparison(found, is_a_page), Notes(tables.footnotes(found))])
        case Survey():
            body = _survey(found)
        case Balance():
            remarks = (*found.remarks, *found.findings)
            body = _balance(found)
        case Matchups():
            remarks = found.remarks if found.pairs else ()
            body = _matchups(found)
        case Advice():
            body = _advice(found)
        case Worth():
            remarks = found.remarks
            body = worth_blocks(found)
        case Builds():
            remarks = found.remarks
            body = builds_blocks(found)
        case _:
            assert_never(found)
    yield from _opening(found) if is_a_page else [Lead(found.answer)]
    yield listing(styled(str(remark)) for remark in remarks)
    if house_rules:
        yield styled(f"House rules: {listed(house_rules)}", "house_rule")
    yield from body


def write_up_for_players(found: Answered) -> Iterator[Block]:
    """A comparison, with none of the foes' numbers and no name of a step."""
    each = found.comparisons if isinstance(found, Survey) else {"": found}
    yield from _opening(found)
    for name, comparison in each.items():
        assert isinstance(comparison, Comparison)
        if comparison.varies_the_foes:
            raise error(NOWHERE, "This varies the foes' numbers, so it is no page for players.")
        if comparison.variants[0].simulation.fights:
            yield from [Heading(2, styled(f"In {name}"))] * bool(name)
            yield from tables.party_tables(comparison)
            yield Notes([*tables.about_an_evening(comparison)])
    yield Notes(["Beside each figure is how far it moves. A * means more than luck."])


def _opening(found: Answered) -> Iterator[Block]:
    """Of a comparison: each rule in a sentence, the answer and one chart, to fit on one screen."""
    each = found.comparisons.values() if isinstance(found, Survey) else [found]
    comparisons = [one for one in each if isinstance(one, Comparison)]
    rules = {name: said for one in comparisons for name, said in one.summaries.items()}
    yield listing(joined([bold(f"{name}."), said]) for name, said in rules.items())
    yield Lead(found.answer)
    if isinstance(found, Comparison) and found.variants[0].simulation.fights:
        grids = sweep_grids(found, of_action=False) if found.sweeps else []
        yield curves(grids[:1]) if grids else charts_of("wins", found)
    elif isinstance(found, Survey):
        yield curves(_across_encounters(found))


def _across_encounters(survey: Survey) -> list[SweepGrid]:
    """The first side's wins, with a row for each variant and a column for each encounter."""
    columns = {
        name: {one.label: one.simulation.all_won.estimate for one in comparison.variants}
        for name, comparison in survey.comparisons.items()
        if comparison.variants[0].simulation.fights
    }
    labels = list(dict.fromkeys(label for column in columns.values() for label in column))
    labels = tables.thinned(labels, _MOST_ROWS_IN_AN_OPENING)
    cells = [[column.get(label) for column in columns.values()] for label in labels]
    wins = Measure("wins", "", True)
    grid = SweepGrid("Won by the first side", wins, "", labels, "", list(columns), cells)
    return [grid] if columns else []


def _comparison(comparison: Comparison, has_an_opening: bool = False) -> Iterator[Block]:
    """An opening has shown its first chart of whole fights already."""
    of_action = sweep_grids(comparison, of_action=True) if comparison.sweeps else []
    of_fights = sweep_grids(comparison, of_action=False) if comparison.sweeps else []
    if comparison.sweeps and not tables.is_one_list(comparison):
        action = _maps(tables.action_title(comparison), tables.odds_notes(comparison), of_action)
        fights = _maps("Whole fights", (), of_fights, has_an_opening)
        yield from (*action, *fights) if comparison.given else (*fights, *action)
        return
    fight_tables = list(tables.fight_tables(comparison))
    if fight_tables:
        yield fight_tables[0]
        if comparison.sweeps:
            yield curves(of_fights[has_an_opening:])
        elif not has_an_opening:
            yield charts_of("wins", comparison)
    yield tables.action_table(comparison)
    yield curves(of_action) if comparison.sweeps else charts_of("action", comparison)
    if fight_tables and not comparison.sweeps:
        yield charts_of("length", comparison)
    yield from fight_tables[1:]


def _maps(
    title: str, notes: Iterable[str], grids: Sequence[SweepGrid], drawn: int = 0
) -> Iterator[Block]:
    if grids:
        yield Heading(2, styled(title))
        yield Notes([*notes, tables.ALL_IN_A_FILE] if len(grids) == MOST_GRIDS else [*notes])
        yield replace(_grids(grids), draw=curves(grids[drawn:]).draw)


def _grids(grids: Sequence[SweepGrid]) -> Charts:
    """For figures that are in no table."""
    figures = [grid_table(grid) for grid in grids]
    return replace(curves(grids), figures=figures, as_text=[grid_as_text(grid) for grid in grids])


def _survey(survey: Survey) -> Iterator[Block]:
    footnotes = [tables.footnotes(comparison) for comparison in survey.comparisons.values()]
    shared = [note for note in footnotes[0] if all(note in own for own in footnotes)]
    if (overview := _overview(survey)).rows:
        yield overview
    for (name, comparison), own in zip(survey.comparisons.items(), footnotes, strict=True):
        particular = (note for note in own if note not in shared)
        yield Heading(2, styled(f"In {name}"))
        yield Notes([comparison.answer, *map(str, comparison.findings), *particular])
        yield from _comparison(comparison)
    yield Notes(shared)


def _overview(survey: Survey) -> Table:
    """Each variant's wins in each encounter, unless there are too many for one table."""
    headings = []
    columns = []
    for name, comparison in survey.comparisons.items():
        wins = [measure for measure in comparison.variants[0].figures if measure.section == "wins"]
        if wins and tables.is_one_list(comparison):
            headings.append(f"{name}: {wins[0].name}")
            shown = tables.thinned(comparison.variants, tables.MOST_ROWS)
            columns.append({one.label: tables.cell(comparison, one, wins[0]) for one in shown})
    names = dict.fromkeys(name for column in columns for name in column)
    rows = [(name, [column.get(name, "-") for column in columns]) for name in names]
    return figure_table("Won by the first side", headings, rows)


def _balance(found: Balance) -> Iterator[Block]:
    if not found.tried:
        return
    measure = found.measure
    heading = tables.full_heading(measure)
    rows = []
    for tried in found.tried:
        margin = f"{100 * tried.margin:.1f}" if measure.is_chance else amount(measure, tried.margin)
        mark = "nearest" if tried is found.best else ""
        cells = [amount(measure, tried.figure), margin, f"{tried.fights:,}", mark]
        rows.append((plain_text(tried.value), cells))
    sizes = [abs(tried.figure) for tried in found.tried]
    longest = 1 if measure.is_chance else max(sizes) or 1
    headings = [heading, "give or take", "fights", ""]
    varied = shortened(found.name)
    bars = [size / longest for size in sizes]
    yield figure_table("The values that were tried", headings, rows, corner=varied, bars=bars)
    figures = [[Estimate(tried.figure, tried.margin)] for tried in found.tried]
    values = [value for value, _ in rows]
    title = capitalised(heading)
    yield curves(
        [SweepGrid(title, measure, varied, values, "", [heading], figures, True, found.goal)]
    )
    size = tables.EXACT
    if any(tried.margin for tried in found.tried):
        size = f"Seed {found.seed}. Each figure is within its margin 95 times in 100."
    yield Notes([tactics_of(found.tactics), size + why_fewer(found.cut_short)])


def _matchups(found: Matchups) -> Iterator[Block]:
    if not found.pairs:
        return
    ranking = found.ranking
    names = [f"{rank}. {ranked.name}" for rank, ranked in enumerate(ranking, start=1)]
    rows = [
        (name, [percent(ranked.share), f"{ranked.beats} of {ranked.opponents}"])
        for name, ranked in zip(names, ranking, strict=True)
    ]
    bars = [ranked.share for ranked in ranking]
    yield figure_table("From the strongest down", ["wins", "beats"], rows, bars=bars)
    cells = [
        [share.estimate if (share := wins.get(foe.name)) else None for foe in ranking]
        for wins in (found.wins[ranked.name] for ranked in ranking)
    ]
    ranks = [str(rank) for rank in range(1, len(names) + 1)]
    measure = Measure("wins", "", True)
    title = "How often each wins"
    yield _grids([SweepGrid(title, measure, "character", names, "the foe's rank", ranks, cells)])
    size = tables.EXACT
    played = [way for pair in found.pairs for way in (pair, pair.swapped) if way]
    if sampled := [way for way in played if not way.exact]:
        points = max(0.1, 100 * max(way.first_wins.estimate.margin for way in sampled))
        size = f"{counted(min(way.fights for way in sampled), 'fight')} each way round, seed "
        size += f"{found.seed}. Each share is within {points:.1f} points (95% interval)."
    both_ways = "Each pair fights both ways round, so that neither is always listed first."
    yield Notes([both_ways, tactics_of(found.tactics), size + why_fewer(found.cut_short)])


def _advice(found: Advice) -> Iterator[Block]:
    if not found.options:
        return
    shown = 1 if found.exact else 2
    rows = []
    for option in found.options:
        wins = Figure(percent(option.wins.share))
        if option is not found.options[0]:
            behind = "same" if option.behind.is_zero else f"{-100 * option.behind.value:+.1f}"
            wins = replace(wins, difference=behind, exceeds_noise=not option.is_as_good)
        between = Figure(interval(option.wins.low, option.wins.high))
        name = f"{option.text} (usual)" if option.is_usual else option.text
        rows.append((name, [wins, between][:shown]))
    headings = [f"won by {found.side}", "95% interval"][:shown]
    bars = [option.wins.share for option in found.options]
    yield figure_table(f"What {found.actor} could do", headings, rows, bars=bars)
    size = f"{counted(found.fights, 'fight')} for each, with the same dice, seed {found.seed}."
    yield Notes(
        [
            "Beside each is how far it is behind the best. A * means more than noise.",
            f"Each is taken once. After that, {found.actor} acts as usual.",
            tactics_of(found.tactics),
            (tables.EXACT if found.exact else size) + why_fewer(found.cut_short),
        ]
    )
