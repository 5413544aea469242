"""The code for each step."""

from collections.abc import Iterator
from dataclasses import replace
from typing import assert_never

from tablelaw.formulas import tree
from tablelaw.formulas.types import NOBODY
from tablelaw.names import fold
from tablelaw.program import steps
from tablelaw.program.dice import RollName
from tablelaw.program.fields import ACTOR, TARGET, Field
from tablelaw.program.steps import Routine, Step, Steps
from tablelaw.run.interpreter import ENDINGS
from tablelaw.run.state import ENDING, WINNER
from tablelaw.wasm.compiler import loops, questions, state
from tablelaw.wasm.compiler.calls import Frame, WayOfCalling, call
from tablelaw.wasm.compiler.formulas import record_of, value_as, value_of
from tablelaw.wasm.compiler.layout import FIGHT
from tablelaw.wasm.compiler.possibilities import can_be
from tablelaw.wasm.compiler.questions import DecisionCode, is_action
from tablelaw.wasm.compiler.scope import CodeScope
from tablelaw.wasm.compiler.text import TRAP, Code, Register, i32, kind_of, lines, when


def block(written: Steps, frame: Frame) -> Code:
    """Steps that always run together are paid for, and counted, all at once."""
    scope, code = frame.scope, []
    for together in _stretches(written, frame):
        code.append(scope.function.spend(i32(sum(step.cost for step in together))))
        code.append(scope.module.count(together))
        code += (_step(step, frame) for step in together if not _only_groups(step))
    return lines(code)


def _stretches(written: Steps, frame: Frame) -> Iterator[list[Step]]:
    together: list[Step] = []
    for step in _flattened(written, frame):
        together.append(step)
        is_exit = (isinstance(it, steps.Stop | steps.End) for it in steps.walk([step]))
        if not _only_groups(step) and any(is_exit):
            yield together
            together = []
    yield from filter(None, [together])


def _flattened(written: Steps, frame: Frame) -> Iterator[Step]:
    """Those that run, with the insides of any step that does no more than group them."""
    for step in written:
        if step.only_speaks and not frame.scope.module.purpose.is_referee:
            continue
        if isinstance(step, steps.Named) and fold(step.name) in frame.called.skip:
            continue
        yield step
        for inner in steps.blocks_in(step) if _only_groups(step) else ():
            yield from _flattened(inner, frame)


def _only_groups(step: Step) -> bool:
    is_unconditional = isinstance(step, steps.Named) and not step.when
    return is_unconditional or isinstance(step, steps.Changed | steps.WithTactics)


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
        case steps.Named() | steps.Changed() | steps.WithTactics():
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
            return loops.for_each(step, frame, block)
        case steps.Repeat():
            return loops.repeat(step, frame, block)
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
    scope, field = frame.scope, step.target.variable
    value = value_as(kind_of(field.type), step.value, scope)
    if isinstance(step.target, tree.Local):
        return scope.register(field).set(value)
    assert isinstance(field, Field)
    held, owner = scope.function.register(kind_of(field.type)), scope.function.register("i32")
    at_once = step.at_once or field.name in frame.called.at_once
    changed = state.change(field, owner, held, at_once, step.place, scope)
    return lines([held.set(value), owner.set(record_of(step.target.owner, scope)), changed])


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
    scope, roles = frame.scope, {ACTOR: step.actor, TARGET: step.target}
    way = WayOfCalling(
        step.routine,
        frozenset(role for role, who in roles.items() if scope.is_somebody(who)),
        inputs=tuple(field for field, _ in step.inputs),
        outputs=tuple(output.result for output in step.outputs),
        skip=step.skip,
        same_rolls=tuple(sorted(step.same_rolls, key=lambda roll: roll.name)),
        at_once=step.at_once | frame.called.at_once,
    )
    values = [
        *(value_as(kind_of(it.type), value, scope) for it, value in (*roles.items(), *step.inputs)),
        *(str(scope.register(variable)) for variable in way.shared),
    ]
    kept = [*(output.variable for output in step.outputs), *way.shared]
    taken_back = (scope.register(variable).set("") for variable in reversed(kept))
    return lines([call(way, values, frame, block), *taken_back])


def _act(step: steps.Act, frame: Frame) -> Code:
    scope, module = frame.scope, frame.scope.module
    actor, done = scope.function.register("i32"), scope.function.label()
    decision, words = DecisionCode(step, actor, scope), module.program.vocabulary.words
    code = list(decision.made())
    for name, action in module.program.actions.items():
        if module.purpose.takes_answers or can_be(step.action, words[name], module):
            taken = f"{_take(action, actor, decision, frame)} (br {done})"
            code.append(when(is_action(decision.action, action, scope), taken))
    is_somebody = f"(i32.ne {actor.tee(value_of(step.actor, scope))} {i32(NOBODY)})"
    acts = f"(block {done} {lines(code)} {TRAP}) {decision.afterwards()}"
    return when(f"(i32.and {state.goes_on(scope)} {is_somebody})", acts)


def _take(action: Routine, actor: Register, decision: DecisionCode, frame: Frame) -> Code:
    has_target, target = action.targets != "nobody", frame.scope.function.register("i32")
    somebody = frozenset({ACTOR, TARGET} if has_target else {ACTOR})
    way = WayOfCalling(action, somebody, takes_options=True, at_once=frame.called.at_once)
    values = [str(actor), str(target) if has_target else i32(NOBODY), str(decision.options)]
    taken = call(way, values, frame, block)
    if not has_target:
        return taken
    return when(f"(i32.ne {target.tee(decision.target())} {i32(NOBODY)})", taken)
