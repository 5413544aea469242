"""The rules as a module that any host can run, such as a page, with a description of it in JSON.

The host writes an encounter into a fresh instance, and calls `prepare(characters, sides)`, which
fills in each field that is not marked as given. Each `advance()` then plays the set-up or a turn.
`value(number, character)` puts the value of one of the extra formulas in slot 0.

The module calls these functions of the host, with the values that `steps` lists in its slots:

- `say(step)`, for a line of the log. After the reason for a `refuse`, it traps.
- `ask(step)` gives 0 to leave the matter to the dice or the default, or the address of a reply.
  A reply has a slot for each of the values that `steps` lists under `reply`.
- `side(sides, handful)` gives one throw of a die, from 0. The handful is -1 if nobody was asked.
- `rolled(step)`, with the score in slot 0.
- `fault(number)`, before it traps. A trap with no reason is a number or a roll that is too large.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, assert_never

import wasmtime

from tablelaw import limits
from tablelaw.formulas.tree import GROUP, LIST_POSITION, OWN_SIDE, Formula, Variable
from tablelaw.formulas.types import CHARACTER, WHOLE, YES_NO, Basic, Entry, Type, Words
from tablelaw.program.fields import Field
from tablelaw.program.model import Program
from tablelaw.program.steps import Act, Choose, Refuse, Roll, Say
from tablelaw.run.interpreter import ENDINGS
from tablelaw.run.state import ENDING, WINNER, settled
from tablelaw.wasm.compiler.entries import compile_program
from tablelaw.wasm.compiler.layout import SLOT_BYTES, IsGiven, RecordLayout, RowsOf
from tablelaw.wasm.compiler.module import Purpose, SpokenStep
from tablelaw.wasm.compiler.questions import UNSAID, asked_with, formulas_of, shown_with

_PREAMBLE_BYTES = 8


class RefereeModule(NamedTuple):
    binary: bytes
    description: dict[str, Any]
    steps: list[SpokenStep]
    """By the numbers that the module calls them."""


def referee_module(program: Program, formulas: Sequence[Formula] = ()) -> RefereeModule:
    """Raises TooLargeToCompileError for rules far larger than any real ones."""
    module, code = compile_program(program, Purpose(takes_answers=True, is_referee=True), formulas)
    layout, regions = module.layout, module.layout.regions()
    description = {
        **{name: regions[name] for name in ("fight", "characters", "options", "slots", "reply")},
        "free": regions["rows"],
        "slot_bytes": SLOT_BYTES,
        "character_bytes": layout.character.size,
        "option_bytes": layout.options.size,
        "most_characters": limits.CHARACTERS,
        "unsaid": UNSAID,
        "ending": layout.fight.slots[ENDING].offset,
        "winner": layout.fight.slots[WINNER].offset,
        "endings": ENDINGS,
        "words": dict(program.vocabulary.words.items()),
        "fight_fields": _fields(layout.fight),
        "character_fields": _fields(layout.character),
        "option_fields": {
            name: _fields(layout.options, action.options)
            for name, action in program.actions.items()
        },
        "catalogues": {
            name: {
                "address": layout.fight.slots[RowsOf(name)].offset,
                "bytes": row.size,
                "fields": _fields(row),
            }
            for name, row in layout.catalogues.items()
            if RowsOf(name) in layout.fight.slots
        },
        "formulas": [type_name(it.type) for it in formulas],
        "steps": [_step(it) for it in module.spoken_steps],
        "faults": [{"place": str(it.place), "message": it.message} for it in module.faults],
    }
    binary = _without_names(bytes(wasmtime.wat2wasm(code)))
    return RefereeModule(binary, description, list(module.spoken_steps))


def type_name(of: Type) -> str:
    """`whole` is an i64, `decimal` a top and a bottom of two more, and the rest are i32."""
    match of:
        case Words():
            return "word"
        case Entry(catalogue=name):
            return f"entry of {name}"
        case Basic():
            return "character" if of is Basic.NOBODY else of.name.lower()
        case _:
            assert_never(of)


def _fields(record: RecordLayout, only: Sequence[Field] | None = None) -> list[dict[str, Any]]:
    """A setting that no rule reads is left out. `given` and `pending` are offsets too."""
    found = []
    for key, slot in record.slots.items():
        if not isinstance(key, Variable) or (only is not None and key not in only):
            continue
        assert isinstance(key, Field) or key in (OWN_SIDE, LIST_POSITION, GROUP)
        section = key.section if isinstance(key, Field) else "built_in"
        own = {"name": key.name, "section": section, "type": type_name(key.type), "at": slot.offset}
        if given := record.slots.get(IsGiven(key)):
            own["given"] = given.offset
        if isinstance(key, Field) and key.deferred:
            own["pending"] = record.slots[settled(key)].offset
        found.append(own)
    return found


def _step(step: SpokenStep) -> dict[str, Any]:
    def types(formulas: Sequence[Formula]) -> list[str]:
        return [type_name(it.type) for it in formulas]

    character, whole, yes_no = map(type_name, (CHARACTER, WHOLE, YES_NO))
    match step:
        case Say(text=text) | Refuse(reason=text):
            kind = "say" if isinstance(step, Say) else "refuse"
            return {"kind": kind, "slots": types(formulas_of(text))}
        case Roll(name=name, handfuls=handfuls):
            # Who rolls and how many dice are kept. Then for each handful: dice, sides, the lowest
            # and highest score of a face, and whether it explodes. The reply is a score, a yes,
            # and zeros, so a roll that `reads_faces` should be thrown through `side`.
            each = [whole, whole, whole, whole, yes_no]
            return {
                "kind": "roll",
                "name": name.name,
                "reads_faces": name.reads_faces,
                "slots": [character, whole, *each * len(handfuls)],
                "reply": [type_name(it.type) for it in name.variables],
            }
        case Choose(name=name, answer=answer):
            # The verdict on the last reply (`unsaid` at first), the default, `asked_with` and
            # `shown_with`. The reply is an answer, and whether that is only being tested.
            about = types([*asked_with(step), *shown_with(step)])
            own = type_name(answer.type)
            return {
                "kind": "choose",
                "name": name,
                "slots": [yes_no, own, *about],
                "reply": [own, yes_no],
            }
        case Act():
            # The actor, and their usual action and target. The reply is an action and a target,
            # either of which may be `unsaid`, and the address of a record of options.
            return {
                "kind": "act",
                "slots": [character, "word", character],
                "reply": ["word", character, "address"],
            }
        case _:
            assert_never(step)


def _without_names(binary: bytes) -> bytes:
    """The names of functions and variables, which come last, are a third of the whole."""
    at = _PREAMBLE_BYTES
    while at < len(binary) and binary[at] != 0:
        size, shift, at = 0, 0, at + 1
        while True:
            size, shift, at = size | (binary[at] & 0x7F) << shift, shift + 7, at + 1
            if binary[at - 1] < 0x80:
                break
        at += size
    return binary[:at]
