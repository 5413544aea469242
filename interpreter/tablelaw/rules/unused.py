"""A house rule that misspells what it overrides would otherwise add it, and change nothing."""

from tablelaw.faults import Faults, error
from tablelaw.names import fold, nearest
from tablelaw.read.document import Document
from tablelaw.read.nodes import Mapping
from tablelaw.rules.merge import VALUE_SECTIONS

Use = tuple[str, str]
"""A kind of declaration, and a folded name."""

_KINDS = {"value": VALUE_SECTIONS, "table": ("tables",), "die": ("dice",)}


def report_unused(merged: Mapping, ruleset: Document, used: set[Use], faults: Faults) -> None:
    for kind, sections in _KINDS.items():
        names = [name for section in sections for name, _ in merged.mapping(section).entries]
        shipped = [name.text for name in names if name.place.source is ruleset.source]
        for name in names:
            if name.place.source is ruleset.source or (kind, fold(name.text)) in used:
                continue
            message = f"Nothing uses '{name.text}', so it changes nothing."
            with faults.collecting():
                if meant := nearest(name.text, shipped, cutoff=0.8):
                    raise error(name.place, f"{message} Did you mean '{meant}'?")
                faults.warn(name.place, message)
