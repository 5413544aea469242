"""A formula over a group in words that a GM reads: who was in it, and each one's value."""

from collections.abc import Callable
from typing import assert_never

from tablelaw.columns import Column
from tablelaw.faults import TablelawError
from tablelaw.formulas import tree
from tablelaw.formulas.group_functions import GroupFunction
from tablelaw.formulas.tree import Formula
from tablelaw.names import listed, spoken
from tablelaw.run.context import Context
from tablelaw.run.prepared import PreparedEncounter

_MOST_LISTED = 8


def group_in_words(group: tree.OverGroup, prepared: PreparedEncounter, context: Context) -> str:
    def value(formula: Formula, member: int = 0) -> Column:
        return prepared.evaluator.compiled(formula)(context.binding(group.each, member))

    try:
        candidates = range(prepared.size)
        if group.numbers:
            candidates = range(value(group.numbers[0]), value(group.numbers[1]) + 1)
        members = [it for it in candidates if value(group.included, it)]
        return _worded(group, members, value, prepared) if members else group.text
    except TablelawError:  # It stands in a part of the formula that did not count.
        return group.text


def _worded(
    group: tree.OverGroup,
    members: list[int],
    value: Callable[[Formula, int], Column],
    prepared: PreparedEncounter,
) -> str:
    def roll_call(with_values: bool) -> str:
        text, named = prepared.vocabulary.text, []
        for it in members[:_MOST_LISTED]:
            own = f": {text(value(group.value, it), group.value.type)}" if with_values else ""
            named.append(text(it, group.each.type) + own)
        more = [f"{len(members) - len(named)} more"] if len(members) > len(named) else []
        return listed([*named, *more])

    what = _name_of(group.value)
    match group.function:
        case GroupFunction.COUNT:
            return f"the count of {roll_call(False)}"
        case GroupFunction.FIRST:
            return f"the first of {roll_call(False)}"
        case GroupFunction.NTH:
            return f"number {value(group.value, members[0])} of {roll_call(False)}"
        case GroupFunction.SUM:
            return f"the total {what} of {roll_call(True)}"
        case GroupFunction.HIGHEST | GroupFunction.LOWEST:
            return f"the {group.function.value.name} {what} of {roll_call(True)}"
        case GroupFunction.WITH_HIGHEST | GroupFunction.WITH_LOWEST:
            end = group.function.value.name.removeprefix("with_")
            return f"the one with the {end} {what} of {roll_call(True)}"
        case GroupFunction.ANY | GroupFunction.ALL:
            test = "the test" if what == "value" else f"'{what}'"
            return f"{test} holds for {group.function.value.name} of {roll_call(False)}"
        case _:
            assert_never(group.function)


def _name_of(formula: Formula) -> str:
    if isinstance(formula, tree.Trait | tree.State):
        return spoken(formula.variable.name)
    return spoken(formula.formula.name) if isinstance(formula, tree.Derived) else "value"
