"""Which state is a wound, for whatever heals someone outside a fight."""

from collections.abc import Iterator

from tablelaw.language.formulas import tree
from tablelaw.language.formulas.functions import PREFIXES
from tablelaw.language.formulas.tree import Formula, Variable
from tablelaw.language.program.fields import Field
from tablelaw.language.program.model import Program


def wounds_in(program: Program) -> list[Field]:
    """The state that counts up from nothing, and only ever takes from health."""
    fight = program.fight
    signs = set(_signs(fight.health.left, 1) if fight.health else _signs(fight.out, -1))
    return [
        field
        for field in program.fields_in("state")
        if (field, -1) in signs and (field, 1) not in signs
        if field.usual == 0 and not field.required
    ]


def _signs(formula: Formula, sign: int) -> Iterator[tuple[Variable, int]]:
    """Each piece of state in it, with 1 where it is added and -1 where it is taken away."""
    parts = [(part, sign) for part in formula.parts]
    match formula:
        case tree.State(variable=field):
            yield field, sign
        case tree.Derived(formula=named):
            parts = [(named.body, sign)]
        case tree.Arithmetic(first=first, rest=rest):
            parts = [(first, sign), *((term, -sign if op == "-" else sign) for op, term in rest)]
        case tree.Relation(operator=operator, left=left, right=right):
            of_the_left = -sign if operator in ("<", "<=") else sign
            parts = [(left, of_the_left), (right, -of_the_left)]
        case tree.Call(function=function, arguments=(operand,)) if function in PREFIXES:
            parts = [(operand, -sign)]
        case tree.Conditional(then=then, otherwise=otherwise):
            parts = [(then, sign), (otherwise, sign)]
        case tree.OverGroup(value=value):
            parts = [(value, sign)]
    for part, its_sign in parts:
        yield from _signs(part, its_sign)
