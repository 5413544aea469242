"""The kinds of step. `run/interpreter.py` says what each one does."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Literal, TypeAlias, assert_never

from tablelaw import limits
from tablelaw.faults import Place
from tablelaw.immutable import immutable
from tablelaw.language.formulas.tree import (
    Formula,
    Group,
    Local,
    State,
    Variable,
    formulas_in,
)
from tablelaw.language.formulas.types import YES_NO
from tablelaw.language.program.dice import Handful, RollName
from tablelaw.language.program.fields import Field
from tablelaw.names import Names

Ending = Literal["victory", "draw", "stalemate"]
Targets = Literal["enemy", "ally", "anyone", "nobody"]
Verb: TypeAlias = Literal[
    "replace", "remove", "before", "after", "before_roll", "after_roll", "replace_roll"
]
VERBS: dict[Verb, str] = {
    "before": "Before",
    "after": "After",
    "replace": "In place of",
    "remove": "Removes",
    "before_roll": "Before the roll",
    "after_roll": "After the roll",
    "replace_roll": "In place of the roll",
}
HOOK_VERBS: tuple[Verb, ...] = ("before", "after", "before_roll", "after_roll")
"""Those that add steps and take none away, and so name a moment."""
Assigning: TypeAlias = Literal["set", "add", "subtract"]
Template: TypeAlias = tuple[str | Formula, ...]

_USUAL_NAME = 20
"""The letters that a formula in a line of the log is taken to come to."""


@immutable
class StepNode:
    """What the members of `Step` have in common."""

    place: Place

    @cached_property
    def formulas(self) -> tuple[Formula, ...]:
        """Its own, without those of the steps inside it."""
        return tuple(formulas_in(getattr(self, each.name) for each in fields(self)))

    @cached_property
    def only_speaks(self) -> bool:
        """Whether all that it can do is write to the log."""
        if isinstance(self, Branch | ForEach | Named | Changed | Lowered):
            return all(step.only_speaks for block in blocks_in(self) for step in block)
        return isinstance(self, Say)

    @cached_property
    def cost(self) -> int:
        """How many steps it counts as, so that a loop of huge steps is stopped as soon as any."""
        parts = sum(formula.extent.size for formula in self.formulas)
        if isinstance(self, Say):
            parts += sum(
                len(formula) if isinstance(formula, str) else _USUAL_NAME for formula in self.text
            )
        return 1 + parts // limits.PARTS_IN_A_STEP


@immutable
class Let(StepNode):
    variable: Variable
    value: Formula
    explained: bool = True


@immutable
class Assignment:
    """A line of `set`, `add` or `subtract` as it was written, for showing the rules."""

    target: Formula
    value: Formula
    verb: Assigning
    at_once: bool


@immutable
class Set(StepNode):
    target: Local | State
    value: Formula
    at_once: bool = False
    explained: bool = True
    verb: Assigning | Literal["choose"] = "set"
    amount: Formula | None = None
    """What is added or subtracted. `value` is always the whole new value."""
    overrules: bool = False
    """With `at_once`: any change to it that has yet to settle is called off."""

    @property
    def written(self) -> Assignment:
        verb = "set" if self.verb == "choose" else self.verb
        return Assignment(self.target, self.amount or self.value, verb, self.at_once)


@immutable
class Roll(StepNode):
    name: RollName
    by: Formula
    handfuls: tuple[Handful, ...]
    keep: Formula
    keeps_lowest: bool
    by_the_rules: bool = False
    """A lot that no person is asked to throw, and that the log leaves out."""


@immutable
class HookedRoll(StepNode):
    """A roll with what house rules hook onto it, all of which a shared roll does only once."""

    name: RollName
    steps: Steps
    written: Roll
    """The roll among its steps reads the numbers that the hooks can change. This one does not."""


@immutable
class Score(StepNode):
    """A number in place of a roll. No faces show."""

    name: RollName
    by: Formula
    value: Formula


@immutable
class Branch(StepNode):
    test: Formula
    then: Steps
    otherwise: Steps = ()
    explained: bool = True
    written: Assignment | None = None
    """`target.(word): value` becomes a branch for each word."""


@immutable
class ForEach(StepNode):
    each: Variable
    included: Formula
    highest_first: Formula | None
    steps: Steps
    group: Group


@immutable
class Repeat(StepNode):
    until: Formula | None
    times: Formula | None
    steps: Steps
    is_a_chain: bool = False
    """Nobody wrote it: it runs whatever has been set off, until nothing more is."""

    @property
    def gives_actions(self) -> bool:
        return any(isinstance(step, Act) for step in walk(self.steps))


@immutable
class AnswerDisplay:
    """How a person is shown each answer to a choice. Running the step reads none of it."""

    offered: Formula | None = None
    hint: Template = ()
    is_optional: bool = False
    """A table that asks little does not stop for it."""


@immutable
class Choose(StepNode):
    name: str
    answer: Variable
    by: Formula
    question: Template
    default: Formula
    allowed: Formula
    """Whether `answer` is one that may be given."""
    minimum: Formula | None = None
    maximum: Formula | None = None
    group: Group = field(default_factory=Group)
    display: AnswerDisplay = field(default_factory=AnswerDisplay)

    @property
    def is_a_way_to_spend(self) -> bool:
        """Passing it over is a no. Any other optional choice falls to its default."""
        return self.display.is_optional and self.answer.type is YES_NO


@immutable
class Output:
    """Where a caller keeps one result of a call."""

    result: Field
    variable: Variable
    is_new: bool


@immutable
class Do(StepNode):
    routine: Routine
    actor: Formula
    target: Formula
    inputs: tuple[tuple[Field, Formula], ...] = ()
    outputs: tuple[Output, ...] = ()
    skip: frozenset[str] = frozenset()
    same_rolls: frozenset[RollName] = frozenset()
    at_once: frozenset[str] = frozenset()
    same_options: frozenset[Field] = frozenset()
    """The inputs that are the caller's own options."""
    explained: bool = True
    """Whether an explanation shows its inputs."""


