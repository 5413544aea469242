"""The code for each step, with loops and calls."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, assert_never

from tablelaw import limits
from tablelaw.engine.run.interpreter import ENDINGS
from tablelaw.engine.run.state import ENDING, WINNER
from tablelaw.engine.wasm.compiler import questions, state
from tablelaw.engine.wasm.compiler.dead_code import can_be
from tablelaw.engine.wasm.compiler.formulas import record_of, value_as, value_of
from tablelaw.engine.wasm.compiler.layout import FIGHT, Slot
from tablelaw.engine.wasm.compiler.module import (
    MOST_LETTERS_TWICE,
    CodeScope,
    ModuleText,
    duellists_in,
)
from tablelaw.engine.wasm.compiler.questions import DecisionCode, is_action
from tablelaw.engine.wasm.compiler.shortcuts import span_of
from tablelaw.engine.wasm.compiler.text import (
    TRAP,
    Code,
    FunctionText,
    Register,
    either,
    i32,
    i64,
    kind_of,
    lines,
    when,
    whole_constant,
)
from tablelaw.language.formulas import tree
from tablelaw.language.formulas.tree import Local, Variable
from tablelaw.language.formulas.types import CHARACTER, NOBODY
from tablelaw.language.program import steps
from tablelaw.language.program.dice import RollName
from tablelaw.language.program.fields import ACTOR, TARGET, Field
from tablelaw.language.program.steps import ForEach, Repeat, Routine, Set, Step, Steps, walk
from tablelaw.names import fold

_LARGEST_TO_INLINE = 40
_MOST_STEPS_INLINED = 300

# An entry of a list, as `$sort` in runtime/lists.wat takes it.
_ENTRY_BYTES = 24
_CHARACTER = Slot(16, "i32")


# The code for calling a routine. It is written afresh for each way that it is called.
#
# So what a call skips, shares or does at once costs nothing while the fight runs.


class Signature(NamedTuple):
    routine: Routine
    somebody: frozenset[Variable] = frozenset()
    """Which of the actor and the target cannot be nobody."""
    inputs: tuple[Field, ...] = ()
    outputs: tuple[Field, ...] = ()
    takes_options: bool = False
    """Then the address of a record of options comes after its other values."""
    skip: frozenset[str] = frozenset()
    same_rolls: tuple[RollName, ...] = ()
    at_once: frozenset[str] = frozenset()

    @property
    def shared(self) -> list[Variable]:
        return [variable for roll in self.same_rolls for variable in roll.variables]

    @property
    def takes(self) -> list[Variable]:
        return [ACTOR, TARGET, *self.inputs, *self.shared]

    @property
    def gives(self) -> list[Variable]:
        return [*self.outputs, *self.shared]


@dataclass(frozen=True)
class Frame:
    """Where a step stands: in which call, and inside which loops."""

    scope: CodeScope
    called: Signature
    depth: Code = "(i32.const 0)"
    """How many calls are under way."""
    lists_end: Code = "(global.get $lists)"
    """Where a loop may list its characters."""
    stop_label: str = ""
    inlined: tuple[Routine, ...] = ()


def call(signature: Signature, values: Sequence[Code], caller: Frame) -> Code:
    """Takes code for all that the signature takes, and leaves all that it gives."""
    module = caller.scope.module
    function = caller.scope.function
    routine = signature.routine
    size = sum(1 for step in walk(routine.steps) if not step.only_speaks)
    is_small = size <= _LARGEST_TO_INLINE and module.steps_inlined < _MOST_STEPS_INLINED
    if not (is_small and module.options.takes_shortcuts and routine not in caller.inlined):
        name = module.function(signature, "routine", partial(_function, signature, module))
        return f"(call ${name} {' '.join(values)} {caller.depth} {caller.lists_end})"
    module.steps_inlined += 1 + size
    held = [function.register(kind_of(variable.type)) for variable in signature.takes]
    held += [function.register("i32")] * signature.takes_options
    return lines([*map(Register.set, held, values), *_body(signature, held, caller)])


def _function(signature: Signature, module: ModuleText, function: FunctionText) -> Code:
    held = [function.parameter(kind_of(variable.type)) for variable in signature.takes]
    held += [function.parameter("i32") for _ in range(signature.takes_options)]
    depth = str(function.parameter("i32"))
    lists_end = str(function.parameter("i32"))
    caller = Frame(CodeScope.of(module, function), signature, depth, lists_end)
    body = lines(_body(signature, held, caller))
    return module.finish(
        function, body, [kind_of(given_value.type) for given_value in signature.gives]
    )


def _body(signature: Signature, held: Sequence[Register], caller: Frame) -> Iterator[Code]:
    routine = signature.routine
    outer = caller.scope
    variables = dict(zip(signature.takes, held, strict=False))
    somebody = signature.somebody - _may_become_nobody(routine.steps, outer)
    scope = replace(outer, variables=variables, bound={}, somebody=somebody)
    too_deep = f"(i32.ge_u {caller.depth} {i32(limits.CALL_DEPTH)})"
    message = f"The calls of '{routine.name}' lead back to it without end."
    yield scope.module.fail_if(too_deep, routine.place, message)
    yield from _starting_values(signature, str(held[-1]), scope)
    depth = f"(i32.add {caller.depth} {i32(1)})"
    stop_label = scope.function.label()
    frame = Frame(scope, signature, depth, caller.lists_end, stop_label, (*caller.inlined, routine))
    yield f"(block {stop_label} {block(routine.steps, frame)})"
    actor = Local(CHARACTER, routine.place, ACTOR)
    yield from (
        state.count(name, actor, formula, scope) for name, formula in routine.tallies.items()
    )
    yield from (str(scope.register(given_value)) for given_value in signature.gives)


def _may_become_nobody(written: Steps, scope: CodeScope) -> set[Variable]:
    """As a shortcut, someone whom a rule has named is taken to be somebody, or `_set` traps."""
    return {
        step.target.variable
        for step in walk(written)
        if isinstance(step, Set) and not (scope.takes_shortcuts and isinstance(step.value, Local))
    }


def _starting_values(signature: Signature, options: Code, scope: CodeScope) -> Iterator[Code]:
    for roll in sorted(
        signature.routine.rolls.difference(signature.same_rolls), key=lambda roll: roll.name
    ):
        for held in map(scope.register, roll.variables):
            yield held.set(whole_constant(0, held.kind))
    for field in signature.routine.fields.values():
        if field in signature.inputs:
            continue
        held = scope.register(field)
        record = scope.module.layout.options
        value = value_as(held.kind, field.default, scope)
        if signature.takes_options and field.section == "options":
            is_given = record.slot(field.is_given, "i32").load(options)
            value = either(is_given, record.slot(field, held.kind).load(options), value, held.kind)
        yield held.set(value)


def block(written: Steps, frame: Frame) -> Code:
    """Steps that always run together are paid for, and counted, all at once."""
    scope = frame.scope
    code = []
    for together in _stretches(written, frame):
        code.append(scope.function.spend(i32(sum(step.cost for step in together))))
        code.append(scope.module.count(together))
        code += (_step(step, frame) for step in together if not _only_groups(step))
    return lines(code)


def _stretches(written: Steps, frame: Frame) -> Iterator[list[Step]]:
    together: list[Step] = []
    for step in _flattened(written, frame):
        together.append(step)
        is_exit = (isinstance(inner, steps.Stop | steps.End) for inner in steps.walk([step]))
        if not _only_groups(step) and any(is_exit):
            yield together
            together = []
    yield from filter(None, [together])


def _flattened(written: Steps, frame: Frame) -> Iterator[Step]:
    """Those that run, with the insides of any step that does no more than group them."""
    for step in written:
        if step.only_speaks and not frame.scope.module.options.is_referee:
            continue
        if isinstance(step, steps.Named) and fold(step.name) in frame.called.skip:
            continue
        yield step
        for inner in steps.blocks_in(step) if _only_groups(step) else ():
            yield from _flattened(inner, frame)


def _only_groups(step: Step) -> bool:
    is_unconditional = isinstance(step, steps.Named) and not step.when
    return is_unconditional or isinstance(step, steps.Changed | steps.Lowered)


def _step(step: Step, frame: Frame) -> Code:
    scope = frame.scope
    match step:
        case steps.Let(variable=variable, value=value):
            held = scope.register(variable)
            return held.set(value_as(held.kind, value, scope))
        case steps.Set():
            return _set(step, frame)
        case steps.Named(when=tree.FormulaNode() as test):
            return when(value_of(test, scope), block(step.steps, frame))
        case steps.Named() | steps.Changed() | steps.Lowered():
            return block(step.steps, frame)
        case steps.Branch(test=test, then=then, otherwise=otherwise):
            if_so = block(then, frame) if can_be(test, True, scope.module) else TRAP
            return when(value_of(test, scope), if_so, block(otherwise, frame))
        case steps.Say():
            return questions.say(step, scope)
        case steps.Refuse():
            return questions.refuse(step, frame.stop_label, scope)
        case steps.Roll(name=name):
            return _if_due(name, questions.roll(step, scope), frame)
        case steps.HookedRoll(name=name):
            return _if_due(name, block(step.steps, frame), frame)
        case steps.Score():
            return questions.score(step, scope)
        case steps.Choose():
            return questions.choose(step, scope)
        case steps.Act():
            return questions.announced(step, _act(step, frame), scope)
        case steps.Do():
            return questions.announced(step, _do(step, frame), scope)
        case steps.ForEach():
            return for_each(step, frame)
        case steps.Repeat():
            return repeat(step, frame)
        case steps.Tally(name=tally, who=who, amount=amount):
            return state.count(tally, who, amount, scope)
        case steps.Settle():
            return state.settle(scope)
        case steps.Stop():
            return f"(br {frame.stop_label})"
        case steps.Stoppable():
            label = scope.function.label()
            return f"(block {label} {block(step.steps, replace(frame, stop_label=label))})"
        case steps.Redo(rolls=rolls):
            unmade = (scope.register(roll.made).set(i32(0)) for roll in rolls)
            return lines([*unmade, block(step.steps, frame)])
        case steps.End():
            return f"{when(state.goes_on(scope), _end(step, scope))} (br {frame.stop_label})"
        case _:
            assert_never(step)


def _set(step: steps.Set, frame: Frame) -> Code:
    scope = frame.scope
    field = step.target.variable
    value = value_as(kind_of(field.type), step.value, scope)
    if field in scope.somebody:
        return when(f"(i32.eq {scope.register(field).tee(value)} {i32(NOBODY)})", TRAP)
    if isinstance(step.target, tree.Local):
        return scope.register(field).set(value)
    assert isinstance(field, Field)
    held = scope.function.register(kind_of(field.type))
    owner = scope.function.register("i32")
    at_once = step.at_once or field.name in frame.called.at_once
    code = [held.set(value), owner.set(record_of(step.target.owner, scope))]
    if step.overrules:
        code.append(state.call_off(field, owner, scope))
    return lines([*code, state.change(field, owner, held, at_once, step.place, scope)])


def _if_due(roll: RollName, code: Code, frame: Frame) -> Code:
    """A roll that is shared with the caller is made only once."""
    if roll not in frame.called.same_rolls:
        return code
    return when(f"(i32.eqz {frame.scope.register(roll.made)})", code)


def _end(step: steps.End, scope: CodeScope) -> Code:
    winner = scope.function.register("i32")
    code = [scope.slot(WINNER, "i32", False).store(FIGHT, winner.tee(value_of(step.winner, scope)))]
    if step.ending == "victory":
        message = "This is nobody here, but a victory needs a winner."
        code.append(scope.module.fail_if(f"(i32.eq {winner} {i32(NOBODY)})", step.place, message))
    code.append(scope.slot(ENDING, "i32", False).store(FIGHT, i32(ENDINGS.index(step.ending))))
    return lines(code)


def _do(step: steps.Do, frame: Frame) -> Code:
    scope = frame.scope
    roles = {ACTOR: step.actor, TARGET: step.target}
    signature = Signature(
        step.routine,
        frozenset(role for role, who in roles.items() if scope.is_somebody(who)),
        inputs=tuple(field for field, _ in step.inputs),
        outputs=tuple(output.result for output in step.outputs),
        skip=step.skip,
        same_rolls=tuple(sorted(step.same_rolls, key=lambda roll: roll.name)),
        at_once=step.at_once | frame.called.at_once,
    )
    values = [
        *(
            value_as(kind_of(given_input.type), value, scope)
            for given_input, value in (*roles.items(), *step.inputs)
        ),
        *(str(scope.register(variable)) for variable in signature.shared),
    ]
    kept = [*(output.variable for output in step.outputs), *signature.shared]
    taken_back = (scope.register(variable).set("") for variable in reversed(kept))
    return lines([call(signature, values, frame), *taken_back])


def _act(step: steps.Act, frame: Frame) -> Code:
    scope = frame.scope
    module = frame.scope.module
    actor = scope.function.register("i32")
    done = scope.function.label()
    decision = DecisionCode(step, actor, scope)
    words = module.program.vocabulary.words
    code = list(decision.made())
    for name, action in module.program.actions.items():
        if module.options.takes_answers or can_be(step.action, words[name], module):
            taken = f"{_take(action, actor, decision, frame)} (br {done})"
            code.append(when(is_action(decision.action, action, scope), taken))
    is_somebody = f"(i32.ne {actor.tee(value_of(step.actor, scope))} {i32(NOBODY)})"
    acts = f"(block {done} {lines(code)} {TRAP}) {decision.afterwards()}"
    return when(f"(i32.and {state.goes_on(scope)} {is_somebody})", acts)


def _take(action: Routine, actor: Register, decision: DecisionCode, frame: Frame) -> Code:
    has_target = action.targets != "nobody"
    target = frame.scope.function.register("i32")
    somebody = frozenset({ACTOR, TARGET} if has_target else {ACTOR})
    signature = Signature(action, somebody, takes_options=True, at_once=frame.called.at_once)
    values = [str(actor), str(target) if has_target else i32(NOBODY), str(decision.options)]
    taken = call(signature, values, frame)
    if not has_target:
        return taken
    return when(f"(i32.ne {target.tee(decision.target(action))} {i32(NOBODY)})", taken)


def for_each(step: ForEach, frame: Frame) -> Code:
    """It picks its characters first, since its steps may change who would be picked."""
    scope = frame.scope
    function = frame.scope.function
    is_kept = step.each not in _may_become_nobody(step.steps, scope)
    end = function.register("i32")
    inside = replace(scope, somebody=scope.somebody | {step.each}) if is_kept else scope
    steps = block(step.steps, replace(frame, scope=inside, lists_end=str(end)))
    one_pass = lines([steps, scope.module.check_budget(function)])
    is_short = len(one_pass) <= MOST_LETTERS_TWICE and not step.highest_first
    if scope.module.options.is_duel and is_short:
        passes = _for_both(step, one_pass, scope)
    else:
        passes = _for_a_list(step, one_pass, end, scope)
    return lines([function.spend(i32(1)), end.set(frame.lists_end), *passes])


def _for_both(step: ForEach, one_pass: Code, scope: CodeScope) -> Iterator[Code]:
    who = scope.function.register("i32")
    members = duellists_in(span_of(step.included, step.each, scope))
    are_picked = {member: scope.function.register("i32") for member in members}
    included = value_of(step.included, scope.for_member(step.each, who))
    for member, is_picked in are_picked.items():
        yield who.set(member) + is_picked.set(included)
    for member, is_picked in are_picked.items():
        yield when(str(is_picked), scope.register(step.each).set(member) + one_pass)


def _for_a_list(step: ForEach, one_pass: Code, end: Register, scope: CodeScope) -> Iterator[Code]:
    who = scope.function.register("i32")
    entry = scope.function.register("i32")
    picking = scope.for_member(step.each, who)
    again = scope.function.label()
    listed = _CHARACTER.store(str(end), str(who))
    sort = ""
    if order := step.highest_first:
        kind = kind_of(order.type)
        listed += Slot(8, "i64").store(str(end), i64(0))
        listed += Slot(0, kind).store(str(end), value_of(order, picking))
        sort = f"(call {'$sort_fractions' if kind == 'v128' else '$sort'} {entry} {end})"
    yield when(f"(i32.gt_u {entry.tee(str(end))} (global.get $lists_limit))", TRAP)
    listed += end.add(i32(_ENTRY_BYTES))
    span = span_of(step.included, step.each, scope)
    yield scope.for_everyone(who, when(value_of(step.included, picking), listed), span)
    yield sort
    taken = scope.register(step.each).set(_CHARACTER.load(str(entry)))
    each = lines([taken, one_pass, entry.add(i32(_ENTRY_BYTES)), f"(br {again})"])
    yield f"(loop {again} {when(f'(i32.lt_u {entry} {end})', each)})"


def repeat(step: Repeat, frame: Frame) -> Code:
    scope = frame.scope
    function = frame.scope.function
    left = function.register("i64")
    done = function.label()
    again = function.label()
    one_pass = [function.spend(i32(step.cost)), scope.module.check_budget(function)]
    if step.times:
        one_pass += [f"(br_if {done} (i64.le_s {left} {i64(0)}))", left.add(i64(-1))]
    if step.until:
        one_pass.append(f"(br_if {done} {value_of(step.until, scope)})")
    one_pass += [block(step.steps, frame), f"(br {again})"]
    start = left.set(value_of(step.times, scope)) if step.times else ""
    return f"{start} (block {done} (loop {again} {lines(one_pass)}))"
