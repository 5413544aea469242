"""The code that plays a fight turn by turn, within its budgets."""

from collections.abc import Callable, Sequence
from functools import partial

from tablelaw import limits
from tablelaw.formulas.types import NOBODY
from tablelaw.wasm.compiler.calls import Frame, WayOfCalling, call
from tablelaw.wasm.compiler.layout import FIGHT, STEPS_RUN, TURNS_PLAYED
from tablelaw.wasm.compiler.module import ModuleText
from tablelaw.wasm.compiler.scope import CodeScope
from tablelaw.wasm.compiler.steps import block
from tablelaw.wasm.compiler.text import Code, FunctionText, i32, kind_of, lines, when

_ENDLESS = "The fight goes on far past any real one. Make sure that it reaches an 'end' step."


def advance(module: ModuleText, function: FunctionText) -> Code:
    """Plays the set-up, or the next turn."""
    scope, fight = CodeScope.of(module, function), module.program.fight
    turns, steps = (scope.slot(it, "i32", is_personal=False) for it in (TURNS_PLAYED, STEPS_RUN))
    too_many_turns = f"(i32.gt_s {turns.load(FIGHT)} {_limit(limits.turns_in_a_fight)})"
    too_many_steps = f"(i32.gt_s {steps.load(FIGHT)} {_limit(limits.steps_in_a_fight)})"
    setup = performed(WayOfCalling(fight.setup), [i32(NOBODY)] * 2, module)
    turn = performed(WayOfCalling(fight.turn), [i32(NOBODY)] * 2, module)
    body = [
        module.fail_if(f"(i32.or {too_many_turns} {too_many_steps})", fight.turn.place, _ENDLESS),
        when(turns.load(FIGHT), turn, setup),
        turns.add(FIGHT, i32(1)),
        steps.add(FIGHT, f"(i32.sub {_limit(limits.steps_in_a_turn)} (global.get $budget))"),
    ]
    return function.finished(lines(body))


def performed(way: WayOfCalling, values: Sequence[Code], module: ModuleText) -> Code:
    """A routine that no other has called."""
    name = module.function(("performed", way), "perform", partial(_perform, way, module))
    no_hands = "(global.set $hands_end (global.get $hands))"
    return lines([fresh_budget(), no_hands, f"(call ${name} {' '.join(values)})"])


def fresh_budget() -> Code:
    return f"(global.set $budget {_limit(limits.steps_in_a_turn)})"


def _perform(way: WayOfCalling, module: ModuleText, function: FunctionText) -> Code:
    values = [str(function.parameter("i32")) for _ in range(2 + way.takes_options)]
    body = call(way, values, Frame(CodeScope.of(module, function), way), block)
    return module.finish(function, body, [kind_of(it.type) for it in way.gives])


def _limit(for_characters: Callable[[int], int]) -> Code:
    start, step = for_characters(0), for_characters(1) - for_characters(0)
    assert for_characters(limits.CHARACTERS) == start + step * limits.CHARACTERS
    return f"(i32.add {i32(start)} (i32.mul {i32(step)} (global.get $size)))"
