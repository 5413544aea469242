"""The code for rolls. It makes a table for each kind of die, which `runtime/dice.wat` throws."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from tablelaw import limits
from tablelaw.engine.wasm.compiler import arithmetic
from tablelaw.engine.wasm.compiler.formulas import value_as, value_of
from tablelaw.engine.wasm.compiler.layout import DICE_THROWN, FIGHT, DiceStream, Slot
from tablelaw.engine.wasm.compiler.module import CodeScope, ModuleText
from tablelaw.engine.wasm.compiler.shortcuts import varying_in
from tablelaw.engine.wasm.compiler.state import record_even_of_nobody
from tablelaw.engine.wasm.compiler.text import (
    TRAP,
    Code,
    FunctionText,
    Register,
    i32,
    i64,
    kind_of,
    lines,
    select,
    when,
    widened,
)
from tablelaw.engine.wasm.generator import NEXT_ROLL
from tablelaw.language.formulas.tree import Constant, Formula, Local
from tablelaw.language.formulas.types import CHARACTER
from tablelaw.language.program.dice import FACE, SIDES, Die, Handful
from tablelaw.language.program.fields import ACTOR
from tablelaw.language.program.steps import Roll

# The head of a table, as runtime/dice.wat describes it.
EVER_STOPS = Slot(20, "i32")
EXPLODES = Slot(40, "i32")
LOWEST_SCORE = Slot(24, "i64")
HIGHEST_SCORE = Slot(32, "i64")
_SUMS = Slot(44, "i32")
_SUMS_BYTES = 9344


class DieKind(NamedTuple):
    die: Die
    counted: tuple[range | str, ...]
    is_summed: bool
    """Whether its table adds up several dice at a stroke."""


class FixedTable(NamedTuple):
    """The key of the address of a table that is the same at every roll."""

    kind: DieKind
    sides: Formula
    inputs: tuple[Formula, ...]


class HeldHandful(NamedTuple):
    """A handful whose formulas have been worked out."""

    written: Handful
    dice: Register
    sides: Register
    inputs: tuple[Register, ...]


class PoolCode:
    """`worked_out` must run first. The pool can then be thrown, or asked about."""

    def __init__(self, step: Roll, scope: CodeScope) -> None:
        register = scope.function.register
        self._step = step
        self._scope = scope
        self.keep = register("i64")
        self._in_all = register("i64")
        self.handfuls = [
            HeldHandful(
                handful,
                register("i64"),
                register("i64"),
                tuple(register(kind_of(each.type)) for each in handful.die.inputs.values()),
            )
            for handful in step.handfuls
        ]
        keeps_all = isinstance(step.keep, Constant) and step.keep.value >= limits.POOL_DICE
        is_a_sum = keeps_all and len(step.handfuls) == 1 and not step.name.hand
        self._is_summed = scope.takes_shortcuts and is_a_sum and _is_plain(step.handfuls[0].die)

    def worked_out(self) -> Iterator[Code]:
        scope = self._scope
        in_all = self._in_all
        yield in_all.set(i64(0))
        for written, dice, sides, inputs in self.handfuls:
            yield dice.set(
                arithmetic.extreme(value_of(written.dice, scope), ">", i64(0), "i64", scope)
            )
            yield in_all.add(str(dice))
            too_many = f"(i64.gt_u {in_all} {i64(limits.POOL_DICE)})"
            message = f"This is past the limit of {limits.POOL_DICE:,} dice."
            yield scope.module.fail_if(too_many, written.dice.place, message)
            yield sides.set(value_of(written.sides, scope))
            if len(self.handfuls) > 1:  # A sheet may say 0 sides for a die that it lacks.
                any_size = i64(len(written.die.faces) or 1)
                yield sides.set(select(f"(i64.eqz {dice})", any_size, str(sides)))
            for held, formula in zip(inputs, written.inputs, strict=True):
                yield held.set(value_as(held.kind, formula, scope))
        keep = arithmetic.extreme(value_of(self._step.keep, scope), "<", str(in_all), "i64", scope)
        yield self.keep.set(arithmetic.extreme(keep, ">", i64(0), "i64", scope))

    def table_of(self, handful: HeldHandful) -> Code:
        written = handful.written
        scope = self._scope
        kind = DieKind(written.die, tuple(self._step.name.counts), self._is_summed)
        formulas = (written.sides, *written.inputs)
        if scope.takes_shortcuts and all(map(_never_changes, formulas)):
            return scope.slot(FixedTable(kind, written.sides, written.inputs), "i32", False).load(
                FIGHT
            )
        return _table(
            kind, [str(register) for register in (handful.sides, *handful.inputs)], scope.module
        )

    def thrown(self) -> Iterator[Code]:
        scope = self._scope
        name = self._step.name
        key = scope.function.register("i64")
        in_all = f"(i32.wrap_i64 {self._in_all})"
        if not scope.module.options.is_referee:
            yield from self._next_key(key)
        totals = [scope.register(variable) for variable in (name.score, *name.counts.values())]
        yield scope.register(name.made).set(i32(1))
        yield from (
            self._summed(totals, key, in_all)
            if self._is_summed
            else self._die_by_die(totals, key, in_all)
        )

    def _next_key(self, key: Register) -> Iterator[Code]:
        scope = self._scope
        roller = self._scope.function.register("i32")
        stream = scope.slot(DiceStream(self._step.name.name), "i64", is_personal=True)
        yield roller.set(record_even_of_nobody(Local(CHARACTER, self._step.place, ACTOR), scope))
        yield stream.store(
            str(roller), key.tee(f"(i64.add {stream.load(str(roller))} {i64(NEXT_ROLL)})")
        )
        yield key.add("(global.get $fight_key)")
        yield scope.slot(DICE_THROWN, "i64", False).add(FIGHT, str(self._in_all))

    def _summed(self, totals: Sequence[Register], key: Register, dice: Code) -> Iterator[Code]:
        sums = self._scope.function.register("i32")
        yield sums.set(_SUMS.load(self.table_of(self.handfuls[0])))
        for column, total in enumerate(totals):
            own = f"(i32.add {sums} {i32(column * _SUMS_BYTES)})"
            yield total.set(f"(call $sum_dice {own} {dice} {key})")
        yield self._scope.function.spend(f"(i32.div_u {dice} {i32(limits.PARTS_IN_A_STEP)})")

    def _die_by_die(self, totals: Sequence[Register], key: Register, dice: Code) -> Iterator[Code]:
        scope = self._scope
        step = self._step
        function = self._scope.function
        hand = function.register("i32")
        table = function.register("i32")
        yield hand.set(f"(call $new_hand {dice} {key} {i32(limits.THROWS_IN_A_ROLL)})")
        for index, handful in enumerate(self.handfuls):
            yield f"(global.set $handful {i32(-1 if step.by_the_rules else index)})"
            die = handful.written.die
            its_dice = f"(i32.wrap_i64 {handful.dice})"
            yield table.set(self.table_of(handful))
            is_endless = (
                f"(i32.and (i32.ne {its_dice} {i32(0)}) (i32.eqz {EVER_STOPS.load(str(table))}))"
            )
            message = f"The die '{die.name}' would never stop rolling."
            yield scope.module.fail_if(is_endless, die.place, message)
            yield f"(call $throw_handful {hand} {table} {its_dice} {i32(int(step.keeps_lowest))})"
        yield f"(call $keep_dice {hand} (i32.wrap_i64 {self.keep}))"
        for column, total in enumerate(totals):
            yield total.set(f"(call $kept_total {hand} {i32(column)})")
        if step.name.hand:
            yield scope.register(step.name.hand).set(f"(call $hold_hand {hand})")
        else:
            yield f"(global.set $hands_end {hand})"
        throws = f"(i32.sub {i32(limits.THROWS_IN_A_ROLL)} (global.get $throws_left))"
        yield function.spend(f"(i32.div_u {throws} {i32(limits.PARTS_IN_A_STEP)})")
        yield scope.module.check_budget(function)


def fixed_table(key: FixedTable, scope: CodeScope) -> Code:
    kinds = [kind_of(each.type) for each in (SIDES, *key.kind.die.inputs.values())]
    values = [value_as(*pair, scope) for pair in zip(kinds, (key.sides, *key.inputs), strict=True)]
    table = scope.function.register("i32")
    will_not_last = (
        f"(i32.eq {table.tee(_table(key.kind, values, scope.module))} (global.get $spare_table))"
    )
    return f"{when(will_not_last, TRAP)} {table}"


def signature(start: Code, values: Sequence[Register]) -> Code:
    """One number that stands for all these, to find what was worked out for them before."""
    code = f"(call $mix (i64.extend_i32_u {start}))"
    for value in values:
        is_fraction = value.kind == "v128"
        lanes = [f"(i64x2.extract_lane {lane} {value})" for lane in (0, 1)]
        for word in lanes if is_fraction else [widened(str(value), value.kind, "i64")]:
            code += f"{word} (i64.add) (call $mix)"
    return code


def _table(kind: DieKind, values: Sequence[Code], module: ModuleText) -> Code:
    name = module.function(kind, "die", partial(_table_function, kind, module))
    return f"(call ${name} {' '.join(values)})"


def _table_function(kind: DieKind, module: ModuleText, function: FunctionText) -> Code:
    """From its sides and inputs to a die's table, which it makes if it has not met those."""
    die = kind.die
    columns = 1 + len(kind.counted)
    bound = {
        variable: function.parameter(kind_of(variable.type))
        for variable in (SIDES, *die.inputs.values())
    }
    scope = CodeScope(module, function, takes_shortcuts=False, variables=dict(bound))
    found, table, row, side = (
        function.register("i64"),
        *(function.register("i32") for _ in range(3)),
    )
    sides = f"(i32.wrap_i64 {bound[SIDES]})"
    again = function.label()
    is_odd = f"(i64.ge_u (i64.sub {bound[SIDES]} {i64(1)}) {i64(limits.DIE_SIDES)})"
    is_resized = f"(i64.ne {bound[SIDES]} {i64(len(die.faces))})"
    resized = f"The die '{die.name}' lists {len(die.faces)} faces, so it has no other size."
    sums_bytes = i32(columns * _SUMS_BYTES * kind.is_summed)
    made = [
        module.fail_if(is_odd, die.place, f"A die has from 1 to {limits.DIE_SIDES:,} sides."),
        module.fail_if(is_resized, die.place, resized) if die.faces else "",
        table.set(f"(call $new_table {found} {sides} {i32(columns)} {sums_bytes})"),
        f"(loop {again} {row.set(f'(call $row_of_side {table} {side})')}",
        *_row(kind, row, side, scope),
        f"(br_if {again} (i32.lt_u {side.tee(f'(i32.add {side} {i32(1)})')} {sides})))",
        f"(call $survey_table {table})",
        f"(call $add_sums {table} {i32(columns)})" if kind.is_summed else "",
        function.spend(
            f"(i32.div_u (i32.mul {sides} {i32(columns)}) {i32(limits.PARTS_IN_A_STEP)})"
        ),
    ]
    own_number = i32(int(function.name.rpartition("_")[2]))
    known = table.tee(f"(call $look_up {found.tee(signature(own_number, [*bound.values()]))})")
    return module.finish(function, f"{when(f'(i32.eqz {known})', lines(made))} {table}", ["i32"])


