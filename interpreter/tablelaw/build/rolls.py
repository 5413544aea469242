"""Declared dice, and `roll` steps."""

import re

from tablelaw import limits
from tablelaw.build.declarations import Declarations
from tablelaw.build.fields import declare_field
from tablelaw.build.scope import Scope
from tablelaw.faults import TablelawError, error
from tablelaw.formulas.tree import Constant, Formula, Local
from tablelaw.formulas.types import WHOLE, YES_NO, Type
from tablelaw.names import Names
from tablelaw.program.dice import FACE, SIDES, Die
from tablelaw.program.fields import Field
from tablelaw.program.naming import look_up, new_name
from tablelaw.program.steps import Roll
from tablelaw.read.nodes import Mapping, Scalar, as_mapping, as_scalar

_DICE_NOTATION = re.compile(r"(\d*)[dD](\d+)")


def declare_die(name: Scalar, declared: Mapping, declarations: Declarations) -> Die:
    inputs = [
        declare_field(key, as_mapping(node), "inputs", declarations.vocabulary)
        for key, node in declared.mapping("inputs").entries
    ]
    outside = Scope(declarations)
    inside = outside.inner(FACE, SIDES, *inputs)

    def formula(key: str, wanted: Type, otherwise: Formula) -> Formula:
        written = declared.optional(key)
        return _same_for_everyone(inside.check(written, wanted)) if written else otherwise

    never = Constant(YES_NO, name.place, False, "no")
    sides = declared.optional("sides")
    return Die(
        new_name(name),
        name.place,
        _same_for_everyone(outside.check(sides, WHOLE)) if sides else None,
        Names((each.name, each) for each in inputs),
        formula("score", WHOLE, Local(WHOLE, name.place, FACE)),
        formula("explode", YES_NO, never),
        formula("reroll", YES_NO, never),
        formula("reroll_once", YES_NO, never),
        declarations.authors(declared),
    )


def _same_for_everyone(formula: Formula) -> Formula:
    changing = ("sheet", "state", "fight_state")
    if formula.group_depth or any(
        isinstance(each, Field) and each.section in changing for each in formula.reads
    ):
        raise error(formula.place, "A die cannot see the fight. Pass this in through its 'inputs'.")
    return formula


def _as_dice_and_sides(written: Scalar, notation: re.Match[str]) -> TablelawError:
    lines = f"'dice: {notation[1] or 1}' and 'sides: {notation[2]}'"
    return error(written.place, f"For {written.text}, write two lines in place of this: {lines}.")


def build_roll(step: Mapping, scope: Scope, dice: Names[Die], by: Formula) -> Roll:
    assert scope.rolls is not None
    name = step.scalar("roll")
    roll_name = scope.rolls.make(name)

    def number(key: str) -> Formula | None:
        written = step.optional(key)
        return scope.check(written, WHOLE) if written else None

    count = step.optional("dice")
    if count and (notation := _DICE_NOTATION.fullmatch(count.text)) and notation[1]:
        raise _as_dice_and_sides(count, notation)
    if die_name := step.optional("die"):
        scope.declarations.use("die", die_name.text)
        if die_name.text not in dice and (plain := _DICE_NOTATION.fullmatch(die_name.text)):
            raise _as_dice_and_sides(die_name, plain)
        die = look_up(die_name, dice, "die")
    else:
        die = declare_die(name, Mapping((), step.place), scope.declarations)
    sides = number("sides") or die.sides
    if sides is None:
        raise error(step.place, "Say what to roll: a declared 'die', or its number of 'sides'.")
    highest, lowest = number("keep_highest"), number("keep_lowest")
    if highest and lowest:
        raise error(lowest.place, "A roll keeps either its highest or its lowest dice, not both.")
    inputs = {each: each.default for each in die.inputs.values()}
    for key, value in step.mapping("with").entries:
        given = look_up(key, die.inputs, "input of this die")
        inputs[given] = scope.check(as_scalar(value), given.type)
    pool = number("dice") or Constant(WHOLE, step.place, 1, "1")
    if isinstance(pool, Constant) and pool.value > limits.POOL_DICE:
        raise error(pool.place, f"This is past the limit of {limits.POOL_DICE:,} dice.")
    return Roll(
        step.place,
        roll_name,
        by,
        die,
        dice=pool,
        keep=highest or lowest or Constant(WHOLE, step.place, limits.POOL_DICE, "all"),
        keeps_lowest=lowest is not None,
        sides=sides,
        inputs=tuple(inputs.values()),
    )
