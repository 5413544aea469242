"""A checked formula: every name is resolved and every part has a type.

Words, characters, sides and catalogue entries are all held as small whole numbers, so that a
value for many worlds at once is one array.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias, cast

from tablelaw.faults import Place
from tablelaw.immutable import immutable
from tablelaw.language.formulas.functions import Function, GroupFunction
from tablelaw.language.formulas.types import CHARACTER, SIDE, WHOLE, YES_NO, Type

Value: TypeAlias = int | bool | Fraction

ArithmeticOperator: TypeAlias = Literal["+", "-", "*", "/"]
ComparisonOperator: TypeAlias = Literal["==", "!=", "<", "<=", ">", ">="]


@dataclass(eq=False)
class Variable:
    """Anything that has a name and holds a value. Two of one name are still two variables."""

    name: str
    type: Type

    @property
    def depth(self) -> int:
        """How deep a formula may have to be worked out in order to read it."""
        return 0


SELF = Variable("self", CHARACTER)
"""The character whom a named formula is about."""
OWN_SIDE = Variable("side", SIDE)
LIST_POSITION = Variable("list_position", WHOLE)
GROUP = Variable("group", WHOLE)
"""The fields that every sheet has. Those whom one `count` made have the same group."""
LOOKS_AHEAD = Variable("pending", YES_NO)
"""Stands among a formula's `reads` when it asks for a pending value."""


@immutable
class Table:
    name: str
    about: str
    key_type: Type
    value_type: Type
    rows: tuple[tuple[int, Value], ...]
    """Sorted by key."""
    house_rules: tuple[str, ...]


@immutable
class Modifier:
    """What one condition or power does to a value."""

    title: str
    declared_at: Place
    """Where the condition or power is named."""
    verb: Literal["adds", "sets"]
    held: Formula
    value: Formula
    house_rules: tuple[str, ...]


@immutable
class NamedFormula:
    name: str
    about: str
    body: Formula
    house_rules: tuple[str, ...]
    parameters: tuple[Variable, ...] = ()
    overridden_by: str = ""
    """The house rule whose formula of the same name builds on this one."""
    modifiers: tuple[Modifier, ...] = ()
    """Those that `body` applies to `unmodified`."""
    unmodified: NamedFormula | None = None
    least: Formula | None = None
    """For a field with a `min`, below which no modifier that adds can take it."""
    contains: NamedFormula | None = None
    """For the size of a set of characters: whether a given one is in it."""
    is_membership: bool = False
    """It is what a set `contains`, and is written with `has`."""
    is_built_in: bool = False
    """Then its body is the language's own business, and no explanation goes into it."""
    phrase: str = ""
    """How players read a built-in one, with `{}` for each argument."""

    @property
    def as_written(self) -> NamedFormula:
        return self.unmodified.as_written if self.unmodified else self

    @property
    def is_about_a_character(self) -> bool:
        return SELF in self.body.reads

    @property
    def passes_on(self) -> Trait | State | Derived | None:
        """The field or formula that it merely repeats, to give house rules a place to change."""
        body = self.as_written.body
        if isinstance(body, Trait | State | Derived) and not self.house_rules:
            return body if len(body.parts) == 1 and is_variable(body.owner, SELF) else None
        return None


class Extent(NamedTuple):
    """Of a formula with every named formula written out."""

    size: int
    """The number of its parts."""
    depth: int
    """How many parts lie one inside another."""
    group_depth: int
    """How many groups do."""


@immutable
class FormulaNode:
    """What the members of `Formula` have in common."""

    type: Type
    place: Place

    @cached_property
    def parts(self) -> tuple[Formula, ...]:
        return tuple(formulas_in(getattr(self, name) for name in self.__dataclass_fields__))

    @cached_property
    def reads(self) -> frozenset[Variable]:
        """Every variable that the value depends on, through named formulas too."""
        found = frozenset[Variable]().union(*(part.reads for part in self.parts))
        match self:
            case Reference(variable=variable):
                return found | {variable}
            case Derived(formula=formula):
                return found | (formula.body.reads - {SELF, *formula.parameters})
            case Pending():
                return found | {LOOKS_AHEAD}
            case OverGroup(each=each):
                return found - {each}
        return found

    @cached_property
    def extent(self) -> Extent:
        parts = (*self.parts, self.formula.body) if isinstance(self, Derived) else self.parts
        size = group_depth = 0
        depth = self.variable.depth if isinstance(self, Trait) else 0
        for part in parts:
            size += part.extent.size
            depth = max(depth, part.extent.depth)
            group_depth = max(group_depth, part.extent.group_depth)
        return Extent(size + 1, depth + 1, group_depth + isinstance(self, OverGroup))


