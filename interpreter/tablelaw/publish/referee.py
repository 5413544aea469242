"""The pocket referee: the compiled rules, a description of them, and the scripts that play them.

The scripts know how to ask and how to show. Every rule is in the compiled module.
"""

import base64
import hashlib
import json
import zlib
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import asdict
from fractions import Fraction
from importlib.resources import files
from pathlib import PurePath
from typing import TypeAlias, assert_never

from tablelaw import limits
from tablelaw.engine.run.interpreter import ENDINGS
from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.engine.run.state import ENDING, WINNER
from tablelaw.engine.wasm.compiler.layout import SLOT_BYTES, Layout, RecordLayout, RowsOf
from tablelaw.engine.wasm.compiler.module import (
    ModuleText,
    SpokenStep,
    TooLargeToCompileError,
)
from tablelaw.engine.wasm.referee import referee_module
from tablelaw.explain.documents.blocks import capitalised
from tablelaw.explain.documents.html import rendered
from tablelaw.explain.handout.players import in_a_line
from tablelaw.explain.handout.terms import Terms, face_called
from tablelaw.faults import Fault, error
from tablelaw.language.formulas.tree import (
    GROUP,
    LIST_POSITION,
    OWN_SIDE,
    Constant,
    Formula,
    Value,
    formulas_in,
)
from tablelaw.language.formulas.types import CHARACTER, SIDE, Basic, Entry, Type, WordList, Words
from tablelaw.language.program import steps
from tablelaw.language.program.dice import Die
from tablelaw.language.program.effects import Condition, Effect
from tablelaw.language.program.fields import Field
from tablelaw.language.program.model import Program
from tablelaw.language.program.steps import Routine, Step, Steps, Template
from tablelaw.language.program.vocabulary import Catalogue
from tablelaw.language.program.wounds import wounds_in
from tablelaw.loading.load import program_for
from tablelaw.names import spoken
from tablelaw.publish.cards import typed_sheet, typed_values
from tablelaw.publish.changes import Changes, Edition

Json: TypeAlias = dict[str, object]

# They become one script, in which each can use what stands in those before it.
_SCRIPTS = (
    *("elements", "values", "store", "memory", "machine", "replay", "asking", "dice"),
    *("news", "form", "sheet_screen", "scene_screen", "questions", "fight_screen", "main"),
)
# Offsets in a die's table and in each of its rows, as wasm/runtime/dice.wat lays them out.
_DIE_TABLE = {"rowBytes": 16, "rows": 48, "isRerolled": 1, "score": 16}


class FieldDescriber:
    def __init__(self, program: Program, terms: Terms, layout: Layout) -> None:
        self._terms = terms
        self._layout = layout
        # The program's own, since an encounter's also holds names, and entries from its sheets.
        self._vocabulary = program.vocabulary

    def type(self, of_type: Type) -> Json:
        choices = list(self._vocabulary.choices(of_type))
        match of_type:
            case WordList(catalogue=name):
                return {"kind": "list", "catalogue": name, "choices": []}
            case Entry(catalogue=name):
                return {"kind": "entry", "catalogue": name, "choices": choices}
            case Words():
                return {"kind": "word", "choices": choices}
            case Basic.YES_NO:
                return {"kind": "yes_no", "choices": ["yes", "no"]}
            case Basic.NOBODY:
                return {"kind": "character"}
            case Basic.WHOLE | Basic.DECIMAL | Basic.CHARACTER | Basic.SIDE:
                return {"kind": of_type.name.lower()}
            case _:
                assert_never(of_type)

    def fields(self, fields: Iterable[Field], record: RecordLayout) -> list[Json]:
        return [self.field(field, record) for field in fields]

    def field(self, field: Field, record: RecordLayout) -> Json:
        default = field.usual
        return {
            "name": field.name,
            "label": capitalised(self._terms.label(field)),
            "about": field.about,
            **self.type(field.type),
            "required": field.required,
            "hidden": field.hidden and not field.required,
            "least": None if field.minimum is None else float(field.minimum),
            "most": None if field.maximum is None else float(field.maximum),
            "usual": None if field.required or default is None else self._text(default, field.type),
            "usualWords": self._words_of(default or 0, field.type),
            "default": None if default is None else held(default),
            "offset": offset_in(record, field),
            "givenOffset": offset_in(record, field.is_given),
        }

    def catalogue(self, catalogue: Catalogue) -> Json:
        record = self._layout.catalogues[catalogue.name]
        columns = catalogue.fields.values()
        return {
            "columns": self.fields(columns, record),
            "rows": [[held(row[column]) for column in columns] for row in catalogue.rows],
            "rowNames": [catalogue.row_names.get(row) for row in range(len(catalogue.rows))],
            "rowBytes": record.size,
            "offset": offset_in(self._layout.fight, RowsOf(catalogue.name)),
        }

    def _words_of(self, value: Value, of_type: Type) -> list[str]:
        if not isinstance(of_type, WordList):
            return []
        row = self._vocabulary.catalogues[of_type.catalogue].rows[int(value)]
        return [word.name for word, is_held in row.items() if is_held]

    def _text(self, value: Value, of_type: Type) -> str | None:
        """None for what has no name to type."""
        if of_type in (CHARACTER, SIDE):
            return "nobody"
        text = self._vocabulary.text(value, of_type)
        return (
            None
            if isinstance(of_type, Entry) and text not in self._vocabulary.choices(of_type)
            else text
        )


