"""The code for `for_each` and `repeat`."""

from collections.abc import Iterator
from dataclasses import replace

from tablelaw.program.steps import ForEach, Repeat
from tablelaw.wasm.compiler.calls import Frame, WriteSteps, set_by
from tablelaw.wasm.compiler.formulas import value_of
from tablelaw.wasm.compiler.layout import Slot, character_at
from tablelaw.wasm.compiler.scope import MOST_LETTERS_TWICE, CodeScope
from tablelaw.wasm.compiler.text import TRAP, Code, Register, i32, i64, kind_of, lines, when

# An entry of a list, as `$sort` in runtime/lists.wat takes it.
_ENTRY_BYTES, _CHARACTER = 24, Slot(16, "i32")


def for_each(step: ForEach, frame: Frame, write: WriteSteps) -> Code:
    """It picks its characters first, since its steps may change who would be picked."""
    scope, function = frame.scope, frame.scope.function
    is_kept, end = step.each not in set_by(step.steps), function.register("i32")
    inside = replace(scope, somebody=scope.somebody | {step.each}) if is_kept else scope
    steps = write(step.steps, replace(frame, scope=inside, lists_end=str(end)))
    one_pass = lines([steps, scope.module.check_budget(function)])
    is_short = len(one_pass) <= MOST_LETTERS_TWICE and not step.highest_first
    if scope.module.purpose.is_duel and is_short:
        passes = _for_both(step, one_pass, scope)
    else:
        passes = _for_a_list(step, one_pass, end, scope)
    return lines([function.spend(i32(1)), end.set(frame.lists_end), *passes])


def _for_both(step: ForEach, one_pass: Code, scope: CodeScope) -> Iterator[Code]:
    who, *are_picked = (scope.function.register("i32") for _ in range(3))
    included = value_of(step.included, scope.for_member(step.each, who))
    for index, is_picked in enumerate(are_picked):
        yield who.set(character_at(index)) + is_picked.set(included)
    for index, is_picked in enumerate(are_picked):
        yield when(str(is_picked), scope.register(step.each).set(character_at(index)) + one_pass)


def _for_a_list(step: ForEach, one_pass: Code, end: Register, scope: CodeScope) -> Iterator[Code]:
    who, entry = scope.function.register("i32"), scope.function.register("i32")
    picking, again = scope.for_member(step.each, who), scope.function.label()
    listed, sort = _CHARACTER.store(str(end), str(who)), ""
    if order := step.highest_first:
        kind = kind_of(order.type)
        listed += Slot(8, "i64").store(str(end), i64(0))
        listed += Slot(0, kind).store(str(end), value_of(order, picking))
        sort = f"(call {'$sort_fractions' if kind == 'v128' else '$sort'} {entry} {end})"
    yield when(f"(i32.gt_u {entry.tee(str(end))} (global.get $lists_limit))", TRAP)
    listed += end.add(i32(_ENTRY_BYTES))
    yield scope.for_everyone(who, when(value_of(step.included, picking), listed))
    yield sort
    taken = scope.register(step.each).set(_CHARACTER.load(str(entry)))
    each = lines([taken, one_pass, entry.add(i32(_ENTRY_BYTES)), f"(br {again})"])
    yield f"(loop {again} {when(f'(i32.lt_u {entry} {end})', each)})"


def repeat(step: Repeat, frame: Frame, write: WriteSteps) -> Code:
    scope, function = frame.scope, frame.scope.function
    left, done, again = function.register("i64"), function.label(), function.label()
    one_pass = [function.spend(i32(step.cost)), scope.module.check_budget(function)]
    if step.times:
        one_pass += [f"(br_if {done} (i64.le_s {left} {i64(0)}))", left.add(i64(-1))]
    if step.until:
        one_pass.append(f"(br_if {done} {value_of(step.until, scope)})")
    one_pass += [write(step.steps, frame), f"(br {again})"]
    start = left.set(value_of(step.times, scope)) if step.times else ""
    return f"{start} (block {done} (loop {again} {lines(one_pass)}))"
