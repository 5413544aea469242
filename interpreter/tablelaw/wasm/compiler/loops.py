"""The code for `for_each` and `repeat`."""

from dataclasses import replace

from tablelaw.program.steps import ForEach, Repeat
from tablelaw.wasm.compiler.calls import Frame, WriteSteps, set_by
from tablelaw.wasm.compiler.formulas import value_of
from tablelaw.wasm.compiler.layout import Slot
from tablelaw.wasm.compiler.text import TRAP, Code, i32, i64, kind_of, lines, when

# An entry of a list, as `$sort` in runtime/lists.wat takes it.
_ENTRY_BYTES, _CHARACTER = 24, Slot(16, "i32")


def for_each(step: ForEach, frame: Frame, write: WriteSteps) -> Code:
    """It lists its characters first, since its steps may change who would be picked."""
    scope, function = frame.scope, frame.scope.function
    who, entry, end = (function.register("i32") for _ in range(3))
    picking = scope.for_member(step.each, who)
    included, listed = value_of(step.included, picking), _CHARACTER.store(str(end), str(who))
    if order := step.highest_first:
        kind = kind_of(order.type)
        listed += Slot(8, "i64").store(str(end), i64(0))
        listed += Slot(0, kind).store(str(end), value_of(order, picking))
        pick = when(included, listed + end.add(i32(_ENTRY_BYTES)))
        sort = f"(call {'$sort_fractions' if kind == 'v128' else '$sort'} {entry} {end})"
    else:  # Writing everyone down, and moving on only for those picked, needs no branch.
        pick, sort = listed + end.add(f"(i32.mul {included} {i32(_ENTRY_BYTES)})"), ""
    is_kept = step.each not in set_by(step.steps)
    inside = replace(scope, somebody=scope.somebody | {step.each}) if is_kept else scope
    again = function.label()
    one_pass = [
        scope.register(step.each).set(_CHARACTER.load(str(entry))),
        write(step.steps, replace(frame, scope=inside, lists_end=str(end))),
        scope.module.check_budget(function),
        entry.add(i32(_ENTRY_BYTES)),
        f"(br {again})",
    ]
    return lines(
        [
            function.spend(i32(1)),
            end.set(entry.tee(frame.lists_end)),
            when(f"(i32.gt_u {end} (global.get $lists_limit))", TRAP),
            scope.for_everyone(who, pick),
            sort,
            f"(loop {again} {when(f'(i32.lt_u {entry} {end})', lines(one_pass))})",
        ]
    )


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
