"""From declared fields to the controls of a form, and from a posted form back to text."""

from dataclasses import dataclass, replace

from werkzeug.datastructures import MultiDict

from tablelaw.formulas.tree import Constant
from tablelaw.formulas.types import CHARACTER, SIDE, YES_NO
from tablelaw.names import spoken
from tablelaw.program.fields import Field
from tablelaw.program.vocabulary import Vocabulary

WRITTEN_OUT = "(their own)"
"""The choice of a catalogue entry that is given column by column. No entry can be called this."""


@dataclass(frozen=True)
class Control:
    field: Field
    value: str
    """Empty leaves the field to its default."""
    choices: tuple[str, ...]
    """Empty for a number."""
    placeholder: str = ""
    columns: tuple["Control", ...] = ()
    """For writing out a catalogue entry."""

    @property
    def is_checkbox(self) -> bool:
        return self.field.type is YES_NO and bool(self.value)

    def label_of(self, choice: str) -> str:
        return as_read(choice, self.field) or self.placeholder


def as_read(value: str, field: Field) -> str:
    """Names that the GM gave stay as they were typed."""
    return value if field.type in (CHARACTER, SIDE) else spoken(value)


def showing(field: Field, value: str, vocabulary: Vocabulary) -> Control:
    choices = ["yes", "no"] if field.type is YES_NO else list(vocabulary.choices(field.type))
    # An action can count on an option to name somebody, unless nobody is its default.
    if field.type in (CHARACTER, SIDE) and field.section != "options":
        choices.append("nobody")
    # The value may be none of the choices: it can be empty, or an entry written out in place.
    unlisted = [value] if choices and value not in choices else []
    return Control(field, value, (*unlisted, *choices))


def at_its_default(field: Field, vocabulary: Vocabulary) -> Control:
    if field.required:
        return showing(field, "", vocabulary)
    if not isinstance(field.default, Constant):
        return replace(showing(field, "", vocabulary), placeholder="by the rules")
    default = vocabulary.text(field.default.value, field.type)
    return showing(field, default, vocabulary)


def posted(form: "MultiDict[str, str]", prefix: str) -> dict[str, str]:
    """A checkbox follows a hidden "no" of the same name, so the last value is the one meant."""
    named = ((key, form.getlist(key)[-1].strip()) for key in form if key.startswith(prefix))
    return {key.removeprefix(prefix): value for key, value in named if value}


def changed(controls: list[Control], form: "MultiDict[str, str]", prefix: str) -> dict[str, str]:
    shown = {control.field.name: control.value for control in controls}
    return {name: value for name, value in posted(form, prefix).items() if value != shown.get(name)}
