"""Odds, simulations and comparisons, laid out for a terminal."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence

import click
from rich.cells import cell_len

from tablelaw.api.results import (
    Chances,
    CharacterFigures,
    Comparison,
    Odds,
    Share,
    Simulation,
    Spread,
)
from tablelaw.api.text import plain_text, printable, spoken
from tablelaw.cli.output import say
from tablelaw.reports import tables
from tablelaw.reports.wording import how_it_ended, method_of, move_of, percent, size_of

_FULL_BAR = 30
_WIDEST_PAGE = 100
_TOO_RARE_FOR_A_ROW = 0.00005
_MOST_ODDS_ROWS = 40
_MOST_LENGTH_ROWS = 10


def show_odds(odds: Odds) -> None:
    say(f"{move_of(odds)} ({method_of(odds)})", bold=True)
    if odds.samples is not None:
        points = 100 * Share.of(odds.samples // 2, odds.samples).estimate.margin
        why = "This action has too many ways to go for exact odds."
        _show_notes([f"{why} Each chance is within {points:.1f} points (95% interval)."])
    certain = {name: it for name, it in odds.results.items() if len(it.distribution) == 1}
    facts = [f"{spoken(name)} {plain_text(it.distribution[0][0])}" for name, it in certain.items()]
    _show_notes(
        [f"{'Always' if odds.samples is None else 'In every sample'}: {', '.join(facts)}."]
        if facts
        else []
    )
    if not odds.results:
        _show_notes(["This action has no results."])
    for name, chances in odds.results.items():
        if name in certain:
            continue
        say()
        if chances.mean is None or chances.is_yes_or_no:
            say(spoken(name).capitalize(), bold=True)
            rows = [(plain_text(it), percent(chance, 2)) for it, chance in chances.distribution]
            _show_rows(rows, [chance for _, chance in chances.distribution])
        else:
            say(f"{spoken(name).capitalize()}: mean {chances.mean:z,.2f}", bold=True)
            _show_numbers(chances)


def show_simulation(fights: Simulation) -> None:
    if not fights.fights:
        say(size_of(fights))
        return
    say("Who wins", bold=True)
    shares = [*fights.wins.items(), ("a draw", fights.draws), ("a stalemate", fights.stalemates)]
    rows = [(name, percent(it.share), f"{it.low:.1%} to {it.high:.1%}") for name, it in shares]
    bars, shown = [it.share for _, it in shares], 2 if fights.exact else 3
    _show_rows([row[:shown] for row in rows], bars, ("", "share", "95% interval")[:shown])
    say()
    say(f"Length in {fights.unit}s: mean {fights.length.mean:,.1f}", bold=True)
    _show_lengths(fights.length)
    say()
    say("Out at the end", bold=True)
    out = [(name, percent(it.share)) for name, it in fights.out.items()]
    _show_rows(out, [it.share for it in fights.out.values()])
    if fights.tallies:
        say()
        say("In an average fight", bold=True)
        _show_rows([(spoken(name), f"{it.mean:,.2f}") for name, it in fights.tallies.items()])
    _show_characters(fights.characters)
    if fights.never_ran:
        say()
        say("House-rule steps that never ran", bold=True)
        _show_notes(map(str, fights.never_ran))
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
    for cells in zip(*map(_padded, columns), strict=True):
        say(f"  {'  '.join(cells)}".rstrip())
    say()
    say(size_of(fights))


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
    say(title, bold=True)
    cells = ([tables.Cell(it) for it in row] for row in zip(*columns.values(), strict=True))
    rows = list(zip(names, cells, strict=True))
    for line in _lines_of(tables.FigureTable(title, list(columns), rows, [])):
        click.echo(line)


def show_comparison(comparison: Comparison) -> None:
    for table in (tables.action_table(comparison), *tables.fight_tables(comparison)):
        say(table.title, bold=True)
        for line in _lines_of(table):
            click.echo(line)
        _show_notes(table.notes)
        say()
    _show_notes(tables.footnotes(comparison), indent="")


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
    _show_rows(rows, [it / max(lengths) for it in lengths], ("", "chance", "at least"))


def _show_lengths(length: Spread) -> None:
    low, high = length.percentile(0), length.percentile(99)
    width = 1 + (high - low) // _MOST_LENGTH_ROWS
    spans = [(start, start + width - 1) for start in range(low, high + 1, width)]
    spans[-1] = (spans[-1][0], length.distribution[-1][0])
    shares = [sum(share for it, share in length.distribution if a <= it <= b) for a, b in spans]
    _show_rows(
        [(_span(*it), percent(share)) for it, share in zip(spans, shares, strict=True)], shares
    )


def _span(first: int, last: int) -> str:
    return str(first) if first == last else f"{first} to {last}"


def _show_rows(
    rows: Sequence[Sequence[str]], bars: Sequence[float] = (), headings: Sequence[str] = ()
) -> None:
    """A name and then figures, with a bar after each row if there are any."""
    names, *figures = zip(*([headings] if headings else []), *rows, strict=True)
    columns = [_padded(names), *(_padded(column, to_right=True) for column in figures)]
    lines = ["  " + "  ".join(cells) for cells in zip(*columns, strict=True)]
    if headings:
        say(lines.pop(0), dim=True)
    for line, bar in zip(lines, map(_bar, bars or [0.0] * len(lines)), strict=True):
        click.echo(f"{line}  {click.style(bar, fg='cyan')}" if bar else line)


def _bar(share: float) -> str:
    if not (sys.stdout.encoding or "").lower().startswith("utf"):
        return "#" * round(share * _FULL_BAR)
    blocks, half = divmod(round(2 * share * _FULL_BAR), 2)
    return "█" * blocks + "▌" * half


def _lines_of(table: tables.FigureTable) -> Iterator[str]:
    """Columns that do not fit across the screen go underneath."""
    if not table.rows:
        return
    names = ["  " + name for name in _padded(["", *(name for name, _ in table.rows)])]
    lines = names
    for heading, *cells in zip(table.headings, *(cells for _, cells in table.rows), strict=True):
        column = _column(heading, cells)
        width = cell_len(click.unstyle(f"{lines[0]}   {column[0]}"))
        if lines is not names and width > _page_width():
            yield from (*map(str.rstrip, lines), "")
            lines = names
        lines = [f"{line}   {cell}" for line, cell in zip(lines, column, strict=True)]
    yield from map(str.rstrip, lines)


def _column(heading: str, cells: Sequence[tables.Cell]) -> list[str]:
    figures = _padded([it.figure for it in cells], to_right=True)
    marked = (it.difference and f"({it.difference}){'*' * it.exceeds_noise}" for it in cells)
    heading, *texts = _padded([heading, *map(" ".join, zip(figures, marked, strict=True))])
    pairs = zip(texts, cells, strict=True)
    return [
        heading,
        *(_bold(text) if it.exceeds_noise else text for text, it in pairs),
    ]


def _bold(padded: str) -> str:
    return padded.replace(padded.strip(), click.style(padded.strip(), bold=True))


def _padded(texts: Sequence[str], to_right: bool = False) -> list[str]:
    texts = list(map(printable, texts))
    width = max(map(cell_len, texts))
    gaps = [(text, " " * (width - cell_len(text))) for text in texts]
    return [gap + text if to_right else text + gap for text, gap in gaps]


def _show_notes(notes: Iterable[str], indent: str = "  ") -> None:
    for note in notes:
        for line in textwrap.wrap(
            printable(note), _page_width() - len(indent), break_on_hyphens=False
        ):
            say(indent + line)


def _page_width() -> int:
    columns = shutil.get_terminal_size().columns if sys.stdout.isatty() else _WIDEST_PAGE
    return max(40, min(columns, _WIDEST_PAGE))
