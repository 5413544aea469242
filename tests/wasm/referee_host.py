"""A whole host for a referee, which knows its memory only from the JSON description."""

import json
import struct
from fractions import Fraction

import wasmtime

from tablelaw.program.steps import Refuse
from tablelaw.wasm.instances import engine
from tablelaw.wasm.referee import referee_module

_FORMATS = {"whole": "<q", "decimal": "<qq"}


class RefusedError(Exception):
    pass


class Referee:
    """`throws` gives each face from 1. `answer(referee, step, slots)` gives a reply, or None."""

    def __init__(self, encounter, throws, answer=lambda *_: None):
        program = encounter.program
        self.names, self.throws, self.answer = encounter.vocabulary, throws, answer
        self.built = referee_module(program, [program.fight.out, program.fight.clock.now])
        self.about = json.loads(json.dumps(self.built.description))
        self.log, self.scores = [], []
        self.store = wasmtime.Store(engine())
        module = wasmtime.Module(engine(), self.built.binary)
        imports = [
            wasmtime.Func(self.store, it.type, getattr(self, it.name)) for it in module.imports
        ]
        self.exports = wasmtime.Instance(self.store, module, imports).exports(self.store)
        self.memory = self.exports["memory"].get_buffer_ptr(self.store)
        self._write_encounter(encounter)
        self.exports["prepare"](self.store, len(encounter.characters), len(self.names.sides))

    def play(self):
        while not self.read(self.about["fight"] + self.about["ending"], "word"):
            self.exports["advance"](self.store)
        return self.about["endings"][self.read(self.about["fight"] + self.about["ending"], "word")]

    def value(self, number, who=0):
        self.exports["value"](self.store, number, self.address(who))
        return self.read(self.about["slots"], self.about["formulas"][number])

    def state_of(self, who):
        fields = [it for it in self.about["character_fields"] if it["section"] == "state"]
        return {it["name"]: self.read(self.address(who) + it["at"], it["type"]) for it in fields}

    # Memory

    def address(self, who):
        return who if who < 0 else self.about["characters"] + who * self.about["character_bytes"]

    def read(self, address, kind):
        value, *bottom = struct.unpack_from(_FORMATS.get(kind, "<i"), self.memory, address)
        if kind == "character" and value >= 0:
            return (value - self.about["characters"]) // self.about["character_bytes"]
        return Fraction(value, bottom[0] or 1) if bottom else value

    def write(self, address, kind, value):
        value = self.address(value) if kind == "character" else value
        parts = Fraction(value).as_integer_ratio() if kind == "decimal" else [value]
        struct.pack_into(_FORMATS.get(kind, "<i"), self.memory, address, *parts)

    def write_fields(self, record, fields, values):
        for field in fields:
            if field["name"] in values:
                self.write(record + field["at"], field["type"], values[field["name"]])
                if "given" in field:
                    self.write(record + field["given"], "yes_no", True)

    def _write_encounter(self, encounter):
        about, free = self.about, self.about["free"]
        self.write_fields(about["fight"], about["fight_fields"], _by_name(encounter.facts))
        for name, catalogue in about["catalogues"].items():
            self.write(about["fight"] + catalogue["address"], "address", free)
            for row in self.names.catalogues[name].rows:
                self.write_fields(free, catalogue["fields"], _by_name(row))
                free += catalogue["bytes"]
        for fields in about["option_fields"].values():
            self.write_fields(about["options"], fields, _by_name(encounter.options))
        sheets = [it for it in about["character_fields"] if it["section"] != "built_in"]
        built_in = [it for it in about["character_fields"] if it["section"] == "built_in"]
        for who, it in enumerate(encounter.characters):
            self.write_fields(self.address(who), sheets, _by_name(it.given))
            own = {"side": it.side, "list_position": who + 1, "group": it.group}
            self.write_fields(self.address(who), built_in, own)

    def _slots(self, number):
        kinds, size = self.about["steps"][number]["slots"], self.about["slot_bytes"]
        return [self.read(self.about["slots"] + size * at, it) for at, it in enumerate(kinds)]

    # What the module calls

    def say(self, number):
        step, values = self.built.steps[number], iter(self._slots(number))
        template = step.reason if isinstance(step, Refuse) else step.text
        parts = (
            it if isinstance(it, str) else self.names.text(next(values), it.type) for it in template
        )
        self.log.append("".join(parts))

    def ask(self, number):
        step = self.about["steps"][number]
        if (reply := self.answer(self, step, self._slots(number))) is None:
            return 0
        for at, (kind, value) in enumerate(zip(step["reply"], reply, strict=True)):
            self.write(self.about["reply"] + self.about["slot_bytes"] * at, kind, value)
        return self.about["reply"]

    def side(self, sides, _handful):
        return self.throws(sides) - 1

    def rolled(self, _number):
        self.scores.append(self.read(self.about["slots"], "whole"))

    def fault(self, number):
        raise RefusedError(self.about["faults"][number])


def _by_name(values):
    return {field.name: value for field, value in values.items()}
