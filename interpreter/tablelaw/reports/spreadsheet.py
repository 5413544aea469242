"""A comparison's figures as CSV: a row for each figure of each variant."""

import csv
import io

from tablelaw.api.results import Comparison
from tablelaw.api.text import printable

_HEADINGS = (
    "variant", "section", "name", "kind", "value", "margin",
    "difference", "difference_margin", "exceeds_noise", "fights", "seed",
)  # fmt: skip


def comparison_csv(comparison: Comparison) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_HEADINGS)
    for variant in comparison.variants:
        for measure, figure in variant.figures.items():
            row: list[object] = [_as_text(variant.name), measure.section, _as_text(measure.name)]
            row += ["chance" if measure.is_chance else "mean", figure.value, figure.margin]
            if found := comparison.difference(variant, measure):
                row += [found.value, found.margin, "yes" if found.exceeds_noise else "no"]
            else:
                row += ["", "", ""]
            writer.writerow([*row, variant.simulation.fights, variant.simulation.seed])
    return text.getvalue()


def _as_text(name: str) -> str:
    """A spreadsheet would take these signs for the start of a formula."""
    name = printable(name)
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
