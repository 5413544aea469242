"""A formula as it was written, before its names mean anything."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Protocol

from tablelaw.faults import Place


class Located(Protocol):
    """Text that can say where each of its characters stands in a file."""

    @property
    def text(self) -> str: ...

    def place_at(self, offset: int) -> Place: ...


@dataclass(frozen=True)
class Syntax:
    offset: int
    levels: int


@dataclass(frozen=True)
class Number(Syntax):
    value: Fraction
    text: str


@dataclass(frozen=True)
class Name(Syntax):
    name: str


@dataclass(frozen=True)
class Member(Syntax):
    owner: Syntax
    field: Name


@dataclass(frozen=True)
class MemberNamedBy(Syntax):
    owner: Syntax
    word: Syntax


@dataclass(frozen=True)
class Prefix(Syntax):
    operator: str
    operand: Syntax


@dataclass(frozen=True)
class Chain(Syntax):
    """Operands of one precedence side by side, so that a long sum is wide and not deep."""

    operands: tuple[Syntax, ...]
    operators: tuple[Name, ...]


@dataclass(frozen=True)
class Conditional(Syntax):
    test: Syntax
    then: Syntax
    otherwise: Syntax


@dataclass(frozen=True)
class Call(Syntax):
    function: str
    arguments: tuple[Syntax, ...]


@dataclass(frozen=True)
class OverGroup(Syntax):
    function: str
    value: Syntax | None
    each: Name
    group: Syntax
    where: Syntax | None
