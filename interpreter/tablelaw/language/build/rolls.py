"""Declared dice, `roll` steps, and what house rules hook onto a roll."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from tablelaw import limits
from tablelaw.faults import Place, TablelawError, error
from tablelaw.language.build.assignments import formula_at
from tablelaw.language.build.changes import Change, Changes
from tablelaw.language.build.declarations import Declarations
from tablelaw.language.build.fields import declare_field
from tablelaw.language.build.scope import THIS_ROLL, Scope
from tablelaw.language.build.synthetic import branch, is_somebody, let, local, number, say, unshown
from tablelaw.language.formulas.tree import Arithmetic, Constant, Formula, Local, Variable
from tablelaw.language.formulas.types import CHARACTER, WHOLE, YES_NO, Type
from tablelaw.language.program import steps
from tablelaw.language.program.dice import FACE, SIDES, Die, Face, Handful, RollName
from tablelaw.language.program.fields import Field
from tablelaw.language.program.naming import look_up, new_name
from tablelaw.language.program.steps import Roll, Step
from tablelaw.language.reading.nodes import (
    Mapping,
    Node,
    Scalar,
    as_mapping,
    as_scalar,
    is_blank,
    items_in,
)
from tablelaw.language.reading.scalars import number_in, whole_number
from tablelaw.names import Names, fold, spoken

_DICE_NOTATION = re.compile(r"(\d*)[dD](\d+)")
_KEYS_OF_A_HANDFUL = ("dice", "die", "sides", "with")
_MOST_SYMBOLS = 100


def declare_die(name: Scalar, declared: Mapping, declarations: Declarations) -> Die:
    inputs = [
        declare_field(key, as_mapping(node), "inputs", declarations.vocabulary)
        for key, node in declared.mapping("inputs").entries
    ]
    faces = tuple(_face(node, declarations.symbols) for node in declared.items("faces"))
    symbols = Names((symbol, Variable(symbol, WHOLE)) for face in faces for symbol in face.symbols)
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
    parts = items_in(written)
    numbers = list[int]()
    own = list[str]()
    for part in (as_scalar(node) for node in parts if not is_blank(node)):
        if number_in(part) is not None:
            numbers.append(whole_number(part, "The number on a face"))
        elif not part.text.strip("+- "):
            raise error(part.place, "Write a plus as 1, and a minus as -1.")
        elif "+" in part.text:
            example = f"[{', '.join(piece.strip() for piece in part.text[:60].split('+'))}]"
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
    if formula.extent.group_depth or any(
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
    highest, lowest = (
        formula_at(step, key, scope, WHOLE) for key in ("keep_highest", "keep_lowest")
    )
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
    number = formula_at(written, "dice", scope, WHOLE) or Constant(WHOLE, written.place, 1, "1")
    if isinstance(number, Constant) and number.value > limits.POOL_DICE:
        raise error(number.place, f"This is past the limit of {limits.POOL_DICE:,} dice.")
    return Handful(die, number, sides, tuple(inputs.values()))


# Wraps a roll in what house rules hook onto every roll of its name or of its die.
#
# The roll's numbers become values that the hooks can read and set, and the roll then uses those.


class RollHooker:
    def __init__(
        self,
        changes: Changes,
        build_change: Callable[[Change, Scope], Step],
        earlier: Names[steps.Named],
    ) -> None:
        """`earlier` holds the steps that `redo` can name."""
        self._changes = changes
        self._build_change = build_change
        self._earlier = earlier
        self._under_way: list[Change] = []

    def hooked(self, roll: Roll, scope: Scope) -> Step:
        # A hook never reaches the rolls that it makes itself, or that its fellows make.
        reaching = self._changes.on_roll(
            roll.name.name, (handful.die.name for handful in roll.handfuls)
        )
        hooks = [change for change in reaching if change not in self._under_way]
        if not hooks:
            return roll
        outer = self._under_way
        self._under_way = [*self._under_way, *hooks]
        try:
            return self._wrapped(roll, hooks, replace(scope.inner(), hooked_roll=roll.name.name))
        finally:
            self._under_way = outer

    def _wrapped(self, roll: Roll, hooks: list[Change], scope: Scope) -> Step:
        scopes = [scope.inner() for _ in roll.handfuls]
        lets, thrown = _opened_up(roll, scope, scopes)
        # A hook names the numbers of one handful, but a `redo` in it throws them all.
        numbers = (variable for step in lets for variable in steps.values_written_by(step))
        unnamed = (*scope.unnamed, *numbers)
        scopes = [replace(own, unnamed=unnamed) for own in scopes]
        scope.own["extra_score"] = extra = Variable("extra_score", WHOLE)

        def seen_by(change: Change) -> list[Scope]:
            """A hook on a die sees the handfuls of that die, and a hook on a roll its first."""
            target = fold(change.target.text)
            if target == fold(roll.name.name):
                return scopes[:1]
            pairs = zip(roll.handfuls, scopes, strict=True)
            return [own for handful, own in pairs if fold(handful.die.name) == target]

        before = [
            self._build_change(change, own)
            for change in hooks
            if change.verb == "before_roll"
            for own in seen_by(change)
        ]
        made: Step = thrown
        for change in (hook for hook in hooks if hook.verb == "replace_roll"):
            made = _replaced(change, made, thrown, seen_by(change)[0])
        this_roll = steps.Named(roll.place, THIS_ROLL, "", "", None, (made,))
        if any(extra in steps.values_written_by(step) for step in steps.walk(before)):
            this_roll = replace(this_roll, steps=(made, _added(extra, roll)))
        lets.append(let(extra, number(0, roll.place)))
        scope.own["score"] = roll.name.score
        for change in (hook for hook in hooks if hook.verb == "after_roll"):
            # As with a step, a hook that redoes the roll gets it as far as that hook.
            self._earlier[THIS_ROLL] = this_roll
            this_roll = replace(
                this_roll, steps=(*this_roll.steps, self._build_change(change, seen_by(change)[0]))
            )
        self._earlier.pop(THIS_ROLL, None)
        return steps.HookedRoll(roll.place, roll.name, (*lets, *before, *this_roll.steps), roll)


def _opened_up(roll: Roll, scope: Scope, scopes: list[Scope]) -> tuple[list[Step], Roll]:
    """Steps that name each handful's numbers in its scope, and the roll that reads them back."""
    lets: list[Step] = []

    def named(name: str, of_type: Type, value: Formula, where: Scope) -> Formula:
        where.own[name] = variable = Variable(name, of_type)
        lets.append(steps.Let(roll.place, variable, value, explained=name == "dice"))
        return Local(of_type, value.place, variable)

    def opened(handful: Handful, own: Scope) -> Handful:
        die, dice, sides, given = handful
        inputs = zip(die.inputs.values(), given, strict=True)
        return Handful(
            die,
            named("dice", WHOLE, dice, own),
            named("sides", WHOLE, sides, own),
            tuple(named(field.name, field.type, value, own) for field, value in inputs),
        )

    by = named("roller", CHARACTER, roll.by, scope)
    return lets, replace(roll, by=by, handfuls=tuple(map(opened, roll.handfuls, scopes)))


