"""An answer's figures as CSV."""

import csv
import io
import re
from collections.abc import Iterator

from tablelaw.api.results import Builds, Comparison, Survey, TraitWorth, Variant, Worth
from tablelaw.api.text import plain_text, printable

_HEADINGS = (
    "variant", "section", "name", "kind", "value", "margin",
    "difference", "difference_margin", "exceeds_noise", "fights", "seed",
)  # fmt: skip


def as_csv(found: Comparison | Survey | Worth | Builds) -> str:
    text = io.StringIO()
    match found:
        case Worth():
            rows = _of_traits(found)
        case Builds():
            rows = _of_builds(found)
        case _:
            rows = _of_variants(found)
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _of_traits(found: Worth) -> Iterator[list[object]]:
    def figures(trait: TraitWorth | None) -> list[object]:
        if trait is None:
            return [""] * len(headings)
        written = trait.to_json() | {"exceeds_noise": plain_text(trait.exceeds_noise)}
        return [written[heading] for heading in headings]

    headings = ["change", "low", "high", "exceeds_noise"]
    has_lists = any(trait.listed_under for trait in found.traits)
    names = ["name", "listed_under"] if has_lists else ["name"]
    yield [*names, *headings, *(f"{heading}_before" for heading in headings if found.before)]
    for trait in found.traits:
        before = figures(trait.before) if found.before else []
        yield [*(_as_text(getattr(trait, key)) for key in names), *figures(trait), *before]


def _of_builds(found: Builds) -> Iterator[list[object]]:
    fields = found.ranking[0].values if found.ranking else ()
    yield ["rank", "share", "beaten_by", "beats", *map(_as_text, fields)]
    for rank, build in enumerate(found.ranking, 1):
        values = (_as_value(plain_text(value)) for value in build.values.values())
        yield [rank, build.share, build.beaten_by, build.beats, *values]


def _of_variants(found: Comparison | Survey) -> Iterator[list[object]]:
    """A row for each figure of each. It ends with any encounter, the rule and the sweeps."""
    each = found.comparisons if isinstance(found, Survey) else {"": found}
    sweeps = next(iter(each.values())).sweeps
    more = ["encounter"] * isinstance(found, Survey) + ["rule"] * bool(sweeps) + list(sweeps)
    yield [*_HEADINGS, *map(_as_text, more)]
    for name, comparison in each.items():
        for variant in comparison.variants:
            values = map(_as_value, variant.values or [""] * len(sweeps))
            last = [_as_text(name)] * bool(name) + [_as_text(variant.rule)] * bool(sweeps)
            last += values
            yield from ([*row, *last] for row in _rows(comparison, variant))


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
