"""Declared dice, and `roll` steps."""

import re

from tablelaw import limits
from tablelaw.build.declarations import Declarations
from tablelaw.build.fields import declare_field
from tablelaw.build.scope import Scope
from tablelaw.faults import TablelawError, error
from tablelaw.formulas.tree import Constant, Formula, Local, Variable
from tablelaw.formulas.types import WHOLE, YES_NO, Type
from tablelaw.names import Names
from tablelaw.program.dice import FACE, SIDES, Die, Face, Handful
from tablelaw.program.fields import Field
from tablelaw.program.naming import look_up, new_name
from tablelaw.program.steps import Roll
from tablelaw.read.nodes import Mapping, Node, Scalar, Sequence, as_mapping, as_scalar, is_blank
from tablelaw.read.scalars import number_in, whole_number

_DICE_NOTATION = re.compile(r"(\d*)[dD](\d+)")
_KEYS_OF_A_HANDFUL = ("dice", "die", "sides", "with")
_MOST_SYMBOLS = 100


def declare_die(name: Scalar, declared: Mapping, declarations: Declarations) -> Die:
    inputs = [
        declare_field(key, as_mapping(node), "inputs", declarations.vocabulary)
        for key, node in declared.mapping("inputs").entries
    ]
    faces = tuple(_face(node, declarations.symbols) for node in declared.items("faces"))
    symbols = Names((it, Variable(it, WHOLE)) for face in faces for it in face.symbols)
    outside = Scope(declarations)
    inside = outside.inner(*symbols.values(), FACE, SIDES, *inputs)

    def formula(key: str, wanted: Type, otherwise: Formula) -> Formula:
        written = declared.optional(key)
        return _same_for_everyone(inside.check(written, wanted)) if written else otherwise

    never = Constant(YES_NO, name.place, False, "no")
    sides = _sides(declared, faces, outside)
    return Die(
        new_name(name),
        name.place,
        _same_for_everyone(sides) if sides else None,
        faces,
        symbols,
        Names((each.name, each) for each in inputs),
        formula("score", WHOLE, Local(WHOLE, name.place, FACE)),
        formula("explode", YES_NO, never),
        formula("reroll", YES_NO, never),
        formula("reroll_once", YES_NO, never),
        declarations.authors(declared),
    )


def _face(written: Node, symbols: Names[str]) -> Face:
    parts = written.items if isinstance(written, Sequence) else (written,)
    numbers, own = list[int](), list[str]()
    for part in (as_scalar(it) for it in parts if not is_blank(it)):
        if number_in(part) is not None:
            numbers.append(whole_number(part, "The number on a face"))
        elif not part.text.strip("+- "):
            raise error(part.place, "Write a plus as 1, and a minus as -1.")
        elif "+" in part.text:
            example = f"[{', '.join(it.strip() for it in part.text[:60].split('+'))}]"
            raise error(part.place, f"List what is on one face in brackets, as in: {example}")
        else:
            own.append(symbols.setdefault(part.text, new_name(part)))
    if len(numbers) > 1:
        raise error(written.place, "A face has at most one number, beside any symbols.")
    if abs(sum(numbers)) > limits.FACE_SCORE:
        raise error(written.place, f"A face can show at most {limits.FACE_SCORE:,}.")
    if max(len(own), len(symbols)) > _MOST_SYMBOLS:
        raise error(written.place, f"This is past the limit of {_MOST_SYMBOLS} symbols.")
    return Face(sum(numbers), tuple(own))


def _sides(written: Mapping, faces: tuple[Face, ...], scope: Scope) -> Formula | None:
    sides = written.optional("sides")
    if not faces:
        return scope.check(sides, WHOLE) if sides else None
    # A house rule may list the faces of a die whose ruleset gave its sides.
    if sides and number_in(sides) != len(faces):
        message = f"This die lists {len(faces):,} faces, so it cannot have other 'sides'."
        raise error(sides.place, message)
    return Constant(WHOLE, written.place, len(faces), str(len(faces)))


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
    mixed = [as_mapping(node) for node in step.items("pool") if not is_blank(node)]
    for key in filter(None, map(step.key, _KEYS_OF_A_HANDFUL)) if mixed else ():
        raise error(key.place, f"With 'pool', each kind of die in it has its own '{key.text}'.")
    handfuls = tuple(_handful(written, name, scope, dice) for written in mixed or [step])
    highest, lowest = (_number(step, key, scope) for key in ("keep_highest", "keep_lowest"))
    if highest and lowest:
        raise error(lowest.place, "A roll keeps either its highest or its lowest dice, not both.")
    keep = highest or lowest or Constant(WHOLE, step.place, limits.POOL_DICE, "all")
    return Roll(step.place, roll_name, by, handfuls, keep, keeps_lowest=lowest is not None)


def _handful(written: Mapping, roll: Scalar, scope: Scope, dice: Names[Die]) -> Handful:
    count = written.optional("dice")
    if count and (notation := _DICE_NOTATION.fullmatch(count.text)) and notation[1]:
        raise _as_dice_and_sides(count, notation)
    if die_name := written.optional("die"):
        scope.declarations.use("die", die_name.text)
        if die_name.text not in dice and (plain := _DICE_NOTATION.fullmatch(die_name.text)):
            raise _as_dice_and_sides(die_name, plain)
        die = look_up(die_name, dice, "die")
    else:
        die = declare_die(roll, Mapping((), written.place), scope.declarations)
    sides = _sides(written, die.faces, scope) if written.get("sides") else die.sides
    if sides is None:
        raise error(written.place, "Say what to roll: a declared 'die', or its number of 'sides'.")
    inputs = {each: each.default for each in die.inputs.values()}
    for key, value in written.mapping("with").entries:
        given = look_up(key, die.inputs, "input of this die")
        inputs[given] = scope.check(as_scalar(value), given.type)
    number = _number(written, "dice", scope) or Constant(WHOLE, written.place, 1, "1")
    if isinstance(number, Constant) and number.value > limits.POOL_DICE:
        raise error(number.place, f"This is past the limit of {limits.POOL_DICE:,} dice.")
    return Handful(die, number, sides, tuple(inputs.values()))


def _number(written: Mapping, key: str, scope: Scope) -> Formula | None:
    text = written.optional(key)
    return scope.check(text, WHOLE) if text else None