def formulas_in(values: Iterable[object]) -> Iterator[Formula]:
    for value in values:
        if isinstance(value, FormulaNode):
            yield cast("Formula", value)
        elif isinstance(value, tuple):
            yield from formulas_in(value)


@immutable
class Constant(FormulaNode):
    value: Value
    text: str


@immutable
class Reference(FormulaNode):
    variable: Variable


@immutable
class Local(Reference):
    """A value of the running action, or the character of a group."""

    alias: str = ""
    """What it was written as, if not its name: in a hook on a roll, `score`."""


@immutable
class Fact(Reference):
    """A setting or a scene fact."""


@immutable
class Trait(Reference):
    """A field of a sheet, or a column of a catalogue entry."""

    owner: Formula


@immutable
class State(Reference):
    owner: Formula | None
    """None for the state of the whole fight."""


@immutable
class Derived(FormulaNode):
    formula: NamedFormula
    owner: Formula | None
    arguments: tuple[Formula, ...] = ()

    def passed_in(self, *variables: Variable) -> list[Variable]:
        """What the named formula's body calls these."""
        names = (SELF, *self.formula.parameters)
        given = zip(names, (self.owner, *self.arguments), strict=True)
        return [name for name, value in given if is_variable(value, *variables)]


@immutable
class NamedByWord(FormulaNode):
    """`owner.(word)`, with the field that each possible word names."""

    word: Formula
    fields: tuple[tuple[int, Formula], ...]

    @property
    def owner(self) -> Formula | None:
        owned = (field for _, field in self.fields if isinstance(field, Trait | State | Derived))
        return next((field.owner for field in owned if field.owner), None)


@immutable
class Lookup(FormulaNode):
    table: Table
    key: Formula


@immutable
class Arithmetic(FormulaNode):
    first: Formula
    rest: tuple[tuple[ArithmeticOperator, Formula], ...]


@immutable
class Relation(FormulaNode):
    operator: ComparisonOperator
    left: Formula
    right: Formula


@immutable
class Logic(FormulaNode):
    operator: Literal["and", "or"]
    operands: tuple[Formula, ...]


@immutable
class Conditional(FormulaNode):
    test: Formula
    then: Formula
    otherwise: Formula


@immutable
class Call(FormulaNode):
    function: Function
    arguments: tuple[Formula, ...]


@immutable
class SideNumbered(FormulaNode):
    """`side(1)`."""

    number: Formula


@immutable
class Showing(FormulaNode):
    """How many faces of a roll's kept dice are from `lowest` to `highest`."""

    hand: Local
    lowest: Formula
    highest: Formula | None
    """None for just the one face."""


@immutable
class NthDie(FormulaNode):
    """What the kept die of this rank shows, or 0 if there is none."""

    hand: Local
    rank: Formula
    from_lowest: bool


@immutable
class Pending(FormulaNode):
    inner: Formula


@immutable
class Group:
    """A group as it was written, for showing it. Running needs only the test made from it."""

    kind: str = "everyone"
    """Or "enemies", "allies", "side", or the name of a set of characters."""
    of: Formula | None = None
    """The character whose group this is, or the side."""
    where: Formula | None = None


@immutable
class OverGroup(FormulaNode):
    function: GroupFunction
    each: Variable
    included: Formula
    """Whether `each` is in the group and passes its `where`."""
    value: Formula
    group: Group
    numbers: tuple[Formula, Formula] | None = None
    """The first and last of a range, for a group of numbers and not of characters."""


Formula: TypeAlias = (
    Constant | Local | Fact | Trait | State | Derived | NamedByWord | Lookup | Arithmetic
    | Relation | Logic | Conditional | Call | SideNumbered | Pending | OverGroup
    | Showing | NthDie
)  # fmt: skip
"""Closed: whatever walks a formula ends in `assert_never`, so mypy finds a forgotten kind."""


def needed_by(test: Formula) -> Iterator[Formula]:
    """The tests that `and` joins in it."""
    if isinstance(test, Logic) and test.operator == "and":
        return (part for operand in test.operands for part in needed_by(operand))
    return iter([test])


def is_variable(formula: Formula | None, *variables: Variable) -> bool:
    return isinstance(formula, Local) and formula.variable in variables


def is_constant(formula: Formula, value: Value) -> bool:
    return isinstance(formula, Constant) and formula.value == value


def walk(formula: Formula, into_named: bool = False) -> Iterator[Formula]:
    """It and all its parts. With `into_named`, those of the named formulas that it uses too."""
    yield formula
    body = [formula.formula.body] if into_named and isinstance(formula, Derived) else []
    for part in (*formula.parts, *body):
        yield from walk(part, into_named)


def locals_read(formula: Formula) -> list[Variable]:
    named = (part.variable for part in walk(formula) if isinstance(part, Local))
    return [variable for variable in named if variable in formula.reads]
