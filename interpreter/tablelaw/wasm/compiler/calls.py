"""The code for calling a routine. It is written afresh for each way that it is called.

So what a call skips, shares or does at once costs nothing while the fight runs.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, TypeAlias

from tablelaw import limits
from tablelaw.formulas.tree import Local, Variable
from tablelaw.formulas.types import CHARACTER
from tablelaw.program.dice import RollName
from tablelaw.program.fields import ACTOR, TARGET, Field
from tablelaw.program.steps import Routine, Set, Steps, walk
from tablelaw.wasm.compiler import state
from tablelaw.wasm.compiler.formulas import value_as
from tablelaw.wasm.compiler.layout import IsGiven
from tablelaw.wasm.compiler.module import ModuleText
from tablelaw.wasm.compiler.scope import CodeScope
from tablelaw.wasm.compiler.text import (
    Code,
    FunctionText,
    Register,
    either,
    i32,
    kind_of,
    lines,
    whole_constant,
)

_LARGEST_TO_INLINE = 25
_MOST_STEPS_INLINED = 300


class WayOfCalling(NamedTuple):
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
    called: WayOfCalling
    depth: Code = "(i32.const 0)"
    """How many calls are under way."""
    lists_end: Code = "(global.get $lists)"
    """Where a loop may list its characters."""
    stop_label: str = ""
    inlined: tuple[Routine, ...] = ()


WriteSteps: TypeAlias = Callable[[Steps, Frame], Code]


def call(way: WayOfCalling, values: Sequence[Code], caller: Frame, write: WriteSteps) -> Code:
    """Takes code for each of `way.takes`, and leaves the value of each of `way.gives`."""
    module, function, routine = caller.scope.module, caller.scope.function, way.routine
    size = sum(1 for step in walk(routine.steps) if not step.only_speaks)
    is_small = size <= _LARGEST_TO_INLINE and module.steps_inlined < _MOST_STEPS_INLINED
    if not (is_small and module.purpose.takes_shortcuts and routine not in caller.inlined):
        name = module.function(way, "routine", partial(_function, way, module, write))
        return f"(call ${name} {' '.join(values)} {caller.depth} {caller.lists_end})"
    module.steps_inlined += 1 + size
    held = [function.register(kind_of(it.type)) for it in way.takes]
    held += [function.register("i32")] * way.takes_options
    return lines([*map(Register.set, held, values), *_body(way, held, caller, write)])


def _function(
    way: WayOfCalling, module: ModuleText, write: WriteSteps, function: FunctionText
) -> Code:
    held = [function.parameter(kind_of(it.type)) for it in way.takes]
    held += [function.parameter("i32") for _ in range(way.takes_options)]
    depth, lists_end = str(function.parameter("i32")), str(function.parameter("i32"))
    caller = Frame(CodeScope.of(module, function), way, depth, lists_end)
    body = lines(_body(way, held, caller, write))
    return module.finish(function, body, [kind_of(it.type) for it in way.gives])


def _body(
    way: WayOfCalling, held: Sequence[Register], caller: Frame, write: WriteSteps
) -> Iterator[Code]:
    routine, outer = way.routine, caller.scope
    variables = dict(zip(way.takes, held, strict=False))
    somebody = way.somebody - set_by(routine.steps)
    scope = replace(outer, variables=variables, bound={}, somebody=somebody)
    too_deep = f"(i32.ge_u {caller.depth} {i32(limits.CALL_DEPTH)})"
    message = f"The calls of '{routine.name}' lead back to it without end."
    yield scope.module.fail_if(too_deep, routine.place, message)
    yield from _starting_values(way, str(held[-1]), scope)
    depth, stop_label = f"(i32.add {caller.depth} {i32(1)})", scope.function.label()
    frame = Frame(scope, way, depth, caller.lists_end, stop_label, (*caller.inlined, routine))
    yield f"(block {stop_label} {write(routine.steps, frame)})"
    actor = Local(CHARACTER, routine.place, ACTOR)
    yield from (state.count(name, actor, it, scope) for name, it in routine.tallies.items())
    yield from (str(scope.register(it)) for it in way.gives)


def set_by(block: Steps) -> set[Variable]:
    return {step.target.variable for step in walk(block) if isinstance(step, Set)}


def _starting_values(way: WayOfCalling, options: Code, scope: CodeScope) -> Iterator[Code]:
    for roll in sorted(way.routine.rolls.difference(way.same_rolls), key=lambda it: it.name):
        for held in map(scope.register, roll.variables):
            yield held.set(whole_constant(0, held.kind))
    for field in way.routine.fields.values():
        if field in way.inputs:
            continue
        held, record = scope.register(field), scope.module.layout.options
        value = value_as(held.kind, field.default, scope)
        if way.takes_options and field.section == "options":
            is_given = record.slot(IsGiven(field), "i32").load(options)
            value = either(is_given, record.slot(field, held.kind).load(options), value, held.kind)
        yield held.set(value)
