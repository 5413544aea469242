"""The odds of one action, and one simulation, as documents."""

from collections.abc import Iterator, Mapping, Sequence

from tablelaw.api.results import (
    Chances,
    CharacterFigures,
    Measure,
    Odds,
    PooledOdds,
    Share,
    Simulation,
    Spread,
)
from tablelaw.api.text import amount, counted, from_to, interval, percent, plain_text, spoken
from tablelaw.explain.documents.blocks import Block, Notes, Table, figure_table, text_table
from tablelaw.reports.tables import (
    condition_of,
    full_heading,
    how_it_ended,
    method_of,
    move_of,
    size_of,
    tactics_of,
)

_TOO_RARE_FOR_A_ROW = 0.00005
_MOST_ODDS_ROWS = 40
_MOST_LENGTH_ROWS = 10


def odds_blocks(odds: Odds, given: str | None = None) -> Iterator[Block]:
    certain = {
        name: chances.distribution[0][0]
        for name, chances in odds.results.items()
        if len(chances.distribution) == 1
    }
    notes = [condition_of(odds, given)] if given else []
    if odds.samples is not None:
        points = 100 * Share.of(odds.samples // 2, odds.samples).estimate.margin
        why = "This action has too many ways to go for exact odds."
        notes.append(f"{why} Each chance is within {points:.1f} points (95% interval).")
    if certain:
        facts = ", ".join(f"{spoken(name)} {plain_text(value)}" for name, value in certain.items())
        notes.append(f"{'Always' if odds.samples is None else 'In every sample'}: {facts}.")
    if not odds.results:
        notes.append("This action has no results.")
    yield Table(title=f"{move_of(odds)} ({method_of(odds)})", notes=notes)
    for name, chances in odds.results.items():
        if name in certain:
            continue
        if chances.mean is None or chances.is_yes_or_no:
            named = [(plain_text(value), chance) for value, chance in chances.distribution]
            yield _shares(spoken(name).capitalize(), named, places=2)
        else:
            yield _numbers(f"{spoken(name).capitalize()}: mean {chances.mean:z,.2f}", chances)
    if isinstance(odds, PooledOdds):
        yield _pairs(odds)


def simulation_blocks(fights: Simulation) -> Iterator[Block]:
    if fights.fights:
        yield _who_wins(fights)
        yield from _other_tactics(fights)
        yield _lengths(f"Length in {fights.unit}s: mean {fights.length.mean:,.1f}", fights.length)
        falls = [(name, out.share) for name, out in fights.out.items()]
        anyone = (f"anyone of {next(iter(fights.wins))}", fights.anyone_out.share)
        yield _shares("Out at the end", [*falls, *[anyone] * (len(fights.party) > 1)])
        if tallies := [
            (spoken(name), [f"{own.mean:,.2f}"]) for name, own in fights.tallies.items()
        ]:
            yield figure_table("In an average fight", (), tallies)
        yield from _characters(fights.characters)
        if idle := [str(step) for step in fights.never_ran]:
            yield Table(title="House-rule steps that never ran", notes=idle)
        notable = [
            (
                name,
                f"--seed {fights.seed} --replay {fight.number}",
                how_it_ended(fight, fights.unit),
            )
            for name, fight in fights.notable.items()
            if name == "typical" or not fights.exact
        ]
        yield text_table((), notable, "Fights to read, with tablelaw fight and the same rules")
    yield Notes([size_of(fights)])


def _shares(title: str, shares: Sequence[tuple[str, float]], places: int = 1) -> Table:
    rows = [(name, [percent(share, places)]) for name, share in shares]
    return figure_table(title, (), rows, bars=[share for _, share in shares])


def _who_wins(fights: Simulation) -> Table:
    shown = 1 if fights.exact else 2
    shares = [*fights.wins.items(), ("a draw", fights.draws), ("a stalemate", fights.stalemates)]
    rows = [
        (name, [percent(share.share), interval(share.low, share.high)][:shown])
        for name, share in shares
    ]
    headings = ["share", "95% interval"][:shown]
    bars = [share.share for _, share in shares]
    return figure_table("Who wins", headings, rows, [tactics_of(fights.tactics)], bars=bars)


def _other_tactics(fights: Simulation) -> Iterator[Table]:
    if not fights.moves_most:
        return
    runs = list(fights.other_tactics.values())
    rows = [
        (side, _with_range([run.wins[side].share for run in (fights, *runs)], is_chance=True))
        for side in fights.wins
    ]
    measure, values = fights.moves_most
    rows.append((full_heading(measure), _with_range(values, measure.is_chance)))
    shares = [share for run in runs for share in (*run.wins.values(), *run.out.values())]
    points = 100 * max(share.estimate.margin for share in shares)
    size = counted(runs[0].fights, "fight")
    notes = [
        "The last row is whichever other figure moves most.",
        f"{size} for each other way, so give or take {points:.0f} points.",
        "No tactic for targets was named. If these differ, name the one that your table uses.",
    ]
    headings = ["as above", *fights.other_tactics, "range"]
    yield figure_table("Who wins if they pick their targets in other ways", headings, rows, notes)


def _with_range(values: Sequence[float], is_chance: bool) -> list[str]:
    def shown(value: float) -> str:
        return percent(value, 0) if is_chance else f"{value:,.1f}"

    return [*map(shown, values), f"{shown(min(values))} to {shown(max(values))}"]


def _characters(characters: Mapping[str, CharacterFigures]) -> Iterator[Table]:
    """Being out or standing has been shown already, unless the rules tell more fates apart."""

    def by_character(title: str, columns: Mapping[str, list[str]]) -> Table:
        rows = zip(characters, zip(*columns.values(), strict=True), strict=True)
        return figure_table(title, list(columns), list(rows))

    everyone = list(characters.values())
    columns = {}
    if healths := [f"{own.health_left.mean:z,.1f}" for own in everyone if own.health_left]:
        columns["health left"] = healths
    for name in everyone[0].tallies:
        if any(own.tallies[name].mean for own in everyone):
            columns[spoken(name)] = [f"{own.tallies[name].mean:z,.2f}" for own in everyone]
    if columns:
        yield by_character("Each character, in an average fight", columns)
    fates = [name for name in everyone[0].fates if any(own.fates[name].share for own in everyone)]
    if set(fates) - {"out", "standing"}:
        shares = {
            spoken(name): [percent(own.fates[name].share) for own in everyone] for name in fates
        }
        yield by_character("How each one ends", shares)


def _pairs(odds: PooledOdds) -> Table:
    """The mean of each result that differs from pair to pair."""
    title = "Pair by pair, on average"
    means = [{name: chances.mean for name, chances in pair.results.items()} for pair in odds.pairs]
    names = [
        name
        for name in odds.results
        if len({round(own[name] or 0, 9) for own in means if name in own}) > 1
    ]
    if not names:
        return Table(title=title, notes=["Every pair has the same figures."])

    def cell(name: str, mean: float | None) -> str:
        measure = Measure("action", name, odds.results[name].is_yes_or_no)
        return "-" if mean is None else amount(measure, mean)

    rows = []
    for pair, own in zip(odds.pairs, means, strict=True):
        label = f"{pair.actor} on {pair.target}" if pair.target else pair.actor
        rows.append((label, [cell(name, own.get(name)) for name in names]))
    notes = ["The first of a counted group stands for the rest."]
    return figure_table(title, list(map(spoken, names)), rows, notes)


def _numbers(title: str, chances: Chances) -> Table:
    """Values too rare to show at either end share a row, and so do neighbours in a long list."""
    values, likelihoods = zip(*chances.distribution, strict=True)
    at_least = [*chances.at_least(), 0.0]
    first = sum(1 - chance < _TOO_RARE_FOR_A_ROW for chance in at_least[1:])
    last = sum(chance >= _TOO_RARE_FOR_A_ROW for chance in at_least)
    starts = sorted({0, *range(first, last, 1 + (last - first - 1) // _MOST_ODDS_ROWS), last})
    rows = []
    lengths = []
    for start, end in zip(starts, [*starts[1:], len(values)], strict=True):
        if start < end:
            lengths.append(sum(likelihoods[start:end]))
            label = from_to(values[start], values[end - 1])
            if start == last and end - start > 1:
                label = f"{values[start]} or more"
            rows.append((label, [percent(lengths[-1], 2), percent(at_least[start], 2)]))
    bars = [length / max(lengths) for length in lengths]
    return figure_table(title, ["chance", "at least"], rows, bars=bars)


def _lengths(title: str, length: Spread) -> Table:
    low = length.percentile(0)
    high = length.percentile(99)
    width = 1 + (high - low) // _MOST_LENGTH_ROWS
    spans = [(start, start + width - 1) for start in range(low, high + 1, width)]
    spans[-1] = (spans[-1][0], length.distribution[-1][0])
    shares = [
        (
            from_to(first, last),
            sum(share for time, share in length.distribution if first <= time <= last),
        )
        for first, last in spans
    ]
    return _shares(title, shares)