def offset_in(record: RecordLayout, key: Hashable) -> int | None:
    """None if the compiled rules never read it."""
    return record.slots[key].offset if key in record.slots else None


def held(value: Value) -> list[str]:
    """Its top and bottom, as text, since JavaScript would round a large number."""
    return [str(part) for part in Fraction(value).as_integer_ratio()]


def referee_page(
    prepared: PreparedEncounter, edition: Edition, with_sheets: bool, changes: Changes | None = None
) -> str:
    rules = _Description(prepared, with_sheets).whole() | {"edition": asdict(edition)}
    # A fight under way is kept as its answers, which mean nothing to any other build.
    rules["build"] = _checksum(json.dumps(rules))
    rules["given"] = _sheets_and_scene(prepared) if with_sheets else None
    rules["changes"] = changes and {"since": changes.since, "text": changes.text}
    script = "\n".join(map(script_called, _SCRIPTS))
    values = {"rules": rules, "script": script, "script_hash": _checksum(script)}
    return rendered(__package__, "index.html", edition=edition, **values)


def script_called(name: str) -> str:
    return (files("tablelaw.publish") / "scripts" / f"{name}.js").read_text("utf-8")


def _checksum(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _sheets_and_scene(prepared: PreparedEncounter) -> Json:
    encounter = prepared.encounter
    vocabulary = prepared.vocabulary
    scene = {field: encounter.facts[field] for field in prepared.program.fields_in("scene")}
    return {
        "sides": vocabulary.sides,
        "sheets": [typed_sheet(character, encounter) for character in encounter.characters],
        "scene": typed_values(scene, vocabulary),
    }


class _Description:
    def __init__(self, prepared: PreparedEncounter, with_sheets: bool) -> None:
        self._encounter = prepared.encounter
        self._terms = Terms(prepared)
        self._with_sheets = with_sheets
        program = prepared.program
        # The tactics that an encounter writes out are as secret as its sheets.
        self._program = (
            program if with_sheets else program_for(program.ruleset, program.house_rules)
        )
        self._numbers = {formula: number for number, formula in enumerate(_wanted(self._program))}
        self._module, self._binary = _compiled(self._program, list(self._numbers))
        self._fields = FieldDescriber(self._program, self._terms, self._module.layout)
        self._steps = StepDescriber(self._program, self._fields)

    def whole(self) -> Json:
        program = self._program
        layout = self._module.layout
        fields = self._fields
        return {
            "module": base64.b64encode(zlib.compress(self._binary, 9)).decode(),
            "memory": self._memory(),
            "words": {word: program.vocabulary.words[word] for word in program.vocabulary.words},
            "catalogues": {
                name: fields.catalogue(catalogue)
                for name, catalogue in program.vocabulary.catalogues.items()
            },
            "settings": fields.fields(program.fields_in("settings"), layout.fight),
            "settingsInForce": self._settings(),
            "scene": fields.fields(program.fields_in("scene"), layout.fight),
            "sheet": fields.fields(
                [*program.fields_in("sheet"), *program.printed.values()], layout.character
            ),
            "state": [
                self._state(field)
                for field in program.fields_in("state")
                if field is not program.changing_side
            ],
            "effects": [
                {
                    "title": capitalised(effect.title),
                    "does": in_a_line(effect, self._terms),
                    "held": self._numbers[effect.held.body],
                    "isCondition": effect.name in program.conditions,
                    "name": effect.name,
                    "timeLeft": [
                        [self._wording(*each) for each in dose] for dose in _time_left(effect)
                    ],
                }
                for effect in _shown_effects(program)
            ],
            "harm": [field.name for field in wounds_in(program)],
            "tactics": self._tactics(),
            "actions": [self._action(action) for action in program.actions.values()],
            "steps": [self._steps.step(step) for step in self._module.spoken_steps],
            "faults": [_fault(fault) for fault in self._module.faults],
            **self._fight(),
            "limits": {
                "number": limits.WHOLE_NUMBER,
                "characters": limits.CHARACTERS,
                "name": limits.NAME_CHARACTERS,
            },
        }

    def _settings(self) -> dict[str, str]:
        """One that names a character or a side would give away who is in the encounter."""
        facts = self._encounter.facts
        settings = self._encounter.program.fields_in("settings")
        secret = () if self._with_sheets else (CHARACTER, SIDE)
        values = {setting: facts[setting] for setting in settings if setting.type not in secret}
        return typed_values(values, self._encounter.vocabulary)

    def _tactics(self) -> Json:
        """They decide each usual answer. No form shows them, and no card can set them."""
        fields = [field for field in self._program.tactics.fields if field.section == "sheet"]
        by_name = []
        for character in self._encounter.characters if self._with_sheets else ():
            own = {field: character.given[field] for field in fields if field in character.given}
            by_name.append([character.name, typed_values(own, self._encounter.vocabulary)])
        layout = self._module.layout.character
        return {"fields": self._fields.fields(fields, layout), "byName": by_name}

    def _memory(self) -> Json:
        layout = self._module.layout
        return {
            **layout.regions(),
            "slotBytes": SLOT_BYTES,
            "characterBytes": layout.character.size,
            "ending": offset_in(layout.fight, ENDING),
            "winner": offset_in(layout.fight, WINNER),
            "side": offset_in(layout.character, OWN_SIDE),
            "listPosition": offset_in(layout.character, LIST_POSITION),
            "group": offset_in(layout.character, GROUP),
            "dieTable": _DIE_TABLE,
        }

    def _fight(self) -> Json:
        fight = self._program.fight
        number = self._numbers
        return {
            "sides": fight.sides,
            "endings": ENDINGS,
            "unit": fight.clock.unit,
            "now": number[fight.clock.now],
            "out": number[fight.out],
            "side": number[fight.side],
            "health": fight.health and [number[fight.health.left], number[fight.health.full]],
            "position": fight.position and number[fight.position.at],
            "positionUnit": fight.position and fight.position.unit,
            "fates": [[name, number[test]] for name, test in fight.fates.items()],
            "checks": [
                self._wording(check.when, check.message) | {"refuses": check.severity == "error"}
                for check in self._program.checks
            ],
        }

    def _wording(self, when: Formula, text: Template) -> Json:
        """Something to say of a character for whom the test holds."""
        return {
            "when": self._numbers[when],
            "text": self._steps.template(text),
            "values": [self._numbers[formula] for formula in formulas_in(text)],
        }

    def _state(self, field: Field) -> Json:
        described = self._fields.field(field, self._module.layout.character)
        program = self._program
        is_a_condition = field.name in program.conditions
        for condition in program.conditions.values():
            if field is condition.goes_on:  # So that it can be cured between fights.
                described["hidden"] = condition.hidden
        return described | {
            "lasts": field in program.lasting_state,
            "isCondition": is_a_condition,
            "isOnTheBoard": field in program.portable_state
            and not (field.hidden or is_a_condition),
            "isShared": field.is_shared,
        }

    def _action(self, action: Routine) -> Json:
        return {
            "name": action.name,
            "label": capitalised(self._terms.label(action)),
            "targets": action.targets,
            "canTarget": action.can_target and self._numbers[action.can_target],
            "wholeSides": action.whole_sides,
            "offered": action.offered and self._numbers[action.offered],
            "possible": action.possible and self._numbers[action.possible],
            "options": self._fields.fields(action.options, self._module.layout.options),
        }


def _shown_effects(program: Program) -> list[Effect]:
    every = (*program.conditions.values(), *program.powers.values())
    return [effect for effect in every if not effect.hidden]


def _time_left(effect: Effect) -> tuple[tuple[tuple[Formula, Template], ...], ...]:
    """The wordings of each dose."""
    return tuple(dose.time_left for dose in effect.doses) if isinstance(effect, Condition) else ()


def _wanted(program: Program) -> list[Formula]:
    """The formulas whose values the scripts can ask for."""
    fight = program.fight
    wanted = (
        (fight.clock.now, fight.out, fight.side, *fight.fates.values()),
        fight.health and (fight.health.left, fight.health.full),
        fight.position and fight.position.at,
        *((effect.held.body, _time_left(effect)) for effect in _shown_effects(program)),
        *(
            (action.offered, action.possible, action.can_target)
            for action in program.actions.values()
        ),
        *((check.when, check.message) for check in program.checks),
    )
    return list(dict.fromkeys(formulas_in(wanted)))


def _compiled(program: Program, formulas: list[Formula]) -> tuple[ModuleText, bytes]:
    try:
        return referee_module(program, formulas)
    except (TooLargeToCompileError, RecursionError):
        message = "These rules are too large to compile, so there can be no referee for them."
        raise error(program.ruleset.root.place, message) from None


def _fault(fault: Fault) -> str:
    """With only the name of the file, since its folders are the GM's own business."""
    return f"{fault.message} ({PurePath(fault.place.source.name).name}, line {fault.place.line})"


class StepDescriber:
    def __init__(self, program: Program, fields: FieldDescriber) -> None:
        self._program = program
        self._fields = fields
        routines = program.every_routine
        self._credits = dict(
            each for routine in routines for each in self._credited(routine.steps, {})
        )

    def _credited(self, block: Steps, credit: Json) -> Iterator[tuple[Step, Json]]:
        """What a credit leaves out comes from the step that called the routine."""
        for step in block:
            inside = {"houseRule": step.house_rule} if isinstance(step, steps.Changed) else {}
            part = step.routine if isinstance(step, steps.Do) else step
            if (condition := self._program.condition_behind(part)) is not None:
                inside["condition"] = condition
            yield step, credit | inside
            for inner in () if isinstance(step, steps.Redo) else steps.blocks_in(step):
                yield from self._credited(inner, credit | inside)

    def step(self, step: SpokenStep) -> Json:
        credit = self._credits.get(step, {})
        match step:
            case steps.Say(text=text):
                return {"kind": "say", "text": self.template(text), "credit": credit}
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
                return {"kind": "procedure", "credit": credit}
            case steps.Do() | steps.Act():
                return {"kind": "action"}
            case _:
                assert_never(step)

    def template(self, text: Template) -> list[str | Json]:
        """Its formulas stand as their types. The module hands over their values in order."""
        return [
            piece if isinstance(piece, str) else self._fields.type(piece.type) for piece in text
        ]


def _die(die: Die) -> Json:
    again = (die.explode, die.reroll, die.reroll_once)
    return {
        "name": spoken(die.name),
        "faces": [face_called(face.written) for face in die.faces],
        "isPlain": all(isinstance(formula, Constant) and not formula.value for formula in again),
    }
