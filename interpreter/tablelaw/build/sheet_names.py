"""The `other_names` and `dice_fields` of a ruleset and its house rules, to `SheetNames`."""

from collections.abc import Iterator, Sequence

from tablelaw.build.merge import value_names
from tablelaw.faults import Faults, error
from tablelaw.formulas.types import WHOLE
from tablelaw.names import Names, fold
from tablelaw.program.fields import Field
from tablelaw.program.naming import look_up, new_name, short_text
from tablelaw.program.sheet_names import DiceField, SheetNames
from tablelaw.read.nodes import Mapping, Scalar, as_mapping


def declare_sheet_names(
    files: Sequence[Mapping], fields: Names[Field], faults: Faults
) -> SheetNames:
    """Each file adds to those before it.

    What a file says of a field lapses if a house rule has made that field into something else.
    """
    declared = Names(
        (name.text, name.text)
        for file in files
        for section, name in value_names(file)
        if section in ("sheet", "state")
    )
    on_sheet = Names((it.name, it) for it in fields.values() if it.section in ("sheet", "state"))
    names = SheetNames(Names(), Names())
    meanings = Names([("name", "name"), ("count", "count"), *declared.items()])
    for file in files:
        for name, node in file.mapping("dice_fields").entries:
            with faults.collecting():
                meanings[name.text] = new_name(name)
                if found := _dice_field(name, as_mapping(node), declared, on_sheet):
                    names.dice_fields[found.name] = found
    meanings.update(Names((it, it) for it in _entry_columns(files)))
    for file in files:
        names.others.update(_other_names(file.mapping("other_names"), meanings, faults))
    return names


def _entry_columns(files: Sequence[Mapping]) -> Iterator[str]:
    """Such as `weapon.damage`, for each field that any of the files gives a catalogue's type."""
    holders = [
        (name.text, fold(node.text("type")))
        for file in files
        for section in ("sheet", "state")
        for name, node in file.mapping(section).entries
        if isinstance(node, Mapping)
    ]
    for file in files:
        for catalogue, node in file.mapping("catalogues").entries:
            columns = node.mapping("fields").entries if isinstance(node, Mapping) else ()
            for holder in (name for name, kind in holders if kind == fold(catalogue.text)):
                yield from (f"{holder}.{column.text}" for column, _ in columns)


def _dice_field(
    name: Scalar, written: Mapping, declared: Names[str], on_sheet: Names[Field]
) -> DiceField | None:
    parts: dict[str, Field] = {}
    for key in ("dice", "sides", "bonus"):
        if part := written.optional(key) if key == "bonus" else written.scalar(key):
            field = on_sheet.get(look_up(part, declared, "field"))
            if field and field.type is not WHOLE and not field.house_rules:
                raise error(part.place, f"'{field.name}' must hold a whole number to be used here.")
            if field is None or field.type is not WHOLE:
                return None
            if field in parts.values():
                raise error(part.place, "The dice, sides and bonus each need a field of their own.")
            parts[key] = field
    return DiceField(new_name(name), parts["dice"], parts["sides"], parts.get("bonus"))


def _other_names(written: Mapping, meanings: Names[str], faults: Faults) -> Names[str]:
    found = Names[str]()
    for field, _ in written.entries:
        with faults.collecting():
            meant = look_up(field, meanings, "field")
            for other in written.scalars(field.text):
                if found.setdefault(short_text(other), meant) != meant:
                    message = f"'{other.text}' already means '{found[other.text]}'. Keep one."
                    raise error(other.place, message)
    return found
