"""Finds again the short forms that checking spelt out, such as a group or `add`."""

from dataclasses import dataclass, replace
from typing import Literal

from tablelaw.formulas import tree
from tablelaw.formulas.tree import OWN_SIDE, Formula, Variable
from tablelaw.program import steps
from tablelaw.program.dice import Handful


@dataclass(frozen=True)
class NamedGroup:
    kind: Literal["everyone", "enemies", "allies", "side"]
    of: Formula | None
    """The character whose enemies or allies these are, or the side."""
    where: tuple[Formula, ...]


def group_in(included: Formula, each: Variable) -> NamedGroup:
    """`included` tests first for the group, and then for its `where`."""
    first, *others = _conditions(included)
    match first:
        case tree.Constant(value=True):
            return NamedGroup("everyone", None, tuple(others))
        case tree.Relation(operator=operator, left=left, right=right) if is_variable(
            whose_side(left), each
        ):
            friend = whose_side(right)
            if operator == "!=" and friend:
                return NamedGroup("enemies", friend, tuple(others))
            if friend and others and _leaves_out(others[0], friend):
                return NamedGroup("allies", friend, tuple(others[1:]))
            return NamedGroup("side", right, tuple(others))
    return NamedGroup("everyone", None, (first, *others))


def _conditions(test: Formula) -> list[Formula]:
    if isinstance(test, tree.Logic) and test.operator == "and":
        return [inner for operand in test.operands for inner in _conditions(operand)]
    return [test]


def _leaves_out(test: Formula, friend: Formula) -> bool:
    return isinstance(test, tree.Relation) and test.right is friend


def whose_side(side: Formula) -> Formula | None:
    return side.owner if isinstance(side, tree.Trait) and side.variable is OWN_SIDE else None


def is_variable(formula: Formula | None, variable: Variable) -> bool:
    return isinstance(formula, tree.Local) and formula.variable is variable


def is_constant(formula: Formula, value: tree.Value) -> bool:
    return isinstance(formula, tree.Constant) and formula.value == value


def owner_of(named: tree.NamedByWord) -> Formula | None:
    owners = (
        it for _, it in named.fields if isinstance(it, tree.Trait | tree.State | tree.Derived)
    )
    return next((each.owner for each in owners if each.owner), None)


@dataclass(frozen=True)
class Assignment:
    target: Formula
    value: Formula
    adds: bool
    at_once: bool


def assignment(step: steps.Set) -> Assignment:
    value = step.value
    if isinstance(value, tree.Arithmetic) and value.first is step.target:
        return Assignment(step.target, value.rest[0][1], True, step.at_once)
    return Assignment(step.target, value, False, step.at_once)


def assignment_by_word(step: steps.Branch) -> Assignment | None:
    """`target.(word): value` is checked into a branch for each word, and the first tells all."""
    match step:
        case steps.Branch(
            explained=False, test=tree.Relation(left=word), then=(steps.Set() as first,)
        ):
            one = assignment(first)
            target = tree.NamedByWord(one.target.type, step.place, word, ((0, one.target),))
            return Assignment(target, one.value, one.adds, one.at_once)
    return None


def keeps_the_answer(step: steps.Step, before: steps.Step | None) -> bool:
    """Whether this only copies a choice into the action's value of the same name."""
    if isinstance(step, steps.Set) and isinstance(before, steps.Choose):
        return step.place == before.place and is_variable(step.value, before.answer)
    return False


def passes_an_option(step: steps.Do, value: Formula) -> bool:
    """Whether `same_options` made this input."""
    return isinstance(value, tree.Local) and value.place is step.place


def without_tactics(step: steps.Step) -> steps.Step:
    """Tactics are how someone plays, and no part of the rules."""
    return step.usual if isinstance(step, steps.WithTactics) else step


def unhooked(hooked: steps.HookedRoll) -> steps.Steps:
    """Its steps, with the roll as it was written and not in terms of what the hooks can change."""
    values = {it.variable: it.value for it in hooked.steps if isinstance(it, steps.Let)}

    def restored(formula: Formula) -> Formula:
        return values.get(formula.variable, formula) if isinstance(formula, tree.Local) else formula

    def restore(step: steps.Step) -> steps.Step:
        if isinstance(step, steps.Branch):
            return replace(step, otherwise=tuple(map(restore, step.otherwise)))
        if not isinstance(step, steps.Roll):
            return step
        handfuls = (
            Handful(die, restored(dice), restored(sides), tuple(map(restored, inputs)))
            for die, dice, sides, inputs in step.handfuls
        )
        return replace(step, by=restored(step.by), handfuls=tuple(handfuls))

    return tuple(restore(it) for it in hooked.steps if not isinstance(it, steps.Let))


def only_passes_on(formula: tree.NamedFormula) -> tree.Trait | tree.State | tree.Derived | None:
    """The field or formula that this one merely repeats, to give house rules a place to change."""
    body = formula.body
    if isinstance(body, tree.Trait | tree.State | tree.Derived) and not formula.house_rules:
        return body if len(body.parts) == 1 and is_variable(body.owner, tree.SELF) else None
    return None
