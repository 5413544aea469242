"""An evening of fights, the worth of each trait, and a tournament of builds, as documents."""

from collections.abc import Iterator
from statistics import fmean

from tablelaw.api.results import (
    Builds,
    Estimate,
    FightOfTheEvening,
    Measure,
    Simulation,
    TraitWorth,
    Worth,
)
from tablelaw.api.text import counted, listed, percent, plain_text, points
from tablelaw.explain.documents.blocks import (
    Block,
    Figure,
    Notes,
    Table,
    figure_table,
    text_table,
)
from tablelaw.reports.grids import SweepGrid
from tablelaw.reports.pictures import bars_of, curves
from tablelaw.reports.tables import ALL_IN_A_FILE, EXACT, size_of, tactics_of, why_fewer

_MOST_BUILDS_SHOWN = 15
_MOST_CURVES = 8


def evening_blocks(evening: Simulation) -> Iterator[Block]:
    if evening.fights:
        party = list(evening.out)
        fights = {f"{place}. {each.name}": each for place, each in enumerate(evening.encounters, 1)}
        played = {name: fight for name, fight in fights.items() if fight.reached}
        headings = ["reached", "won", "anyone out", f"{evening.unit}s"]
        rows = [(name, _how_it_goes(fight)) for name, fight in fights.items()]
        notes = ["All but the first figure are of the runs that reached that fight."]
        bars = [fight.reached for fight in fights.values()]
        yield figure_table("Fight by fight", headings, rows, notes, bars=bars)
        yield from _worn_down(party, [fight.simulation for fight in played.values()])
        yield _runs_to_read(evening)
    yield Notes([tactics_of(evening.tactics), size_of(evening)])


def _how_it_goes(fight: FightOfTheEvening) -> list[str]:
    run = fight.simulation
    figures = [percent(fight.won.share), percent(run.anyone_out.share), f"{run.length.mean:,.1f}"]
    return [percent(fight.reached), *(figures if fight.reached else "---")]


def _worn_down(party: list[str], fights: list[Simulation]) -> Iterator[Table]:
    headings = [f"fight {place}" for place in range(1, len(fights) + 1)]
    healths = {name: [run.characters[name].health_left for run in fights] for name in party}
    if all(map(all, healths.values())):
        rows = [
            (name, [f"{health.mean:z,.1f}" for health in own if health])
            for name, own in healths.items()
        ]
        yield figure_table("Health left as each ends, on average", headings, rows)
    rows = [(name, [percent(run.out[name].share) for run in fights]) for name in party]
    yield figure_table("Out as each ends", headings, rows)


def _runs_to_read(evening: Simulation) -> Table:
    party = next(iter(evening.wins))
    rows = [
        (
            name,
            f"--seed {evening.seed} --replay {run.number}",
            "every fight is won" if run.winner == party else "the party is stopped",
        )
        for name, run in evening.notable.items()
        if name == "typical" or not evening.exact
    ]
    return text_table((), rows, "Runs to read, with tablelaw fight and the same encounters")


def worth_blocks(found: Worth) -> Iterator[Block]:
    if not found.traits:
        return
    run = found.as_it_stands
    shown = [trait for trait in found.traits if _does_something(trait)]
    headings = ["points", "give or take"][: 1 if run.exact else 2]
    rows = []
    for trait in shown:
        cells = [_change(trait), Figure(f"{100 * trait.change.margin:.1f}")][: len(headings)]
        rows.append((trait.label, [*cells, *[_change(trait.before)] * bool(found.before)]))
    notes = [f"As it stands, the share won by {found.side} is {percent(found.wins.share)}."]
    if found.before:
        headings.append("before")
        notes.append(f"Before the change of rules, it was {percent(found.before.wins.share)}.")
    if idle := [trait.label for trait in found.traits if trait not in shown]:
        notes.append(f"These change the share not at all: {listed(idle)}.")

    longest = max(found.traits[0].change.value, 1e-9)
    bars = [max(0, trait.change.value / longest) for trait in shown]
    yield bars_of(shown)
    yield figure_table("What each adds to the share won", headings, rows, notes, bars=bars)
    noise = ["All get the same dice. A ~ marks a change that could be noise."] * (not run.exact)
    yield Notes([*noise, tactics_of(run.tactics), size_of(run, " for each")])


def _does_something(trait: TraitWorth) -> bool:
    return any(each and not each.change.is_zero for each in (trait, trait.before))


def _change(trait: TraitWorth | None) -> Figure:
    if trait is None:
        return Figure("-")
    is_noise = not (trait.exceeds_noise or trait.change.is_zero)
    return Figure("~" * is_noise + points(trait.change.value))


def builds_blocks(found: Builds) -> Iterator[Block]:
    if not found.ranking:
        return
    fields = list(found.ranking[0].values)
    unbeaten = [place for place, build in enumerate(found.ranking) if not build.beaten_by]
    last = len(found.ranking) - 1
    places = sorted({*range(min(_MOST_BUILDS_SHOWN, last)), *unbeaten[:1], *found.circle, last})
    shown = {f"{place + 1}.": found.ranking[place] for place in places}
    rows = [
        (
            rank,
            [percent(build.share), f"{build.beaten_by:,}", *map(plain_text, build.values.values())],
        )
        for rank, build in shown.items()
    ]
    notes = [ALL_IN_A_FILE] * (len(shown) < len(found.ranking))
    yield figure_table("From the strongest down", ["wins", "beaten by", *fields], rows, notes)
    grids = [_by_value(found, field) for field in fields[:_MOST_CURVES]]
    yield curves([grid for grid in grids if len(grid.rows) > 1])
    size = EXACT
    if not found.exact:
        size = (
            f"{counted(found.fights, 'fight')} in all, seed {found.seed}. A build is beaten only "
        )
        size += "by one that wins more often than it loses, by more than noise."
    both_ways = f"Each pair fights one on one, both ways round. All else is as {found.like} has it."
    yield Notes([both_ways, tactics_of(found.tactics), size + why_fewer(found.cut_short)])


def _by_value(found: Builds, field: str) -> SweepGrid:
    shares: dict[str, list[float]] = {}
    for build in found.ranking:
        shares.setdefault(plain_text(build.values[field]), []).append(build.share)
    cells = [[Estimate(fmean(own))] for own in shares.values()]
    title = f"What builds win on average, by {field}"
    return SweepGrid(title, Measure("wins", "", True), field, list(shares), "", [""], cells, True)
