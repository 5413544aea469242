"""A whole module: the functions that its host calls, and through them all the rest."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from graphlib import TopologicalSorter

from tablelaw import limits
from tablelaw.engine.run.state import ENDING, WINNER, TallyTotal, tally_of_each
from tablelaw.engine.wasm.compiler import dice, state
from tablelaw.engine.wasm.compiler.formulas import value_as, value_of, worked_out
from tablelaw.engine.wasm.compiler.layout import (
    DICE_THROWN,
    FIGHT,
    FIGHT_UNDER_WAY,
    MOVE,
    OWN_DICE,
    STEPS_RUN,
    TURNS_PLAYED,
    RecordLayout,
)
from tablelaw.engine.wasm.compiler.module import CodeScope, CompileOptions, ModuleText
from tablelaw.engine.wasm.compiler.shortcuts import FixedValue, kept_values
from tablelaw.engine.wasm.compiler.state import goes_on
from tablelaw.engine.wasm.compiler.steps import Frame, Signature, call
from tablelaw.engine.wasm.compiler.text import (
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
from tablelaw.language.formulas.tree import SELF, Formula
from tablelaw.language.formulas.types import NOBODY
from tablelaw.language.program.fields import ACTOR, STATE_SECTIONS, TARGET, Field
from tablelaw.language.program.model import Program
from tablelaw.language.program.steps import Routine

_OF_A_REFEREE = {
    "say": "(param i32)",
    "ask": "(param i32) (result i32)",
    "side": "(param i32 i32) (result i32)",
    "calling": "(param i32)",
    "returned": "",
    "fault": "(param i32)",
}
_FOR_ANSWERS = {"read_answer": "(param i32 i32) (result i32)"}

_ENDLESS = "The fight goes on far past any real one. Make sure that it reaches an 'end' step."


def compile_program(
    program: Program, options: CompileOptions, formulas: Sequence[Formula] = ()
) -> tuple[ModuleText, Code]:
    """A referee can also be asked for the value of any of `formulas`, about any character."""
    module = ModuleText(program, options)
    _lay_out_state(CodeScope.of(module, FunctionText("")))
    if not options.action:
        module.export("advance", partial(advance, module))
    if options.is_referee:
        module.export("value", partial(_value, module, formulas))
        module.export("settle", partial(_settle, module))
    else:
        module.export("play", partial(play, module))
    module.export("prepare", partial(prepare, module))
    imports = _OF_A_REFEREE if options.is_referee else _FOR_ANSWERS if options.takes_answers else {}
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


def _settle(module: ModuleText, function: FunctionText) -> Code:
    return function.finished(state.settle(CodeScope.of(module, function)))


def _value(module: ModuleText, formulas: Sequence[Formula], function: FunctionText) -> Code:
    wanted, who, target = (function.parameter("i32") for _ in range(3))
    scope = CodeScope.of(module, function).binding({SELF: who, ACTOR: who, TARGET: target})
    code = [fresh_budget(scope)]
    for index, formula in enumerate(formulas):
        slot = module.layout.passed(0, kind_of(formula.type))
        found = slot.store("(global.get $slots)", value_of(formula, scope))
        code.append(when(f"(i32.eq {wanted} {i32(index)})", found))
    return function.finished(lines(code))


def advance(module: ModuleText, function: FunctionText) -> Code:
    """A referee plays the set-up or one turn. Any other module goes on to the end."""
    scope = CodeScope.of(module, function)
    fight = module.program.fight
    again = function.label()
    turns, steps = (
        scope.slot(cell, "i32", is_personal=False) for cell in (TURNS_PLAYED, STEPS_RUN)
    )
    too_many_turns = f"(i32.gt_s {turns.load(FIGHT)} {_limit(limits.turns_in_a_fight, module)})"
    too_many_steps = f"(i32.gt_s {steps.load(FIGHT)} {_limit(limits.steps_in_a_fight, module)})"
    setup = performed(Signature(fight.setup), [i32(NOBODY)] * 2, scope)
    turn = performed(Signature(fight.turn), [i32(NOBODY)] * 2, scope)
    spent = f"(i32.sub {_limit(limits.steps_in_a_turn, module)} (global.get $budget))"
    body = [
        module.fail_if(f"(i32.or {too_many_turns} {too_many_steps})", fight.turn.place, _ENDLESS),
        when(turns.load(FIGHT), turn, setup),
        turns.add(FIGHT, i32(1)),
        steps.add(FIGHT, spent),
        "" if module.options.is_referee else f"(br {again})",
    ]
    return function.finished(f"(loop {again} {when(goes_on(scope), lines(body))})")


def performed(signature: Signature, values: Sequence[Code], scope: CodeScope) -> Code:
    """A routine that no other has called."""
    called = call(signature, values, Frame(scope, signature))
    no_hands = "(global.set $hands_end (global.get $hands))"
    return lines([fresh_budget(scope), no_hands, called, scope.module.pay(scope.function)])


def fresh_budget(scope: CodeScope) -> Code:
    allowed = _limit(limits.steps_in_a_turn, scope.module)
    spent = scope.function.spent
    return f"(global.set $budget {allowed}) {spent.set(i32(0)) if spent else ''}"


def _limit(for_characters: Callable[[int], int], module: ModuleText) -> Code:
    if module.options.is_duel:
        return i32(for_characters(2))
    start = for_characters(0)
    step = for_characters(1) - for_characters(0)
    assert for_characters(limits.CHARACTERS) == start + step * limits.CHARACTERS
    return f"(i32.add {i32(start)} (i32.mul {i32(step)} (global.get $size)))"


def play(module: ModuleText, function: FunctionText) -> Code:
    """It takes the seed's key, the number of the first fight, and how many to play."""
    scope = CodeScope.of(module, function)
    again = function.label()
    action = module.options.action
    seed, number, count = (function.parameter(kind) for kind in ("i64", "i64", "i32"))
    column, cell, row_bytes, who = (function.register("i32") for _ in range(4))

    def record(numbers: Iterator[Code]) -> Code:
        return lines(
            f"(i64.store {cell} {number}) {cell.add(str(row_bytes))}" for number in numbers
        )

    if action:
        played = lines(_one_action(action, scope))
        recorded = record(_of_action(action, scope))
    else:
        played = "(call $advance)"
        of_each = record(_of_character(scope.binding({SELF: who}, SELF)))
        recorded = record(_of_fight(scope)) + scope.for_everyone(who, of_each)
    if module.options.takes_answers:
        played += f"(br_if {again} (global.get $was_refused)) (call $count_answers)"
    started = f"(call $start_fight {seed} {number})"
    if module.options.has_own_starts:
        started = lines(_own_start(str(seed), f"(i32.shr_u {column} {i32(3)})", scope))
    one = [
        f"(i64.store {i32(FIGHT_UNDER_WAY)} {number})",
        started,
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


def _own_start(seed: Code, row: Code, scope: CodeScope) -> Iterator[Code]:
    """Whatever follows from the values that the host gave is worked out again."""
    start, who = (scope.function.register("i32") for _ in range(2))
    size = f"(i32.sub (global.get $after_last) {FIGHT})"
    own_dice = scope.slot(OWN_DICE, "i64", is_personal=False)
    yield start.set(f"(i32.add (global.get $starts) (i32.mul {row} {size}))")
    yield f"(call $start_fight {seed} {own_dice.load(str(start))})"
    yield f"(memory.copy {FIGHT} {start} {size})"
    yield fresh_budget(scope)
    yield from _defaults(replace(scope, takes_shortcuts=False), only_formulas=True)
    if kept := lines(state.kept_values_again(who, scope)):
        yield scope.for_everyone(who, kept)


def _of_fight(scope: CodeScope) -> Iterator[Code]:
    program = scope.module.program
    for cell in (ENDING, WINNER):
        yield widened(scope.slot(cell, "i32", is_personal=False).load(FIGHT), "i32", "i64")
    yield value_of(program.fight.clock.now, scope)
    for cell in (DICE_THROWN, *map(TallyTotal, program.tallies)):
        yield scope.slot(cell, "i64", is_personal=False).load(FIGHT)


def _of_character(scope: CodeScope) -> Iterator[Code]:
    fight = scope.module.program.fight
    who = str(scope.register(SELF))
    yield value_as("i64", fight.out, scope)
    *others, (last, _) = enumerate(fight.fates.values())
    fate = i64(last)
    for index, test in reversed(others):
        fate = either(value_of(test, scope), i64(index), fate, "i64")
    yield fate
    yield value_of(fight.health.left, scope) if fight.health else i64(0)
    for tally in scope.module.program.tallies:
        yield scope.slot(tally_of_each(tally), "i64", is_personal=True).load(who)
    for field in scope.module.program.state_handed_on if scope.module.options.hands_on else ():
        _, coming, _ = state.slots_of(field, scope)
        yield widened(coming.load(who), coming.kind, "i64")


def _one_action(action: Routine, scope: CodeScope) -> Iterator[Code]:
    module = scope.module
    somebody = frozenset({ACTOR})
    for role, key in zip((ACTOR, TARGET), MOVE, strict=True):
        yield scope.register(role).set(scope.slot(key, "i32", is_personal=False).load(FIGHT))
    actor = str(scope.register(ACTOR))
    target = str(scope.register(TARGET))
    yield performed(Signature(module.program.fight.alone, somebody), [actor, i32(NOBODY)], scope)
    signature = Signature(action, somebody, outputs=tuple(action.results), takes_options=True)
    yield performed(signature, [actor, target, "(global.get $options)"], scope)
    yield from (scope.register(result).set("") for result in reversed(action.results))


def _of_action(action: Routine, scope: CodeScope) -> Iterator[Code]:
    condition = scope.module.options.condition
    yield value_as("i64", condition, scope) if condition else i64(1)
    yield from (
        widened(str(register), register.kind, "i64")
        for register in map(scope.register, action.results)
    )


def prepare(module: ModuleText, function: FunctionText) -> Code:
    """It is written last, when everything that the rest wants worked out is known."""
    scope = CodeScope.of(module, function)
    options = module.options
    characters = function.parameter("i32")
    sides = function.parameter("i32")
    who = function.register("i32")
    kept = lines(state.kept_values_again(who, scope))
    code = [
        f"(call $new_encounter {characters} {sides})",
        f"(global.set $budget {i32(limits.steps_in_a_fight(limits.CHARACTERS))})",
        *(_defaults(scope) if options.is_referee else ()),
        *_fixed_values(replace(scope, takes_shortcuts=False)),
        scope.for_everyone(who, kept) if kept else "",
        state.everyone_unsettled(scope),
    ]
    if not options.is_referee:
        answers = function.parameter("i32")
        count = function.parameter("i32")
        code.append(f"(call $save_start {answers} {count})")
    return function.finished(lines(code))


def _fixed_values(scope: CodeScope) -> Iterator[Code]:
    layout = scope.module.layout
    who = scope.function.register("i32")
    own = []
    for key, slot in list(layout.fight.slots.items()):
        if isinstance(key, FixedValue):
            yield slot.store(FIGHT, worked_out(key.formula, scope))
        elif isinstance(key, dice.FixedTable):
            yield slot.store(FIGHT, dice.fixed_table(key, scope))
    for key, slot in list(layout.character.slots.items()):
        if isinstance(key, FixedValue) and key.about:
            value = worked_out(key.formula, scope.binding({key.about: who}, key.about))
            own.append(slot.store(str(who), value))
    if own:
        yield scope.for_everyone(who, lines(own))


def _defaults(scope: CodeScope, only_formulas: bool = False) -> Iterator[Code]:
    """For each field that the host did not give. A default comes after those that it reads."""
    fields = scope.module.program.stored_fields("sheet", *STATE_SECTIONS)
    needs = {
        field: [stored for stored in fields if stored in field.default.reads] for field in fields
    }
    who = scope.function.register("i32")
    for field in TopologicalSorter(needs).static_order():
        if only_formulas and not field.default.reads:
            continue
        if field.section == "fight_state":
            yield _default(field, FIGHT, scope)
        else:
            yield scope.for_everyone(
                who, _default(field, str(who), scope.binding({SELF: who}, SELF))
            )


def _default(field: Field, record: Code, scope: CodeScope) -> Code:
    is_personal = field.section != "fight_state"
    kind = kind_of(field.type)
    slot = scope.slot(field, kind, is_personal)
    is_given = scope.slot(field.is_given, "i32", is_personal)
    code = when(
        f"(i32.eqz {is_given.load(record)})",
        slot.store(record, value_as(kind, field.default, scope)),
    )
    if field.deferred:
        code += state.slots_of(field, scope)[1].store(record, slot.load(record))
    return code
