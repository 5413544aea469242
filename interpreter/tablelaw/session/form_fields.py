"""Declared fields as a form shows them: what each holds, and what it could hold."""

from dataclasses import dataclass, replace

from tablelaw.formulas.tree import Constant, Value
from tablelaw.formulas.types import CHARACTER, SIDE, YES_NO, Entry, WordList
from tablelaw.names import spoken
from tablelaw.program.encounter import CheckedEncounter
from tablelaw.program.fields import Field
from tablelaw.program.vocabulary import Vocabulary
from tablelaw.session.board import as_read
from tablelaw.session.written import written_value

WRITTEN_OUT = "(their own)"
"""The choice of a catalogue entry that is given column by column. No entry can be called this."""


@dataclass(frozen=True)
class Offer:
    """One thing that can be picked."""

    value: str
    label: str
    hint: str = ""


@dataclass(frozen=True)
class FormField:
    name: str
    section: str
    about: str
    value: str
    """Empty leaves it to its default."""
    choices: tuple[Offer, ...]
    """Empty if it is typed in."""
    is_yes_or_no: bool
    required: bool
    columns: tuple["FormField", ...] = ()
    """For writing out a catalogue entry, as `name.column`."""
    caution: str = ""

    @property
    def label(self) -> str:
        return spoken(self.name).capitalize()


def holding(field: Field, value: Value, vocabulary: Vocabulary) -> FormField:
    written = written_value(value, field.type, vocabulary)
    return _showing(field, written if isinstance(written, str) else WRITTEN_OUT, vocabulary)


def at_its_default(field: Field, vocabulary: Vocabulary) -> FormField:
    if field.required or not isinstance(field.default, Constant):
        return _showing(field, "", vocabulary)
    return holding(field, field.default.value, vocabulary)


def with_columns(
    shown: FormField, field: Field, row: Value | None, vocabulary: Vocabulary
) -> FormField:
    """If the field holds a catalogue entry, it can be written out, starting from `row`."""
    if not isinstance(field.type, Entry) or isinstance(field.type, WordList):
        return shown
    catalogue = vocabulary.catalogues[field.type.catalogue]
    held = {} if row is None else catalogue.rows[int(row)]
    columns = tuple(
        holding(it, held[it], vocabulary) if it in held else at_its_default(it, vocabulary)
        for it in catalogue.fields.values()
    )
    choices = dict.fromkeys([*shown.choices, Offer(WRITTEN_OUT, WRITTEN_OUT)])
    return replace(shown, choices=tuple(choices), columns=columns)


def starting_facts(encounter: CheckedEncounter) -> list[FormField]:
    facts = [*encounter.program.fields_in("scene"), *encounter.program.fields_in("settings")]
    return [holding(it, encounter.facts[it], encounter.vocabulary) for it in facts]


def latecomer_sheet(encounter: CheckedEncounter, like: int | None) -> list[FormField]:
    """A copy takes the sheet, but not the wounds or other state that it began with."""
    program, vocabulary = encounter.program, encounter.vocabulary
    given = {} if like is None else encounter.characters[like].given
    given = {it: value for it, value in given.items() if it.section == "sheet" or it.required}

    def shown(field: Field) -> FormField:
        value = given.get(field)
        plain = (
            at_its_default(field, vocabulary)
            if value is None
            else holding(field, value, vocabulary)
        )
        return with_columns(plain, field, value, vocabulary)

    fields = (*program.fields_in("sheet"), *program.fields_in("state"))
    return [shown(it) for it in fields if it.required or not it.hidden or it in given]


def _showing(field: Field, value: str, vocabulary: Vocabulary) -> FormField:
    names = ["yes", "no"] if field.type is YES_NO else list(vocabulary.choices(field.type))
    # An action can count on an option to name somebody, unless nobody is its default.
    if field.type in (CHARACTER, SIDE) and field.section != "options":
        names.append("nobody")
    # The value may be none of the choices: it can be empty, or an entry written out in place.
    unlisted = [value] if names and value not in names else []
    blank = "" if field.required else "by the rules"
    choices = tuple(Offer(it, as_read(it, field.type) or blank) for it in (*unlisted, *names))
    is_yes_or_no = field.type is YES_NO
    return FormField(
        field.name, field.section, field.about, value, choices, is_yes_or_no, field.required
    )
