"""Which state is a wound, for whatever heals someone outside a fight."""

from collections.abc import Iterator

from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import PREFIXES
from tablelaw.language.formulas.tree import Formula, Variable
from tablelaw.language.formulas.types import WHOLE
from tablelaw.language.program.fields import Field
from tablelaw.language.program.model import Program


def wounds_in(program: Program) -> list[Field]:
    """The state that counts up from nothing as health goes down.

    If the formulas show that of no number, it is the numbers of which they leave it open.
    """
    fight = program.fight
    of_out = set(_signs(fight.out, -1))
    of_health = set(_signs(fight.health.left, 1)) if fight.health else of_out
    signs = of_health | of_out
    read = {field for field, _ in of_health}
    possible = [
        field
        for field in program.portable_state
        if field in read and (field, 1) not in signs and field.name not in program.conditions
        if field.usual == 0 and not field.required
    ]
    sure = [field for field in possible if (field, -1) in signs]
    numbers = [field for field in possible if field.type is WHOLE]
    return sure if set(sure) & set(numbers) else list(dict.fromkeys([*sure, *numbers]))


def _signs(formula: Formula, sign: int) -> Iterator[tuple[Variable, int]]:
    """Each piece of state in it, with 1 if it is added, -1 if taken away, and 0 if unknown."""
    parts = [(part, sign) for part in formula.parts]
    match formula:
        case tree.State(variable=field):
            yield field, sign
        case tree.Derived(formula=named):
            parts = [(named.body, sign)]
        case tree.Arithmetic(first=first, rest=rest):
            parts = [(first, sign)]
            parts += ((term, -sign if symbol in ("-", "/") else sign) for symbol, term in rest)
        case tree.Lookup(table=table, key=key):
            values = [value for _, value in table.rows]
            slope = (values == sorted(values)) - (values == sorted(values, reverse=True))
            parts = [(key, sign * slope if table.key_type is table.value_type is WHOLE else 0)]
        case tree.Relation(operator=operator, left=left, right=right):
            of_the_left = {"<": -sign, "<=": -sign, ">": sign, ">=": sign}.get(operator, 0)
            parts = [(left, of_the_left), (right, -of_the_left)]
        case tree.Call(function=function, arguments=(operand,)) if function in PREFIXES:
            parts = [(operand, -sign)]
        case tree.Conditional(test=test, then=then, otherwise=otherwise):
            parts = [(test, 0), (then, sign), (otherwise, sign)]
        case tree.OverGroup(value=value):
            parts = [(value, sign)]
    for part, its_sign in parts:
        yield from _signs(part, its_sign)
