"""A comparison's figures as CSV: a row for each figure of each variant."""

import csv
import io
import re
from collections.abc import Iterator

from tablelaw.api.results import Comparison, Survey, Variant
from tablelaw.api.text import printable

_HEADINGS = (
    "variant", "section", "name", "kind", "value", "margin",
    "difference", "difference_margin", "exceeds_noise", "fights", "seed",
)  # fmt: skip


def comparison_csv(found: Comparison | Survey) -> str:
    """After the usual columns come the encounter, if there are several, the rule and the sweeps."""
    each = found.comparisons if isinstance(found, Survey) else {"": found}
    sweeps = next(iter(each.values())).sweeps
    more = ["encounter"] * isinstance(found, Survey) + ["rule"] * bool(sweeps) + list(sweeps)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*_HEADINGS, *map(_as_text, more)])
    for name, comparison in each.items():
        for variant in comparison.variants:
            values = map(_as_value, variant.values or [""] * len(sweeps))
            last = [_as_text(name)] * bool(name) + [_as_text(variant.rule)] * bool(sweeps)
            last += values
            writer.writerows([*row, *last] for row in _rows(comparison, variant))
    return text.getvalue()


def _rows(comparison: Comparison, variant: Variant) -> Iterator[list[object]]:
    for measure, figure in variant.figures.items():
        row: list[object] = [_as_text(variant.name), measure.section, _as_text(measure.name)]
        row += ["chance" if measure.is_chance else "mean", figure.value, figure.margin]
        if found := comparison.difference(variant, measure):
            row += [found.value, found.margin, "yes" if found.exceeds_noise else "no"]
        else:
            row += ["", "", ""]
        yield [*row, variant.simulation.fights, variant.simulation.seed]


def _as_value(value: str) -> str:
    return value if re.fullmatch(r"-?[0-9.]+", value) else _as_text(value)


def _as_text(name: str) -> str:
    """A spreadsheet would take these signs for the start of a formula."""
    name = printable(name)
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
