"""Declared fields as a form shows them: what each holds, and what it could hold."""

from dataclasses import dataclass, replace

from tablelaw.faults import NOWHERE, error
from tablelaw.language.formulas.tree import Constant, Value
from tablelaw.language.formulas.types import CHARACTER, SIDE, YES_NO, Entry, WordList
from tablelaw.language.program.encounter import Character, CheckedEncounter
from tablelaw.language.program.fields import Field
from tablelaw.language.program.vocabulary import Vocabulary
from tablelaw.language.reading.nodes import Written
from tablelaw.names import fold, spoken
from tablelaw.session.board import as_read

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
    written = vocabulary.written(value, field.type)
    return _showing(field, written if isinstance(written, str) else WRITTEN_OUT, vocabulary)


def at_its_default(field: Field, vocabulary: Vocabulary) -> FormField:
    if field.required or not isinstance(field.default, Constant):
        return _showing(field, "", vocabulary)
    return holding(field, field.default.value, vocabulary)


def with_columns(
    shown: FormField, field: Field, row: Value | None, vocabulary: Vocabulary
) -> FormField:
    """If the field holds a catalogue entry, it can be written out, starting from `row`."""
    is_a_list = isinstance(field.type, WordList) or vocabulary.list_catalogue(field.type)
    if not isinstance(field.type, Entry) or is_a_list:
        return shown
    catalogue = vocabulary.catalogues[field.type.catalogue]
    held = {} if row is None else catalogue.rows[int(row)]
    columns = tuple(
        holding(field, held[field], vocabulary)
        if field in held
        else at_its_default(field, vocabulary)
        for field in catalogue.fields.values()
    )
    choices = dict.fromkeys([*shown.choices, Offer(WRITTEN_OUT, WRITTEN_OUT)])
    return replace(shown, choices=tuple(choices), columns=columns)


def starting_facts(encounter: CheckedEncounter) -> list[FormField]:
    facts = [*encounter.program.fields_in("scene"), *encounter.program.fields_in("settings")]
    return [holding(fact, encounter.facts[fact], encounter.vocabulary) for fact in facts]


def latecomer_sheet(
    encounter: CheckedEncounter, like: int | None, wounds: list[str]
) -> list[FormField]:
    """A copy has all that the original started with, but for these and what a side shares."""
    program = encounter.program
    vocabulary = encounter.vocabulary
    given = {} if like is None else encounter.characters[like].given

    def shown(field: Field) -> FormField:
        value = None if field.name in wounds else given.get(field)
        plain = (
            at_its_default(field, vocabulary)
            if value is None
            else holding(field, value, vocabulary)
        )
        return with_columns(plain, field, value, vocabulary)

    own_state = (field for field in program.fields_in("state") if not field.is_shared)
    fields = (*program.fields_in("sheet"), *own_state)
    return [
        shown(field) for field in fields if field.required or not field.hidden or field in given
    ]


def _showing(field: Field, value: str, vocabulary: Vocabulary) -> FormField:
    names = ["yes", "no"] if field.type is YES_NO else list(vocabulary.choices(field.type))
    # An action can count on an option to name somebody, unless nobody is its default.
    if field.type in (CHARACTER, SIDE) and field.section != "options":
        names.append("nobody")
    # The value may be none of the choices: it can be empty, or an entry written out in place.
    unlisted = [value] if names and value not in names else []
    blank = "" if field.required else "by the rules"
    choices = tuple(
        Offer(offered, as_read(offered, field.type) or blank) for offered in (*unlisted, *names)
    )
    is_yes_or_no = field.type is YES_NO
    return FormField(
        field.name, field.section, field.about, value, choices, is_yes_or_no, field.required
    )


def written_fields(
    character: Character, values: dict[Field, Value], vocabulary: Vocabulary
) -> dict[str, Written]:
    """An entry with a label is followed by its columns, as `field.column`."""
    written: dict[str, Written] = {}
    for field, value in values.items():
        plain = vocabulary.written(value, field.type)
        own_words = character.own_words(field, value, vocabulary)
        written[field.name] = own_words or plain
        if own_words and isinstance(plain, dict):
            written |= {f"{field.name}.{column}": held for column, held in plain.items()}
    return written


def with_columns_nested(values: dict[str, str]) -> dict[str, Written]:
    """Keys such as `weapon.damage` write out an entry in place, and `attacks.1.damage` a list."""
    plain: dict[str, Written] = {}
    entries: dict[str, dict[str, Written]] = {}
    lists: dict[str, dict[str, dict[str, Written]]] = {}
    for key, value in values.items():
        match key.split(".", 2):
            case [field, number, column] if number.isdigit():
                lists.setdefault(field, {}).setdefault(number, {})[column] = value
            case [field, *parts] if parts:
                entries.setdefault(field, {})[".".join(parts)] = value
            case _:
                plain[key] = value
    for field, items in lists.items():
        named = [number for number, columns in items.items() if "name" in columns]
        if named != [str(number) for number in range(1, len(items) + 1)]:
            raise error(NOWHERE, f"Give the whole list of '{field}' in order, each with its name.")
        plain[field] = [*items.values()]
    return {**plain, **entries}


def is_the_default_of(option: Field, text: str) -> bool:
    default = option.default.text if isinstance(option.default, Constant) else ""
    return not text or (not option.required and fold(text) == fold(default))
