"""Where in an action a question falls: in which blow, on whom, and in which pass of a loop."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeAlias

from tablelaw.engine.run.context import Context
from tablelaw.language.formulas.types import CHARACTER
from tablelaw.language.program import steps
from tablelaw.language.program.fields import TARGET
from tablelaw.language.program.steps import Routine, Step
from tablelaw.language.program.vocabulary import Vocabulary

_Enclosing: TypeAlias = steps.ForEach | steps.Repeat | steps.HookedRoll


@dataclass
class _Call:
    routine: Routine
    is_action: bool
    target: int
    step: Step | None = None
    """The latest to have started."""
    passes: dict[Step, int] = field(default_factory=dict)
    """For each loop, its character, or how many passes it has begun."""

    @property
    def enclosing(self) -> tuple[_Enclosing, ...]:
        return _nesting(self.routine).get(self.step, ()) if self.step else ()


class Whereabouts:
    def __init__(self) -> None:
        self._calls: list[_Call] = []

    def entering(self, routine: Routine, is_action: bool, context: Context) -> None:
        self._calls.append(_Call(routine, is_action, int(context.worlds[TARGET])))

    def leaving(self) -> None:
        self._calls.pop()

    @contextmanager
    def set_aside(self) -> Iterator[None]:
        """What the GM breaks in with is no part of the action, and an amendment may part them."""
        under_way = self._calls
        self._calls = []
        try:
            yield
        finally:
            self._calls = under_way

    def starting(self, step: Step, context: Context) -> None:
        call = self._calls[-1]
        call.step = step
        call.passes.pop(step, None)
        for loop in call.enclosing[-1:]:
            if isinstance(loop, steps.ForEach):
                call.passes[loop] = int(context.worlds[loop.each])
            elif step is loop.steps[0]:
                call.passes[loop] = call.passes.get(loop, 0) + 1

    @property
    def hooked_roll(self) -> steps.HookedRoll | None:
        """The roll whose hooks are running, if they are."""
        around = (step for call in self._calls for step in call.enclosing)
        return next((step for step in [*around][::-1] if isinstance(step, steps.HookedRoll)), None)

    def path(self, vocabulary: Vocabulary) -> str:
        """From the outermost action inwards. It is never empty, and it is kept in saves."""
        actions = (depth for depth, call in enumerate(self._calls) if call.is_action)
        first = next(actions, None)
        calls = self._calls[-1:] if first is None else self._calls[first:]
        parts: list[str] = []
        for caller, call in zip([None, *calls], calls, strict=False):
            if caller and caller.step:
                parts.append(f"{call.routine.name}@{caller.step.place.line}")
                if call.is_action or call.target != caller.target:
                    parts.append(vocabulary.text(call.target, CHARACTER))
            parts += _passes(call, vocabulary, counts_repeats=first is not None)
        return "/" + "/".join(parts)


def _passes(call: _Call, vocabulary: Vocabulary, counts_repeats: bool) -> Iterator[str]:
    """Outside an action a `repeat` is the turn loop, whose order an amendment may change."""
    for around in call.enclosing:
        if isinstance(around, steps.HookedRoll):
            yield around.name.name
        elif isinstance(around, steps.ForEach) and around in call.passes:
            yield vocabulary.text(call.passes[around], CHARACTER)
        elif counts_repeats:
            yield str(call.passes.get(around, 0))


@lru_cache(maxsize=1024)
def _nesting(routine: Routine) -> dict[Step, tuple[_Enclosing, ...]]:
    """The loops and hooked rolls around each step, outermost first."""
    found: dict[Step, tuple[_Enclosing, ...]] = {}

    def visit(block: steps.Steps, around: tuple[_Enclosing, ...]) -> None:
        for step in block:
            if step not in found:  # A `redo` holds steps that were met before.
                found[step] = around
                inside = (*around, step) if isinstance(step, _Enclosing) else around
                for inner in steps.blocks_in(step):
                    visit(inner, inside)

    visit(routine.steps, ())
    return found
