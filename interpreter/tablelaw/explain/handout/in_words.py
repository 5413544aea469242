"""A checked formula as English, with the settings filled in."""

from dataclasses import dataclass, replace
from typing import NamedTuple, assert_never

from tablelaw.explain.handout.terms import (
    Terms,
    applied_to,
    is_plural,
    possessive,
    quoted,
    statement,
)
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import Function, GroupFunction
from tablelaw.language.formulas.printer import Precedence, precedence
from tablelaw.language.formulas.tree import SELF, Formula, Group, Variable, is_constant, is_variable
from tablelaw.language.formulas.types import CHARACTER, YES_NO, WordList
from tablelaw.names import listed, spoken

_OPERATORS: dict[tree.ArithmeticOperator, str] = {
    "+": "plus",
    "-": "minus",
    "*": "times",
    "/": "divided by",
}
_CHANGES_NOTHING = {"+": 0, "-": 0, "*": 1, "/": 1}
# Each with its opposite.
_COMPARISONS: dict[tree.ComparisonOperator, tuple[str, str]] = {
    "==": ("", "not"),
    "!=": ("not", ""),
    "<": ("less than", "at least"),
    "<=": ("at most", "more than"),
    ">": ("more than", "at most"),
    ">=": ("at least", "less than"),
}


class _Phrase(NamedTuple):
    text: str
    binding: Precedence = Precedence.ATOM


def _loose(text: str) -> _Phrase:
    """One that needs brackets inside any other, to show where it ends."""
    return _Phrase(text, Precedence.CONDITIONAL)


