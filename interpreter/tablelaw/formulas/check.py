"""Syntax to a typed tree. Every branch is checked, before any die is rolled."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, assert_never

from tablelaw import limits
from tablelaw.faults import Place, error
from tablelaw.formulas import calls, syntax, tree
from tablelaw.formulas.environment import Environment
from tablelaw.formulas.functions import Function
from tablelaw.formulas.parse import parse
from tablelaw.formulas.syntax import Located, Syntax
from tablelaw.formulas.tree import Formula, Variable
from tablelaw.formulas.types import (
    CHARACTER,
    DECIMAL,
    NOBODY,
    SIDE,
    WHOLE,
    YES_NO,
    Basic,
    Entry,
    Type,
    WordList,
    Words,
    common,
    fits,
)
from tablelaw.names import Names, fold, suggestion

LITERALS: dict[str, tuple[Type, tree.Value]] = {
    "yes": (YES_NO, True),
    "true": (YES_NO, True),
    "no": (YES_NO, False),
    "false": (YES_NO, False),
    "nobody": (Basic.NOBODY, NOBODY),
}
_DEEPEST_GROUPS = 3
_HYPHENATED = re.compile(r"\w+(-\w+)+")


def check_formula(text: Located, names: Environment, wanted: Type | None = None) -> Formula:
    try:
        checker = Checker(text, names)
        parsed = parse(text)
        formula = checker.check(parsed, wanted) if wanted else checker.infer(parsed)
        small = _is_small(formula)
    except RecursionError:
        small = False
    if not small:
        raise error(
            text.place_at(0),
            "With the named formulas that it uses, this formula is too large or too deep to work "
            "out. Keep part of it in state, or in a 'let' step.",
        )
    return formula


def _is_small(formula: Formula) -> bool:
    return (
        formula.size <= limits.FORMULA_PARTS
        and formula.depth <= limits.FORMULA_DEPTH
        and formula.group_depth <= _DEEPEST_GROUPS
    )


def check_group(text: Located, names: Environment, each: Variable) -> tuple[Formula, tree.Group]:
    return calls.membership(Checker(text, names), parse(text), each)


def require(formula: Formula, wanted: Type) -> Formula:
    if fits(formula.type, wanted):
        return formula
    if (formula.type, wanted) == (DECIMAL, WHOLE):
        raise error(
            formula.place,
            "This could be a fraction, but a whole number is needed. "
            "Put it inside round_down(...) or round_up(...).",
        )
    advice = ""
    if wanted is YES_NO and formula.type in (WHOLE, DECIMAL):
        advice = " Compare it with something, as in: ... > 0"
    elif formula.type is YES_NO and wanted in (WHOLE, DECIMAL):
        advice = " To count it, write: (if ... then 1 else 0)"
    raise error(formula.place, f"This is {formula.type}, but {wanted} is needed here.{advice}")


@dataclass(frozen=True)
class Checker:
    source: Located
    names: Environment
    group_members: dict[str, Variable] = field(default_factory=dict)

    def place(self, node: syntax.SyntaxNode) -> Place:
        return self.source.place_at(node.offset)

    def naming(self, each: Variable) -> "Checker":
        return replace(self, group_members={**self.group_members, fold(each.name): each})

    def check(self, node: Syntax, wanted: Type) -> Formula:
        return require(self.infer(node, wanted), wanted)

    def infer(self, node: Syntax, hint: Type | None = None) -> Formula:
        """`hint` only settles what a bare name means: `fire` may be a field and a word."""
        place = self.place(node)
        match node:
            case syntax.Number(value=value, text=text):
                if value.denominator > limits.DENOMINATOR:
                    raise error(place, "This number has too many digits after its point.")
                if value > limits.WHOLE_NUMBER:
                    raise error(place, f"This number is past the limit of {limits.WHOLE_NUMBER:,}.")
                if value.denominator == 1:
                    return tree.Constant(WHOLE, place, int(value), text)
                return tree.Constant(DECIMAL, place, value, text)
            case syntax.Name(name=name):
                return self._name(name, place, hint)
            case syntax.Member(owner=owner, field=name):
                return self.member(self._owner(owner), name.name, self.place(name))
            case syntax.MemberNamedBy(owner=owner, word=word):
                return self.member_named_by(self._owner(owner), self.infer(word))
            case syntax.Prefix(operator="not", operand=operand):
                return tree.Call(YES_NO, place, Function.NOT, (self.check(operand, YES_NO),))
            case syntax.Prefix(operator=sign, operand=operand):
                number = self.check(operand, DECIMAL)
                return (
                    number
                    if sign == "+"
                    else tree.Call(number.type, place, Function.NEGATIVE, (number,))
                )
            case syntax.Chain():
                return self._chain(node, place)
            case syntax.IfThenElse(test=test, then=then, otherwise=otherwise):
                condition = self.check(test, YES_NO)
                branches = self._alike(then, otherwise, hint)
                return tree.Conditional(_common_type(branches), place, condition, *branches)
            case syntax.FunctionCall():
                return calls.check_call(self, node, hint)
            case syntax.GroupCall():
                return calls.check_over_group(self, node)
            case _:
                assert_never(node)

    def _name(self, name: str, place: Place, hint: Type | None) -> Formula:
        if name in LITERALS:
            literal_type, value = LITERALS[name]
            return tree.Constant(literal_type, place, value, name)
        if each := self.group_members.get(fold(name)):
            return tree.Local(each.type, place, each)
        found = (
            (self.names.word(name, place, hint) if isinstance(hint, Words | Entry) else None)
            or self.names.value(name, place)
            or self.names.word(name, place, None)
        )
        if found is None:
            raise error(place, self.names.unknown_value(name, hint))
        is_misfit = hint in (WHOLE, DECIMAL, YES_NO) and isinstance(found, tree.Constant)
        if is_misfit and name in self.names.member_names(CHARACTER):  # A word, and a field too.
            raise error(place, f"Whose {name}? Write actor.{name} or target.{name}.")
        return found

    def _owner(self, node: Syntax) -> Formula:
        owner = self.infer(node)
        if owner.type is not CHARACTER and not isinstance(owner.type, Entry):
            raise error(owner.place, f"This is {owner.type}, which has no fields to follow a dot.")
        return owner

    def member(self, owner: Formula, name: str, place: Place) -> Formula:
        if found := self.names.member(owner, name, place):
            return found
        if parameters := self.names.parameters(name):
            raise error(place, f"'{name}' takes values, as in: {name}({', '.join(parameters)})")
        if name in calls.GROUPS:
            raise error(place, f"'{name}' is a group. Use it as in: count(foe in actor.enemies)")
        if name == "name":
            raise error(place, "Leave out '.name': in a 'say', {actor} alone shows the name.")
        if joined := self._hyphenated(place, owner.type):
            raise error(place, f"In a formula '-' means minus. Write this name as {joined}.")
        if isinstance(owner.type, WordList):
            advice = suggestion(name, self.names.member_names(owner.type))
            raise error(place, f"'{name}' is not in this field's 'list_of'.{advice}")
        whose = f"The catalogue '{owner.type.catalogue}'" if isinstance(owner.type, Entry) else ""
        advice = suggestion(name, self.names.member_names(owner.type))
        raise error(place, f"{whose or 'A character'} has no field '{name}'.{advice}")

    def _hyphenated(self, place: Place, owner: Type) -> str | None:
        """The field that is meant, if its words stand here joined by hyphens."""
        written = _HYPHENATED.match(place.source.lines[place.line - 1], place.column - 1)
        known = Names((name, name) for name in self.names.member_names(owner))
        return known.get(written[0]) if written else None

    def member_named_by(self, owner: Formula, word: Formula) -> Formula:
        if not isinstance(word.type, Words):
            raise error(
                word.place, f"This is {word.type}, but a word that names a field is needed."
            )
        if len(word.type.words) > limits.FIELDS_NAMED_BY_A_WORD:
            most = limits.FIELDS_NAMED_BY_A_WORD
            raise error(word.place, f"A word that names a field can be one of at most {most}.")
        self.names.expand(len(word.type.words), word.place)
        members = []
        for name in word.type.words:
            code = self.names.word(name, word.place, word.type)
            assert code is not None
            if self.names.member(owner, name, word.place) is None:
                message = f"Each word that this can be must name a field, but '{name}' does not."
                raise error(word.place, f"{message} Declare a field called '{name}'.")
            members.append((int(code.value), self.member(owner, name, word.place)))
        shared_type = _common_type(member for _, member in members)
        return tree.NamedByWord(shared_type, owner.place, word, tuple(members))

    def _chain(self, node: syntax.Chain, place: Place) -> Formula:
        # The grammar allows no operator but those that the tree names.
        operators: list[Any] = [operator.name for operator in node.operators]
        if operators[0] in ("and", "or"):
            conditions = tuple(self.check(operand, YES_NO) for operand in node.operands)
            return tree.Logic(YES_NO, place, operators[0], conditions)
        if operators[0] in ("==", "!="):
            left, right = self._alike(node.operands[0], node.operands[1], None)
            _check_comparable(left, right)
            return tree.Relation(YES_NO, place, operators[0], left, right)
        first, *others = [self.check(operand, DECIMAL) for operand in node.operands]
        if operators[0] in ("<", "<=", ">", ">="):
            return tree.Relation(YES_NO, place, operators[0], first, others[0])
        result = DECIMAL if "/" in operators else _common_type([first, *others])
        return tree.Arithmetic(result, place, first, tuple(zip(operators, others, strict=True)))

    def _alike(self, left: Syntax, right: Syntax, hint: Type | None) -> tuple[Formula, Formula]:
        """Two values of one kind, where either can show what a bare name in the other means."""
        if hint is None and isinstance(left, syntax.Name) and not isinstance(right, syntax.Name):
            second = self.infer(right)
            return self.infer(left, second.type), second
        first = self.infer(left, hint)
        return first, self.infer(right, hint or first.type)


def _common_type(formulas: Iterable[Formula]) -> Type:
    first, *others = formulas
    shared = first.type
    for other in others:
        wider = common(shared, other.type)
        if wider is None:
            raise error(other.place, f"This is {other.type}, but what it goes with is {shared}.")
        shared = wider
    return shared


def _check_comparable(left: Formula, right: Formula) -> None:
    if {left.type, right.type} == {CHARACTER, SIDE}:
        raise error(right.place, "A character is never equal to a side. Add .side to them.")
    _common_type([left, right])
    if (
        isinstance(left.type, Words)
        and isinstance(right.type, Words)
        and left.type.as_set.isdisjoint(right.type.as_set)
    ):
        raise error(right.place, f"This is {right.type}, but it is compared with {left.type}.")
