"""The code for what a person can answer or hear: rolls, choices, actions and the log.

The module puts what is needed to ask in its slots. It gets back the address of a reply, or 0 to
leave the matter to the dice or the default. A referee asks its host each time. Any other module
looks through the answers that it was given: see `runtime/answers.wat`.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from tablelaw.engine.run.answers import AskingStep, question_key
from tablelaw.engine.run.interpreter import ENDINGS
from tablelaw.engine.run.state import ENDING
from tablelaw.engine.wasm.compiler import dice
from tablelaw.engine.wasm.compiler.formulas import value_as, value_of
from tablelaw.engine.wasm.compiler.layout import FIGHT
from tablelaw.engine.wasm.compiler.module import CodeScope
from tablelaw.engine.wasm.compiler.text import (
    TRAP,
    Code,
    Kind,
    Register,
    either,
    i32,
    kind_of,
    lines,
    when,
    whole_constant,
)
from tablelaw.engine.wasm.generator import number_for
from tablelaw.language.formulas.tree import Formula, formulas_in
from tablelaw.language.formulas.types import NOBODY
from tablelaw.language.program.fields import ACTOR, TARGET
from tablelaw.language.program.steps import Act, Choose, Do, Refuse, Roll, Routine, Say, Score

UNSAID = -2
"""For an action or a target that a reply leaves to the default."""

_ANYONE = i32(NOBODY)

Passed: TypeAlias = tuple[Code, Kind]


def say(step: Say | Refuse, scope: CodeScope) -> Code:
    if not scope.module.options.is_referee:
        return ""
    values = _values(formulas_in(step.text if isinstance(step, Say) else step.reason), scope)
    return f"{_into_slots(values, scope)} (call $say {scope.module.number_of(step)})"


def announced(step: Do | Act, code: Code, scope: CodeScope) -> Code:
    """A referee follows the calls, to know which house rule a line of the log comes from."""
    if not scope.module.options.is_referee:
        return code
    return f"(call $calling {scope.module.number_of(step)}) {code} (call $returned)"


def refuse(step: Refuse, stop_label: str, scope: CodeScope) -> Code:
    """Where it makes a given action lapse, the fight is wound up, to be started again."""
    options = scope.module.options
    if options.is_referee or not options.takes_answers:
        return say(step, scope) + TRAP
    ended = scope.slot(ENDING, "i32", is_personal=False).store(FIGHT, i32(ENDINGS.index("draw")))
    return f"(call $refuse) {ended} (br {stop_label})"


def roll(step: Roll, scope: CodeScope) -> Code:
    pool = dice.PoolCode(step, scope)
    options = scope.module.options
    code = lines(pool.worked_out())
    if step.by_the_rules or not options.takes_answers:
        return lines([code, *pool.thrown()])
    held = [
        register for each in pool.handfuls for register in (each.dice, each.sides, *each.inputs)
    ]
    if options.is_referee:
        asked = _ask_host(step, _about_pool(step, pool, scope), scope)
    else:
        asked = _ask_answers(step, [*held, pool.keep], scope)
    reply = scope.function.register("i32")
    variables = [scope.register(variable) for variable in step.name.variables]
    taken = (
        register.set(_from(reply, index, register.kind, scope))
        for index, register in enumerate(variables)
    )
    return code + when(reply.tee(asked), lines(taken), lines(pool.thrown()))


def score(step: Score, scope: CodeScope) -> Code:
    total, made, *others = (scope.register(variable) for variable in step.name.variables)
    nothing = (register.set(whole_constant(0, register.kind)) for register in others)
    return lines([total.set(value_of(step.value, scope)), made.set(i32(1)), *nothing])


def choose(step: Choose, scope: CodeScope) -> Code:
    answer = scope.register(step.answer)
    options = scope.module.options
    default = answer.set(value_as(answer.kind, step.default, scope))
    if not options.takes_answers:
        return default
    reply = scope.function.register("i32")
    taken = answer.set(_from(reply, 0, answer.kind, scope))
    if not options.is_referee:
        checked = taken + when(f"(i32.eqz {value_of(step.allowed, scope)})", TRAP)
        return when(reply.tee(_ask_answers(step, [], scope)), checked, default)
    return _choose_with_host(step, reply, default, taken, scope)


def asked_with(step: Choose) -> list[Formula]:
    """What a host is told after the verdict and the default."""
    return [step.by, *filter(None, (step.minimum, step.maximum)), *formulas_in(step.question)]


def shown_with(step: Choose) -> list[Formula]:
    """What it is told after those, about an answer that it has tested and that is allowed."""
    return [*filter(None, [step.display.offered]), *formulas_in(step.display.hint)]


def _choose_with_host(
    step: Choose, reply: Register, default: Code, taken: Code, scope: CodeScope
) -> Code:
    """The host is asked again, and told the verdict, until it means an answer that is allowed."""
    answer = scope.register(step.answer)
    verdict = scope.function.register("i32")
    about: list[Passed] = [
        (str(verdict), "i32"),
        (str(answer), answer.kind),
        *_values(asked_with(step), scope),
    ]
    shown = _into_slots(_values(shown_with(step), scope), scope, first=len(about))
    again = scope.function.label()
    is_only_a_test = _from(reply, 1, "i32", scope)
    judged = [
        taken,
        f"(br_if {again} (i32.eqz {verdict.tee(value_of(step.allowed, scope))}))",
        when(is_only_a_test, f"{shown} (br {again})"),
    ]
    asked = when(reply.tee(_ask_host(step, about, scope)), lines(judged))
    return f"{verdict.set(i32(UNSAID))} (loop {again} {default} {asked})"


class DecisionCode:
    """`made` must run first. The rest then give what was decided, or else the defaults."""

    def __init__(self, step: Act, actor: Register, scope: CodeScope) -> None:
        self._step = step
        self._actor = actor
        self._scope = scope
        self.action, self._target, self.options = (scope.function.register("i32") for _ in range(3))
        self._outer_trial = scope.function.register("i32")

    def made(self) -> Iterator[Code]:
        step = self._step
        scope = self._scope
        yield self.options.set("(global.get $options)")
        if not scope.module.options.takes_answers:
            yield self.action.set(value_of(step.action, scope))
            return
        yield self.action.set(i32(UNSAID)) + self._target.set(i32(UNSAID))
        reply = scope.function.register("i32")
        parts = (self.action, self._target, self.options)
        taken = lines(
            register.set(_from(reply, index, "i32", scope)) for index, register in enumerate(parts)
        )
        if not scope.module.options.is_referee:
            yield self._outer_trial.set("(global.get $on_trial)")
            taken += when(_from(reply, len(parts), "i32", scope), self._tried())
        yield when(reply.tee(self._asked()), taken)
        yield self.action.set(self._said_or(self.action, value_of(step.action, scope)))

    def target(self, action: Routine) -> Code:
        scope = self._scope
        if not scope.module.options.takes_answers:
            return value_of(self._step.target, scope)
        assert action.aim is not None
        usual = scope.function.register("i32")
        is_usual = f"(i32.eq {self.action} {value_of(self._step.action, scope)})"
        stays = f"(i32.or {is_usual} (i32.eq {usual} {i32(NOBODY)}))"
        aimed = value_of(action.aim, scope.binding({ACTOR: self._actor, TARGET: usual}))
        found = usual.set(value_of(self._step.target, scope))
        return self._said_or(self._target, found + either(stays, str(usual), aimed, "i32"))

    def afterwards(self) -> Code:
        options = self._scope.module.options
        can_be_on_trial = options.takes_answers and not options.is_referee
        return f"(global.set $on_trial {self._outer_trial})" * can_be_on_trial

    def _tried(self) -> Code:
        """For an action that is to be taken only if it is allowed."""
        scope = self._scope.binding({ACTOR: self._actor, TARGET: self._target})
        is_named = f"(i32.ne {self._target} {i32(UNSAID)})"
        is_allowed = i32(1)
        for action in scope.module.program.actions.values():
            assert action.is_open_to is not None
            is_open = either(is_named, value_of(action.is_open_to, scope), i32(1), "i32")
            if action.offered:
                is_open = either(value_of(action.offered, scope), is_open, i32(0), "i32")
            is_allowed = either(is_action(self.action, action, scope), is_open, is_allowed, "i32")
        lapses = [
            "(call $lapse (global.get $last_answer))",
            self.action.set(self._target.tee(i32(UNSAID))),
            self.options.set("(global.get $options)"),
        ]
        return when(is_allowed, "(global.set $on_trial (global.get $last_answer))", lines(lapses))

    def _asked(self) -> Code:
        step = self._step
        scope = self._scope
        if not scope.module.options.is_referee:
            return _ask_answers(step, [], scope, str(self._actor))
        usual = scope.function.register("i32")
        program = scope.module.program
        aims = [
            is_action(usual, action, scope)
            for action in program.actions.values()
            if action.targets != "nobody"
        ]
        is_aimed = i32(0) + "".join(f"{test} (i32.or)" for test in aims)
        target = either(is_aimed, value_of(step.target, scope), i32(NOBODY), "i32")
        about = (str(self._actor), usual.tee(value_of(step.action, scope)), target)
        return _ask_host(step, [(offer, "i32") for offer in about], scope)

    def _said_or(self, said: Register, default: Code) -> Code:
        is_unsaid = f"(i32.eq {said} {i32(UNSAID)})"
        return either(is_unsaid, default, str(said), "i32")


def is_action(word: Register, action: Routine, scope: CodeScope) -> Code:
    return f"(i32.eq {word} {i32(scope.module.program.vocabulary.words[action.name])})"


def _about_pool(step: Roll, pool: dice.PoolCode, scope: CodeScope) -> Iterator[Passed]:
    yield value_of(step.by, scope), "i32"
    yield str(pool.keep), "i64"
    for handful in pool.handfuls:
        table = scope.function.register("i32")
        yield f"{table.set(pool.table_of(handful))} {handful.dice}", "i64"
        yield str(handful.sides), "i64"
        for slot in (dice.LOWEST_SCORE, dice.HIGHEST_SCORE, dice.EXPLODES):
            yield slot.load(str(table)), slot.kind
        yield str(table), "i32"


def _ask_host(step: AskingStep, values: Iterable[Passed], scope: CodeScope) -> Code:
    return f"{_into_slots(values, scope)} (call $ask {scope.module.number_of(step)})"


def _ask_answers(
    step: AskingStep, depends_on: Sequence[Register], scope: CodeScope, actor: Code = _ANYONE
) -> Code:
    number = scope.module.number_of(step)
    key = number_for(str(question_key(step)))
    slots = _into_slots(((str(depend), depend.kind) for depend in depends_on), scope)
    asked = f"(call $given {number} (i64.const {key}) {actor} {dice.signature(number, depends_on)})"
    return either("(global.get $answers_left)", slots + asked, i32(0), "i32")


def _values(formulas: Iterable[Formula], scope: CodeScope) -> list[Passed]:
    return [(value_of(formula, scope), kind_of(formula.type)) for formula in formulas]


def _into_slots(values: Iterable[Passed], scope: CodeScope, first: int = 0) -> Code:
    return lines(
        scope.module.layout.passed(index, kind).store("(global.get $slots)", value)
        for index, (value, kind) in enumerate(values, first)
    )


def _from(reply: Register, index: int, kind: Kind, scope: CodeScope) -> Code:
    return scope.module.layout.passed(index, kind).load(str(reply))
