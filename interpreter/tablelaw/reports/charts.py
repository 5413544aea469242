"""A comparison's charts, as SVG to put straight into a page."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, cycle

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from tablelaw.api.results import Comparison, Measure, Variant
from tablelaw.api.text import listed, percent, spoken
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
from tablelaw.reports.tables import is_changed

_SIDE_COLOURS = ("#5d5cbf", "#a8650c", "#1f7a6d", "#b5446b")
_MOST_ACTION_CHARTS = 6
_ROOM_FOR_A_LABEL = 0.07
_TOO_RARE_TO_DRAW = 0.001


def wins_chart(comparison: Comparison) -> Chart:
    variants = comparison.variants
    svg = drawn(partial(_draw_wins, variants), WIDE, 0.8 + 0.36 * len(variants))
    return Chart("Who wins", svg, is_wide=True)


def length_chart(comparison: Comparison) -> Chart:
    svg = drawn(partial(_draw_lengths, comparison.variants), WIDE, _height(comparison))
    return Chart("How soon the fight is over", svg, is_wide=True)


def action_charts(comparison: Comparison) -> list[Chart]:
    """One for each of the first few results that some variant changes."""
    measures = [it for it in comparison.measures if it.section == "action"]
    charts = []
    for measure in [it for it in measures if is_changed(comparison, it)][-_MOST_ACTION_CHARTS:]:
        draw = _draw_chances if measure.is_chance else _draw_at_least
        svg = drawn(partial(draw, comparison.variants, measure), NARROW, _height(comparison))
        charts.append(Chart(spoken(measure.name).capitalize(), svg))
    return charts


def _draw_wins(variants: Sequence[Variant], axes: Axes) -> None:
    fights = [variant.simulation for variant in variants]
    sides = dict.fromkeys(side for it in fights for side in it.wins)
    parts = [
        (side, colour, [it.wins[side].share if side in it.wins else 0.0 for it in fights])
        for side, colour in zip(sides, cycle(_SIDE_COLOURS))
    ]
    if any(undecided := [it.draws.share + it.stalemates.share for it in fights]):
        parts.append(("draw or stalemate", "#6b7079", undecided))
    starts = [0.0] * len(variants)
    for _, colour, shares in parts:
        bars = axes.barh(range(len(variants)), shares, left=starts, color=colour, height=0.72)
        labels = [percent(it) if it > _ROOM_FOR_A_LABEL else "" for it in shares]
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
    chances = [it.figures[measure].value if measure in it.figures else 0.0 for it in variants]
    colours = [line_style(index)["color"] for index in range(len(variants))]
    bars = axes.barh(range(len(variants)), chances, color=colours, height=0.6)
    axes.bar_label(bars, [percent(it) for it in chances], padding=3)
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
    likely = (value for it in curves.values() for value, chance in it if chance > _TOO_RARE_TO_DRAW)
    steps = _whole_numbers(start, max(start, *likely) + 1)
    for index, curve in curves.items():
        heights = [next((chance for value, chance in curve if value >= it), 0.0) for it in steps]
        axes.plot(steps, heights, marker="o" if len(steps) < 30 else "", ms=3, **line_style(index))
    axes.set(xlabel="at least", ylabel="chance")
    _name_the_lines([variants[index] for index in curves], axes, NARROW)


def _draw_lengths(variants: Sequence[Variant], axes: Axes) -> None:
    for index, variant in enumerate(variants):
        lengths, shares = zip(*variant.simulation.length.distribution, strict=True)
        axes.step(
            (lengths[0], *lengths), (0, *accumulate(shares)), where="post", **line_style(index)
        )
    axes.set_xlim(0, 1 + max(0, *(it.simulation.length.percentile(99) for it in variants)))
    units = dict.fromkeys(it.simulation.unit for it in variants)
    axes.set(xlabel=label(listed(units, "or")), ylabel="fights that are over")
    _name_the_lines(variants, axes, WIDE)


def _whole_numbers(first: int, last: int) -> list[int]:
    return list(range(first, last + 1, 1 + (last - first) // 200))


def _name_the_bars(variants: Sequence[Variant], axes: Axes) -> None:
    axes.set_yticks(range(len(variants)), [label(it.name) for it in variants])
    axes.tick_params(axis="y", length=0)
    axes.invert_yaxis()
    axes.xaxis.set_major_formatter(as_percent)


def _name_the_lines(variants: Sequence[Variant], axes: Axes, width: float) -> None:
    axes.set_ylim(bottom=0)
    axes.grid(axis="y", color=GREY, alpha=0.35)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(as_percent)
    names = [label(it.name) for it in variants]
    axes.figure.legend(
        axes.lines, names, loc="outside upper center", ncols=legend_columns(names, width)
    )


def _height(comparison: Comparison) -> float:
    return 1.9 + 0.2 * len(comparison.variants)
