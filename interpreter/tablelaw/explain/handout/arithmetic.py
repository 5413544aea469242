"""A checked formula as a rulebook prints it: titles, signs, and the settings filled in.

It makes no sentences, since a name says nothing of its grammar.
"""

from dataclasses import replace
from typing import assert_never

from tablelaw.explain.handout.terms import Terms, quoted
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import Function, GroupFunction
from tablelaw.language.formulas.printer import FormulaPrinter, Precedence, precedence
from tablelaw.language.formulas.tree import SELF, Formula, Group, Variable, is_variable
from tablelaw.language.formulas.types import YES_NO, WordList
from tablelaw.names import listed, spoken

_SIGNS = {"-": "−", "*": "×", "/": "÷", "==": "=", "!=": "≠", "<=": "≤", ">=": "≥"}
_CHANGES_NOTHING = {"+": 0, "-": 0, "*": 1, "/": 1}
_ENDINGS = {
    Function.ABS: "ignoring its sign",
    Function.ROUND: "rounded to the nearest",
    Function.ROUND_DOWN: "rounded down",
    Function.ROUND_UP: "rounded up",
}
_OVER_A_GROUP = {
    GroupFunction.COUNT: "1 for each {members}",
    GroupFunction.FIRST: "the first {members}",
    GroupFunction.NTH: "number {value}, counting off each {members}",
    GroupFunction.SUM: "{value}, added up over each {members}",
    GroupFunction.HIGHEST: "the highest {value} of any {members}",
    GroupFunction.LOWEST: "the lowest {value} of any {members}",
    GroupFunction.WITH_HIGHEST: "the {members} with the highest {value}",
    GroupFunction.WITH_LOWEST: "the {members} with the lowest {value}",
    GroupFunction.ANY: "{value} for some {members}",
    GroupFunction.ALL: "{value} for every {members}",
}


