"""One figure over two things that vary: a table, a set of curves or a heat map."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from tablelaw.api.results import Comparison, Estimate, Measure
from tablelaw.api.text import percent, shortened
from tablelaw.explain.documents.blocks import SHADES, Table, figure_table, text_table
from tablelaw.reports import tables

NO_RULE = "as it stands"

_MOST_RESULTS = 4
MOST_GRIDS = 12
_FEW_COLUMNS = 7
_MOST_FIGURES_AS_TEXT = (21, 12)
_LONGEST_CORNER = 24
_WORTH_A_GRID = 0.05


@dataclass(frozen=True)
class SweepGrid:
    title: str
    measure: Measure
    row_name: str
    rows: Sequence[str]
    column_name: str
    columns: Sequence[str]
    cells: Sequence[Sequence[Estimate | None]]
    is_curves: bool = False
    """Each column is a curve along the rows."""
    goal: float | None = None

    def thinned(self, rows: int, columns: int) -> "SweepGrid":
        return replace(
            self,
            rows=tables.thinned(self.rows, rows),
            columns=tables.thinned(self.columns, columns),
            cells=[tables.thinned(row, columns) for row in tables.thinned(self.cells, rows)],
        )


def grid_table(grid: SweepGrid, most: tuple[int, int] = (tables.MOST_ROWS, 50)) -> Table:
    """`most` is of rows and of columns, for a map."""

    def text(figure: Estimate) -> str:
        is_crowded = grid.measure.is_chance and len(grid.columns) > _FEW_COLUMNS
        return percent(figure.value, 0) if is_crowded else tables.figure_text(grid.measure, figure)

    shown = grid.thinned(*((tables.MOST_ROWS, len(grid.columns)) if grid.is_curves else most))
    rows = [
        (name, [text(estimate) if estimate else "-" for estimate in row])
        for name, row in zip(shown.rows, shown.cells, strict=True)
    ]
    is_whole = (len(shown.rows), len(shown.columns)) == (len(grid.rows), len(grid.columns))
    title = grid.title if grid.is_curves else f"{grid.title}, with {grid.column_name} across"
    notes = [] if is_whole else [tables.ALL_IN_A_FILE]
    if len(grid.row_name) > _LONGEST_CORNER:
        return figure_table(f"{title}, by {grid.row_name}", _headings(shown), rows, notes)
    return figure_table(title, _headings(shown), rows, notes, grid.row_name)


def grid_as_text(grid: SweepGrid) -> Table:
    """A map of chances that is too wide for figures is drawn in shades."""
    rows, columns = _MOST_FIGURES_AS_TEXT
    if not grid.measure.is_chance or grid.is_curves or len(grid.columns) <= columns:
        return grid_table(grid, (rows, columns))
    grid = grid.thinned(rows=60, columns=70)
    shaded = (
        "".join(SHADES[min(4, int(cell.value * 5))] if cell else " " for cell in row)
        for row in grid.cells
    )
    key = ", ".join(f"{shade} from {20 * index}%" for index, shade in enumerate(SHADES))
    across = f"{grid.column_name}, from {grid.columns[0]} to {grid.columns[-1]}"
    table = text_table((), zip(grid.rows, shaded, strict=True), grid.title)
    return replace(table, notes=[f"Down: {grid.row_name}. Across: {across}.", f"Key: {key}."])


def _headings(grid: SweepGrid) -> list[str]:
    """Many rules of one family go by what tells them apart, so that they fit side by side."""
    rules = [column for column in grid.columns if column != NO_RULE] if grid.is_curves else []
    family = rules[0].partition("-")[0] + "-" if len(rules) > 3 else ""
    is_shared = all(rule.startswith(family) for rule in rules)
    return [column.removeprefix(family * is_shared) for column in grid.columns]


def sweep_grids(comparison: Comparison, of_action: bool) -> list[SweepGrid]:
    measures = _action_measures(comparison) if of_action else _fight_measures(comparison)
    make = _curves if len(comparison.sweeps) == 1 else _maps
    grids = (_as_far_as_it_goes(grid) for each in measures for grid in make(comparison, each))
    return list(islice((grid for grid in grids if grid.rows), MOST_GRIDS))


def _as_far_as_it_goes(grid: SweepGrid) -> SweepGrid:
    """Without the empty rows at its end, such as a stop leaves."""
    end = max((index for index, row in enumerate(grid.cells, start=1) if any(row)), default=0)
    return replace(grid, rows=grid.rows[:end], cells=grid.cells[:end])


def _curves(comparison: Comparison, measure: Measure) -> Iterator[SweepGrid]:
    ((name, values),) = comparison.sweeps.items()
    rules = comparison.rules
    cells = [[_figure(comparison, measure, rule, setting) for rule in rules] for setting in values]
    columns = [rule or NO_RULE for rule in rules]
    if "" not in rules:  # The sweep is of the rules' own setting, so the baseline is level.
        level = comparison.variants[0].figures.get(measure)
        cells = [[level, *row] for row in cells]
        columns = [NO_RULE, *columns]
    yield SweepGrid(
        _title(measure), measure, shortened(name), values, "rule", columns, cells, is_curves=True
    )


def _maps(comparison: Comparison, measure: Measure) -> Iterator[SweepGrid]:
    """The first two sweeps make each grid. Each rule, and each value of a third, has its own."""
    (down, rows), (across, columns), *others = comparison.sweeps.items()
    for rule, *rest in product(comparison.rules, *(values for _, values in others)):
        cells = [[_figure(comparison, measure, rule, a, b, *rest) for b in columns] for a in rows]
        which = [rule or NO_RULE] * any(comparison.rules)
        which += (f"{name}={value}" for (name, _), value in zip(others, rest, strict=True))
        title = _title(measure) + f" ({', '.join(which)})" * bool(which)
        yield SweepGrid(title, measure, shortened(down), rows, shortened(across), columns, cells)


def _figure(comparison: Comparison, measure: Measure, rule: str, *values: str) -> Estimate | None:
    variant = comparison.at(rule, *values)
    return variant.figures.get(measure) if variant else None


def _title(measure: Measure) -> str:
    heading = tables.heading(measure)
    return heading[:1].upper() + heading[1:]


def _fight_measures(comparison: Comparison) -> list[Measure]:
    """Of two sides, one tells the story."""
    measures = comparison.measures
    wins = [measure for measure in measures if measure.section == "wins"]
    endings = [
        measure
        for measure in measures
        if measure.section == "endings"
        and any(each.figures[measure].value > _WORTH_A_GRID for each in comparison.variants)
    ]
    lengths = [measure for measure in measures if measure.section == "length"]
    return [*(wins if len(wins) > 2 else wins[:1]), *endings, *lengths]


def _action_measures(comparison: Comparison) -> list[Measure]:
    """The last few that a rule changes, or else that a sweep does: later results tell most."""

    def is_changed_by_a_rule(measure: Measure) -> bool:
        pairs = (
            (
                variant.figures.get(measure),
                comparison.without_its_rule(variant).figures.get(measure),
            )
            for variant in comparison.variants
            if variant.rule
        )
        return any(not (own - base).is_zero if own and base else own != base for own, base in pairs)

    measures = [measure for measure in comparison.measures if measure.section == "action"]
    changed = list(filter(is_changed_by_a_rule, measures))
    return (changed or [measure for measure in measures if tables.is_changed(comparison, measure)])[
        -_MOST_RESULTS:
    ]
