"""What players call each thing in the rules, and the values of the settings that they play with."""

from contextlib import suppress

from tablelaw.faults import TablelawError
from tablelaw.formulas.tree import SELF, Derived, Formula, NamedFormula, Reference, Value, Variable
from tablelaw.formulas.types import CHARACTER, SIDE, Type
from tablelaw.handout.grammar import quoted
from tablelaw.names import spoken
from tablelaw.program import steps
from tablelaw.program.dice import RollName
from tablelaw.program.fields import Field
from tablelaw.program.model import every_step
from tablelaw.program.steps import Routine, Template
from tablelaw.run.prepared import PreparedEncounter


class Terms:
    def __init__(self, prepared: PreparedEncounter) -> None:
        self._prepared = prepared
        self.program = program = prepared.program
        self._phrases: dict[Variable, str] = {SELF: "the character"}
        for roll in program.rolls.values():
            self._phrases |= _parts_of(roll)
        for call in (it for it in every_step(program) if isinstance(it, steps.Do)):
            source = quoted(self.label(call.routine))
            for output in (it for it in call.outputs if it.is_new):
                self._phrases[output.variable] = f"the {self.label(output.result)} from {source}"

    def label(self, part: Variable | NamedFormula | Routine | steps.Named) -> str:
        return self.program.for_players.of(part).title or spoken(part.name)

    def label_of(self, formula: Formula) -> str:
        """Nothing, unless the formula is just one name."""
        if isinstance(formula, Reference) and formula.variable not in self._phrases:
            return self.label(formula.variable)
        return self.label(formula.formula) if isinstance(formula, Derived) else ""

    def phrase(self, variable: Variable) -> str:
        return self._phrases.get(variable) or f"the {self.label(variable)}"

    def value(self, value: Value, of_type: Type) -> str:
        return spoken(self._prepared.vocabulary.text(value, of_type))

    def settled(self, formula: Formula) -> Value | None:
        """Its value, if the settings alone decide it."""
        is_fixed = all(isinstance(it, Field) and it.section == "settings" for it in formula.reads)
        if is_fixed and not formula.group_depth and formula.type not in (CHARACTER, SIDE):
            with suppress(TablelawError):  # It may be in a branch that is never taken.
                found: Value = self._prepared.evaluator.outside_a_fight(formula, {})
                return found
        return None

    def own_sentence(self, part: NamedFormula | Routine | steps.Named | steps.Changed) -> str:
        return self.filled_in(self.program.for_players.of(part).in_words)

    def filled_in(self, sentence: Template) -> str:
        work_out = self._prepared.evaluator.outside_a_fight
        return "".join(
            it if isinstance(it, str) else self.value(work_out(it, {}), it.type) for it in sentence
        )


def _parts_of(roll: RollName) -> dict[Variable, str]:
    name = spoken(roll.name)
    phrases = dict.fromkeys(roll.variables, f"the {name} dice")
    for faces, count in roll.counts.items():
        if isinstance(faces, range):
            ends = " to ".join(map(str, sorted({faces[0], faces[-1]})))
            phrases[count] = f"the number of {name} dice showing {ends}"
        else:  # One side can have a symbol twice.
            phrases[count] = f"the number of {spoken(faces)} symbols in the {name} roll"
    return phrases | {roll.score: f"the {name} roll"}
