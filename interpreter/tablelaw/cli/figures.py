"""Odds and simulations, laid out for a terminal."""

from collections.abc import Mapping, Sequence

from tablelaw.api.results import (
    Chances,
    CharacterFigures,
    Odds,
    PooledOdds,
    Share,
    Simulation,
    Spread,
)
from tablelaw.api.text import counted, percent, plain_text, spoken
from tablelaw.cli.layout import padded, show_figure_table, show_notes, show_rows
from tablelaw.cli.output import say
from tablelaw.reports import tables
from tablelaw.reports.answers import pairs_table
from tablelaw.reports.wording import (
    condition_of,
    how_it_ended,
    method_of,
    move_of,
    size_of,
    tactics_of,
)

_TOO_RARE_FOR_A_ROW = 0.00005
_MOST_ODDS_ROWS = 40
_MOST_LENGTH_ROWS = 10


def show_odds(odds: Odds, given: str | None = None) -> None:
    say(f"{move_of(odds)} ({method_of(odds)})", bold=True)
    show_notes([condition_of(odds, given)])
    if odds.samples is not None:
        points = 100 * Share.of(odds.samples // 2, odds.samples).estimate.margin
        why = "This action has too many ways to go for exact odds."
        show_notes([f"{why} Each chance is within {points:.1f} points (95% interval)."])
    certain = {name: it for name, it in odds.results.items() if len(it.distribution) == 1}
    facts = [f"{spoken(name)} {plain_text(it.distribution[0][0])}" for name, it in certain.items()]
    show_notes(
        [f"{'Always' if odds.samples is None else 'In every sample'}: {', '.join(facts)}."]
        if facts
        else []
    )
    if not odds.results:
        show_notes(["This action has no results."])
    for name, chances in odds.results.items():
        if name in certain:
            continue
        say()
        if chances.mean is None or chances.is_yes_or_no:
            say(spoken(name).capitalize(), bold=True)
            rows = [(plain_text(it), percent(chance, 2)) for it, chance in chances.distribution]
            show_rows(rows, [chance for _, chance in chances.distribution])
        else:
            say(f"{spoken(name).capitalize()}: mean {chances.mean:z,.2f}", bold=True)
            _show_numbers(chances)
    if isinstance(odds, PooledOdds):
        say()
        show_figure_table(pairs_table(odds))


def show_simulation(fights: Simulation) -> None:
    if not fights.fights:
        say(size_of(fights))
        return
    say("Who wins", bold=True)
    shares = [*fights.wins.items(), ("a draw", fights.draws), ("a stalemate", fights.stalemates)]
    rows = [(name, percent(it.share), f"{it.low:.1%} to {it.high:.1%}") for name, it in shares]
    bars, shown = [it.share for _, it in shares], 2 if fights.exact else 3
    show_rows([row[:shown] for row in rows], bars, ("", "share", "95% interval")[:shown])
    _show_tactics(fights)
    say()
    say(f"Length in {fights.unit}s: mean {fights.length.mean:,.1f}", bold=True)
    _show_lengths(fights.length)
    say()
    say("Out at the end", bold=True)
    out = [(name, percent(it.share)) for name, it in fights.out.items()]
    show_rows(out, [it.share for it in fights.out.values()])
    if fights.tallies:
        say()
        say("In an average fight", bold=True)
        show_rows([(spoken(name), f"{it.mean:,.2f}") for name, it in fights.tallies.items()])
    _show_characters(fights.characters)
    if fights.never_ran:
        say()
        say("House-rule steps that never ran", bold=True)
        show_notes(map(str, fights.never_ran))
    say()
    say("Fights to read, with tablelaw fight and the same rules", bold=True)
    notable = [("typical", fights.notable["typical"])] if fights.exact else fights.notable.items()
    columns = zip(
        *(
            (name, f"--seed {fights.seed} --replay {it.number}", how_it_ended(it, fights.unit))
            for name, it in notable
        ),
        strict=True,
    )
    for cells in zip(*map(padded, columns), strict=True):
        say(f"  {'  '.join(cells)}".rstrip())
    say()
    say(size_of(fights))


def _show_tactics(fights: Simulation) -> None:
    show_notes([tactics_of(fights.tactics)])
    if not (moves_most := fights.moves_most):
        return
    say()
    say("Who wins if they pick their targets in other ways", bold=True)
    runs = fights.other_tactics
    rows = [
        _range_row(side, [run.wins[side].share for run in (fights, *runs.values())], True)
        for side in fights.wins
    ]
    measure, values = moves_most
    name = tables.heading(measure) + " out" * (measure.section == "out")
    rows.append(_range_row(name, values, measure.is_chance))
    show_rows(rows, headings=("", "as above", *runs, "range"))
    shares = [it for run in runs.values() for it in (*run.wins.values(), *run.out.values())]
    points = 100 * max(it.estimate.margin for it in shares)
    size = counted(next(iter(runs.values())).fights, "fight")
    show_notes(
        [
            "The last row is whichever other figure moves most.",
            f"{size} for each other way, so give or take {points:.0f} points.",
            "No tactic for targets was named. If these differ, name the one that your table uses.",
        ]
    )


def _range_row(name: str, values: Sequence[float], is_chance: bool) -> tuple[str, ...]:
    def shown(value: float) -> str:
        return percent(value, 0) if is_chance else f"{value:,.1f}"

    return (name, *map(shown, values), f"{shown(min(values))} to {shown(max(values))}")


def _show_characters(characters: Mapping[str, CharacterFigures]) -> None:
    """Being out or standing has been shown already, unless the rules tell more fates apart."""
    everyone, columns = list(characters.values()), dict[str, list[str]]()
    if healths := [f"{it.health_left.mean:z,.1f}" for it in everyone if it.health_left]:
        columns["health left"] = healths
    for name in everyone[0].tallies:
        if any(it.tallies[name].mean for it in everyone):
            columns[spoken(name)] = [f"{it.tallies[name].mean:z,.2f}" for it in everyone]
    _show_by_character("Each character, in an average fight", list(characters), columns)
    fates = [name for name in everyone[0].fates if any(it.fates[name].share for it in everyone)]
    if set(fates) - {"out", "standing"}:
        shares = {
            spoken(name): [percent(it.fates[name].share) for it in everyone] for name in fates
        }
        _show_by_character("How each one ends", list(characters), shares)


def _show_by_character(title: str, names: Sequence[str], columns: Mapping[str, list[str]]) -> None:
    if not columns:
        return
    say()
    cells = ([tables.ShownFigure(it) for it in row] for row in zip(*columns.values(), strict=True))
    rows = list(zip(names, cells, strict=True))
    show_figure_table(tables.FigureTable(title, list(columns), rows, []))


def _show_numbers(chances: Chances) -> None:
    """Values too rare to show at either end share a row, and so do neighbours in a long list."""
    values, likelihoods = zip(*chances.distribution, strict=True)
    at_least = [*chances.at_least(), 0.0]
    first = sum(1 - chance < _TOO_RARE_FOR_A_ROW for chance in at_least[1:])
    last = sum(chance >= _TOO_RARE_FOR_A_ROW for chance in at_least)
    starts = sorted({0, *range(first, last, 1 + (last - first - 1) // _MOST_ODDS_ROWS), last})
    rows, lengths = [], []
    for start, end in zip(starts, [*starts[1:], len(values)], strict=True):
        if start < end:
            lengths.append(sum(likelihoods[start:end]))
            label = _span(values[start], values[end - 1])
            if start == last and end - start > 1:
                label = f"{values[start]} or more"
            rows.append((label, percent(lengths[-1], 2), percent(at_least[start], 2)))
    show_rows(rows, [it / max(lengths) for it in lengths], ("", "chance", "at least"))


def _show_lengths(length: Spread) -> None:
    low, high = length.percentile(0), length.percentile(99)
    width = 1 + (high - low) // _MOST_LENGTH_ROWS
    spans = [(start, start + width - 1) for start in range(low, high + 1, width)]
    spans[-1] = (spans[-1][0], length.distribution[-1][0])
    shares = [sum(share for it, share in length.distribution if a <= it <= b) for a, b in spans]
    show_rows(
        [(_span(*it), percent(share)) for it, share in zip(spans, shares, strict=True)], shares
    )


def _span(first: int, last: int) -> str:
    return str(first) if first == last else f"{first} to {last}"
