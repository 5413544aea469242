"""A checked formula back to text, with brackets only where precedence needs them."""

from collections.abc import Iterable
from enum import IntEnum, auto
from typing import assert_never

from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import Function
from tablelaw.language.formulas.tree import OWN_SIDE, SELF, Formula, Group, is_variable
from tablelaw.language.formulas.types import WordList


class Precedence(IntEnum):
    """Loosest first."""

    CONDITIONAL = auto()
    OR = auto()
    AND = auto()
    NOT = auto()
    COMPARISON = auto()
    SUM = auto()
    PRODUCT = auto()
    SIGN = auto()
    ATOM = auto()


def precedence(formula: Formula) -> Precedence:
    match formula:
        case tree.Conditional():
            return Precedence.CONDITIONAL
        case tree.Logic(operator=operator):
            return Precedence.OR if operator == "or" else Precedence.AND
        case tree.Call(function=Function.NOT):
            return Precedence.NOT
        case tree.Relation():
            return Precedence.COMPARISON
        case tree.Arithmetic(rest=rest):
            return Precedence.SUM if rest[0][0] in "+-" else Precedence.PRODUCT
        case tree.Call(function=Function.NEGATIVE):
            return Precedence.SIGN
    return Precedence.ATOM


class FormulaPrinter:
    """Spells a formula as a ruleset would. A subclass can print some kinds of node its own way."""

    def text(self, formula: Formula) -> str:
        own = precedence(formula)
        match formula:
            case tree.Constant(text=text):
                return text
            case tree.Local(variable=variable, alias=alias):
                return alias or variable.name
            case tree.Fact(variable=variable):
                return variable.name
            case tree.Trait(variable=variable, owner=owner) if variable is OWN_SIDE:
                return f"{self.operand(owner, Precedence.SIGN)}.side"
            case tree.Trait(variable=word, owner=owner) if isinstance(owner.type, WordList):
                return f"has({self.text(owner)}, {word.name})"
            case tree.Trait() | tree.State():
                return self._owner(formula.owner) + formula.variable.name
            case tree.Derived(formula=named, owner=owner, arguments=(who,)) if named.is_membership:
                return f"has({self._owner(owner)}{named.name}, {self.text(who)})"
            case tree.Derived(formula=named, owner=owner, arguments=arguments):
                return self._owner(owner) + self.call(named.name, *arguments)
            case tree.NamedByWord(word=word):
                return f"{self._owner(formula.owner) or 'self.'}({self.text(word)})"
            case tree.Lookup(table=table, key=key):
                return self.call(table.name, key)
            case tree.Arithmetic(first=first, rest=rest):
                terms = (f"{symbol} {self.operand(term, own)}" for symbol, term in rest)
                return " ".join([self.operand(first, own), *terms])
            case tree.Relation(operator=symbol, left=left, right=right):
                return f"{self.operand(left, own)} {symbol} {self.operand(right, own)}"
            case tree.Logic(operator=word, operands=operands):
                return f" {word} ".join(self.operand(operand, own) for operand in operands)
            case tree.Conditional(test=test, then=then, otherwise=otherwise):
                return f"if {self.text(test)} then {self.text(then)} else {self.text(otherwise)}"
            case tree.Call(function=Function.NOT, arguments=(operand,)):
                return f"not {self.operand(operand, own)}"
            case tree.Call(function=Function.NEGATIVE, arguments=(operand,)):
                return f"-{self.operand(operand, own)}"
            case tree.Call(function=function, arguments=arguments):
                return self.call(function.value.name, *arguments)
            case tree.SideNumbered(number=number):
                return self.call("side", number)
            case tree.Showing():
                return self.call("showing", *formula.parts)
            case tree.NthDie(from_lowest=from_lowest):
                return self.call("lowest_die" if from_lowest else "highest_die", *formula.parts)
            case tree.Pending(inner=inner):
                return self.call("pending", inner)
            case tree.OverGroup(function=function, value=value):
                of_each = f"{self.text(value)} for " if function.value.takes else ""
                return f"{function.value.name}({of_each}{self.members(formula)})"
            case _:
                assert_never(formula)

    def operand(self, formula: Formula, outer: Precedence) -> str:
        text = self.text(formula)
        return text if precedence(formula) > outer else f"({text})"

    def argument(self, formula: Formula) -> str:
        return self.text(formula)

    def call(self, name: str, *arguments: Formula) -> str:
        return with_arguments(name, map(self.argument, arguments))

    def members(self, formula: tree.OverGroup) -> str:
        ends = (self.operand(end, Precedence.COMPARISON) for end in formula.numbers or ())
        among = " to ".join(ends) or self.group(formula.group)
        where = f" where {self.text(formula.group.where)}" if formula.group.where else ""
        return f"{formula.each.name} in {among}{where}"

    def group(self, group: Group) -> str:
        if group.of is None:
            return "everyone"
        owner = self.operand(group.of, Precedence.SIGN)
        return owner if group.kind == "side" else f"{owner}.{group.kind}"

    def _owner(self, owner: Formula | None) -> str:
        if owner is None or is_variable(owner, SELF):
            return ""
        return f"{self.operand(owner, Precedence.SIGN)}."


AS_WRITTEN = FormulaPrinter()
written = AS_WRITTEN.text


def with_arguments(name: str, arguments: Iterable[str]) -> str:
    inside = ", ".join(arguments)
    return f"{name}({inside})" if inside else name
