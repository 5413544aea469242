"""The built-in functions: what each takes, and the type that it gives."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tablelaw import limits
from tablelaw.faults import TablelawError, error
from tablelaw.formulas import syntax, tree
from tablelaw.formulas.tree import Formula, Variable
from tablelaw.formulas.types import CHARACTER, DECIMAL, SIDE, WHOLE, YES_NO, Type
from tablelaw.names import Names, suggestion

if TYPE_CHECKING:
    from tablelaw.formulas.check import Checker

GROUPS = ("enemies", "allies")

# A name, an example of its use, and the fewest and most values that it takes.
_FUNCTIONS = Names(
    {
        "min": ("min(a, b)", 2, limits.FORMULA_CHARACTERS),
        "max": ("max(a, b)", 2, limits.FORMULA_CHARACTERS),
        "abs": ("abs(a - b)", 1, 1),
        "round": ("round(a / 2)", 1, 1),
        "round_down": ("round_down(a / 2)", 1, 1),
        "round_up": ("round_up(a / 2)", 1, 1),
        "side": ("side(1)", 1, 1),
        "pending": ("pending(target.hp)", 1, 1),
        "rolled": ("rolled(attack)", 1, 1),
        "showing": ("showing(attack, 1), or for a range of faces showing(attack, 7, 9)", 2, 3),
    }.items()
)
# A name, the type of the value that it takes for each character, and the type that it gives.
# None takes no value, or gives the type that it took.
_OVER_GROUPS: Names[tuple[Type | None, Type | None]] = Names(
    {
        "count": (None, WHOLE),
        "first": (None, CHARACTER),
        "nth": (WHOLE, CHARACTER),
        "sum": (DECIMAL, None),
        "highest": (DECIMAL, None),
        "lowest": (DECIMAL, None),
        "with_highest": (DECIMAL, CHARACTER),
        "with_lowest": (DECIMAL, CHARACTER),
        "any": (YES_NO, None),
        "all": (YES_NO, None),
    }.items()
)
_ELSEWHERE_CALLED = {
    "floor": "round_down",
    "int": "round_down",
    "ceil": "round_up",
    "ceiling": "round_up",
    "min": "lowest",
    "max": "highest",
}


def check_call(checker: Checker, call: syntax.Call, hint: Type | None) -> Formula:
    place = checker.place(call)
    # A table comes first, so that a function added later never takes a GM's name.
    if table := checker.names.table(call.function):
        if len(call.arguments) != 1:
            raise error(place, f"A table looks up one value, as in: {table.name}(a)")
        key = checker.check(call.arguments[0], table.key_type)
        return tree.Lookup(table.value_type, place, table, key)
    if call.function in _OVER_GROUPS:
        raise _misused_over_group(checker, call, _OVER_GROUPS.spelling(call.function))
    if call.function.startswith("rand"):
        raise error(place, "Chance comes from a roll step. To pick a character by it, use 'nth'.")
    if call.function not in _FUNCTIONS:
        known = [*checker.names.table_names(), *_FUNCTIONS, *_OVER_GROUPS]
        advice = suggestion(_ELSEWHERE_CALLED.get(call.function, call.function), known)
        raise error(place, f"There is no function or table called '{call.function}'.{advice}")

    name = _FUNCTIONS.spelling(call.function)
    example, fewest, most = _FUNCTIONS[name]
    if not fewest <= len(call.arguments) <= most:
        raise error(place, f"'{name}' has the wrong number of values. Write it as: {example}")
    if name in ("rolled", "showing"):
        return _roll(checker, call, example)
    if name == "pending":
        inner = checker.infer(call.arguments[0], hint)
        return tree.Pending(inner.type, place, inner)
    if name == "side":
        return tree.Call(SIDE, place, name, (checker.check(call.arguments[0], WHOLE),))
    numbers = tuple(checker.check(argument, DECIMAL) for argument in call.arguments)
    is_whole = name.startswith("round") or all(number.type is WHOLE for number in numbers)
    return tree.Call(WHOLE if is_whole else DECIMAL, place, name, numbers)


def _roll(checker: Checker, call: syntax.Call, example: str) -> Formula:
    name, *ends = call.arguments
    if not isinstance(name, syntax.Name):
        raise error(checker.place(name), f"The name of a roll belongs here, as in: {example}")
    faces = []
    for end in ends:
        if not isinstance(end, syntax.Number) or end.value not in range(1, limits.DIE_SIDES + 1):
            raise error(checker.place(end), f"A face in digits belongs here, as in: {example}")
        faces.append(int(end.value))
    counted = range(min(faces), max(faces) + 1) if faces else None
    variable = checker.names.roll(name.name, counted, checker.place(name))
    return tree.Local(WHOLE, checker.place(call), variable)


def check_over_group(checker: Checker, call: syntax.OverGroup) -> Formula:
    place = checker.place(call)
    if call.function not in _OVER_GROUPS:
        advice = suggestion(_ELSEWHERE_CALLED.get(call.function, call.function), _OVER_GROUPS)
        raise error(place, f"'{call.function}' does not work over a group.{advice}")
    name = _OVER_GROUPS.spelling(call.function)
    takes, gives = _OVER_GROUPS[name]
    if (takes is None) != (call.value is None):
        raise _misused_over_group(checker, call, name)

    each = Variable(call.each.name, CHARACTER)
    included = membership(checker, call.group, each)
    inside = checker.naming(each)
    if call.where:
        included = tree.Logic(YES_NO, place, "and", (included, inside.check(call.where, YES_NO)))
    value = inside.check(call.value, takes) if call.value and takes else _yes(checker, call)
    text = _written(checker.source.text[call.offset :])
    return tree.OverGroup(gives or value.type, place, name, each, included, value, text)


def membership(checker: Checker, group: syntax.Syntax, each: Variable) -> Formula:
    """A group is only ever a test of who is in it."""
    place = checker.place(group)
    character = tree.Local(CHARACTER, place, each)

    def side_of(someone: Formula) -> Formula:
        return tree.Trait(SIDE, place, tree.OWN_SIDE, someone)

    def compare(operator: str, left: Formula, right: Formula) -> Formula:
        return tree.Comparison(YES_NO, place, operator, left, right)

    match group:
        case syntax.Name(name="everyone"):
            return _yes(checker, group)
        case syntax.Member(owner=owner, field=syntax.Name(name="enemies")):
            return compare("!=", side_of(character), side_of(checker.check(owner, CHARACTER)))
        case syntax.Member(owner=owner, field=syntax.Name(name="allies")):
            friend = checker.check(owner, CHARACTER)
            same_side = compare("==", side_of(character), side_of(friend))
            return tree.Logic(YES_NO, place, "and", (same_side, compare("!=", character, friend)))
    try:
        return compare("==", side_of(character), checker.check(group, SIDE))
    except TablelawError:
        if not isinstance(group, syntax.Name):
            raise
        raise error(
            place, "A group belongs here: everyone, actor.enemies, actor.allies or actor.side."
        ) from None


def _yes(checker: Checker, node: syntax.Syntax) -> Formula:
    return tree.Constant(YES_NO, checker.place(node), True, "yes")


def _written(text: str) -> str:
    """The call that the text starts with, on one line."""
    depth = 0
    for index, character in enumerate(text):
        depth += {"(": 1, ")": -1}.get(character, 0)
        if character == ")" and depth == 0:
            return " ".join(text[: index + 1].split())
    return text


def _misused_over_group(checker: Checker, call: syntax.Syntax, name: str) -> TablelawError:
    takes, _ = _OVER_GROUPS[name]
    value = "" if takes is None else "foe.out for " if takes is YES_NO else "foe.hp for "
    example = f"{name}({value}foe in actor.enemies)"
    return error(checker.place(call), f"'{name}' works over a group, as in: {example}")
