"""A whole module: the functions that its host calls, and through them all the rest."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tablelaw import limits
from tablelaw.formulas.tree import SELF, Formula, Variable
from tablelaw.formulas.types import NOBODY
from tablelaw.program.fields import ACTOR, STATE_SECTIONS, TARGET
from tablelaw.program.model import Program
from tablelaw.program.steps import Routine
from tablelaw.run.state import ENDING, WINNER, TallyTotal, tally_of_each
from tablelaw.wasm.compiler import preparation, state
from tablelaw.wasm.compiler.calls import Frame, WayOfCalling, call
from tablelaw.wasm.compiler.dice import DICE_THROWN
from tablelaw.wasm.compiler.formulas import value_as, value_of
from tablelaw.wasm.compiler.layout import FIGHT, FIGHT_UNDER_WAY, RecordLayout
from tablelaw.wasm.compiler.module import ModuleText, Purpose
from tablelaw.wasm.compiler.scope import CodeScope
from tablelaw.wasm.compiler.shortcuts import kept_values
from tablelaw.wasm.compiler.steps import block
from tablelaw.wasm.compiler.text import (
    Code,
    FunctionText,
    either,
    i32,
    i64,
    kind_of,
    lines,
    when,
    widened,
)

TURNS_PLAYED, STEPS_RUN = "turns played", "steps run"
MOVE = {ACTOR: "actor of the move", TARGET: "target of the move"}

_OF_A_REFEREE = {
    "say": "(param i32)",
    "ask": "(param i32) (result i32)",
    "side": "(param i32 i32) (result i32)",
    "calling": "(param i32)",
    "returned": "",
    "fault": "(param i32)",
}
_FOR_ANSWERS = {"read_answer": "(param i32 i32) (result i32)"}


def compile_program(
    program: Program, purpose: Purpose, formulas: Sequence[Formula] = ()
) -> tuple[ModuleText, Code]:
    """A referee can also be asked for the value of any of `formulas`, about any character."""
    module = ModuleText(program, purpose)
    _lay_out_state(CodeScope.of(module, FunctionText("")))
    if not purpose.action:
        module.export("advance", partial(_advance, module))
    if purpose.is_referee:
        module.export("value", partial(_value, module, formulas))
    else:
        module.export("play", partial(_play, module))
    module.export("prepare", partial(preparation.prepare, module))
    imports = _OF_A_REFEREE if purpose.is_referee else _FOR_ANSWERS if purpose.takes_answers else {}
    return module, module.text(imports)


def _lay_out_state(scope: CodeScope) -> None:
    """First, so that what a search through the characters reads lies close together."""
    program = scope.module.program
    kept_values(scope)
    for field in program.stored_fields(*STATE_SECTIONS):
        state.slots_of(field, scope)
    for cell in (ENDING, WINNER):
        scope.slot(cell, "i32", is_personal=False)
    for name, catalogue in program.vocabulary.catalogues.items():
        row = scope.module.layout.catalogues[name] = RecordLayout()
        for column in catalogue.fields.values():
            row.slot(column, kind_of(column.type))


def _performed(way: WayOfCalling, values: Sequence[Code], scope: CodeScope) -> Code:
    """A routine with a fresh budget."""
    fresh = [
        f"(global.set $budget {_limit(limits.steps_in_a_turn)})",
        "(global.set $hands_end (global.get $hands))",
    ]
    run = scope.module.function(("performed", way), "perform", partial(_perform, way, scope.module))
    return lines([*fresh, f"(call ${run} {' '.join(values)})"])


def _perform(way: WayOfCalling, module: ModuleText, function: FunctionText) -> Code:
    values = [str(function.parameter("i32")) for _ in range(2 + way.takes_options)]
    body = call(way, values, Frame(CodeScope.of(module, function), way), block)
    return module.finish(function, body, [kind_of(it.type) for it in way.gives])


def _advance(module: ModuleText, function: FunctionText) -> Code:
    """Plays the set-up, or the next turn."""
    scope, fight = CodeScope.of(module, function), module.program.fight
    turns, steps = (scope.slot(it, "i32", is_personal=False) for it in (TURNS_PLAYED, STEPS_RUN))
    too_many_turns = f"(i32.gt_s {turns.load(FIGHT)} {_limit(limits.turns_in_a_fight)})"
    too_many_steps = f"(i32.gt_s {steps.load(FIGHT)} {_limit(limits.steps_in_a_fight)})"
    message = "The fight goes on far past any real one. Make sure that it reaches an 'end' step."
    setup, turn = (
        _performed(WayOfCalling(it), [i32(NOBODY)] * 2, scope) for it in (fight.setup, fight.turn)
    )
    body = [
        module.fail_if(f"(i32.or {too_many_turns} {too_many_steps})", fight.turn.place, message),
        when(turns.load(FIGHT), turn, setup),
        turns.add(FIGHT, i32(1)),
        steps.add(FIGHT, f"(i32.sub {_limit(limits.steps_in_a_turn)} (global.get $budget))"),
    ]
    return function.finished(lines(body))


def _play(module: ModuleText, function: FunctionText) -> Code:
    """Plays so many fights from a number on, and fills in a table as `records.py` has it."""
    scope, again, action = CodeScope.of(module, function), function.label(), module.purpose.action
    seed, number, count = (function.parameter(kind) for kind in ("i64", "i64", "i32"))
    column, cell, row_bytes = (function.register("i32") for _ in range(3))

    def record(words: Sequence[Code]) -> Code:
        return lines(f"(i64.store {cell} {word}) {cell.add(str(row_bytes))}" for word in words)

    one = [
        f"(i64.store {i32(FIGHT_UNDER_WAY)} {number})",
        f"(call $start_fight {seed} {number})",
        cell.set(f"(i32.add (global.get $rows) {column})"),
        *(_one_action(action, record, scope) if action else _one_fight(record, scope)),
        module.check_budget(function),
        function.spent.set(i32(0)) if function.spent else "",
        number.add(i64(1)),
        column.add(i32(8)),
        f"(br_if {again} (i32.lt_u {column} {row_bytes}))",
    ]
    start = row_bytes.set(f"(i32.mul {count} {i32(8)})")
    return function.finished(f"{start} (loop {again} {lines(one)})")


def _one_fight(record: Callable[[Sequence[Code]], Code], scope: CodeScope) -> Iterator[Code]:
    program, again, who = (
        scope.module.program,
        scope.function.label(),
        scope.function.register("i32"),
    )
    fight, own = program.fight, scope.binding({SELF: who}, SELF)
    yield f"(loop {again} {when(state.goes_on(scope), f'(call $advance) (br {again})')})"
    yield f"(global.set $budget {_limit(limits.steps_in_a_turn)})"
    of_fight = [
        *(
            widened(scope.slot(it, "i32", False).load(FIGHT), "i32", "i64")
            for it in (ENDING, WINNER)
        ),
        value_of(fight.clock.now, scope),
        *(
            scope.slot(it, "i64", False).load(FIGHT)
            for it in (DICE_THROWN, *map(TallyTotal, program.tallies))
        ),
    ]
    fate = i64(len(fight.fates) - 1)
    for index, test in reversed(list(enumerate(fight.fates.values()))[:-1]):
        fate = either(value_of(test, own), i64(index), fate, "i64")
    of_each = [
        value_as("i64", fight.out, own),
        fate,
        value_of(fight.health.left, own) if fight.health else i64(0),
        *(scope.slot(tally_of_each(it), "i64", True).load(str(who)) for it in program.tallies),
    ]
    yield record(of_fight)
    yield scope.for_everyone(who, record(of_each))


def _one_action(
    action: Routine, record: Callable[[Sequence[Code]], Code], scope: CodeScope
) -> Iterator[Code]:
    actor, target = (scope.slot(it, "i32", is_personal=False).load(FIGHT) for it in MOVE.values())
    alone, condition = scope.module.program.fight.alone, scope.module.purpose.condition
    somebody = frozenset[Variable]({ACTOR})
    yield _performed(WayOfCalling(alone, somebody), [actor, i32(NOBODY)], scope)
    way = WayOfCalling(action, somebody, outputs=tuple(action.results), takes_options=True)
    yield _performed(way, [actor, target, "(global.get $options)"], scope)
    results = [scope.register(it) for it in action.results]
    yield from (held.set("") for held in reversed(results))
    yield scope.register(ACTOR).set(actor) + scope.register(TARGET).set(target)
    holds = value_as("i64", condition, scope) if condition else i64(1)
    yield record([holds, *(widened(str(held), held.kind, "i64") for held in results)])


def _value(module: ModuleText, formulas: Sequence[Formula], function: FunctionText) -> Code:
    wanted, who = function.parameter("i32"), function.parameter("i32")
    scope = CodeScope.of(module, function).binding({SELF: who, ACTOR: who})
    code = [f"(global.set $budget {_limit(limits.steps_in_a_turn)})"]
    for index, formula in enumerate(formulas):
        slot = module.layout.passed(0, kind_of(formula.type))
        found = slot.store("(global.get $slots)", value_of(formula, scope))
        code.append(when(f"(i32.eq {wanted} {i32(index)})", found))
    return function.finished(lines(code))


def _limit(for_characters: Callable[[int], int]) -> Code:
    start, step = for_characters(0), for_characters(1) - for_characters(0)
    assert for_characters(limits.CHARACTERS) == start + step * limits.CHARACTERS
    return f"(i32.add {i32(start)} (i32.mul {i32(step)} (global.get $size)))"
