"""A comparison's charts, curves and heat maps, as SVG to put straight into a page."""

import io
import re
import threading
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, cycle
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from tablelaw.api.results import Comparison, Measure, TraitWorth, Variant
from tablelaw.api.text import amount, listed, percent, printable, spoken
from tablelaw.explain.documents.blocks import Chart
from tablelaw.reports.grids import SweepGrid
from tablelaw.reports.tables import is_changed

_SIDE_COLOURS = ("#5d5cbf", "#a8650c", "#1f7a6d", "#b5446b")
_MOST_ACTION_CHARTS = 6
_ROOM_FOR_A_LABEL = 0.07
_TOO_RARE_TO_DRAW = 0.001

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_DASHES = ("solid", "dashed", "dashdot", "dotted")
"""So that a line still shows when another lies on top of it."""
INK, GREY = "#30343b", "#b4b8bf"
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # A name may hold dollar signs.
    "svg.fonttype": "none",
    "svg.hashsalt": "tablelaw",
    "savefig.transparent": True,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "legend.frameon": False,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), INK),
}
WIDE = 9.0
NARROW = 4.4
_WIDTH_OF_A_LETTER = 0.072
_LONGEST_LABEL = 44

_drawing = threading.Lock()
"""Matplotlib keeps its style and its fonts in globals."""

_MOST_POINTS_MARKED = 30
_MOST_POINTS = 400
_MOST_CELLS_ACROSS = 100
_MOST_FIGURES_ACROSS = 16
_MOST_ROWS_NAMED = 60
_MOST_NARROW_COLUMNS = 6
_MARKERS = "osD^vP"
_PALE_FROM = 0.6


def wins_chart(comparison: Comparison) -> Chart:
    variants = comparison.variants
    svg = drawn(partial(_draw_wins, variants), WIDE, 0.8 + 0.36 * len(variants))
    return Chart("Who wins", svg, is_wide=True)


def length_chart(comparison: Comparison) -> Chart:
    svg = drawn(partial(_draw_lengths, comparison.variants), WIDE, _height(comparison))
    return Chart("How soon the fight is over", svg, is_wide=True)


def action_charts(comparison: Comparison) -> list[Chart]:
    """One for each of the first few results that some variant changes."""
    measures = [measure for measure in comparison.measures if measure.section == "action"]
    charts = []
    for measure in [measure for measure in measures if is_changed(comparison, measure)][
        -_MOST_ACTION_CHARTS:
    ]:
        draw = _draw_chances if measure.is_chance else _draw_at_least
        svg = drawn(partial(draw, comparison.variants, measure), NARROW, _height(comparison))
        charts.append(Chart(spoken(measure.name).capitalize(), svg))
    return charts


def worth_chart(traits: Sequence[TraitWorth]) -> Chart:
    rows = len(traits) * (1.6 if any(trait.before for trait in traits) else 1)
    svg = drawn(partial(_draw_worth, traits), WIDE, 0.9 + 0.22 * rows)
    return Chart("Points added to the share won. A pale bar could be noise.", svg, is_wide=True)


def _draw_worth(traits: Sequence[TraitWorth], axes: Axes) -> None:
    """A line through the end of a bar is its 95% interval."""
    series: dict[str, Sequence[TraitWorth | None]] = {"now": traits}
    if any(earlier := [trait.before for trait in traits]):
        series = {"before": earlier} | series
    height = 0.8 / len(series)
    colours = {"before": "#6b7079", "now": _COLOURS[0]}
    for index, (name, shown) in enumerate(series.items()):
        for row, trait in enumerate(shown):
            if trait:
                place = row - 0.4 + height * (index + 0.5)
                value, margin = 100 * trait.change.value, 100 * trait.change.margin
                alpha = 1 if trait.exceeds_noise else 0.35
                axes.barh(place, value, height, color=colours[name], alpha=alpha)
                axes.plot([value - margin, value + margin], [place] * 2, color=INK, linewidth=1)
    axes.axvline(0, color=GREY, linewidth=1)
    axes.set_yticks(range(len(traits)), [label(trait.label) for trait in traits])
    axes.tick_params(axis="y", length=0)
    axes.set_ylim(len(traits) - 0.4, -0.6)
    axes.grid(axis="x", color=GREY, alpha=0.35)
    if len(series) > 1:
        keys = [Patch(color=colours[name]) for name in series]
        axes.figure.legend(keys, list(series), loc="outside upper center", ncols=2)


