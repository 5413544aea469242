"""The code that plays a fight turn by turn, within its budgets."""

from collections.abc import Callable, Sequence

from tablelaw import limits
from tablelaw.formulas.types import NOBODY
from tablelaw.wasm.compiler.calls import Frame, WayOfCalling, call
from tablelaw.wasm.compiler.layout import FIGHT, STEPS_RUN, TURNS_PLAYED
from tablelaw.wasm.compiler.module import ModuleText
from tablelaw.wasm.compiler.scope import CodeScope
from tablelaw.wasm.compiler.state import goes_on
from tablelaw.wasm.compiler.steps import block
from tablelaw.wasm.compiler.text import Code, FunctionText, i32, lines, when

_ENDLESS = "The fight goes on far past any real one. Make sure that it reaches an 'end' step."


def advance(module: ModuleText, function: FunctionText) -> Code:
    """A referee plays the set-up or one turn. Any other module goes on to the end."""
    scope, fight, again = CodeScope.of(module, function), module.program.fight, function.label()
    turns, steps = (scope.slot(it, "i32", is_personal=False) for it in (TURNS_PLAYED, STEPS_RUN))
    too_many_turns = f"(i32.gt_s {turns.load(FIGHT)} {_limit(limits.turns_in_a_fight, module)})"
    too_many_steps = f"(i32.gt_s {steps.load(FIGHT)} {_limit(limits.steps_in_a_fight, module)})"
    setup = performed(WayOfCalling(fight.setup), [i32(NOBODY)] * 2, scope)
    turn = performed(WayOfCalling(fight.turn), [i32(NOBODY)] * 2, scope)
    spent = f"(i32.sub {_limit(limits.steps_in_a_turn, module)} (global.get $budget))"
    body = [
        module.fail_if(f"(i32.or {too_many_turns} {too_many_steps})", fight.turn.place, _ENDLESS),
        when(turns.load(FIGHT), turn, setup),
        turns.add(FIGHT, i32(1)),
        steps.add(FIGHT, spent),
        "" if module.purpose.is_referee else f"(br {again})",
    ]
    return function.finished(f"(loop {again} {when(goes_on(scope), lines(body))})")


def performed(way: WayOfCalling, values: Sequence[Code], scope: CodeScope) -> Code:
    """A routine that no other has called."""
    called = call(way, values, Frame(scope, way), block)
    no_hands = "(global.set $hands_end (global.get $hands))"
    return lines([fresh_budget(scope), no_hands, called, scope.module.pay(scope.function)])


def fresh_budget(scope: CodeScope) -> Code:
    allowed, spent = _limit(limits.steps_in_a_turn, scope.module), scope.function.spent
    return f"(global.set $budget {allowed}) {spent.set(i32(0)) if spent else ''}"


def _limit(for_characters: Callable[[int], int], module: ModuleText) -> Code:
    if module.purpose.is_duel:
        return i32(for_characters(2))
    start, step = for_characters(0), for_characters(1) - for_characters(0)
    assert for_characters(limits.CHARACTERS) == start + step * limits.CHARACTERS
    return f"(i32.add {i32(start)} (i32.mul {i32(step)} (global.get $size)))"
