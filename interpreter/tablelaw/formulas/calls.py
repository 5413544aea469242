"""Checks whatever is written as `name(...)`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Protocol

from tablelaw.faults import Place, TablelawError, error
from tablelaw.formulas import syntax, tree
from tablelaw.formulas.environment import Environment
from tablelaw.formulas.functions import PREFIXES, Function
from tablelaw.formulas.group_functions import GroupFunction
from tablelaw.formulas.tree import Formula, Group, Variable
from tablelaw.formulas.types import CHARACTER, SIDE, WHOLE, YES_NO, Type, WordList
from tablelaw.names import Names, suggestion, surely_meant, unprimed

GROUPS = ("enemies", "allies")

_FUNCTIONS = Names((it.value.name, it) for it in Function if it not in PREFIXES)
_OVER_GROUPS = Names((it.value.name, it) for it in GroupFunction)
# These look like functions, but each becomes a kind of formula of its own. With each stand an
# example of its use, and the fewest and most values that it takes.
_FORMS = Names(
    {
        "side": ("side(1)", 1, 1),
        "has": ("has(actor.skills, swimming)", 2, 2),
        "pending": ("pending(target.hp)", 1, 1),
        "rolled": ("rolled(attack)", 1, 1),
        "showing": ("showing(attack, 1), or for a range of faces showing(attack, 7, 9)", 2, 3),
        "highest_die": ("highest_die(attack), or for the second: highest_die(attack, 2)", 1, 2),
        "lowest_die": ("lowest_die(attack), or for the second: lowest_die(attack, 2)", 1, 2),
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


class InnerChecker(Protocol):
    """Checks the formulas inside a call. The checker in `check.py` hands itself over for this."""

    @property
    def names(self) -> Environment: ...
    @property
    def group_members(self) -> Mapping[str, Variable]: ...
    def place(self, node: syntax.SyntaxNode) -> Place: ...
    def naming(self, each: Variable) -> "InnerChecker": ...
    def check(self, node: syntax.Syntax, wanted: Type) -> Formula: ...
    def infer(self, node: syntax.Syntax, hint: Type | None = None) -> Formula: ...
    def member(self, owner: Formula, name: str, place: Place) -> Formula: ...
    def member_named_by(self, owner: Formula, word: Formula) -> Formula: ...


def check_call(checker: InnerChecker, call: syntax.FunctionCall, hint: Type | None) -> Formula:
    place = checker.place(call)
    # A GM's own names come first, so that a function added later never takes one.
    if parameters := checker.names.parameters(call.function):
        return _named_formula(checker, call, parameters)
    if call.owner:
        advice = suggestion(call.function, checker.names.callable_names())
        raise error(place, f"There is no formula '{call.function}' that takes values.{advice}")
    if table := checker.names.table(call.function):
        if len(call.arguments) != 1:
            raise error(place, f"A table looks up one value, as in: {table.name}(a)")
        key = checker.check(call.arguments[0], table.key_type)
        return tree.Lookup(table.value_type, place, table, key)
    built_in = unprimed(call.function)
    if built_in in _OVER_GROUPS:
        raise _misused_over_group(checker, call, _OVER_GROUPS[built_in])
    if built_in.startswith("rand"):
        raise error(place, "Chance comes from a roll step. To pick a character by it, use 'nth'.")
    if built_in in _FUNCTIONS:
        return _function(checker, call, _FUNCTIONS[built_in])
    if built_in in _FORMS:
        return _form(checker, call, _FORMS.spelling(built_in), hint)
    known = [*checker.names.callable_names(), *_FUNCTIONS, *_FORMS, *_OVER_GROUPS]
    advice = suggestion(_ELSEWHERE_CALLED.get(call.function, call.function), known)
    raise error(place, f"There is no function or table called '{call.function}'.{advice}")


def _named_formula(
    checker: InnerChecker, call: syntax.FunctionCall, parameters: tuple[str, ...]
) -> Formula:
    example = f"{call.function}({', '.join(parameters)})"
    _count_values(checker, call, example, len(parameters), len(parameters))
    owner = checker.check(call.owner, CHARACTER) if call.owner else None
    replaced = checker.names.table(call.function)
    hint = replaced.key_type if replaced else None
    arguments = tuple(checker.infer(argument, hint) for argument in call.arguments)
    return checker.names.call(call.function, owner, arguments, checker.place(call))


def _function(checker: InnerChecker, call: syntax.FunctionCall, function: Function) -> Formula:
    signature = function.value
    _count_values(checker, call, signature.example, signature.fewest, signature.most)
    values = tuple(checker.check(argument, signature.takes) for argument in call.arguments)
    taken = WHOLE if all(value.type is WHOLE for value in values) else signature.takes
    return tree.Call(signature.gives or taken, checker.place(call), function, values)


def _form(
    checker: InnerChecker, call: syntax.FunctionCall, name: str, hint: Type | None
) -> Formula:
    example, fewest, most = _FORMS[name]
    _count_values(checker, call, example, fewest, most)
    place, first = checker.place(call), call.arguments[0]
    if name == "pending":
        inner = checker.infer(first, hint)
        return tree.Pending(inner.type, place, inner)
    if name == "has":
        return _has(checker, checker.infer(first), call.arguments[1])
    if name == "side":
        return tree.SideNumbered(SIDE, place, checker.check(first, WHOLE))
    return _about_a_roll(checker, call, name, example)


def _has(checker: InnerChecker, words: Formula, wanted: syntax.Syntax) -> Formula:
    if not isinstance(words.type, WordList):
        raise error(words.place, f"This is {words.type}, but a field with 'list_of' is needed.")
    if isinstance(wanted, syntax.Name):
        place, known = checker.place(wanted), checker.names.member_names(words.type)
        if wanted.name in known or not checker.names.value(wanted.name, place):
            return checker.member(words, wanted.name, place)
    return checker.member_named_by(words, checker.infer(wanted))


def _count_values(
    checker: InnerChecker, call: syntax.FunctionCall, example: str, fewest: int, most: int
) -> None:
    if not fewest <= len(call.arguments) <= most:
        message = f"'{call.function}' has the wrong number of values. Write it as: {example}"
        raise error(checker.place(call), message)


def _about_a_roll(
    checker: InnerChecker, call: syntax.FunctionCall, form: str, example: str
) -> Formula:
    (roll, *rest), place, names = call.arguments, checker.place(call), checker.names
    if not isinstance(roll, syntax.Name):
        raise error(checker.place(roll), f"The name of a roll belongs here, as in: {example}")
    counted = _always_counted(checker, rest) if form == "showing" else None
    if form == "rolled" or counted is not None:
        return tree.Local(WHOLE, place, names.roll(roll.name, counted, checker.place(roll)))
    hand = tree.Local(WHOLE, place, names.hand(roll.name, checker.place(roll)))
    first, *others = [checker.check(it, WHOLE) for it in rest] or [
        tree.Constant(WHOLE, place, 1, "1")
    ]
    if form == "showing":
        return tree.Showing(WHOLE, place, hand, first, others[0] if others else None)
    return tree.NthDie(WHOLE, place, hand, first, from_lowest=form == "lowest_die")


def _always_counted(checker: InnerChecker, faces: list[syntax.Syntax]) -> range | str | None:
    """A symbol, or faces in digits. These can be counted as the dice are rolled."""
    symbols, numbers = checker.names.symbols(), []
    for face in faces:
        match face:
            case syntax.Name(name=name) if name in symbols and len(faces) == 1:
                return symbols[name]
            case syntax.Name(name=name) if name not in checker.group_members:
                meant = surely_meant(name, symbols)
                if meant and checker.names.value(name, checker.place(face)) is None:
                    message = f"No die has the symbol '{name}'. Did you mean '{meant}'?"
                    if name in symbols:
                        message = "Symbols have no range. Count each one by itself, and add them."
                    raise error(checker.place(face), message)
            case syntax.Number() | syntax.Prefix(operator="-" | "+", operand=syntax.Number()):
                match checker.check(face, WHOLE):
                    case tree.Constant(value=number):
                        numbers.append(int(number))
                    case tree.Call(arguments=(tree.Constant(value=number),)):
                        numbers.append(-int(number))
    return range(min(numbers), max(numbers) + 1) if len(numbers) == len(faces) else None


def check_over_group(checker: InnerChecker, call: syntax.GroupCall) -> Formula:
    place = checker.place(call)
    if call.function not in _OVER_GROUPS:
        advice = suggestion(_ELSEWHERE_CALLED.get(call.function, call.function), _OVER_GROUPS)
        raise error(place, f"'{call.function}' does not work over a group.{advice}")
    function = _OVER_GROUPS[call.function]
    takes, gives = function.value.takes, function.value.gives
    if (takes is None) != (call.value is None):
        raise _misused_over_group(checker, call, function)

    if isinstance(call.group, syntax.NumberRange):
        each, numbers = Variable(call.each.name, WHOLE), _ends_of(checker, call.group)
        included = _yes(checker, call)
        group = Group()
        gives = WHOLE if gives is CHARACTER else gives
    else:
        each, numbers = Variable(call.each.name, CHARACTER), None
        included, group = membership(checker, call.group, each)
    inside = checker.naming(each)
    if call.where:
        where = inside.check(call.where, YES_NO)
        included = tree.Logic(YES_NO, place, "and", (included, where))
        group = replace(group, where=where)
    value = inside.check(call.value, takes) if call.value and takes else _yes(checker, call)
    return tree.OverGroup(
        gives or value.type, place, function, each, included, value, group, numbers
    )


def _ends_of(checker: InnerChecker, numbers: syntax.NumberRange) -> tuple[Formula, Formula]:
    if (word := numbers.joining_word).name != "to":
        advice = "Narrow a group with 'where', or write a range of numbers as: 1 to 10"
        raise error(checker.place(word), f"'{word.name}' does not belong here. {advice}")
    return checker.check(numbers.first, WHOLE), checker.check(numbers.last, WHOLE)


def membership(
    checker: InnerChecker, group: syntax.Syntax, each: Variable
) -> tuple[Formula, Group]:
    """The test of whether `each` is in a group, and the group as it was written."""
    place = checker.place(group)
    character = tree.Local(CHARACTER, place, each)

    def side_of(someone: Formula) -> Formula:
        side = checker.names.member(someone, "side", place)
        assert side is not None
        return side

    def compare(operator: tree.ComparisonOperator, left: Formula, right: Formula) -> Formula:
        return tree.Relation(YES_NO, place, operator, left, right)

    match group:
        case syntax.Name(name="everyone"):
            return _yes(checker, group), Group()
        case syntax.Member(owner=owner, field=syntax.Name(name="enemies")):
            foe = checker.check(owner, CHARACTER)
            return compare("!=", side_of(character), side_of(foe)), Group("enemies", foe)
        case syntax.Member(owner=owner, field=syntax.Name(name="allies")):
            friend = checker.check(owner, CHARACTER)
            same_side = compare("==", side_of(character), side_of(friend))
            is_ally = tree.Logic(
                YES_NO, place, "and", (same_side, compare("!=", character, friend))
            )
            return is_ally, Group("allies", friend)
    try:
        side = checker.check(group, SIDE)
        return compare("==", side_of(character), side), Group("side", side)
    except TablelawError:
        if not isinstance(group, syntax.Name):
            raise
        raise error(
            place, "A group belongs here: everyone, actor.enemies, actor.allies or actor.side."
        ) from None


def _yes(checker: InnerChecker, node: syntax.Syntax) -> Formula:
    return tree.Constant(YES_NO, checker.place(node), True, "yes")


def _misused_over_group(
    checker: InnerChecker, call: syntax.Syntax, function: GroupFunction
) -> TablelawError:
    name, takes = function.value.name, function.value.takes
    value = "" if takes is None else "foe.out for " if takes is YES_NO else "foe.hp for "
    example = f"{name}({value}foe in actor.enemies)"
    return error(checker.place(call), f"'{name}' works over a group, as in: {example}")
