"""Short ways to make the formulas and steps that the language adds, and nobody wrote."""

from collections.abc import Callable, Iterable, Sequence

from tablelaw.faults import Place
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import Function, GroupFunction
from tablelaw.language.formulas.tree import Formula, NamedFormula, Value, Variable
from tablelaw.language.formulas.types import CHARACTER, NOBODY, WHOLE, YES_NO, Basic, Type
from tablelaw.language.program.fields import ACTOR, Field
from tablelaw.language.program.steps import (
    Branch,
    Do,
    ForEach,
    Let,
    Lowered,
    Repeat,
    Routine,
    Say,
    Set,
    Step,
    Steps,
)
from tablelaw.names import spoken

OfSomeone = Callable[[Formula], Formula]
Reaction = tuple[OfSomeone, Callable[[Formula], Iterable[Step]]]
"""A test of a character, and the steps for one who passes it."""


def number(value: int, place: Place) -> Formula:
    return tree.Constant(WHOLE, place, value, str(value))


def yes(place: Place) -> Formula:
    return tree.Constant(YES_NO, place, True, "yes")


def no(place: Place) -> Formula:
    return tree.Constant(YES_NO, place, False, "no")


def nobody(place: Place) -> Formula:
    return tree.Constant(Basic.NOBODY, place, NOBODY, "nobody")


def local(variable: Variable, place: Place) -> tree.Local:
    return tree.Local(variable.type, place, variable)


def someone(name: str, place: Place) -> tree.Local:
    """A new variable for a character."""
    return local(Variable(name, CHARACTER), place)


def state_of(who: Formula | None, field: Field) -> tree.State:
    return tree.State(field.type, who.place if who else field.place, field, who)


def value_of(who: Formula, named: NamedFormula) -> Formula:
    owner = who if named.is_about_a_character else None
    return tree.Derived(named.body.type, who.place, named, owner)


def worked_out_for(who: Formula, name: str, of_self: Formula) -> Formula:
    if isinstance(of_self, tree.Constant):
        return of_self
    return value_of(who, NamedFormula(name, "", of_self, ()))


def default_of(who: Formula, field: Field) -> Formula:
    return worked_out_for(who, f"usual {field.name}", field.default)


def compare(left: Formula, operator: tree.ComparisonOperator, right: Formula | int) -> Formula:
    right = number(right, left.place) if isinstance(right, int) else right
    return tree.Relation(YES_NO, left.place, operator, left, right)


def arithmetic(left: Formula, operator: tree.ArithmeticOperator, right: Formula) -> Formula:
    return tree.Arithmetic(WHOLE, right.place, left, ((operator, right),))


def at_least(least: int, value: Formula) -> Formula:
    return tree.Call(WHOLE, value.place, Function.MAX, (number(least, value.place), value))


def conditional(test: Formula, then: Formula, otherwise: Formula) -> Formula:
    return tree.Conditional(otherwise.type, test.place, test, then, otherwise)


def is_somebody(who: Formula) -> Formula:
    return compare(who, "!=", nobody(who.place))


def both(*tests: Formula) -> Formula:
    return tests[0] if len(tests) == 1 else tree.Logic(YES_NO, tests[0].place, "and", tests)


def either(*tests: Formula) -> Formula:
    return tests[0] if len(tests) == 1 else tree.Logic(YES_NO, tests[0].place, "or", tests)


def negated(test: Formula) -> Formula:
    return tree.Call(YES_NO, test.place, Function.NOT, (test,))


def pending(formula: Formula) -> Formula:
    """As it will be once deferred changes settle."""
    waits = any(isinstance(read, Field) and read.deferred for read in formula.reads)
    return tree.Pending(formula.type, formula.place, formula) if waits else formula


def over_everyone(
    function: GroupFunction, place: Place, where: OfSomeone, value: OfSomeone | None = None
) -> Formula:
    member = someone("character", place)
    included = where(member)
    of_each = value(member) if value else yes(place)
    gives = function.value.gives or of_each.type
    group = tree.Group(where=included)
    return tree.OverGroup(gives, place, function, member.variable, included, of_each, group)


def anyone(place: Place, where: OfSomeone) -> Formula:
    return is_somebody(over_everyone(GroupFunction.FIRST, place, where))


def can_take(who: Formula, action: Routine) -> Formula:
    """Whether they have it, can pay for it, and are not forbidden it."""
    return holds_for(who, action.possible or yes(who.place))


def holds_for(who: Formula, test_of_the_actor: Formula) -> Formula:
    named = NamedFormula("possible", "", test_of_the_actor, (), (ACTOR,), is_built_in=True)
    return tree.Derived(YES_NO, who.place, named, None, (who,))


def let(variable: Variable, value: Formula) -> Let:
    return Let(value.place, variable, value, explained=False)


def assign(target: tree.Local | tree.State, value: Formula, at_once: bool = True) -> Set:
    return Set(target.place, target, value, at_once, explained=False)


def branch(test: Formula, then: Steps, otherwise: Steps = ()) -> Branch:
    return Branch(test.place, test, then, otherwise, explained=False)


def say(place: Place, *text: str | Formula) -> Say:
    return Say(place, text)


def cannot_take(who: Formula, action: Routine) -> Say:
    return say(who.place, who, f" cannot take the {spoken(action.name)} action.")


def call(routine: Routine, actor: Formula) -> Do:
    return Do(actor.place, routine, actor, nobody(actor.place))


def for_everyone(
    place: Place,
    where: OfSomeone,
    steps: Callable[[tree.Local], Iterable[Step]],
    called: str = "character",
) -> ForEach:
    member = someone(called, place)
    return ForEach(place, member.variable, where(member), None, tuple(steps(member)), tree.Group())


def chain(place: Place, reactions: Sequence[Reaction], then: Steps = ()) -> Repeat:
    """Until nobody passes any test, since one reaction can set off another."""
    has_more = anyone(place, lambda who: either(*(test(who) for test, _ in reactions)))
    loops = (for_everyone(place, test, steps) for test, steps in reactions)
    return Repeat(place, negated(has_more), None, (*loops, *then), is_a_chain=True)


def unshown(steps: Iterable[Step]) -> Steps:
    """Bookkeeping, which no outline of the rules mentions."""
    inside = tuple(steps)
    return (Lowered(inside[0].place, inside),) if inside else ()


def stored_field(name: str, section: str, default: Formula) -> Field:
    """One that the language keeps to itself."""
    of_type = CHARACTER if default.type is Basic.NOBODY else default.type
    return Field(name, of_type, section, default.place, default, hidden=True)


def sheet_field(name: str, of_type: Type, place: Place) -> Field:
    """It starts as 0, or as no."""
    blank: Value = False if of_type is YES_NO else 0
    return stored_field(name, "sheet", tree.Constant(of_type, place, blank, ""))
