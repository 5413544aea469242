"""A formula as it was written, before its names mean anything."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Protocol, TypeAlias

from tablelaw.faults import Place


class Located(Protocol):
    """Text that can say where each of its characters stands in a file."""

    @property
    def text(self) -> str: ...

    def place_at(self, offset: int) -> Place: ...


@dataclass(frozen=True)
class SyntaxNode:
    offset: int
    levels: int


@dataclass(frozen=True)
class Number(SyntaxNode):
    value: Fraction
    text: str


@dataclass(frozen=True)
class Name(SyntaxNode):
    name: str


@dataclass(frozen=True)
class Member(SyntaxNode):
    owner: Syntax
    field: Name


@dataclass(frozen=True)
class MemberNamedBy(SyntaxNode):
    owner: Syntax
    word: Syntax


@dataclass(frozen=True)
class Prefix(SyntaxNode):
    operator: str
    operand: Syntax


@dataclass(frozen=True)
class Chain(SyntaxNode):
    """Operands of one precedence side by side, so that a long sum is wide and not deep."""

    operands: tuple[Syntax, ...]
    operators: tuple[Name, ...]


@dataclass(frozen=True)
class IfThenElse(SyntaxNode):
    test: Syntax
    then: Syntax
    otherwise: Syntax


@dataclass(frozen=True)
class FunctionCall(SyntaxNode):
    function: str
    arguments: tuple[Syntax, ...]
    owner: Syntax | None = None


@dataclass(frozen=True)
class NumberRange(SyntaxNode):
    """Only ever the group of a `GroupCall`."""

    first: Syntax
    joining_word: Name
    last: Syntax


@dataclass(frozen=True)
class GroupCall(SyntaxNode):
    function: str
    value: Syntax | None
    each: Name
    group: Syntax | NumberRange
    where: Syntax | None


Syntax: TypeAlias = (
    Number | Name | Member | MemberNamedBy | Prefix | Chain | IfThenElse | FunctionCall | GroupCall
)
