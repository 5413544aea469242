"""A grid of figures as curves or as a heat map."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from tablelaw.api.text import amount, percent
from tablelaw.documents.blocks import Chart
from tablelaw.reports.drawing import (
    GREY,
    INK,
    NARROW,
    WIDE,
    as_percent,
    drawn,
    label,
    legend_columns,
    line_style,
)
from tablelaw.reports.grids import SweepGrid

_MOST_POINTS_MARKED = 30
_MOST_POINTS = 400
_MOST_CELLS_ACROSS = 100
_MOST_FIGURES_ACROSS = 16
_MOST_ROWS_NAMED = 60
_MOST_NARROW_COLUMNS = 6
_MARKERS = "osD^vP"
_PALE_FROM = 0.6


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
        places = [float(it) for it in grid.rows]
        axes.xaxis.set_major_locator(MaxNLocator(integer=all(it % 1 == 0 for it in places)))
    except ValueError:
        places = list(range(len(grid.rows)))
        _name_the_ticks(axes.xaxis, grid.rows, 12, 0)
        axes.tick_params(axis="x", labelrotation=20)
    order, along = np.argsort(places), sorted(places)
    for index, (value, margin) in enumerate(zip(values[order].T, margins[order].T, strict=True)):
        style = line_style(index)
        marker = _MARKERS[index % len(_MARKERS)] if len(along) <= _MOST_POINTS_MARKED else ""
        axes.plot(along, value, marker=marker, ms=4, fillstyle="none", **style)
        ends = (0, 1) if grid.measure.is_chance else (-np.inf, np.inf)
        band = np.clip([value - margin, value + margin], *ends)
        axes.fill_between(along, *band, color=style["color"], alpha=0.15, linewidth=0)
    if len(grid.columns) > 1:
        names = [label(it) for it in grid.columns]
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
    values, is_chance = _numbers(grid)[0], grid.measure.is_chance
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
    pairs = [[(it.value, it.margin) if it else (np.nan, 0) for it in row] for row in grid.cells]
    both = np.array(pairs, dtype=np.float64)
    return both[..., 0], both[..., 1]


def _name_the_ticks(axis: Axis, names: Sequence[str], most: int, shift: float) -> None:
    places = range(0, len(names), -(-len(names) // most))
    axis.set_ticks([it + shift for it in places], [label(names[it]) for it in places])