@immutable
class Act(StepNode):
    actor: Formula
    action: Formula
    target: Formula


@immutable
class Lowered(StepNode):
    """Plain steps that do the work of a richer one, such as `give`, or `act` with tactics."""

    steps: Steps
    shown: Steps = ()
    """What an outline of the rules has in their place."""
    wording: Template = ()
    """Or else a sentence for it. With neither, it is bookkeeping."""

    @cached_property
    def formulas(self) -> tuple[Formula, ...]:
        return ()


@immutable
class Tally(StepNode):
    name: str
    who: Formula
    amount: Formula


@immutable
class Say(StepNode):
    text: Template
    for_players: Template = ()
    """For a screen that may not show the numbers in `text`."""


@immutable
class Stop(StepNode):
    pass


@immutable
class Stoppable(StepNode):
    """All that `stop` leaves, in a routine that has steps hooked on after it."""

    steps: Steps


@immutable
class Redo(StepNode):
    steps: Steps
    rolls: tuple[RollName, ...]
    """Those of its steps. They are made afresh even if a caller shares them."""


@immutable
class Refuse(StepNode):
    reason: Template


@immutable
class Settle(StepNode):
    pass


@immutable
class End(StepNode):
    ending: Ending
    winner: Formula


@immutable
class Named(StepNode):
    name: str
    title: str
    about: str
    when: Formula | None
    steps: Steps
    is_of_an_effect: bool = False
    """It is how the condition or power of this name answers a moment."""


@immutable
class Changed(StepNode):
    """What one house rule put before, after, or in the place of a named step."""

    house_rule: str
    verb: Verb
    target: str
    steps: Steps


Step: TypeAlias = (
    Let | Set | Roll | Branch | ForEach | Repeat | Choose | Do | Act | Say | Stop | Stoppable
    | Redo | Refuse | Settle | End | Named | Changed | HookedRoll | Score | Lowered | Tally
)  # fmt: skip
"""Closed: whatever walks the steps ends in `assert_never`, so mypy finds a forgotten kind."""
Steps: TypeAlias = tuple[Step, ...]


