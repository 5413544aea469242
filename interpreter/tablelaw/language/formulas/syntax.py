"""A formula as it was written, before its names mean anything."""

from __future__ import annotations

from fractions import Fraction
from typing import Protocol, TypeAlias

from tablelaw.faults import Place
from tablelaw.immutable import immutable


class Located(Protocol):
    """Text that can say where each of its characters stands in a file."""

    @property
    def text(self) -> str: ...

    def place_at(self, offset: int) -> Place: ...


@immutable
class SyntaxNode:
    offset: int
    levels: int


@immutable
class Number(SyntaxNode):
    value: Fraction
    text: str


@immutable
class Name(SyntaxNode):
    name: str


@immutable
class Member(SyntaxNode):
    owner: Syntax
    field: Name


@immutable
class MemberNamedBy(SyntaxNode):
    owner: Syntax
    word: Syntax


@immutable
class Prefix(SyntaxNode):
    operator: str
    operand: Syntax


@immutable
class Chain(SyntaxNode):
    """Operands of one precedence side by side, so that a long sum is wide and not deep."""

    operands: tuple[Syntax, ...]
    operators: tuple[Name, ...]


@immutable
class IfThenElse(SyntaxNode):
    test: Syntax
    then: Syntax
    otherwise: Syntax


@immutable
class FunctionCall(SyntaxNode):
    function: str
    arguments: tuple[Syntax, ...]
    owner: Syntax | None = None


@immutable
class NumberRange(SyntaxNode):
    """Only ever the group of a `GroupCall`."""

    first: Syntax
    joining_word: Name
    last: Syntax


@immutable
class GroupCall(SyntaxNode):
    function: str
    value: Syntax | None
    each: Name
    group: Syntax | NumberRange
    where: Syntax | None


Syntax: TypeAlias = (
    Number | Name | Member | MemberNamedBy | Prefix | Chain | IfThenElse | FunctionCall | GroupCall
)
