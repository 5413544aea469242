"""The kinds of step. `run/interpreter.py` says what each one does."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Literal, TypeAlias

from tablelaw import limits
from tablelaw.faults import Place
from tablelaw.formulas.tree import Formula, Local, State, Variable, formulas_in
from tablelaw.rules.changes import Verb
from tablelaw.rules.program import Die, Field, Program, RollName, Routine

Ending = Literal["victory", "draw", "stalemate"]
Template: TypeAlias = tuple[str | Formula, ...]

_USUAL_NAME = 20
"""The letters that a formula in a line of the log is taken to come to."""


@dataclass(frozen=True, eq=False)
class Step:
    place: Place

    @cached_property
    def only_speaks(self) -> bool:
        """Whether all that it can do is write to the log."""
        if isinstance(self, Branch | ForEach | Named | Changed):
            return all(step.only_speaks for block in blocks_in(self) for step in block)
        return isinstance(self, Say)

    @cached_property
    def cost(self) -> int:
        """How many steps it counts as, so that a loop of huge steps is stopped as soon as any."""
        parts = sum(formula.size for formula in formulas_of(self))
        if isinstance(self, Say):
            parts += sum(len(it) if isinstance(it, str) else _USUAL_NAME for it in self.text)
        return 1 + parts // limits.PARTS_IN_A_STEP


Steps: TypeAlias = tuple[Step, ...]


@dataclass(frozen=True, eq=False)
class Let(Step):
    variable: Variable
    value: Formula


@dataclass(frozen=True, eq=False)
class Set(Step):
    target: Local | State
    value: Formula
    at_once: bool = False


@dataclass(frozen=True, eq=False)
class Roll(Step):
    name: RollName
    by: Formula
    die: Die
    dice: Formula
    keep: Formula
    keeps_lowest: bool
    sides: Formula
    inputs: tuple[Formula, ...]


@dataclass(frozen=True, eq=False)
class Branch(Step):
    test: Formula
    then: Steps
    otherwise: Steps = ()
    explained: bool = True


@dataclass(frozen=True, eq=False)
class ForEach(Step):
    each: Variable
    included: Formula
    highest_first: Formula | None
    steps: Steps


@dataclass(frozen=True, eq=False)
class Repeat(Step):
    until: Formula | None
    times: Formula | None
    steps: Steps


@dataclass(frozen=True, eq=False)
class Choose(Step):
    name: str
    answer: Variable
    by: Formula
    question: Template
    default: Formula
    allowed: Formula
    """Whether `answer` is one that may be given."""
    minimum: Formula | None
    maximum: Formula | None


@dataclass(frozen=True, eq=False)
class Output:
    """Where a caller keeps one result of a call."""

    result: Field
    variable: Variable
    is_new: bool


@dataclass(frozen=True, eq=False)
class Do(Step):
    routine: Routine
    actor: Formula
    target: Formula
    inputs: tuple[tuple[Field, Formula], ...]
    outputs: tuple[Output, ...]
    skip: frozenset[str]
    same_rolls: frozenset[RollName]
    at_once: frozenset[str]


@dataclass(frozen=True, eq=False)
class Act(Step):
    actor: Formula
    action: Formula
    target: Formula


@dataclass(frozen=True, eq=False)
class Say(Step):
    text: Template


@dataclass(frozen=True, eq=False)
class Stop(Step):
    pass


@dataclass(frozen=True, eq=False)
class Stoppable(Step):
    """All that `stop` leaves, in a routine that has steps hooked on after it."""

    steps: Steps


@dataclass(frozen=True, eq=False)
class Redo(Step):
    steps: Steps
    rolls: tuple[RollName, ...]
    """Those of its steps. They are made afresh even if a caller shares them."""


@dataclass(frozen=True, eq=False)
class Refuse(Step):
    reason: Template


@dataclass(frozen=True, eq=False)
class Settle(Step):
    pass


@dataclass(frozen=True, eq=False)
class End(Step):
    ending: Ending
    winner: Formula


@dataclass(frozen=True, eq=False)
class Named(Step):
    name: str
    title: str
    about: str
    when: Formula | None
    steps: Steps


@dataclass(frozen=True, eq=False)
class Changed(Step):
    """What one house rule put before, after, or in the place of a named step."""

    house_rule: str
    verb: Verb
    target: str
    steps: Steps


def blocks_in(step: Step) -> tuple[Steps, ...]:
    match step:
        case Branch(then=then, otherwise=otherwise):
            return then, otherwise
        case ForEach() | Repeat() | Named() | Changed() | Redo() | Stoppable():
            return (step.steps,)
    return ()


def walk(steps: Iterable[Step]) -> Iterator[Step]:
    """Each step and those inside it, without following calls."""
    for step in steps:
        yield step
        for block in blocks_in(step):
            yield from walk(block)


def every_step(program: Program) -> Iterator[Step]:
    return walk(step for routine in program.routines for step in routine.steps)


def formulas_of(step: Step) -> Iterator[Formula]:
    return formulas_in(getattr(step, field.name) for field in fields(step))
