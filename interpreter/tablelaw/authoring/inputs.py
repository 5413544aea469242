"""A field as something that a person fills in."""

from dataclasses import dataclass

from tablelaw.language.formulas.printer import written
from tablelaw.language.formulas.tree import Value
from tablelaw.language.formulas.types import WHOLE, YES_NO, Type, WordList
from tablelaw.language.program.fields import Field
from tablelaw.language.program.vocabulary import Vocabulary


@dataclass(frozen=True)
class Input:
    name: str
    about: str = ""
    usual: str = ""
    """What holds if it is left empty."""
    choices: tuple[str, ...] = ()
    is_required: bool = False
    bounds: tuple[int, int] | None = None
    """For a whole number: a range worth trying, inside its own `min` and `max`."""


def input_for(field: Field, vocabulary: Vocabulary, value: Value | None = None) -> Input:
    """`value` holds in place of the field's default."""
    value = field.usual if value is None else value
    usual = written(field.default) if value is None else vocabulary.text(value, field.type)
    bounds = _worth_trying(field, int(value)) if field.type is WHOLE and value is not None else None
    usual = "" if field.required or isinstance(field.type, WordList) else usual
    choices = choices_for(field.type, vocabulary)
    return Input(field.name, field.about, usual, choices, field.required, bounds)


def choices_for(of_type: Type, vocabulary: Vocabulary) -> tuple[str, ...]:
    if isinstance(of_type, WordList):
        return ()
    return ("yes", "no") if of_type is YES_NO else tuple(vocabulary.choices(of_type))


def _worth_trying(field: Field, value: int) -> tuple[int, int]:
    reach = max(5, abs(value))
    low = value - reach if value < 0 else 0
    high = value + reach
    low = low if field.minimum is None else max(low, int(field.minimum))
    return low, high if field.maximum is None else min(high, int(field.maximum))
