"""Between plain text, which a save holds, and the located values that the builders read."""

from decimal import Decimal
from fractions import Fraction

from tablelaw.formulas.tree import Value
from tablelaw.formulas.types import Entry, Type, WordList
from tablelaw.program.encounter import Character
from tablelaw.program.fields import Field
from tablelaw.program.vocabulary import Vocabulary
from tablelaw.read.nodes import Written


def written_value(value: Value, of_type: Type, vocabulary: Vocabulary) -> Written:
    """What reads back as just this value. An entry that has no name is written out."""
    if isinstance(of_type, Entry) and not isinstance(of_type, WordList):
        catalogue = vocabulary.catalogues[of_type.catalogue]
        if value not in catalogue.row_names:
            columns = catalogue.rows[int(value)].items()
            return {it.name: written_value(held, it.type, vocabulary) for it, held in columns}
    if isinstance(value, Fraction):
        return f"{Decimal(value.numerator) / value.denominator:f}"
    return vocabulary.text(value, of_type)


def written_fields(
    character: Character, values: dict[Field, Value], vocabulary: Vocabulary
) -> dict[str, Written]:
    """An entry with a label is followed by its columns, as `field.column`."""
    written: dict[str, Written] = {}
    for field, value in values.items():
        plain = written_value(value, field.type, vocabulary)
        own_words = character.own_words(field, value, vocabulary)
        written[field.name] = own_words or plain
        if own_words and isinstance(plain, dict):
            written |= {f"{field.name}.{column}": held for column, held in plain.items()}
    return written


def with_columns_nested(values: dict[str, str]) -> dict[str, Written]:
    """Keys of the form `field.column` write out a catalogue entry in place."""
    plain: dict[str, Written] = {}
    entries: dict[str, dict[str, Written]] = {}
    for key, value in values.items():
        field, dot, column = key.partition(".")
        if dot:
            entries.setdefault(field, {})[column] = value
        else:
            plain[field] = value
    return {**plain, **entries}