def _draw_wins(variants: Sequence[Variant], axes: Axes) -> None:
    fights = [variant.simulation for variant in variants]
    sides = dict.fromkeys(side for fight in fights for side in fight.wins)
    parts = [
        (side, colour, [fight.wins[side].share if side in fight.wins else 0.0 for fight in fights])
        for side, colour in zip(sides, cycle(_SIDE_COLOURS))
    ]
    if any(undecided := [fight.draws.share + fight.stalemates.share for fight in fights]):
        parts.append(("draw or stalemate", "#6b7079", undecided))
    starts = [0.0] * len(variants)
    for _, colour, shares in parts:
        bars = axes.barh(range(len(variants)), shares, left=starts, color=colour, height=0.72)
        labels = [percent(share) if share > _ROOM_FOR_A_LABEL else "" for share in shares]
        axes.bar_label(bars, labels, label_type="center", color="white", fontweight="bold")
        starts = [start + share for start, share in zip(starts, shares, strict=True)]
    axes.axvline(parts[0][2][0], color=INK, linewidth=1, linestyle="dotted")
    _name_the_bars(variants, axes)
    axes.set_xlim(0, 1)
    names = [label(name) for name, _, _ in parts]
    axes.figure.legend(
        [bars[0] for bars in axes.containers],
        names,
        loc="outside upper center",
        ncols=legend_columns(names, WIDE),
    )


def _draw_chances(variants: Sequence[Variant], measure: Measure, axes: Axes) -> None:
    chances = [
        variant.figures[measure].value if measure in variant.figures else 0.0
        for variant in variants
    ]
    colours = [line_style(index)["color"] for index in range(len(variants))]
    bars = axes.barh(range(len(variants)), chances, color=colours, height=0.6)
    pairs = zip(variants, chances, strict=True)
    labels = [percent(chance) if variant.odds.results else "no odds" for variant, chance in pairs]
    axes.bar_label(bars, labels, padding=3)
    axes.set_xlim(0, max(chances) * 1.3 or 1)
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    _name_the_bars(variants, axes)


def _draw_at_least(variants: Sequence[Variant], measure: Measure, axes: Axes) -> None:
    curves = {}
    for index, variant in enumerate(variants):
        if measure in variant.figures:
            chances = variant.odds.results[measure.name]
            values = [value for value, _ in chances.distribution if isinstance(value, int)]
            curves[index] = list(zip(values, chances.at_least(), strict=True))
    # Every curve starts at 100%, and leaving that point out makes room for the rest.
    start = min(curve[0][0] for curve in curves.values()) + 1
    likely = (
        value for curve in curves.values() for value, chance in curve if chance > _TOO_RARE_TO_DRAW
    )
    steps = _whole_numbers(start, max(start, *likely) + 1)
    for index, curve in curves.items():
        heights = [
            next((chance for value, chance in curve if value >= step), 0.0) for step in steps
        ]
        axes.plot(steps, heights, marker="o" if len(steps) < 30 else "", ms=3, **line_style(index))
    axes.set(xlabel="at least", ylabel="chance")
    _name_the_lines([variants[index] for index in curves], axes, NARROW)


