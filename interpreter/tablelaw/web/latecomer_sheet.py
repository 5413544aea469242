"""The sheet in the latecomer's form: blank, or copied from someone who is in the fight."""

from dataclasses import replace

from werkzeug.datastructures import MultiDict

from tablelaw.formulas.tree import Value
from tablelaw.formulas.types import Entry
from tablelaw.program.fields import Field
from tablelaw.program.vocabulary import Vocabulary
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.web import controls
from tablelaw.web.controls import WRITTEN_OUT, Control


def sheet_with(given: dict[Field, Value], prepared: PreparedEncounter) -> list[Control]:
    fields = (*prepared.program.fields_in("sheet"), *prepared.program.fields_in("state"))
    shown = (field for field in fields if field.required or not field.hidden or field in given)
    return [_with_columns(field, given, prepared.vocabulary) for field in shown]


def sheet_in(form: "MultiDict[str, str]", prepared: PreparedEncounter) -> dict[str, str]:
    """Columns count only for an entry that is written out, and then they stand in its place."""
    values = controls.changed(sheet_with({}, prepared), form, "field:")
    return {
        key: value
        for key, value in values.items()
        if ("." in key) == (values.get(key.partition(".")[0]) == WRITTEN_OUT)
    }


def _with_columns(field: Field, given: dict[Field, Value], vocabulary: Vocabulary) -> Control:
    control = _control(field, given, vocabulary)
    if not isinstance(field.type, Entry):
        return control
    catalogue = vocabulary.catalogues[field.type.catalogue]
    row = catalogue.rows[int(given[field])] if field in given else {}
    if field in given and given[field] not in catalogue.row_names:
        control = controls.showing(field, WRITTEN_OUT, vocabulary)
    columns = tuple(_control(column, row, vocabulary) for column in catalogue.fields.values())
    choices = dict.fromkeys([control.value, *control.choices, WRITTEN_OUT])
    return replace(control, choices=tuple(choices), columns=columns)


def _control(field: Field, given: dict[Field, Value], vocabulary: Vocabulary) -> Control:
    if field in given:
        return controls.showing(field, vocabulary.text(given[field], field.type), vocabulary)
    return controls.at_its_default(field, vocabulary)