class Arithmetic(FormulaPrinter):
    """Each name that it prints is noted in `terms`, so that the page can define it."""

    def __init__(self, terms: Terms) -> None:
        self._terms = terms

    def text(self, formula: Formula) -> str:
        match formula := self._simplest(formula):
            case tree.Constant():
                return spoken(formula.text)
            case tree.Call(function=Function.NOT, arguments=(inner,)) if self._is_a_name(inner):
                return f"{self.name(inner)} = no"
            case tree.Derived(formula=named, arguments=arguments) if named.phrase:
                return named.phrase.format(*map(self._tight, arguments))
            case _ if self._is_a_name(formula):
                return self.name(formula) + " = yes" * (formula.type is YES_NO)
            case tree.Arithmetic(first=first, rest=rest):
                own = precedence(formula)
                terms = (
                    f"{_SIGNS.get(sign, sign)} {self.operand(term, own)}" for sign, term in rest
                )
                return " ".join([self.operand(first, own), *terms])
            case tree.Relation(operator=sign, left=left, right=right):
                one, other = (self.operand(part, Precedence.COMPARISON) for part in (left, right))
                return f"{one} {_SIGNS.get(sign, sign)} {other}"
            case tree.Logic(operator=word, operands=operands):
                return f" {word} ".join(self.operand(each, Precedence.AND) for each in operands)
            case tree.Conditional(test=test, then=then, otherwise=otherwise):
                when = f"{self._closed(then)} if {self._closed(test)}"
                is_a_chain = isinstance(self._simplest(otherwise), tree.Conditional)
                return f"{when}; otherwise {(self.text if is_a_chain else self._closed)(otherwise)}"
            case tree.Call():
                return self._call(formula)
            case tree.SideNumbered(number=number):
                return f"side {self._tight(number)}"
            case tree.Showing(hand=hand, lowest=lowest, highest=highest):
                faces = " to ".join(self._tight(part) for part in (lowest, highest) if part)
                return f"number of {self.text(hand)} showing {faces}"
            case tree.NthDie(hand=hand, rank=rank, from_lowest=from_lowest):
                end = "lowest" if from_lowest else "highest"
                return f"number {self._tight(rank)} of the {self.text(hand)}, from the {end}"
            case tree.Pending(inner=inner):
                return f"{self._closed(inner)}, counting changes that wait"
            case tree.OverGroup():
                return self._over_group(formula)
        return super().text(formula)

    def answer(self, formula: Formula) -> str:
        """Where a yes or no is a value, and not a test."""
        is_a_test = formula.type is YES_NO and self._terms.settled(formula) is None
        return f"yes if {self._closed(formula)}; otherwise no" if is_a_test else self.text(formula)

    def operand(self, formula: Formula, outer: Precedence) -> str:
        formula = self._simplest(formula)
        text = self.text(formula)
        return text if self._binding(formula) > outer else f"({text})"

    def name(self, formula: Formula) -> str:
        """Of something that is looked up, and not worked out here."""
        terms = self._terms
        match formula:
            case tree.Lookup(table=table, key=key):
                return f"{quoted(spoken(table.name))} table at {self._tight(key)}"
            case tree.NamedByWord(word=word, owner=owner):
                return f"{self._whose(owner)}entry for {self._tight(word)}"
            case tree.Trait(variable=word, owner=owner) if isinstance(owner.type, WordList):
                return f"{quoted(terms.label(word))} among {self.text(owner)}"
            case tree.Derived(formula=named, owner=owner, arguments=(who,)) if named.is_membership:
                return f"{self.text(who)} among {self._whose(owner)}{spoken(named.name)}"
            case tree.Derived(formula=named, owner=owner, arguments=arguments):
                earlier = " before this rule" * bool(named.overridden_by)
                given = f" [{', '.join(map(self.text, arguments))}]" if arguments else ""
                return f"{self._whose(owner)}{terms.noted(named)}{given}{earlier}"
            case tree.Trait(variable=tree.OWN_SIDE, owner=owner) if terms.program.changing_side:
                return f"{self._whose(owner)}starting side"
            case tree.Trait() | tree.State():
                return self._whose(formula.owner) + terms.noted(formula.variable)
        assert isinstance(formula, tree.Local | tree.Fact)
        return terms.noted(formula.variable)

    def each_of(self, each: Variable, group: Group) -> str:
        """What follows "each" or "the first"."""
        whose = self._tight(group.of) if group.of else ""
        among = {"everyone": "", "side": f" on {whose}"}
        return (
            spoken(each.name)
            + among.get(group.kind, f" among {whose}'s {group.kind}")
            + self._where(group)
        )

    def _simplest(self, formula: Formula) -> Formula:
        """With what the settings decide worked out."""
        settled = self._terms.settled
        if not isinstance(formula, tree.Constant) and (value := settled(formula)) is not None:
            text = self._terms.value(value, formula.type)
            return tree.Constant(formula.type, formula.place, value, text)
        match formula:
            case tree.Derived(formula=named, owner=owner) if owner and named.passes_on:
                return self._simplest(replace(named.passes_on, owner=owner))
            case tree.Conditional(test=test) if (holds := settled(test)) is not None:
                return self._simplest(formula.then if holds else formula.otherwise)
            case tree.Arithmetic(first=first, rest=rest):
                rest = tuple(term for term in rest if settled(term[1]) != _CHANGES_NOTHING[term[0]])
                return replace(formula, rest=rest) if rest else self._simplest(first)
            case tree.Logic(operator=word, operands=operands):
                decisive = next(
                    (each for each in operands if settled(each) == (word == "or")), None
                )
                open_ones = tuple(each for each in operands if settled(each) is None)
                if decisive or len(open_ones) == 1:
                    return self._simplest(decisive or open_ones[0])
                return replace(formula, operands=open_ones)
        return formula

    def _is_a_name(self, formula: Formula) -> bool:
        named = tree.Reference | tree.Derived | tree.Lookup | tree.NamedByWord
        return isinstance(self._simplest(formula), named)

    def _binding(self, formula: Formula) -> Precedence:
        """What ends in words has brackets inside anything else, to show where it stops."""
        match formula:
            case tree.Call(function=Function.NOT):
                return Precedence.COMPARISON
            case tree.Call(function=Function.NEGATIVE):
                return Precedence.SUM
            case tree.Call() | tree.OverGroup() | tree.Pending() | tree.NthDie() | tree.Showing():
                return Precedence.CONDITIONAL
            case _ if formula.type is YES_NO and self._is_a_name(formula):
                return Precedence.COMPARISON
            case tree.Lookup():
                return Precedence.CONDITIONAL
            case tree.Derived(formula=named) if named.phrase:
                return Precedence.CONDITIONAL
        return precedence(formula)

    def _closed(self, formula: Formula) -> str:
        return self.operand(formula, Precedence.CONDITIONAL)

    def _tight(self, formula: Formula) -> str:
        return self.operand(formula, Precedence.SIGN)

    def _whose(self, owner: Formula | None) -> str:
        return "" if owner is None or is_variable(owner, SELF) else f"{self._tight(owner)}'s "

    def _where(self, group: Group) -> str:
        return f" where {self._closed(group.where)}" if group.where else ""

    def _call(self, call: tree.Call) -> str:
        first = call.arguments[0]
        match call.function:
            case Function.NOT:
                return f"not ({self.text(first)})"
            case Function.NEGATIVE:
                return f"{_SIGNS['-']}{self._tight(first)}"
            case Function.MIN | Function.MAX:
                is_least = call.function is Function.MIN
                values = sorted(
                    call.arguments, key=lambda each: self._terms.settled(each) is not None
                )
                parts = list(map(self._closed, values))
                if len(values) == 2 and self._terms.settled(values[1]) is not None:
                    return f"{parts[0]}, at {'most' if is_least else 'least'} {parts[1]}"
                return f"the {'lowest' if is_least else 'highest'} of {listed(parts)}"
            case Function.ABS | Function.ROUND | Function.ROUND_DOWN | Function.ROUND_UP:
                return f"{self._closed(first)}, {_ENDINGS[call.function]}"
            case _:
                assert_never(call.function)

    def _over_group(self, formula: tree.OverGroup) -> str:
        members = self.each_of(formula.each, formula.group)
        if formula.numbers:
            ends = " to ".join(map(self._tight, formula.numbers))
            members = f"{spoken(formula.each.name)} from {ends}{self._where(formula.group)}"
        value = self.operand(formula.value, Precedence.OR)
        return _OVER_A_GROUP[formula.function].format(members=members, value=value)
