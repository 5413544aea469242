"""What the checker must be told about the names around a formula."""

from collections.abc import Iterable
from typing import Protocol

from tablelaw.faults import Place
from tablelaw.formulas.tree import Constant, Formula, Table, Variable
from tablelaw.formulas.types import Type
from tablelaw.names import Names


class Environment(Protocol):
    def value(self, name: str, place: Place) -> Formula | None:
        """What a bare name stands for."""

    def word(self, name: str, place: Place, wanted: Type | None) -> Constant | None:
        """A declared word or catalogue entry: of the wanted type, or else of any."""

    def member(self, owner: Formula, name: str, place: Place) -> Formula | None:
        """A character's field or named formula, or a catalogue entry's column."""

    def parameters(self, name: str) -> tuple[str, ...] | None:
        """The names of the values that a named formula takes, if one of this name takes any."""

    def call(
        self, name: str, owner: Formula | None, arguments: tuple[Formula, ...], place: Place
    ) -> Formula:
        """Such a formula, checked for these values."""

    def table(self, name: str) -> Table | None: ...

    def roll(self, name: str, faces: range | str | None, place: Place) -> Variable:
        """What holds a roll's score, or its count of a range of numbers or of a symbol."""

    def hand(self, name: str, place: Place) -> Variable:
        """What holds a roll's kept dice."""

    def symbols(self) -> Names[str]:
        """Those on the faces of the declared dice."""

    def expand(self, parts: int, place: Place) -> None:
        """Counts the parts that a few words stand for, and refuses too many."""

    def unknown_value(self, name: str, wanted: Type | None) -> str:
        """The message for a bare name that stands for nothing."""

    def member_names(self, owner: Type) -> Iterable[str]: ...

    def callable_names(self) -> Iterable[str]:
        """Tables, and named formulas that take values."""
