"""Reading and writing a module's memory, in the interpreter's values."""

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
import wasmtime
from numpy.typing import NDArray

from tablelaw.columns import Column
from tablelaw.formulas.tree import Value, Variable
from tablelaw.formulas.types import CHARACTER, NOBODY, Type
from tablelaw.program.fields import Field
from tablelaw.run.fight import Checkpoint
from tablelaw.run.state import ENDING, WINNER, Cell, settled
from tablelaw.wasm.compiler.layout import (
    LISTED_THROWS,
    PAGE_BYTES,
    STEPS_RUN,
    TURNS_PLAYED,
    DiceStream,
    IsGiven,
    Layout,
    RowsOf,
    Slot,
)
from tablelaw.wasm.generator import stream_starts


class ModuleMemory:
    """Writing a fraction that needs more than 64 bits raises OverflowError."""

    def __init__(self, store: wasmtime.Store, memory: wasmtime.Memory, layout: Layout) -> None:
        self.layout, self.regions = layout, layout.regions()
        self._store, self._memory = store, memory
        self._free = self.regions["free"]
        self.bytes = self._whole()

    def numbers(self, address: int, count: int) -> NDArray[np.int64]:
        return np.ndarray(count, "<i8", self.bytes, address)

    def allot(self, size: int) -> int:
        """The address of that many bytes of zeros, which last until the next encounter."""
        address, self._free = self._free, self._free + -(-size // 8) * 8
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
                self.write(record, slots[IsGiven(option)], 1)
                self.write(record, slots[option], value, option.type)

    def write_start(self, start: Checkpoint, more: Mapping[Hashable, int]) -> None:
        """A whole encounter, with the fight as it stands and `more` in the fight's own record."""
        prepared, fight, size = start.prepared, self.regions["fight"], self.layout.character.size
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
        row, rows = self.layout.catalogues[name], start.prepared.vocabulary.catalogues[name].rows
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
    """The cell for what a field will settle to is a pair that starts with the field."""
    field = cell[0] if isinstance(cell, Sequence) else cell
    return field.type if isinstance(field, Field) and cell in (field, settled(field)) else None
