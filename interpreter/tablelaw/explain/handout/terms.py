"""What players call each thing in the rules, and the values of the settings that they play with."""

from collections.abc import Mapping
from contextlib import suppress

from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.faults import TablelawError
from tablelaw.language.formulas.tree import (
    SELF,
    Constant,
    Formula,
    NamedFormula,
    Value,
    Variable,
)
from tablelaw.language.formulas.types import CHARACTER, SIDE, Type
from tablelaw.language.program import steps
from tablelaw.language.program.dice import RollName
from tablelaw.language.program.fields import Field, reads_only_settings
from tablelaw.language.program.model import every_step
from tablelaw.language.program.steps import Routine, Template
from tablelaw.language.program.vocabulary import Catalogue
from tablelaw.names import spoken

BLANKS = ("0", "no", "none", "nobody")


class Terms:
    def __init__(self, prepared: PreparedEncounter) -> None:
        self._prepared = prepared
        self.program = program = prepared.program
        self._phrases: dict[Variable, str] = {SELF: "the character"}
        self.used: dict[Variable | NamedFormula, None] = {}
        for roll in program.rolls.values():
            self._phrases |= _parts_of(roll)
        for call in (do for do in every_step(program) if isinstance(do, steps.Do)):
            source = quoted(self.label(call.routine))
            for output in (output for output in call.outputs if output.is_new):
                self._phrases[output.variable] = f"{self.label(output.result)} from {source}"

    def label(self, part: Variable | NamedFormula | Routine | steps.Named) -> str:
        return self.program.for_players.of(part).title or spoken(part.name)

    def phrase(self, variable: Variable) -> str:
        return self._phrases.get(variable) or self.label(variable)

    def noted(self, part: Variable | NamedFormula) -> str:
        """What it is called, for a place where the reader will need to know what it is."""
        self.used.setdefault(part)
        return self.phrase(part) if isinstance(part, Variable) else self.label(part)

    def value(self, value: Value, of_type: Type) -> str:
        return spoken(self._prepared.vocabulary.text(value, of_type))

    def settled(self, formula: Formula) -> Value | None:
        """Its value, if the settings alone decide it."""
        if reads_only_settings(formula) and formula.type not in (CHARACTER, SIDE):
            with suppress(TablelawError):  # It may be in a branch that is never taken.
                found: Value = self._prepared.evaluator.outside_a_fight(formula, {})
                return found
        return None

    def given(self, formula: Formula, values: Mapping[Variable, Value | None]) -> str:
        found = self._prepared.evaluator.outside_a_fight(formula, dict(values))
        return self.value(found, formula.type)

    def columns(self, catalogue: Catalogue, row: int) -> str:
        """Those of an entry that say anything."""
        cells = catalogue.rows[row]
        return ", ".join(
            f"{self.label(column)}: {self.value(cells[column], column.type)}"
            for column in catalogue.fields.values()
            if not (self.program.for_players.of(column).hidden or is_blank(column, cells[column]))
        )

    def own_sentence(
        self, part: Field | NamedFormula | Routine | steps.Named | steps.Changed
    ) -> str:
        return self.filled_in(self.program.for_players.of(part).in_words)

    def filled_in(self, sentence: Template) -> str:
        work_out = self._prepared.evaluator.outside_a_fight
        return "".join(
            piece if isinstance(piece, str) else self.value(work_out(piece, {}), piece.type)
            for piece in sentence
        )


def _parts_of(roll: RollName) -> dict[Variable, str]:
    name = spoken(roll.name)
    phrases = dict.fromkeys(roll.variables, f"{name} dice")
    for faces, count in roll.counts.items():
        if isinstance(faces, range):
            ends = " to ".join(map(str, sorted({faces[0], faces[-1]})))
            phrases[count] = f"number of {name} dice showing {ends}"
        else:  # One side can have a symbol twice.
            phrases[count] = f"number of {spoken(faces)} symbols in the {name} roll"
    return phrases | {roll.score: f"{name} roll"}


def is_blank(field: Field, value: Value) -> bool:
    """Whether it is left at a default of 0, no or none, which would only crowd a page."""
    default = field.default
    return isinstance(default, Constant) and default.value == value and default.text in BLANKS


def face_called(written: object) -> str:
    return spoken(str(written)).replace("+", " + ")


def quoted(name: str) -> str:
    return f"“{name}”"


def unhyphenated(name: str) -> str:
    """For the name of a file, such as a ruleset or a house rule."""
    return name.replace("-", " ").replace("_", " ")