def _row(kind: DieKind, row: Register, side: Register, scope: CodeScope) -> Iterator[Code]:
    die = kind.die
    face = scope.register(FACE)
    score = scope.function.register("i64")

    def listed(numbers: Iterator[int]) -> Code:
        return f"(i64.load offset={scope.module.layout.array(numbers)} (i32.shl {side} {i32(3)}))"

    def count_of(wanted: range | str) -> Code:
        if isinstance(wanted, range):
            above_start = f"(i64.sub {face} {i64(wanted.start)})"
            return f"(i64.extend_i32_u (i64.lt_u {above_start} {i64(len(wanted))}))"
        return listed(face.symbols.count(wanted) for face in die.faces) if die.faces else i64(0)

    numbered = f"(i64.extend_i32_u (i32.add {side} {i32(1)}))"
    yield face.set(listed(face.number for face in die.faces) if die.faces else numbered)
    yield from (
        scope.register(symbol).set(count_of(symbol.name)) for symbol in die.symbols.values()
    )
    shifted = f"(i64.add {score.tee(value_of(die.score, scope))} {i64(limits.FACE_SCORE)})"
    message = f"A face can score at most {limits.FACE_SCORE:,}."
    yield scope.module.fail_if(
        f"(i64.gt_u {shifted} {i64(2 * limits.FACE_SCORE)})", die.score.place, message
    )
    for offset, flag in enumerate((die.explode, die.reroll, die.reroll_once)):
        yield f"(i32.store8 offset={offset} {row} {value_of(flag, scope)})"
    for column, value in enumerate([str(face), str(score), *map(count_of, kind.counted)], start=1):
        yield Slot(8 * column, "i64").store(str(row), value)


def _is_plain(die: Die) -> bool:
    flags = (die.explode, die.reroll, die.reroll_once)
    return all(isinstance(flag, Constant) and not flag.value for flag in flags)


def _never_changes(formula: Formula) -> bool:
    return not formula.extent.group_depth and not varying_in(formula)
