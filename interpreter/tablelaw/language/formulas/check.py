"""Syntax to a typed tree. Every branch is checked, before any die is rolled."""

import re
from collections.abc import Iterable
from dataclasses import field, replace
from typing import Any, Protocol, assert_never

from tablelaw import limits
from tablelaw.faults import Place, TablelawError, error
from tablelaw.immutable import immutable
from tablelaw.language.formulas import syntax, tree
from tablelaw.language.formulas.functions import PREFIXES, Function, GroupFunction
from tablelaw.language.formulas.parse import parse
from tablelaw.language.formulas.syntax import Located, Syntax
from tablelaw.language.formulas.tree import Constant, Formula, Group, Table, Variable
from tablelaw.language.formulas.types import (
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
from tablelaw.names import Names, fold, suggestion, surely_meant, unprimed

LITERALS: dict[str, tuple[Type, tree.Value]] = {
    "yes": (YES_NO, True),
    "true": (YES_NO, True),
    "no": (YES_NO, False),
    "false": (YES_NO, False),
    "nobody": (Basic.NOBODY, NOBODY),
}
_DEEPEST_GROUPS = 3
AN_ACTION = ("action",)
"""The parameters of a built-in that is given the name of an action."""
_HYPHENATED = re.compile(r"\w+(-\w+)+")

GROUPS = ("enemies", "allies")

_FUNCTIONS = Names(
    (function.value.name, function) for function in Function if function not in PREFIXES
)
_OVER_GROUPS = Names(
    (group_function.value.name, group_function) for group_function in GroupFunction
)
# These look like functions, but each becomes a kind of formula of its own. With each stand an
# example of its use, and the fewest and most values that it takes.
_FORMS = Names(
    {
        "side": ("side(1)", 1, 1),
        "has": ("has(actor.skills, swimming)", 2, 2),
        "remainder": ("remainder(round, 2)", 2, 2),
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


class Environment(Protocol):
    def value(self, name: str, place: Place) -> Formula | None:
        """What a bare name stands for."""

    def word(self, name: str, place: Place, wanted: Type | None) -> Constant | None:
        """A declared word or catalogue entry: of the wanted type, or else of any."""

    def member(self, owner: Formula, name: str, place: Place) -> Formula | None:
        """A character's field or named formula, or a catalogue entry's column."""

    def parameters(self, name: str) -> tuple[str, ...] | None:
        """The names of the values that a named formula takes, if one of this name takes any."""

    def call(
        self, name: str, owner: Formula | None, arguments: tuple[Formula, ...], place: Place
    ) -> Formula:
        """Such a formula, checked for these values."""

    def table(self, name: str) -> Table | None: ...

    def roll(self, name: str, faces: range | str | None, place: Place) -> Variable:
        """What holds a roll's score, or its count of a range of numbers or of a symbol."""

    def hand(self, name: str, place: Place) -> Variable:
        """What holds a roll's kept dice."""

    def symbols(self) -> Names[str]:
        """Those on the faces of the declared dice."""

    def expand(self, parts: int, place: Place) -> None:
        """Counts the parts that a few words stand for, and refuses too many."""

    def unknown_value(self, name: str, wanted: Type | None) -> str:
        """The message for a bare name that stands for nothing."""

    def member_names(self, owner: Type) -> Iterable[str]: ...

    def callable_names(self) -> Iterable[str]:
        """Tables, and named formulas that take values."""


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
        formula.extent.size <= limits.FORMULA_PARTS
        and formula.extent.depth <= limits.FORMULA_DEPTH
        and formula.extent.group_depth <= _DEEPEST_GROUPS
    )


def check_group(text: Located, names: Environment, each: Variable) -> tuple[Formula, tree.Group]:
    return membership(Checker(text, names), parse(text), each)


def is_a_group(text: Located, names: Environment) -> bool:
    match parsed := parse(text):
        case syntax.Name(name="everyone"):
            return True
        case syntax.Member(field=syntax.Name(name=name)) if name in GROUPS:
            return True
    found = Checker(text, names).infer(parsed)
    return found.type is SIDE or (isinstance(found, tree.Derived) and bool(found.formula.contains))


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


@immutable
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
                return check_call(self, node, hint)
            case syntax.GroupCall():
                return check_over_group(self, node)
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
        if owner.type not in (CHARACTER, SIDE) and not isinstance(owner.type, Entry):
            raise error(owner.place, f"This is {owner.type}, which has no fields to follow a dot.")
        return owner

    def member(self, owner: Formula, name: str, place: Place) -> Formula:
        if found := self.names.member(owner, name, place):
            return found
        if owner.type is SIDE:
            message = f"A side has no field '{name}'. It has only state with 'shared_by: side'."
            raise error(place, message)
        if parameters := self.names.parameters(name):
            raise error(place, f"'{name}' takes values, as in: {name}({', '.join(parameters)})")
        if name in GROUPS:
            raise error(place, f"'{name}' is a group. Use it as in: count(foe in actor.enemies)")
        if name == "name":
            raise error(place, "Leave out '.name': in a 'say', {actor} alone shows the name.")
        if joined := self._hyphenated(place, owner.type):
            raise error(place, f"In a formula '-' means minus. Write this name as {joined}.")
        advice = suggestion(name, self.names.member_names(owner.type))
        if isinstance(owner.type, WordList):
            raise error(place, f"'{name}' is not in this field's 'list_of'.{advice}")
        whose = f"The catalogue '{owner.type.catalogue}'" if isinstance(owner.type, Entry) else ""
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
            member = self.names.member(owner, name, word.place)
            if member is None and isinstance(owner.type, WordList):
                message = f"This can be '{name}', which the list cannot hold."
                raise error(word.place, f"{message} Add it to that field's 'list_of'.")
            if member is None:
                message = f"Each word that this can be must name a field, but '{name}' does not."
                raise error(word.place, f"{message} Declare a field called '{name}'.")
            members.append((int(code.value), member))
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


def check_call(checker: Checker, call: syntax.FunctionCall, hint: Type | None) -> Formula:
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
    checker: Checker, call: syntax.FunctionCall, parameters: tuple[str, ...]
) -> Formula:
    example = f"{call.function}({', '.join(parameters)})"
    _count_values(checker, call, example, len(parameters), len(parameters))
    owner = checker.check(call.owner, CHARACTER) if call.owner else None
    replaced = checker.names.table(call.function)
    hint = replaced.key_type if replaced else None
    first = call.arguments[0]
    word = None
    if parameters is AN_ACTION and isinstance(first, syntax.Name):  # A value may have its name.
        word = checker.names.word(first.name, checker.place(first), None)
    arguments = (word,) if word else tuple(checker.infer(each, hint) for each in call.arguments)
    return checker.names.call(call.function, owner, arguments, checker.place(call))


def _function(checker: Checker, call: syntax.FunctionCall, function: Function) -> Formula:
    signature = function.value
    _count_values(checker, call, signature.example, signature.fewest, signature.most)
    values = tuple(checker.check(argument, signature.takes) for argument in call.arguments)
    taken = WHOLE if all(value.type is WHOLE for value in values) else signature.takes
    return tree.Call(signature.gives or taken, checker.place(call), function, values)


def _form(checker: Checker, call: syntax.FunctionCall, name: str, hint: Type | None) -> Formula:
    example, fewest, most = _FORMS[name]
    _count_values(checker, call, example, fewest, most)
    place = checker.place(call)
    first = call.arguments[0]
    if name == "pending":
        inner = checker.infer(first, hint)
        return tree.Pending(inner.type, place, inner)
    if name == "has":
        return _has(checker, checker.infer(first), call.arguments[1])
    if name == "remainder":
        top, bottom = (checker.check(argument, WHOLE) for argument in call.arguments)
        return replace(remainder(top, bottom), place=place)
    if name == "side":
        return tree.SideNumbered(SIDE, place, checker.check(first, WHOLE))
    return _about_a_roll(checker, call, name, example)


def remainder(top: Formula, bottom: Formula) -> Formula:
    """What is left over from a division that rounds down."""
    place = bottom.place
    parameters = Variable("top", WHOLE), Variable("bottom", WHOLE)
    above, below = (tree.Local(WHOLE, place, parameter) for parameter in parameters)
    share = tree.Arithmetic(DECIMAL, place, above, (("/", below),))
    times = tree.Call(WHOLE, place, Function.ROUND_DOWN, (share,))
    taken = tree.Arithmetic(WHOLE, place, times, (("*", below),))
    body = tree.Arithmetic(WHOLE, place, above, (("-", taken),))
    phrase = "{} ÷ {}, keeping only the remainder"
    named = tree.NamedFormula(
        "remainder", "", body, (), parameters, is_built_in=True, phrase=phrase
    )
    return tree.Derived(WHOLE, top.place, named, None, (top, bottom))


def _is_in_set(characters: Formula, who: Formula) -> tree.Derived | None:
    """None if that is no set of characters."""
    if isinstance(characters, tree.Derived) and (contains := characters.formula.contains):
        return tree.Derived(YES_NO, characters.place, contains, characters.owner, (who,))
    return None


def _has(checker: Checker, words: Formula, wanted: syntax.Syntax) -> Formula:
    if isinstance(words, tree.Derived) and words.formula.contains:
        return _is_in_set(words, checker.check(wanted, CHARACTER)) or words
    if not isinstance(words.type, WordList):
        raise error(words.place, f"This is {words.type}, but a field with 'list_of' is needed.")
    if isinstance(wanted, syntax.Name):
        place = checker.place(wanted)
        known = checker.names.member_names(words.type)
        if wanted.name in known or not checker.names.value(wanted.name, place):
            return checker.member(words, wanted.name, place)
    return checker.member_named_by(words, checker.infer(wanted))


def _count_values(
    checker: Checker, call: syntax.FunctionCall, example: str, fewest: int, most: int
) -> None:
    if not fewest <= len(call.arguments) <= most:
        message = f"'{call.function}' has the wrong number of values. Write it as: {example}"
        raise error(checker.place(call), message)


def _about_a_roll(checker: Checker, call: syntax.FunctionCall, form: str, example: str) -> Formula:
    (roll, *rest) = call.arguments
    place = checker.place(call)
    names = checker.names
    if not isinstance(roll, syntax.Name):
        raise error(checker.place(roll), f"The name of a roll belongs here, as in: {example}")
    counted = _always_counted(checker, rest) if form == "showing" else None
    if form == "rolled" or counted is not None:
        return tree.Local(WHOLE, place, names.roll(roll.name, counted, checker.place(roll)))
    hand = tree.Local(WHOLE, place, names.hand(roll.name, checker.place(roll)))
    first, *others = [checker.check(argument, WHOLE) for argument in rest] or [
        tree.Constant(WHOLE, place, 1, "1")
    ]
    if form == "showing":
        return tree.Showing(WHOLE, place, hand, first, others[0] if others else None)
    return tree.NthDie(WHOLE, place, hand, first, from_lowest=form == "lowest_die")


def _always_counted(checker: Checker, faces: list[syntax.Syntax]) -> range | str | None:
    """A symbol, or faces in digits. These can be counted as the dice are rolled."""
    symbols = checker.names.symbols()
    numbers = []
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


def check_over_group(checker: Checker, call: syntax.GroupCall) -> Formula:
    place = checker.place(call)
    if call.function not in _OVER_GROUPS:
        advice = suggestion(_ELSEWHERE_CALLED.get(call.function, call.function), _OVER_GROUPS)
        raise error(place, f"'{call.function}' does not work over a group.{advice}")
    function = _OVER_GROUPS[call.function]
    takes = function.value.takes
    gives = function.value.gives
    if (takes is None) != (call.value is None):
        raise _misused_over_group(checker, call, function)

    if isinstance(call.group, syntax.NumberRange):
        each = Variable(call.each.name, WHOLE)
        numbers = _ends_of(checker, call.group)
        included = _yes(checker, call)
        group = Group()
        gives = WHOLE if gives is CHARACTER else gives
    else:
        each = Variable(call.each.name, CHARACTER)
        numbers = None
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


def _ends_of(checker: Checker, numbers: syntax.NumberRange) -> tuple[Formula, Formula]:
    if (word := numbers.joining_word).name != "to":
        advice = "Narrow a group with 'where', or write a range of numbers as: 1 to 10"
        raise error(checker.place(word), f"'{word.name}' does not belong here. {advice}")
    return checker.check(numbers.first, WHOLE), checker.check(numbers.last, WHOLE)


def membership(checker: Checker, group: syntax.Syntax, each: Variable) -> tuple[Formula, Group]:
    """The test of whether `each` is in a group, and the group as it was written."""
    place = checker.place(group)
    character = tree.Local(CHARACTER, place, each)

    def side_of(someone: Formula) -> Formula:
        if (side := checker.names.member(someone, "side", place)) is None:
            raise error(place, "This cannot ask about characters.")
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
        named = checker.infer(group, SIDE)
        if is_in := _is_in_set(named, character):
            return is_in, Group(is_in.formula.name, is_in.owner)
        side = require(named, SIDE)
        return compare("==", side_of(character), side), Group("side", side)
    except TablelawError:
        if not isinstance(group, syntax.Name):
            raise
        raise error(
            place, "A group belongs here: everyone, actor.enemies, actor.allies or actor.side."
        ) from None


def _yes(checker: Checker, node: syntax.Syntax) -> Formula:
    return tree.Constant(YES_NO, checker.place(node), True, "yes")


def _misused_over_group(
    checker: Checker, call: syntax.Syntax, function: GroupFunction
) -> TablelawError:
    name = function.value.name
    takes = function.value.takes
    value = "" if takes is None else "foe.out for " if takes is YES_NO else "foe.hp for "
    example = f"{name}({value}foe in actor.enemies)"
    return error(checker.place(call), f"'{name}' works over a group, as in: {example}")