def _added(extra: Variable, roll: Roll) -> Step:
    score = local(roll.name.score, roll.place)
    total = Arithmetic(WHOLE, roll.place, score, (("+", local(extra, roll.place)),))
    return steps.Set(roll.place, score, total, verb="add", amount=local(extra, roll.place))


def _replaced(change: Change, otherwise: Step, roll: Roll, scope: Scope) -> Step:
    value = scope.check(as_scalar(change.steps[0]), WHOLE)
    score = steps.Score(value.place, roll.name, roll.by, value)
    instead = steps.Changed(
        change.target.place, change.rule.name, change.verb, roll.name.name, (score,)
    )
    if change.when is None:
        return instead
    return steps.Branch(
        change.when.place, scope.check(change.when, YES_NO), (instead,), (otherwise,)
    )


def with_rolls_told(block: Sequence[Step]) -> Iterator[Step]:
    """A line for each roll, made or redone, whose score no `say` among these steps gives."""
    every = list(steps.walk(block))
    automatic = set(steps.walk(step for step in every if isinstance(step, steps.Lowered)))
    told = _read_by_a_line(step for step in every if step not in automatic)
    read = {each for step in every for formula in step.formulas for each in formula.reads}
    for step in block:
        roll = step.written if isinstance(step, steps.HookedRoll) else step
        if isinstance(roll, Roll) and roll.name.score not in told:
            # Where only single dice count, their total would mislead.
            is_by_faces = roll.name.score not in read and not read.isdisjoint(roll.name.variables)
            score = () if is_by_faces else (" ", local(roll.name.score, roll.place))
            line = say(roll.place, roll.by, " rolls", *score, f" for {spoken(roll.name.name)}.")
            yield from _followed_by(step, unshown([branch(is_somebody(roll.by), (line,))]))
        else:
            yield step
        if isinstance(step, steps.Redo):
            already_told = told | _read_by_a_line(steps.walk(step.steps))
            again = (name for name in step.rolls if name.score not in already_told)
            yield from unshown(_told_again(name, step.place) for name in again)


def _followed_by(roll: Step, line: steps.Steps) -> steps.Steps:
    """It comes before any hook that can roll again, since that tells of the new roll itself."""
    if isinstance(roll, steps.HookedRoll):
        for position, part in enumerate(roll.steps):
            redos = (each for each in steps.walk([part]) if isinstance(each, steps.Redo))
            if any(roll.name in redo.rolls for redo in redos):
                told = (*roll.steps[:position], *line, *roll.steps[position:])
                return (replace(roll, steps=told),)
    return (roll, *line)


def _read_by_a_line(block: Iterable[Step]) -> set[Variable]:
    says = (step for step in block if isinstance(step, steps.Say))
    return {read for step in says for formula in step.formulas for read in formula.reads}


def _told_again(roll: RollName, place: Place) -> Step:
    line = say(
        place, f"Rolled again, the {spoken(roll.name)} roll is ", local(roll.score, place), "."
    )
    return branch(local(roll.made, place), (line,))
