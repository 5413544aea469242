"""A house rule that misspells what it overrides would otherwise add it, and change nothing."""

from collections.abc import Iterator
from itertools import islice

from tablelaw.faults import Fault, Faults
from tablelaw.language.build.merge import CALLED, VALUE_SECTIONS, HeadedFormula
from tablelaw.language.reading.document import Document
from tablelaw.language.reading.nodes import Mapping, Scalar, as_mapping
from tablelaw.names import fold, surely_meant

Use = tuple[str, str]
"""A kind of declaration, and a folded name."""

_KINDS = {
    "value": VALUE_SECTIONS,
    "table": ("tables", CALLED),
    "die": ("dice",),
    "procedure": ("procedures",),
}
_MOST_REPORTED = 100


def report_unused(merged: Mapping, ruleset: Document, used: set[Use], faults: Faults) -> None:
    for kind, sections in _KINDS.items():
        names = [name for section in sections for name, _ in merged.mapping(section).entries]
        own = _declared_by(ruleset, names)
        added = (name for name in names if name.place.source is not ruleset.source)
        unused = (name for name in added if (kind, fold(name.text)) not in used)
        for name in islice(unused, _MOST_REPORTED):
            message = f"Nothing uses '{name.text}', so it changes nothing."
            if meant := surely_meant(name.text, own) or _heading_of(name, merged):
                faults.add([Fault(name.place, f"{message} Did you mean '{meant}'?")])
            else:
                faults.warn(name.place, message)
    _report_hidden_tables(merged, ruleset, faults)


def _report_hidden_tables(merged: Mapping, ruleset: Document, faults: Faults) -> None:
    """A formula can take a table's place, but not the other way round."""
    formulas = _declared_by(ruleset, [name for name, _ in merged.mapping(CALLED).entries])
    for name, _ in merged.mapping("tables").entries:
        if name.place.source is not ruleset.source and fold(name.text) in map(fold, formulas):
            message = f"The ruleset's formula '{name.text}' is used in place of this table."
            faults.warn(name.place, f"{message} Rename the table.")


def _heading_of(name: Scalar, merged: Mapping) -> str | None:
    """For an override that left out the brackets of `name(a, b)`."""
    is_formula = merged.mapping("formulas").key(name.text) is name
    found = merged.mapping(CALLED).named(name.text) if is_formula else None
    layers = found[1].items("formula") if found else ()
    return next((each.heading.text for each in layers if isinstance(each, HeadedFormula)), None)


def report_near_misses(merged: Mapping, ruleset: Document, faults: Faults) -> None:
    """Finds what is no new declaration, since it lacks the part that makes one."""
    for section, essence in (("actions", "steps"), ("catalogues", "fields")):
        declared = merged.mapping(section).entries
        own = _declared_by(ruleset, [name for name, _ in declared])
        hollow = (name for name, node in declared if not as_mapping(node).get(essence))
        added = (name for name in hollow if name.place.source is not ruleset.source)
        faults.add(_near_misses(islice(added, _MOST_REPORTED), own, essence))


def _near_misses(names: Iterator[Scalar], own: list[str], essence: str) -> Iterator[Fault]:
    for name in names:
        if meant := surely_meant(name.text, own):
            message = f"'{name.text}' is new, but has no '{essence}'. Did you mean '{meant}'?"
            yield Fault(name.place, message)


def _declared_by(ruleset: Document, names: list[Scalar]) -> list[str]:
    return [name.text for name in names if name.place.source is ruleset.source]
