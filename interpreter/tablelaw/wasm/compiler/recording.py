"""The code that plays fight after fight, and fills in a table in the order of `records.py`."""

from collections.abc import Iterator

from tablelaw.formulas.tree import SELF
from tablelaw.formulas.types import NOBODY
from tablelaw.program.fields import ACTOR, TARGET
from tablelaw.program.steps import Routine
from tablelaw.run.state import ENDING, WINNER, TallyTotal, tally_of_each
from tablelaw.wasm.compiler.calls import WayOfCalling
from tablelaw.wasm.compiler.formulas import value_as, value_of
from tablelaw.wasm.compiler.layout import DICE_THROWN, FIGHT, FIGHT_UNDER_WAY, MOVE
from tablelaw.wasm.compiler.module import ModuleText
from tablelaw.wasm.compiler.scope import CodeScope
from tablelaw.wasm.compiler.text import Code, FunctionText, either, i32, i64, lines, widened
from tablelaw.wasm.compiler.turns import fresh_budget, performed


def play(module: ModuleText, function: FunctionText) -> Code:
    """It takes the seed's key, the number of the first fight, and how many to play."""
    scope, again, action = CodeScope.of(module, function), function.label(), module.purpose.action
    seed, number, count = (function.parameter(kind) for kind in ("i64", "i64", "i32"))
    column, cell, row_bytes, who = (function.register("i32") for _ in range(4))

    def record(numbers: Iterator[Code]) -> Code:
        return lines(f"(i64.store {cell} {it}) {cell.add(str(row_bytes))}" for it in numbers)

    if action:
        played, recorded = lines(_one_action(action, scope)), record(_of_action(action, scope))
    else:
        played = "(call $advance)"
        of_each = record(_of_character(scope.binding({SELF: who}, SELF)))
        recorded = record(_of_fight(scope)) + scope.for_everyone(who, of_each)
    if module.purpose.takes_answers:
        played += f"(br_if {again} (global.get $was_refused)) (call $count_answers)"
    one = [
        f"(i64.store {i32(FIGHT_UNDER_WAY)} {number})",
        f"(call $start_fight {seed} {number})",
        played,
        fresh_budget(scope),
        cell.set(f"(i32.add (global.get $rows) {column})"),
        recorded,
        module.check_budget(function),
        number.add(i64(1)),
        column.add(i32(8)),
        f"(br_if {again} (i32.lt_u {column} {row_bytes}))",
    ]
    start = row_bytes.set(f"(i32.mul {count} {i32(8)})")
    return function.finished(f"{start} (loop {again} {lines(one)})")


def _of_fight(scope: CodeScope) -> Iterator[Code]:
    program = scope.module.program
    for cell in (ENDING, WINNER):
        yield widened(scope.slot(cell, "i32", is_personal=False).load(FIGHT), "i32", "i64")
    yield value_of(program.fight.clock.now, scope)
    for cell in (DICE_THROWN, *map(TallyTotal, program.tallies)):
        yield scope.slot(cell, "i64", is_personal=False).load(FIGHT)


def _of_character(scope: CodeScope) -> Iterator[Code]:
    fight, who = scope.module.program.fight, str(scope.register(SELF))
    yield value_as("i64", fight.out, scope)
    *others, (last, _) = enumerate(fight.fates.values())
    fate = i64(last)
    for index, test in reversed(others):
        fate = either(value_of(test, scope), i64(index), fate, "i64")
    yield fate
    yield value_of(fight.health.left, scope) if fight.health else i64(0)
    for tally in scope.module.program.tallies:
        yield scope.slot(tally_of_each(tally), "i64", is_personal=True).load(who)


def _one_action(action: Routine, scope: CodeScope) -> Iterator[Code]:
    module, somebody = scope.module, frozenset({ACTOR})
    for role, key in zip((ACTOR, TARGET), MOVE, strict=True):
        yield scope.register(role).set(scope.slot(key, "i32", is_personal=False).load(FIGHT))
    actor, target = str(scope.register(ACTOR)), str(scope.register(TARGET))
    yield performed(WayOfCalling(module.program.fight.alone, somebody), [actor, i32(NOBODY)], scope)
    way = WayOfCalling(action, somebody, outputs=tuple(action.results), takes_options=True)
    yield performed(way, [actor, target, "(global.get $options)"], scope)
    yield from (scope.register(result).set("") for result in reversed(action.results))


def _of_action(action: Routine, scope: CodeScope) -> Iterator[Code]:
    condition = scope.module.purpose.condition
    yield value_as("i64", condition, scope) if condition else i64(1)
    yield from (widened(str(it), it.kind, "i64") for it in map(scope.register, action.results))
