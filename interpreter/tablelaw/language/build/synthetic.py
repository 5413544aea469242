"""Short ways to make the formulas and steps that the language adds, and nobody wrote."""

from tablelaw.faults import Place
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import Function
from tablelaw.language.formulas.tree import Formula, Value, Variable
from tablelaw.language.formulas.types import NOBODY, WHOLE, YES_NO, Basic, Type
from tablelaw.language.program.fields import Field
from tablelaw.language.program.steps import Branch, Let, Steps


def number(value: int, place: Place) -> Formula:
    return tree.Constant(WHOLE, place, value, str(value))


def nobody(place: Place) -> Formula:
    return tree.Constant(Basic.NOBODY, place, NOBODY, "nobody")


def local(variable: Variable, place: Place) -> tree.Local:
    return tree.Local(variable.type, place, variable)


def compare(left: Formula, operator: tree.ComparisonOperator, right: Formula) -> Formula:
    return tree.Relation(YES_NO, left.place, operator, left, right)


def is_somebody(who: Formula) -> Formula:
    return compare(who, "!=", nobody(who.place))


def follows(part: Formula, tactic: int) -> Formula:
    return compare(part, "==", number(tactic, part.place))


def both(*tests: Formula) -> Formula:
    return tree.Logic(YES_NO, tests[0].place, "and", tests)


def negated(test: Formula) -> Formula:
    return tree.Call(YES_NO, test.place, Function.NOT, (test,))


def let(variable: Variable, value: Formula) -> Let:
    return Let(value.place, variable, value, explained=False)


def branch(test: Formula, then: Steps, otherwise: Steps = ()) -> Branch:
    return Branch(test.place, test, then, otherwise, explained=False)


def sheet_field(name: str, of_type: Type, place: Place) -> Field:
    """It starts as 0, or as no."""
    blank: Value = False if of_type is YES_NO else 0
    return Field(
        name, of_type, "sheet", place, tree.Constant(of_type, place, blank, ""), hidden=True
    )
