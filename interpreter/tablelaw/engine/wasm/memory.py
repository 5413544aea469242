"""Reading and writing a module's memory, in the interpreter's values and answers."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, assert_never

import numpy as np
import wasmtime
from numpy.typing import NDArray

from tablelaw import limits
from tablelaw.columns import Column
from tablelaw.engine.dice.pools import ThrownDie
from tablelaw.engine.run.answers import ActionAnswer, Answer, AskingStep, ChoiceAnswer
from tablelaw.engine.run.context import Budget
from tablelaw.engine.run.fight import Checkpoint
from tablelaw.engine.run.state import ENDING, WINNER, Cell, field_of, settled
from tablelaw.engine.wasm.compiler.layout import (
    LISTED_THROWS,
    OWN_DICE,
    PAGE_BYTES,
    SLOT_BYTES,
    STARTS_BYTES,
    STEPS_RUN,
    TURNS_PLAYED,
    DiceStream,
    Layout,
    RowsOf,
    Slot,
)
from tablelaw.engine.wasm.compiler.questions import UNSAID
from tablelaw.engine.wasm.compiler.text import kind_of
from tablelaw.engine.wasm.generator import number_for, stream_starts
from tablelaw.engine.wasm.scenario import GivenAnswers, Scenario, Starts
from tablelaw.faults import TablelawError
from tablelaw.language.formulas.tree import Value, Variable
from tablelaw.language.formulas.types import CHARACTER, NOBODY, WHOLE, Type
from tablelaw.language.program.fields import Field
from tablelaw.language.program.steps import Act, Choose, Roll

_ANSWER_WORDS = 5


class ModuleMemory:
    """Writing a fraction that needs more than 64 bits raises OverflowError."""

    def __init__(self, store: wasmtime.Store, memory: wasmtime.Memory, layout: Layout) -> None:
        self.layout = layout
        self.regions = layout.regions()
        self._store = store
        self._memory = memory
        self._free = self.regions["free"]
        self.bytes = self._whole()

    def numbers(self, address: int, count: int) -> NDArray[np.int64]:
        return np.ndarray(count, "<i8", self.bytes, address)

    def allot(self, size: int) -> int:
        """The address of that many bytes of zeros, which last until the next encounter."""
        address = self._free
        self._free = self._free + -(-size // 8) * 8
        if self._free > len(self.bytes):
            self._memory.grow(self._store, (self._free - len(self.bytes)) // PAGE_BYTES + 1)
            self.bytes = self._whole()
        self.bytes[address : self._free] = 0
        return address

    def write(
        self, record: int, slot: Slot, values: Column, of: Type | None = None, stride: int = 0
    ) -> None:
        """One value, or one for each record of a row of them."""
        values = np.atleast_1d(values)
        if of is CHARACTER:
            values = np.where(values == NOBODY, NOBODY, self.address_of(values))
        if slot.kind != "v128":
            self._slots(record, slot, len(values), stride)[:] = values
            return
        ratios = [Fraction(value).as_integer_ratio() for value in values.tolist()]
        for half, numbers in enumerate(zip(*ratios, strict=True)):
            self._slots(record + 8 * half, slot, len(values), stride)[:] = numbers

    def read(self, record: int, slot: Slot, of: Type | None = None) -> Value:
        number: int = self._slots(record, slot, 1, 0).item()
        if slot.kind == "v128":
            return Fraction(number, self._slots(record + 8, slot, 1, 0).item())
        return int(self.character_at(number)) if of is CHARACTER else number

    def address_of(self, who: Column) -> Column:
        return self.regions["characters"] + who * self.layout.character.size

    def character_at(self, address: Column) -> Column:
        return np.maximum(
            (address - self.regions["characters"]) // self.layout.character.size, NOBODY
        )

    def write_options(self, record: int, options: Mapping[Field, Value]) -> None:
        slots = self.layout.options.slots
        for option, value in options.items():
            if option in slots:
                self.write(record, slots[option.is_given], 1)
                self.write(record, slots[option], value, option.type)

    def write_start(self, start: Checkpoint, more: Mapping[Hashable, int]) -> None:
        """A whole encounter, with the fight as it stands and `more` in the fight's own record."""
        prepared = start.prepared
        fight = self.regions["fight"]
        size = self.layout.character.size
        self._free = self.regions["free"]
        self.bytes[self.regions["options"] : self.address_of(prepared.size)] = 0
        known: dict[Hashable, Column] = {
            TURNS_PLAYED: start.turns_played,
            STEPS_RUN: start.steps_run,
            **more,
        }
        for key, slot in self.layout.fight.slots.items():
            if isinstance(key, RowsOf):
                self.write(fight, slot, self._catalogue(key.catalogue, start))
            elif key in start.cells or key in known:
                self.write(fight, slot, start.cells.get(key, known.get(key)), _type_of(key))
            elif isinstance(key, Field):
                self.write(fight, slot, prepared.sheets.fact(key), key.type)
        for key, slot in self.layout.character.slots.items():
            if isinstance(key, DiceStream):
                nobody, *everyone = stream_starts(key.roll, prepared.vocabulary.characters)
                self.write(self.regions["nobody"], slot, nobody)
                self.write(self.address_of(0), slot, everyone, stride=size)
            elif key in start.cells:
                self.write(self.address_of(0), slot, start.cells[key], _type_of(key), size)
            elif isinstance(key, Variable):
                self.write(self.address_of(0), slot, prepared.sheets.traits(key), key.type, size)

    def write_starts(self, starts: Starts, characters: int) -> int:
        """Copies of the encounter's own start, each changed. Says how many there was room for."""
        fight = self.regions["fight"]
        first = self.regions["starts"]
        size = self.address_of(characters) - fight
        count: int = min(len(starts.dice), STARTS_BYTES // size)
        if not count:
            return 0
        copies = self.bytes[first : first + count * size].reshape(count, size)
        copies[:] = self.bytes[self.regions["saved"] :][:size]
        self.write(first, self.layout.fight.slots[OWN_DICE], starts.dice[:count], stride=size)
        slots = self.layout.character.slots
        for (field, who), column in starts.given.items():
            record = first + self.address_of(who) - fight
            for cell in {field, settled(field)} & slots.keys():
                self.write(record, slots[cell], column[:count], field.type, size)
            if field.is_given in slots:
                self.write(record, slots[field.is_given], np.ones(count), stride=size)
        return count

    def list_throws(self, fractions: Column) -> None:
        first = self.allot(8 * len(fractions))
        self.numbers(first, len(fractions))[:] = fractions.astype("<f8").view("<i8")
        self.write(LISTED_THROWS, Slot(0, "i32"), [first, self._free], stride=4)

    def read_cells(self, start: Checkpoint) -> dict[Cell, Column]:
        """The state that the last fight from this start ended in."""
        cells: dict[Cell, Column] = dict(start.cells)
        everyone = list(map(self.address_of, range(start.prepared.size)))
        for layout, records in (
            (self.layout.fight, [self.regions["fight"]]),
            (self.layout.character, everyone),
        ):
            for key, slot in layout.slots.items():
                if key in cells or key in (ENDING, WINNER):
                    values = [self.read(record, slot, _type_of(key)) for record in records]
                    cells[key] = np.array(values, cells[key].dtype if key in cells else np.int64)
        return cells

    def _catalogue(self, name: str, start: Checkpoint) -> int:
        row = self.layout.catalogues[name]
        rows = start.prepared.vocabulary.catalogues[name].rows
        address = self.allot(row.size * len(rows))
        for column, slot in row.slots.items():
            assert isinstance(column, Field)
            self.write(address, slot, start.prepared.sheets.traits(column), column.type, row.size)
        return address

    def _slots(self, record: int, slot: Slot, count: int, stride: int) -> NDArray[Any]:
        kind = "<i4" if slot.kind == "i32" else "<i8"
        return np.ndarray(count, kind, self.bytes, record + slot.offset, (stride,))

    def _whole(self) -> NDArray[np.uint8]:
        return np.frombuffer(memoryview(self._memory.get_buffer_ptr(self._store)), np.uint8)


def _type_of(cell: Hashable) -> Type | None:
    field = field_of(cell)
    return field.type if field and cell in (field, settled(field)) else None


class Replies:
    """`runtime/answers.wat` describes the list of answers, and `runtime/dice.wat` a hand."""

    def __init__(self, scenario: Scenario, memory: ModuleMemory) -> None:
        self._prepared = scenario.prepared
        self._memory = memory
        self.answers = GivenAnswers(scenario)
        self.address = memory.allot(8 * _ANSWER_WORDS * len(scenario.answers))
        for index, (key, answer, actor, _) in enumerate(scenario.answers):
            own = self.address + 8 * _ANSWER_WORDS * index
            memory.write(own, Slot(0, "i64"), number_for(str(key)))
            memory.write(own, Slot(16, "i32"), NOBODY if actor is None else actor, CHARACTER)
            memory.write(own, Slot(20, "i32"), answer is None)

    def forget_uses(self) -> None:
        self._words()[:, 3:] = 0

    def used(self) -> Counter[int]:
        return +Counter(dict(enumerate(self._words()[:, 4].tolist())))

    def read(self, step: AskingStep, number: int) -> int:
        """The address of the reply, or 0 if it is no good, which the interpreter will explain."""
        given = self.answers.given[number]
        answer = given.answer
        assert answer is not None
        try:
            values = self._values(step, answer, given.if_allowed)
            address = self._memory.allot(SLOT_BYTES * (1 + len(values)))
            for index, (value, of_type) in enumerate(values, start=1):
                self._memory.write(
                    address, Slot(SLOT_BYTES * index, kind_of(of_type)), value, of_type
                )
        except (TablelawError, OverflowError):
            return 0
        return address

    def _words(self) -> NDArray[np.int64]:
        words = self._memory.numbers(self.address, _ANSWER_WORDS * len(self.answers.given))
        return words.reshape(-1, _ANSWER_WORDS)

    def _values(
        self, step: AskingStep, answer: Answer, if_allowed: bool
    ) -> list[tuple[Value, Type]]:
        match step:
            case Roll():
                return [(number, WHOLE) for number in self._rolled(step, answer)]
            case Choose(answer=variable):
                assert isinstance(answer, ChoiceAnswer)
                chosen = answer.located(answer.answer)
                return [(self._prepared.vocabulary.read(chosen, variable.type, ""), variable.type)]
            case Act():
                assert isinstance(answer, ActionAnswer)
                return [(number, WHOLE) for number in (*self._decided(answer), if_allowed)]
            case _:
                assert_never(step)

    def _rolled(self, step: Roll, answer: Answer) -> list[int]:
        types: list[Type] = []
        for handful in step.handfuls:
            types += [WHOLE, WHOLE, *(each.type for each in handful.die.inputs.values())]
        values = (
            self._memory.read(self._memory.regions["slots"], Slot(SLOT_BYTES * at, kind_of(of)), of)
            for at, of in enumerate([*types, WHOLE])
        )
        bag = self._prepared.dice
        pool = bag.pool(step, values, Budget(limits.steps_in_a_turn(self._prepared.size)))
        rolled = self.answers.rolled(answer, pool, bag.distributions)
        score, *counts = rolled.outcome
        if not step.name.hand:
            return [score, 1, *counts]
        if rolled.kept is None:
            raise TablelawError
        return [score, 1, *counts, self._hand(rolled.kept)]

    def _hand(self, kept: Sequence[ThrownDie]) -> int:
        memory = self._memory
        entries = [len(kept)]
        for numbers in sorted((die.numbers for die in kept), key=sum, reverse=True):
            die = memory.allot(8 * (1 + len(numbers)))
            start = die + 8
            end = die + 8 * (1 + len(numbers))
            memory.numbers(die, 1 + len(numbers))[:] = [start | end << 32, *numbers]
            entries += [sum(numbers), 0, die]
        hand = memory.allot(8 * len(entries))
        memory.numbers(hand, len(entries))[:] = entries
        return hand

    def _decided(self, decision: ActionAnswer) -> list[int]:
        encounter = self._prepared.encounter
        actions = self._prepared.program.actions
        word = UNSAID
        target = UNSAID
        options = dict[Field, Value]()
        if action := decision.action_in(self._prepared.program):
            word = encounter.vocabulary.words[action.name]
            options = decision.options_for(action, encounter)
        for usual in () if decision.action else actions.values():
            with suppress(TablelawError):  # The options are for whichever action has them.
                options |= decision.options_for(usual, encounter)
        if (named := decision.target_in(encounter)) is not None:
            target = self._memory.address_of(named)
        record = self._memory.allot(self._memory.layout.options.size)
        self._memory.write_options(record, options)
        return [word, target, record]