@dataclass(eq=False)
class Routine:
    """An action, a procedure, or one of the fight's step lists."""

    name: str
    place: Place
    about: str = ""
    targets: Targets = "nobody"
    can_target: Formula | None = None
    """Of the actor and a target: whether they are of the kind that `targets` says."""
    is_open_to: Formula | None = None
    """The same, and they stand, unless it is for an ally."""
    aim: Formula | None = None
    """Of the actor and the target of another action: whom this one is taken on in its place."""
    offered: Formula | None = None
    """Of the actor: whether the action is worth offering. Running it does not test this."""
    allowed: Formula | None = None
    """Of the actor: whether they have it and can pay its fixed costs. If not, it refuses to run."""
    can_pay: Formula | None = None
    """The same for its other costs, which go by the target or by its values."""
    possible: Formula | None = None
    """Of the actor: whether it is allowed, and they can pay for some target by its defaults."""
    use_when: Formula | None = None
    """Of the actor and a target: whether it is taken when nobody chooses."""
    is_later: bool = False
    """A later release of its ruleset added it."""
    whole_sides: bool = False
    """The actor and the target only stand for their sides."""
    fields: Names[Field] = field(default_factory=Names)
    tallies: dict[str, Formula] = field(default_factory=dict)
    """Counted each time that it has run, for its actor."""
    steps: Steps = ()
    rolls: frozenset[RollName] = frozenset()
    withdrawn: set[Field] = field(default_factory=set)
    """Results that it no longer reports. A caller can still use them."""

    @property
    def options(self) -> list[Field]:
        return [each for each in self.fields.values() if each.section == "options"]

    @property
    def handed_back(self) -> list[Field]:
        return [each for each in self.fields.values() if each.section == "results"]

    @property
    def results(self) -> list[Field]:
        return [each for each in self.handed_back if each not in self.withdrawn]


def blocks_in(step: Step) -> tuple[Steps, ...]:
    match step:
        case Branch(then=then, otherwise=otherwise):
            return then, otherwise
        case (
            ForEach()
            | Repeat()
            | Named()
            | Changed()
            | Redo()
            | Stoppable()
            | HookedRoll()
            | Lowered()
        ):
            return (step.steps,)
        case (
            Let()
            | Set()
            | Roll()
            | Score()
            | Choose()
            | Do()
            | Act()
            | Say()
            | Stop()
            | Refuse()
            | Settle()
            | Tally()
            | End()
        ):
            return ()
        case _:
            assert_never(step)


def formulas_read_by(step: Step) -> tuple[Formula, ...]:
    """What it works out. A `set` step only names its target."""
    return (step.value, *step.target.parts) if isinstance(step, Set) else step.formulas


def inputs_of(step: Step) -> tuple[Formula, ...]:
    """The same, without the value that an `add` or a `subtract` starts from."""
    if isinstance(step, Set) and step.amount:
        return (step.amount, *step.target.parts)
    return formulas_read_by(step)


def values_written_by(step: Step) -> tuple[Variable, ...]:
    """The values of the running routine that it makes or changes, which state is not among."""
    match step:
        case Let(variable=made) | Choose(answer=made) | ForEach(each=made):
            return (made,)
        case Set(target=target):
            return (target.variable,) if isinstance(target, Local) else ()
        case Roll(name=name) | Score(name=name):
            return name.variables
        case Do(outputs=outputs, same_rolls=rolls):
            shared = (variable for roll in rolls for variable in roll.variables)
            return (*(output.variable for output in outputs), *shared)
        case Redo(rolls=again):
            return tuple(roll.made for roll in again)
        case (
            Branch()
            | Repeat()
            | Named()
            | Changed()
            | Stoppable()
            | HookedRoll()
            | Lowered()
            | Act()
            | Say()
            | Stop()
            | Refuse()
            | Settle()
            | Tally()
            | End()
        ):
            return ()
        case _:
            assert_never(step)


def walk(steps: Iterable[Step]) -> Iterator[Step]:
    """Each step and those inside it, without following calls."""
    for step in steps:
        yield step
        for block in blocks_in(step):
            yield from walk(block)


def walk_as_written(steps: Iterable[Step]) -> Iterator[Step]:
    """Without the steps that the language adds."""
    for step in steps:
        yield step
        for block in [step.shown] if isinstance(step, Lowered) else blocks_in(step):
            yield from walk_as_written(block)


def routines_reached(
    routines: Iterable[Routine], actions: Collection[Routine] = ()
) -> list[Routine]:
    """These, and all that they call. An `act` step may call any of the `actions`."""
    reached = list(routines)
    for routine in reached:
        called = dict.fromkeys(calls_in(routine.steps, actions))
        reached += (callee for callee in called if callee not in reached)
    return reached


def calls_in(block: Iterable[Step], actions: Collection[Routine] = ()) -> Iterator[Routine]:
    for step in walk(block):
        if isinstance(step, Do):
            yield step.routine
        elif isinstance(step, Act):
            yield from actions


def steps_reached(routines: Iterable[Routine]) -> Iterator[Step]:
    reached = routines_reached(routines)
    return iter(dict.fromkeys(walk(step for routine in reached for step in routine.steps)))