def _draw_lengths(variants: Sequence[Variant], axes: Axes) -> None:
    for index, variant in enumerate(variants):
        lengths, shares = zip(*variant.simulation.length.distribution, strict=True)
        axes.step(
            (lengths[0], *lengths), (0, *accumulate(shares)), where="post", **line_style(index)
        )
    axes.set_xlim(
        0, 1 + max(0, *(variant.simulation.length.percentile(99) for variant in variants))
    )
    units = dict.fromkeys(variant.simulation.unit for variant in variants)
    axes.set(xlabel=label(listed(units, "or")), ylabel="fights that are over")
    _name_the_lines(variants, axes, WIDE)


def _whole_numbers(first: int, last: int) -> list[int]:
    return list(range(first, last + 1, 1 + (last - first) // 200))


def _name_the_bars(variants: Sequence[Variant], axes: Axes) -> None:
    axes.set_yticks(range(len(variants)), [label(variant.name) for variant in variants])
    axes.tick_params(axis="y", length=0)
    axes.invert_yaxis()
    axes.xaxis.set_major_formatter(as_percent)


def _name_the_lines(variants: Sequence[Variant], axes: Axes, width: float) -> None:
    axes.set_ylim(bottom=0)
    axes.grid(axis="y", color=GREY, alpha=0.35)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(as_percent)
    names = [label(variant.name) for variant in variants]
    axes.figure.legend(
        axes.lines, names, loc="outside upper center", ncols=legend_columns(names, width)
    )


def _height(comparison: Comparison) -> float:
    return 1.9 + 0.2 * len(comparison.variants)


def as_percent(chance: float, _position: float) -> str:
    return f"{chance * 100:.3g}%"


def legend_columns(names: Sequence[str], width: float) -> int:
    return max(1, int(width / (0.65 + _WIDTH_OF_A_LETTER * max(map(len, names)))))


def line_style(index: int) -> dict[str, Any]:
    """The baseline is always in ink, and each variant keeps its colour from chart to chart."""
    if index == 0:
        return {"color": INK}
    colour = _COLOURS[(index - 1) % len(_COLOURS)]
    dashes = _DASHES[index % len(_DASHES)]
    return {"color": colour, "linestyle": dashes}


def label(text: str) -> str:
    """Shortened in the middle, since the variants of a sweep differ only at the end."""
    text = printable(text)
    half = _LONGEST_LABEL // 2
    return text if len(text) <= _LONGEST_LABEL else f"{text[: half - 1]}…{text[-half:]}"


def drawn(draw: Callable[[Axes], None], width: float, height: float) -> str:
    page = io.StringIO()
    with _drawing, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The browser has the letters that this font lacks.
        figure = Figure((width, height), layout="constrained")
        draw(figure.add_subplot())
        unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(page, format="svg", metadata=unsigned)
    # In the colour of the text around it, so that it suits a dark page too.
    svg = "<svg" + page.getvalue().partition("<svg")[2].replace(f": {INK}", ": currentColor")
    # Neither may leak into a page that holds several charts.
    return re.sub(r'<style.*?</style>|(?<=<g) id="[^"]*"', "", svg)


def grid_chart(grid: SweepGrid, is_wide: bool = False) -> Chart:
    is_wide = is_wide or (not grid.is_curves and len(grid.columns) > _MOST_NARROW_COLUMNS)
    width = WIDE if is_wide else NARROW
    if grid.is_curves:
        grid = grid.thinned(_MOST_POINTS, len(grid.columns))
        keys = -(-len(grid.columns) // legend_columns(grid.columns, width))
        svg = drawn(partial(_draw_curves, grid, width), width, 2.5 + 0.2 * keys)
    else:
        grid = grid.thinned(_MOST_CELLS_ACROSS, _MOST_CELLS_ACROSS)
        height = 0.9 + 0.27 * min(len(grid.rows), 20) + 0.1 * min(len(grid.rows), _MOST_ROWS_NAMED)
        svg = drawn(partial(_draw_heat_map, grid), width, height * 0.8)
    return Chart(grid.title, svg, is_wide)


def _draw_curves(grid: SweepGrid, width: float, axes: Axes) -> None:
    """The band around a curve is its 95% interval."""
    values, margins = _numbers(grid)
    try:
        places = [float(row) for row in grid.rows]
        axes.xaxis.set_major_locator(MaxNLocator(integer=all(place % 1 == 0 for place in places)))
    except ValueError:
        places = list(range(len(grid.rows)))
        _name_the_ticks(axes.xaxis, grid.rows, 12, 0)
        axes.tick_params(axis="x", labelrotation=20)
    order = np.argsort(places)
    along = sorted(places)
    for index, (value, margin) in enumerate(zip(values[order].T, margins[order].T, strict=True)):
        style = line_style(index)
        marker = _MARKERS[index % len(_MARKERS)] if len(along) <= _MOST_POINTS_MARKED else ""
        axes.plot(along, value, marker=marker, ms=4, fillstyle="none", **style)
        ends = (0, 1) if grid.measure.is_chance else (-np.inf, np.inf)
        band = np.clip([value - margin, value + margin], *ends)
        axes.fill_between(along, *band, color=style["color"], alpha=0.15, linewidth=0)
    if len(grid.columns) > 1:
        names = [label(column) for column in grid.columns]
        ncols = legend_columns(names, width)
        axes.figure.legend(axes.lines, names, loc="outside upper center", ncols=ncols)
    if grid.goal is not None:
        axes.axhline(grid.goal, color=INK, linewidth=1, linestyle="dotted")
        axes.annotate(
            "goal", (1, grid.goal), xycoords=("axes fraction", "data"), ha="right", va="bottom"
        )
    if grid.measure.is_chance:
        axes.yaxis.set_major_formatter(as_percent)
    axes.set_xlabel(label(grid.row_name))
    axes.grid(axis="y", color=GREY, alpha=0.35)


def _draw_heat_map(grid: SweepGrid, axes: Axes) -> None:
    values = _numbers(grid)[0]
    is_chance = grid.measure.is_chance
    ends = (0, 1) if is_chance else (None, None)
    cells = axes.pcolormesh(values, cmap="cividis", vmin=ends[0], vmax=ends[1], edgecolors="face")
    _name_the_ticks(axes.xaxis, grid.columns, 30, 0.5)
    _name_the_ticks(axes.yaxis, grid.rows, _MOST_ROWS_NAMED, 0.5)
    axes.set(xlabel=label(grid.column_name), ylabel=label(grid.row_name))
    axes.tick_params(length=0)
    is_crowded = (longest := max(map(len, grid.columns))) > 4 and longest * len(grid.columns) > 40
    axes.tick_params(axis="x", labelrotation=30 * is_crowded)
    axes.spines[:].set_visible(False)
    axes.invert_yaxis()
    if max(len(grid.columns), len(grid.rows) // 2) > _MOST_FIGURES_ACROSS:
        key = axes.figure.colorbar(cells, ax=axes, format=as_percent if is_chance else None)
        assert key.solids is not None
        key.solids.set(rasterized=False, edgecolor="face")  # A page holds no pictures but SVG.
        return
    low, high = cells.get_clim()
    pale_from = low + _PALE_FROM * (high - low)
    for (row, column), value in np.ndenumerate(values):
        if not np.isnan(value):
            text = percent(value, 0) if is_chance else amount(grid.measure, value)
            colour = "black" if value > pale_from else "white"
            axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=colour)


def _numbers(grid: SweepGrid) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The figures and their margins, with NaN where there are none."""
    pairs = [
        [(estimate.value, estimate.margin) if estimate else (np.nan, 0) for estimate in row]
        for row in grid.cells
    ]
    both = np.array(pairs, dtype=np.float64)
    return both[..., 0], both[..., 1]


def _name_the_ticks(axis: Axis, names: Sequence[str], most: int, shift: float) -> None:
    places = range(0, len(names), -(-len(names) // most))
    axis.set_ticks([place + shift for place in places], [label(names[place]) for place in places])
