"""The steps that the compiled rules tell the referee's scripts of, and what those need to know."""

from collections.abc import Iterator
from typing import assert_never

from tablelaw.formulas.tree import Constant
from tablelaw.handout.grammar import face_called
from tablelaw.names import spoken
from tablelaw.program import steps
from tablelaw.program.dice import Die
from tablelaw.program.model import Program
from tablelaw.program.steps import Step, Steps, Template
from tablelaw.publish.referee_fields import FieldDescriber, Json
from tablelaw.wasm.compiler.module import SpokenStep


class StepDescriber:
    def __init__(self, program: Program, fields: FieldDescriber) -> None:
        self._program, self._fields = program, fields
        routines = program.every_routine
        self._house_rules = dict(it for routine in routines for it in _credited(routine.steps, ""))

    def step(self, step: SpokenStep) -> Json:
        house_rule = self._house_rules.get(step, "")
        match step:
            case steps.Say(text=text):
                return {"kind": "say", "text": self.template(text), "houseRule": house_rule}
            case steps.Refuse(reason=reason):
                return {"kind": "refuse", "text": self.template(reason)}
            case steps.Roll():
                return {
                    "kind": "roll",
                    "name": step.name.name,
                    "keepsLowest": step.keeps_lowest,
                    "readsFaces": step.name.reads_faces,
                    "dice": [_die(handful.die) for handful in step.handfuls],
                }
            case steps.Choose():
                ends = (("At least", step.minimum), ("At most", step.maximum))
                return {
                    "kind": "choice",
                    "answer": self._fields.type(step.answer.type),
                    "ends": [words for words, end in ends if end],
                    "text": self.template(step.question),
                    "isSometimesOffered": step.display.offered is not None,
                    "hint": self.template(step.display.hint),
                }
            case steps.Do(routine=called) if called.name not in self._program.actions:
                return {"kind": "procedure", "houseRule": house_rule}
            case steps.Do() | steps.Act():
                return {"kind": "action"}
            case _:
                assert_never(step)

    def template(self, text: Template) -> list[str | Json]:
        """Its formulas stand as their types. The module hands over their values in order."""
        return [it if isinstance(it, str) else self._fields.type(it.type) for it in text]


def _credited(block: Steps, house_rule: str) -> Iterator[tuple[Step, str]]:
    for step in block:
        yield step, house_rule
        inside = step.house_rule if isinstance(step, steps.Changed) else house_rule
        for inner in () if isinstance(step, steps.Redo) else steps.blocks_in(step):
            yield from _credited(inner, inside)


def _die(die: Die) -> Json:
    again = (die.explode, die.reroll, die.reroll_once)
    return {
        "name": spoken(die.name),
        "faces": [face_called(face.written) for face in die.faces],
        "isPlain": all(isinstance(it, Constant) and not it.value for it in again),
    }
