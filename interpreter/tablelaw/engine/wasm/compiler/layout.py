"""Where everything stands in the module's memory.

A character is the address of their record, and nobody is -1. That lies outside the memory, so
reading a field of nobody traps with no test at all.
"""

import struct
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from tablelaw import limits
from tablelaw.engine.wasm.compiler.text import Code, Kind, i32

STOP_FLAG = 0
"""The address at which the host writes -1, from any thread, to end a run."""
FIGHT_UNDER_WAY = 8
"""The address of its number, which tells the host where a trap came."""
LISTED_THROWS = 16
"""The addresses of the next of them and of their end, or zeros for the fight's own dice."""
SLOT_BYTES = 16
"""For each value that passes between the module and its host."""
PAGE_BYTES = 65_536
ROWS_BYTES = 2 << 20
STARTS_BYTES = 1 << 20

FIGHT = "(global.get $fight)"
FIRST_CHARACTER = "(global.get $characters)"
CHARACTER_BYTES = "(global.get $character_bytes)"

# The keys of some slots of the fight's own record.
TURNS_PLAYED = "turns played"
STEPS_RUN = "steps run"
DICE_THROWN = "dice thrown"
OWN_DICE = "number of the fight whose dice it throws"
MOVE = ("actor of the move", "target of the move")

_BYTES: dict[Kind, int] = {"i32": 4, "i64": 8, "v128": 16}
_CACHE_LINE = 64


class Slot(NamedTuple):
    offset: int
    kind: Kind

    def load(self, record: Code) -> Code:
        return f"({self.kind}.load offset={self.offset} {record})"

    def store(self, record: Code, value: Code) -> Code:
        return f"({self.kind}.store offset={self.offset} {record} {value})"

    def add(self, record: Code, value: Code) -> Code:
        return self.store(record, f"({self.kind}.add {self.load(record)} {value})")


class RowsOf(NamedTuple):
    """The key of the address of a catalogue's rows."""

    catalogue: str


class DiceStream(NamedTuple):
    """The key of where one character has got to in their dice for one roll."""

    roll: str


@dataclass
class RecordLayout:
    """A slot is made when the code first asks for it."""

    slots: dict[Hashable, Slot] = field(default_factory=dict)
    _used: int = 0

    def slot(self, key: Hashable, kind: Kind) -> Slot:
        if key not in self.slots:
            self.slots[key] = Slot(_rounded_up(self._used, min(8, _BYTES[kind])), kind)
            self._used = self.slots[key].offset + _BYTES[kind]
        return self.slots[key]

    @property
    def size(self) -> int:
        return _rounded_up(max(1, self._used), 8)


@dataclass
class Layout:
    fight: RecordLayout = field(default_factory=RecordLayout)
    character: RecordLayout = field(default_factory=RecordLayout)
    options: RecordLayout = field(default_factory=RecordLayout)
    catalogues: dict[str, RecordLayout] = field(default_factory=dict)
    constants: bytearray = field(default_factory=lambda: bytearray(24))
    """From address 0. The stop flag, the fight's number and the listed throws come first."""
    most_slots: int = 3
    counters: int = 0
    _arrays: dict[bytes, int] = field(default_factory=dict)

    def array(self, numbers: Iterable[int]) -> int:
        """The address of these numbers, each an i64."""
        packed = b"".join(struct.pack("<q", number) for number in numbers)
        if packed not in self._arrays:
            self._arrays[packed] = len(self.constants)
            self.constants += packed
        return self._arrays[packed]

    def passed(self, index: int, kind: Kind) -> Slot:
        """One of the values that go to the host, or come back from it."""
        self.most_slots = max(self.most_slots, index + 1)
        return Slot(index * SLOT_BYTES, kind)

    def regions(self) -> dict[str, int]:
        """The address of each. The code knows them as globals of the same names."""
        fighters = self.character.size * limits.CHARACTERS
        sizes = {
            "constants": len(self.constants),
            "counters": 8 * self.counters,
            "slots": SLOT_BYTES * self.most_slots,
            "reply": SLOT_BYTES * self.most_slots,
            "options": self.options.size,
            "directory": 4096,
            # These three are the whole state of a fight, and `saved` is a copy of how it starts.
            "fight": self.fight.size,
            "nobody": self.character.size,
            "characters": fighters,
            "saved": self.fight.size + self.character.size + fighters + 3 * _CACHE_LINE,
            "tables": 4 << 20,
            "spare_table": 1 << 20,
            "hands": 4 << 20,
            "lists": 2 << 20,
            "rows": ROWS_BYTES,
            "starts": STARTS_BYTES,
            "free": 0,
        }
        addresses = {}
        address = 0
        for name, size in sizes.items():
            addresses[name] = address
            address = _rounded_up(address + size, _CACHE_LINE)
        return addresses


def character_at(index: int) -> Code:
    return f"(i32.add {FIRST_CHARACTER} (i32.mul {CHARACTER_BYTES} {i32(index)}))"


def _rounded_up(size: int, unit: int) -> int:
    return -(-size // unit) * unit