@dataclass(frozen=True)
class InWords:
    terms: Terms

    def of(self, formula: Formula, holds: bool = True) -> str:
        """A yes or no comes out as a statement, which `holds` can turn into its denial."""
        return self._phrase(formula, holds).text

    def answer(self, formula: Formula) -> str:
        """As `of`, but a yes or no comes out as "yes", or "yes if"."""
        if formula.type is not YES_NO:
            return self.of(formula)
        settled = self.terms.settled(formula)
        return f"yes if {self.of(formula)}" if settled is None else "yes" if settled else "no"

    def members(self, each: Variable, group: Group) -> str:
        """What follows "each" or "the first"."""
        whose = self._inside(group.of, Precedence.SIGN) if group.of else ""
        among = {"everyone": "", "side": f" on {whose}"}.get(
            group.kind, f" among {possessive(whose)} {group.kind}"
        )
        return spoken(each.name) + among + self._where(each, group.where)

    def _where(self, each: Variable, where: Formula | None) -> str:
        subject = self.terms.phrase(each)
        clauses = []
        for text in (self._inside(test, Precedence.AND) for test in _joined_by_and(where)):
            if text.startswith(f"{subject} "):
                clauses.append(f"who{text.removeprefix(subject)}")
            elif text.startswith(f"{possessive(subject)} "):
                clauses.append(f"whose{text.removeprefix(possessive(subject))}")
            else:
                clauses.append(f"where {text}")
        return f" {listed(clauses)}" if clauses else ""

    def _phrase(self, formula: Formula, holds: bool = True) -> _Phrase:
        if formula.type is YES_NO and (settled := self.terms.settled(formula)) is not None:
            return _Phrase("always" if settled == holds else "never")
        match formula:
            case tree.Constant(text=text):
                return _Phrase(spoken(text))
            case tree.Derived(formula=named, owner=owner) if owner and (
                passed_on := named.passes_on
            ):
                return self._phrase(replace(passed_on, owner=owner), holds)
            case tree.Derived() if _is_the_earlier_result(formula):
                is_so = f"that is {'so' if holds else 'not so'}"
                return _Phrase(is_so if formula.type is YES_NO else "that")
            case tree.Local() | tree.Fact() | tree.Trait() | tree.State() | tree.Derived():
                return _Phrase(self._name(formula, holds))
            case tree.NamedByWord(word=word):
                owner = formula.owner
                whose = possessive(self._inside(owner, Precedence.SIGN)) if owner else "the"
                return _affirmed(
                    f"{whose} entry for {self._inside(word, Precedence.SIGN)}", formula, holds
                )
            case tree.Lookup(table=table, key=key):
                row = self._inside(key, Precedence.SIGN)
                return _affirmed(
                    f"the {quoted(spoken(table.name))} value for {row}", formula, holds
                )
            case tree.Arithmetic():
                return self._arithmetic(formula)
            case tree.Relation():
                return self._comparison(formula, holds)
            case tree.Logic():
                return self._logic(formula, holds)
            case tree.Conditional():
                return self._conditional(formula, holds)
            case tree.Call():
                return self._call(formula, holds)
            case tree.SideNumbered(number=number):
                opening = "side" if isinstance(number, tree.Constant) else "the side numbered by"
                return _Phrase(f"{opening} {self._inside(number, Precedence.SIGN)}")
            case tree.Showing(hand=hand, lowest=lowest, highest=highest):
                faces = " to ".join(
                    self._inside(part, Precedence.SIGN) for part in (lowest, highest) if part
                )
                return _Phrase(f"the number of {self.of(hand)} that show {faces}")
            case tree.NthDie(hand=hand, rank=rank, from_lowest=from_lowest):
                end = "lowest" if from_lowest else "highest"
                which = self._inside(rank, Precedence.SIGN)
                if is_constant(rank, 1):
                    return _Phrase(f"the {end} of {self.of(hand)}")
                return _loose(f"number {which} of {self.of(hand)}, counting from the {end}")
            case tree.Pending(inner=inner):
                return _loose(f"{self.of(inner, holds)} once the waiting changes count")
            case tree.OverGroup():
                return _loose(self._over_group(formula, holds))
            case _:
                assert_never(formula)

    def _inside(self, formula: Formula, outer: Precedence, holds: bool = True) -> str:
        phrase = self._phrase(formula, holds)
        return phrase.text if phrase.binding > outer else f"({phrase.text})"

    def _name(self, formula: tree.Reference | tree.Derived, holds: bool) -> str:
        owner = (
            formula.owner if isinstance(formula, tree.Trait | tree.State | tree.Derived) else None
        )
        subject = self._inside(owner, Precedence.SIGN) if owner else ""
        if isinstance(formula, tree.Derived):
            label = self.terms.label(formula.formula)
            label += " without this house rule" if formula.formula.overridden_by else ""
            if given := [self._inside(argument, Precedence.SIGN) for argument in formula.arguments]:
                label = applied_to(label, listed(given))
        else:
            label = self.terms.label(formula.variable)
        if owner and isinstance(owner.type, WordList):
            return f"{quoted(label)} {'is' if holds else 'is not'} among {subject}"
        if formula.type is YES_NO:
            return statement(subject, label, holds)
        if isinstance(formula, tree.Fact) and (value := self.terms.settled(formula)) is not None:
            return self.terms.value(value, formula.type)
        if isinstance(formula, tree.Local):
            return self.terms.phrase(formula.variable)
        if is_variable(owner, SELF):
            return f"their {label}"
        if owner and owner.type is not CHARACTER:
            return f"the {label} of {subject}"
        return f"{possessive(subject) if subject else 'the'} {label}"

    def _arithmetic(self, formula: tree.Arithmetic) -> _Phrase:
        rest = [
            term
            for term in formula.rest
            if self.terms.settled(term[1]) != _CHANGES_NOTHING[term[0]]
        ]
        if not rest:
            return self._phrase(formula.first)
        # In words, "times" does not plainly come before "plus", so every inner sum has brackets.
        terms = (
            f"{_OPERATORS[sign]} {self._inside(term, Precedence.PRODUCT)}" for sign, term in rest
        )
        first = self._inside(formula.first, Precedence.PRODUCT)
        return _Phrase(" ".join([first, *terms]), precedence(formula))

    def _comparison(self, formula: tree.Relation, holds: bool) -> _Phrase:
        left = formula.left
        right = formula.right
        if left.type is YES_NO:
            one, other = (self._inside(part, Precedence.AND) for part in (left, right))
            which = "both or neither" if (formula.operator == "==") == holds else "just one"
            return _loose(f"{which} of these is so: {one}; {other}")
        one, other = (self._inside(part, Precedence.COMPARISON) for part in (left, right))
        label = self.terms.label_of(left)
        verb = "are" if label and label in one and is_plural(label) else "is"
        words = (one, verb, _COMPARISONS[formula.operator][not holds], other)
        return _Phrase(" ".join(filter(None, words)), Precedence.COMPARISON)

    def _logic(self, formula: tree.Logic, holds: bool) -> _Phrase:
        decisive = formula.operator == "or"
        settled = [(operand, self.terms.settled(operand)) for operand in formula.operands]
        if any(value == decisive for _, value in settled):
            return _Phrase("always" if decisive == holds else "never")
        first, *others = (part for part, value in settled if value is None)
        if not others:
            return self._phrase(first, holds)
        word = "or" if decisive == holds else "and"
        parts = (self._inside(part, Precedence.AND, holds) for part in (first, *others))
        return _Phrase(f" {word} ".join(parts), Precedence.OR)

    def _conditional(self, formula: tree.Conditional, holds: bool) -> _Phrase:
        if (settled := self.terms.settled(formula.test)) is not None:
            return self._phrase(formula.then if settled else formula.otherwise, holds)
        then = self._inside(formula.then, Precedence.CONDITIONAL, holds)
        said = f"{then} if {self.of(formula.test)}"
        return _loose(f"{said}, otherwise {self.of(formula.otherwise, holds)}")

    def _call(self, call: tree.Call, holds: bool) -> _Phrase:
        first = call.arguments[0]
        match call.function:
            case Function.NOT:
                return self._phrase(first, not holds)
            case Function.NEGATIVE:
                return _Phrase(f"minus {self._inside(first, Precedence.SIGN)}", Precedence.SUM)
            case Function.MIN:
                return self._extreme(call.arguments, "at most", "the lowest")
            case Function.MAX:
                return self._extreme(call.arguments, "at least", "the highest")
            case Function.ABS:
                ending = "ignoring its sign"
            case Function.ROUND:
                ending = "rounded to the nearest"
            case Function.ROUND_DOWN:
                ending = "rounded down"
            case Function.ROUND_UP:
                ending = "rounded up"
            case _:
                assert_never(call.function)
        return _loose(f"{self._inside(first, Precedence.CONDITIONAL)}, {ending}")

    def _extreme(self, values: tuple[Formula, ...], bound: str, which: str) -> _Phrase:
        in_order = sorted(values, key=lambda formula: self.terms.settled(formula) is not None)
        parts = [self._inside(formula, Precedence.CONDITIONAL) for formula in in_order]
        if len(values) == 2 and self.terms.settled(in_order[1]) is not None:
            return _loose(f"{parts[0]}, but {bound} {parts[1]}")
        return _loose(f"{which} of {listed(parts)}")

    def _over_group(self, formula: tree.OverGroup, holds: bool) -> str:
        each = formula.each
        group = formula.group
        members = self.members(each, group)
        if formula.numbers:
            ends = " to ".join(self._inside(number, Precedence.SIGN) for number in formula.numbers)
            members = f"{spoken(each.name)} from {ends}{self._where(each, group.where)}"
        value = self._inside(formula.value, Precedence.OR)
        match formula.function:
            case GroupFunction.COUNT:
                return f"1 for each {members}"
            case GroupFunction.FIRST:
                return f"the first {members}"
            case GroupFunction.NTH:
                return f"whichever is reached by counting off {value} over each {members}"
            case GroupFunction.SUM:
                return f"{value}, added up over each {members}"
            case GroupFunction.HIGHEST:
                return f"the highest of {value} for any {members}"
            case GroupFunction.LOWEST:
                return f"the lowest of {value} for any {members}"
            case GroupFunction.WITH_HIGHEST:
                return f"the {members} with the highest of {value}"
            case GroupFunction.WITH_LOWEST:
                return f"the {members} with the lowest of {value}"
            case GroupFunction.ANY:
                return self._claim("some" if holds else "no", members, each, value)
            case GroupFunction.ALL:
                return self._claim("every" if holds else "not every", members, each, value)
            case _:
                assert_never(formula.function)

    def _claim(self, how_many: str, members: str, each: Variable, claim: str) -> str:
        subject = f"{self.terms.phrase(each)} "
        if claim.startswith(subject) and subject not in claim[1:]:
            return f"{how_many} {members} {claim.removeprefix(subject)}"
        return f"for {how_many} {members}, {claim}"


def _is_the_earlier_result(use: tree.Derived) -> bool:
    """Of the formula that a house rule builds on, which is always told just before."""
    is_about_the_same = use.owner is None or is_variable(use.owner, SELF)
    given = [
        argument.variable.name if isinstance(argument, tree.Local) else None
        for argument in use.arguments
    ]
    takes = [parameter.name for parameter in use.formula.parameters]
    return bool(use.formula.overridden_by) and is_about_the_same and given == takes


def _affirmed(text: str, formula: Formula, holds: bool) -> _Phrase:
    return _Phrase(f"{text} is {'yes' if holds else 'no'}" if formula.type is YES_NO else text)


def _joined_by_and(test: Formula | None) -> list[Formula]:
    if isinstance(test, tree.Logic) and test.operator == "and":
        return [inner for operand in test.operands for inner in _joined_by_and(operand)]
    return [test] if test else []
