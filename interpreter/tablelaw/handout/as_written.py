"""A checked formula spelt as a ruleset would have it, for a GM to copy into a house rule."""

from collections.abc import Iterable
from enum import IntEnum, auto
from typing import assert_never

from tablelaw.formulas import tree
from tablelaw.formulas.functions import Function
from tablelaw.formulas.tree import OWN_SIDE, SELF, Formula
from tablelaw.formulas.types import WordList
from tablelaw.handout.shorthand import NamedGroup, group_in, is_variable, owner_of


class Binding(IntEnum):
    """How tightly a formula holds together, loosest first."""

    CONDITIONAL = auto()
    EITHER = auto()
    BOTH = auto()
    NEGATION = auto()
    COMPARISON = auto()
    SUM = auto()
    PRODUCT = auto()
    SIGN = auto()
    WHOLE = auto()


def binding(formula: Formula) -> Binding:
    match formula:
        case tree.Conditional():
            return Binding.CONDITIONAL
        case tree.Logic(operator=operator):
            return Binding.EITHER if operator == "or" else Binding.BOTH
        case tree.Call(function=Function.NOT):
            return Binding.NEGATION
        case tree.Relation():
            return Binding.COMPARISON
        case tree.Arithmetic(rest=rest):
            return Binding.SUM if rest[0][0] in "+-" else Binding.PRODUCT
        case tree.Call(function=Function.NEGATIVE):
            return Binding.SIGN
    return Binding.WHOLE


def written(formula: Formula) -> str:
    match formula:
        case tree.Constant(text=text):
            return text
        case tree.Local(variable=variable) | tree.Fact(variable=variable):
            return variable.name
        case tree.Trait(variable=variable, owner=owner) if variable is OWN_SIDE:
            return f"{_inside(owner, Binding.SIGN)}.side"
        case tree.Trait(variable=word, owner=owner) if isinstance(owner.type, WordList):
            return f"has({written(owner)}, {word.name})"
        case tree.Trait(variable=variable, owner=owner):
            return _whose(owner) + variable.name
        case tree.State(variable=variable, owner=owner):
            return _whose(owner) + variable.name
        case tree.Derived(formula=named, owner=owner, arguments=arguments):
            return _whose(owner) + with_values(named.name, map(written, arguments))
        case tree.NamedByWord(word=word):
            return f"{_whose(owner_of(formula)) or 'self.'}({written(word)})"
        case tree.Lookup(table=table, key=key):
            return f"{table.name}({written(key)})"
        case tree.Arithmetic(first=first, rest=rest):
            terms = (f"{symbol} {_inside(it, binding(formula))}" for symbol, it in rest)
            return " ".join([_inside(first, binding(formula)), *terms])
        case tree.Relation(operator=symbol, left=left, right=right):
            return f" {symbol} ".join(_inside(it, Binding.COMPARISON) for it in (left, right))
        case tree.Logic(operator=word, operands=operands):
            return f" {word} ".join(_inside(it, binding(formula)) for it in operands)
        case tree.Conditional(test=test, then=then, otherwise=otherwise):
            return f"if {written(test)} then {written(then)} else {written(otherwise)}"
        case tree.Call(function=Function.NOT, arguments=(operand,)):
            return f"not {_inside(operand, Binding.NEGATION)}"
        case tree.Call(function=Function.NEGATIVE, arguments=(operand,)):
            return f"-{_inside(operand, Binding.SIGN)}"
        case tree.Call(function=function, arguments=arguments):
            return with_values(function.value.name, map(written, arguments))
        case tree.SideNumbered(number=number):
            return f"side({written(number)})"
        case tree.Showing(hand=hand, lowest=lowest, highest=highest):
            return with_values("showing", (written(it) for it in (hand, lowest, highest) if it))
        case tree.NthDie(hand=hand, rank=rank, from_lowest=from_lowest):
            name = "lowest_die" if from_lowest else "highest_die"
            return with_values(name, map(written, (hand, rank)))
        case tree.Pending(inner=inner):
            return f"pending({written(inner)})"
        case tree.OverGroup():
            return _over_group(formula)
        case _:
            assert_never(formula)


def with_values(name: str, values: Iterable[str]) -> str:
    inside = ", ".join(values)
    return f"{name}({inside})" if inside else name


def written_group(group: NamedGroup) -> str:
    if group.of is None:
        return "everyone"
    return _inside(group.of, Binding.SIGN) + ("" if group.kind == "side" else f".{group.kind}")


def written_conditions(tests: tuple[Formula, ...]) -> str:
    if len(tests) == 1:
        return written(tests[0])
    return " and ".join(_inside(test, Binding.BOTH) for test in tests)


def _over_group(formula: tree.OverGroup) -> str:
    definition, group = formula.function.value, group_in(formula.included, formula.each)
    value = f"{written(formula.value)} for " if definition.takes else ""
    where = f" where {written_conditions(group.where)}" if group.where else ""
    ends = (_inside(end, Binding.COMPARISON) for end in formula.numbers or ())
    members = " to ".join(ends) or written_group(group)
    return f"{definition.name}({value}{formula.each.name} in {members}{where})"


def _whose(owner: Formula | None) -> str:
    return "" if owner is None or is_variable(owner, SELF) else f"{_inside(owner, Binding.SIGN)}."


def _inside(formula: Formula, outer: Binding) -> str:
    return written(formula) if binding(formula) > outer else f"({written(formula)})"
