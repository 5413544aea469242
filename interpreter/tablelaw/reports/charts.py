"""A comparison's charts, as SVG to put straight into a page."""

import io
import re
import threading
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tablelaw.api.results import Comparison, Measure, Variant
from tablelaw.api.text import listed, printable, spoken
from tablelaw.reports.tables import is_changed
from tablelaw.reports.wording import percent

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_SIDE_COLOURS = ("#4b4a9c", "#a8650c", "#1f7a6d", "#a23b5e")
_DASHES = ("solid", "dashed", "dashdot", "dotted")
"""So that a line still shows when another lies on top of it."""
_INK, _GREY = "#30343b", "#b4b8bf"
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # A name may hold dollar signs.
    "svg.fonttype": "none",
    "svg.hashsalt": "tablelaw",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": _GREY,
    "legend.frameon": False,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), _INK),
}
_WIDE, _NARROW = 9.0, 4.4
_WIDTH_OF_A_LETTER = 0.072
_LONGEST_LABEL = 44
_MOST_ACTION_CHARTS = 6
_ROOM_FOR_A_LABEL = 0.07
_TOO_RARE_TO_DRAW = 0.001

_drawing = threading.Lock()
"""Matplotlib keeps its style and its fonts in globals."""


class Chart(NamedTuple):
    title: str
    svg: str
    is_wide: bool = False


def wins_chart(comparison: Comparison) -> Chart:
    variants = comparison.variants
    svg = _drawn(partial(_draw_wins, variants), _WIDE, 0.8 + 0.36 * len(variants))
    return Chart("Who wins", svg, is_wide=True)


def length_chart(comparison: Comparison) -> Chart:
    svg = _drawn(partial(_draw_lengths, comparison.variants), _WIDE, _height(comparison))
    return Chart("How soon the fight is over", svg, is_wide=True)


def action_charts(comparison: Comparison) -> list[Chart]:
    """One for each of the first few results that some variant changes."""
    measures = [it for it in comparison.measures if it.section == "action"]
    charts = []
    for measure in [it for it in measures if is_changed(comparison, it)][-_MOST_ACTION_CHARTS:]:
        draw = _draw_chances if measure.is_chance else _draw_at_least
        svg = _drawn(partial(draw, comparison.variants, measure), _NARROW, _height(comparison))
        charts.append(Chart(spoken(measure.name).capitalize(), svg))
    return charts


def _draw_wins(variants: Sequence[Variant], axes: Axes) -> None:
    fights = [variant.simulation for variant in variants]
    parts = [
        (side, _SIDE_COLOURS[index % len(_SIDE_COLOURS)], [it.wins[side].share for it in fights])
        for index, side in enumerate(fights[0].wins)
    ]
    if any(undecided := [it.draws.share + it.stalemates.share for it in fights]):
        parts.append(("draw or stalemate", "#6b7079", undecided))
    starts = [0.0] * len(variants)
    for _, colour, shares in parts:
        bars = axes.barh(range(len(variants)), shares, left=starts, color=colour, height=0.72)
        labels = [percent(it) if it > _ROOM_FOR_A_LABEL else "" for it in shares]
        axes.bar_label(bars, labels, label_type="center", color="white", fontweight="bold")
        starts = [start + share for start, share in zip(starts, shares, strict=True)]
    axes.axvline(parts[0][2][0], color=_INK, linewidth=1, linestyle="dotted")
    _name_the_bars(variants, axes)
    axes.set_xlim(0, 1)
    names = [_label(name) for name, _, _ in parts]
    axes.figure.legend(
        [bars[0] for bars in axes.containers],
        names,
        loc="outside upper center",
        ncols=_columns(names, _WIDE),
    )


def _draw_chances(variants: Sequence[Variant], measure: Measure, axes: Axes) -> None:
    chances = [it.figures[measure].value if measure in it.figures else 0.0 for it in variants]
    colours = [_line(index)["color"] for index in range(len(variants))]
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
        axes.plot(steps, heights, marker="o" if len(steps) < 30 else "", ms=3, **_line(index))
    axes.set(xlabel="at least", ylabel="chance")
    _name_the_lines([variants[index] for index in curves], axes, _NARROW)


def _draw_lengths(variants: Sequence[Variant], axes: Axes) -> None:
    for index, variant in enumerate(variants):
        lengths, shares = zip(*variant.simulation.length.distribution, strict=True)
        axes.step((lengths[0], *lengths), (0, *accumulate(shares)), where="post", **_line(index))
    axes.set_xlim(0, 1 + max(0, *(it.simulation.length.percentile(99) for it in variants)))
    units = dict.fromkeys(it.simulation.unit for it in variants)
    axes.set(xlabel=_label(listed(units, "or")), ylabel="fights that are over")
    _name_the_lines(variants, axes, _WIDE)


def _whole_numbers(first: int, last: int) -> list[int]:
    return list(range(first, last + 1, 1 + (last - first) // 200))


def _name_the_bars(variants: Sequence[Variant], axes: Axes) -> None:
    axes.set_yticks(range(len(variants)), [_label(it.name) for it in variants])
    axes.tick_params(axis="y", length=0)
    axes.invert_yaxis()
    axes.xaxis.set_major_formatter(_as_percent)


def _name_the_lines(variants: Sequence[Variant], axes: Axes, width: float) -> None:
    axes.set_ylim(bottom=0)
    axes.grid(axis="y", color=_GREY, alpha=0.35)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(_as_percent)
    names = [_label(it.name) for it in variants]
    axes.figure.legend(axes.lines, names, loc="outside upper center", ncols=_columns(names, width))


def _as_percent(chance: float, _position: float) -> str:
    return f"{chance * 100:.3g}%"


def _columns(names: Sequence[str], width: float) -> int:
    return max(1, int(width / (0.65 + _WIDTH_OF_A_LETTER * max(map(len, names)))))


def _line(index: int) -> dict[str, Any]:
    """The baseline is always in ink, and each variant keeps its colour from chart to chart."""
    if index == 0:
        return {"color": _INK}
    colour, dashes = _COLOURS[(index - 1) % len(_COLOURS)], _DASHES[index % len(_DASHES)]
    return {"color": colour, "linestyle": dashes}


def _label(text: str) -> str:
    """Shortened in the middle, since the variants of a sweep differ only at the end."""
    text, half = printable(text), _LONGEST_LABEL // 2
    return text if len(text) <= _LONGEST_LABEL else f"{text[: half - 1]}…{text[-half:]}"


def _height(comparison: Comparison) -> float:
    return 1.9 + 0.2 * len(comparison.variants)


def _drawn(draw: Callable[[Axes], None], width: float, height: float) -> str:
    page = io.StringIO()
    with _drawing, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The browser has the letters that this font lacks.
        figure = Figure((width, height), layout="constrained")
        draw(figure.add_subplot())
        unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(page, format="svg", metadata=unsigned)
    svg = "<svg" + page.getvalue().partition("<svg")[2]
    # Neither may leak into a page that holds several charts.
    return re.sub(r'<style.*?</style>|(?<=<g) id="[^"]*"', "", svg)
