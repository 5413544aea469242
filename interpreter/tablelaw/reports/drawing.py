"""What all the charts share: their style, and the way from a drawing to SVG for a page."""

import io
import re
import threading
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tablelaw.api.text import printable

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
WIDE, NARROW = 9.0, 4.4
_WIDTH_OF_A_LETTER = 0.072
_LONGEST_LABEL = 44

_drawing = threading.Lock()
"""Matplotlib keeps its style and its fonts in globals."""


def as_percent(chance: float, _position: float) -> str:
    return f"{chance * 100:.3g}%"


def legend_columns(names: Sequence[str], width: float) -> int:
    return max(1, int(width / (0.65 + _WIDTH_OF_A_LETTER * max(map(len, names)))))


def line_style(index: int) -> dict[str, Any]:
    """The baseline is always in ink, and each variant keeps its colour from chart to chart."""
    if index == 0:
        return {"color": INK}
    colour, dashes = _COLOURS[(index - 1) % len(_COLOURS)], _DASHES[index % len(_DASHES)]
    return {"color": colour, "linestyle": dashes}


def label(text: str) -> str:
    """Shortened in the middle, since the variants of a sweep differ only at the end."""
    text, half = printable(text), _LONGEST_LABEL // 2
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
