"""The pocket referee: the compiled rules, a description of them, and the scripts that play them.

The scripts know how to ask and how to show. Every rule is in the compiled module.
"""

import base64
import hashlib
import json
import zlib
from dataclasses import asdict
from importlib.resources import files
from pathlib import PurePath

from tablelaw import limits
from tablelaw.documents.blocks import capitalised
from tablelaw.documents.html import rendered
from tablelaw.faults import error
from tablelaw.formulas.tree import GROUP, LIST_POSITION, OWN_SIDE, Formula, formulas_in
from tablelaw.formulas.types import CHARACTER, SIDE
from tablelaw.handout.terms import Terms
from tablelaw.loading import program_for
from tablelaw.program.fields import Field
from tablelaw.program.model import Program
from tablelaw.program.steps import Routine
from tablelaw.publish.edition import Edition
from tablelaw.publish.referee_fields import FieldDescriber, Json, offset_in
from tablelaw.publish.referee_steps import StepDescriber
from tablelaw.publish.typed_sheet import typed_sheet, typed_values
from tablelaw.run.interpreter import ENDINGS
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.state import ENDING, WINNER
from tablelaw.wasm.compiler.layout import SLOT_BYTES
from tablelaw.wasm.compiler.module import ModuleText, PossibleFault, TooLargeToCompileError
from tablelaw.wasm.referee import referee_module

# They become one script, in which each can use what stands in those before it.
_SCRIPTS = (
    *("elements", "values", "store", "memory", "machine", "replay", "asking", "dice"),
    *("form", "sheet_screen", "scene_screen", "questions", "fight_screen", "main"),
)
# Offsets in a die's table and in each of its rows, as wasm/runtime/dice.wat lays them out.
_DIE_TABLE = {"rowBytes": 16, "rows": 48, "isRerolled": 1, "score": 16}


def referee_page(prepared: PreparedEncounter, edition: Edition, with_sheets: bool) -> str:
    rules = _Description(prepared, with_sheets).whole() | {"edition": asdict(edition)}
    # A fight under way is kept as its answers, which mean nothing to any other build.
    rules["build"] = _checksum(json.dumps(rules))
    rules["given"] = _sheets_and_scene(prepared) if with_sheets else None
    script = "\n".join(map(script_called, _SCRIPTS))
    values = {"rules": rules, "script": script, "script_hash": _checksum(script)}
    return rendered(__package__, "index.html", edition=edition, **values)


def script_called(name: str) -> str:
    return (files("tablelaw.publish") / "scripts" / f"{name}.js").read_text("utf-8")


def _checksum(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _sheets_and_scene(prepared: PreparedEncounter) -> Json:
    encounter, vocabulary = prepared.encounter, prepared.vocabulary
    scene = {it: encounter.facts[it] for it in prepared.program.fields_in("scene")}
    return {
        "sides": vocabulary.sides,
        "sheets": [typed_sheet(character, encounter) for character in encounter.characters],
        "scene": typed_values(scene, vocabulary),
    }


class _Description:
    def __init__(self, prepared: PreparedEncounter, with_sheets: bool) -> None:
        self._encounter, self._terms = prepared.encounter, Terms(prepared)
        self._with_sheets, program = with_sheets, prepared.program
        # The tactics that an encounter writes out are as secret as its sheets.
        self._program = (
            program if with_sheets else program_for(program.ruleset, program.house_rules)
        )
        self._numbers = {it: number for number, it in enumerate(_wanted(self._program))}
        self._module, self._binary = _compiled(self._program, list(self._numbers))
        self._fields = FieldDescriber(self._program, self._terms, self._module.layout)
        self._steps = StepDescriber(self._program, self._fields)

    def whole(self) -> Json:
        program, layout, fields = self._program, self._module.layout, self._fields
        return {
            "module": base64.b64encode(zlib.compress(self._binary, 9)).decode(),
            "memory": self._memory(),
            "words": {word: program.vocabulary.words[word] for word in program.vocabulary.words},
            "catalogues": {
                name: fields.catalogue(it) for name, it in program.vocabulary.catalogues.items()
            },
            "settings": fields.fields(program.fields_in("settings"), layout.fight),
            "settingsInForce": self._settings(),
            "scene": fields.fields(program.fields_in("scene"), layout.fight),
            "sheet": fields.fields(program.fields_in("sheet"), layout.character),
            "state": [self._state(it) for it in program.fields_in("state") if it.name != "side"],
            "tactics": self._tactics(),
            "actions": [self._action(it) for it in program.actions.values()],
            "steps": [self._steps.step(it) for it in self._module.spoken_steps],
            "faults": [_fault(it) for it in self._module.faults],
            **self._fight(),
            "limits": {
                "number": limits.WHOLE_NUMBER,
                "characters": limits.CHARACTERS,
                "name": limits.NAME_CHARACTERS,
            },
        }

    def _settings(self) -> dict[str, str]:
        """One that names a character or a side would give away who is in the encounter."""
        facts, settings = self._encounter.facts, self._encounter.program.fields_in("settings")
        secret = () if self._with_sheets else (CHARACTER, SIDE)
        values = {it: facts[it] for it in settings if it.type not in secret}
        return typed_values(values, self._encounter.vocabulary)

    def _tactics(self) -> Json:
        """They decide each usual answer. No form shows them, and no card can set them."""
        fields = [it for it in self._program.tactics.fields if it.section == "sheet"]
        by_name = []
        for character in self._encounter.characters if self._with_sheets else ():
            own = {it: character.given[it] for it in fields if it in character.given}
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
        fight, number = self._program.fight, self._numbers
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
                {
                    "when": number[check.when],
                    "text": self._steps.template(check.message),
                    "values": [number[it] for it in formulas_in(check.message)],
                    "refuses": check.severity == "error",
                }
                for check in self._program.checks
            ],
        }

    def _state(self, field: Field) -> Json:
        described = self._fields.field(field, self._module.layout.character)
        return described | {"lasts": field in self._program.lasting_state}

    def _action(self, action: Routine) -> Json:
        return {
            "name": action.name,
            "label": capitalised(self._terms.label(action)),
            "targets": action.targets,
            "canTarget": action.can_target and self._numbers[action.can_target],
            "wholeSides": action.whole_sides,
            "offered": action.offered and self._numbers[action.offered],
            "options": self._fields.fields(action.options, self._module.layout.options),
        }


def _wanted(program: Program) -> list[Formula]:
    """The formulas whose values the scripts can ask for."""
    fight = program.fight
    wanted = (
        (fight.clock.now, fight.out, fight.side, *fight.fates.values()),
        fight.health and (fight.health.left, fight.health.full),
        fight.position and fight.position.at,
        *((action.offered, action.can_target) for action in program.actions.values()),
        *((check.when, check.message) for check in program.checks),
    )
    return list(dict.fromkeys(formulas_in(wanted)))


def _compiled(program: Program, formulas: list[Formula]) -> tuple[ModuleText, bytes]:
    try:
        return referee_module(program, formulas)
    except (TooLargeToCompileError, RecursionError):
        message = "These rules are too large to compile, so there can be no referee for them."
        raise error(program.ruleset.root.place, message) from None


def _fault(fault: PossibleFault) -> str:
    """With only the name of the file, since its folders are the GM's own business."""
    return f"{fault.message} ({PurePath(fault.place.source.name).name}, line {fault.place.line})"
