"""Conditions and powers as they were declared. What they do is already in the steps."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

from tablelaw.faults import Place
from tablelaw.immutable import immutable
from tablelaw.language.formulas.tree import Formula, NamedFormula, Variable, is_constant
from tablelaw.language.formulas.types import CHARACTER
from tablelaw.language.program.fields import Field
from tablelaw.language.program.steps import Routine, Step, Template
from tablelaw.language.reading.nodes import Scalar

Lasts: TypeAlias = Literal["fight", "until_next_turn", "turns", "time", "until_lifted"]
EVERY_POWER = "powers"
GIVER = Variable("giver", CHARACTER)
"""In a condition's `lasts`, `every` and `ends_when`."""


@immutable
class Duration:
    kind: Lasts
    amount: Formula | None = None
    """Of turns or of time."""

    def is_exactly(self, kind: Lasts, amount: int) -> bool:
        return self.kind == kind and self.amount is not None and is_constant(self.amount, amount)

    def wording(self, unit: str, by_giver: bool) -> Template:
        whose = "the giver's" if by_giver else "their"
        if self.amount is None:
            ends = {"fight": "for the fight", "until_lifted": "until it is lifted"}
            return (ends.get(self.kind, f"until {whose} next turn begins"),)
        is_one = is_constant(self.amount, 1)
        if self.kind == "time":
            units = f" {unit}" if is_one else f" {unit}s"
            return ("for ", self.amount, f"{units}, counting the one in which it is given")
        if is_constant(self.amount, 0):
            return ("until the turn that is being played ends",)
        if is_one:
            return (f"until the end of {whose} next turn",)
        return ("for ", self.amount, f" of {whose} turns")


@immutable
class Giving:
    step: Step
    to: Formula
    lasts: Duration
    waits_unsaid: bool
    """It waits for changes to settle, and its author has not said that this is meant."""


@immutable
class Pulse:
    """What a condition does `every` so many rounds or ticks."""

    period: Formula
    routine: Routine


@immutable
class Trigger:
    """The moment at which a formula of a power's holder comes true."""

    test: Formula
    routine: Routine


@dataclass(eq=False)
class Effect:
    """Something that a character has by name, and that changes the rules for them."""

    name: str
    place: Place
    title: str
    about: str
    hidden: bool
    house_rules: tuple[str, ...]
    held: NamedFormula
    """Whether a character has it."""


@dataclass(eq=False)
class Power(Effect):
    listed_under: Field | None
    """The list on the sheet, unless a formula says who has it."""
    uses: Field | None = None
    """How many are left, where only those who have it start with any."""
    as_soon_as: Trigger | None = None

    @property
    def routines(self) -> list[Routine]:
        return [self.as_soon_as.routine] if self.as_soon_as else []


@dataclass(eq=False)
class Dose:
    """A condition as one giver gave it. Its fields are stored for the language alone."""

    condition: Condition
    held: NamedFormula
    giver: Field
    in_use: Field | None
    """Only if the condition has several doses."""
    kind: Field
    """How it is to end for this holder, as a place in `Lasts`."""
    left: Field
    """Turns or time. Until a next turn, it is 1 once the holder has had a turn, and below 0 as
    that next turn begins."""
    wait: Field | None = None
    """The time until its next pulse."""
    ends_with: Field | None = None
    """Whose turn it was given in, if that was for no turns."""
    renewal: Field | None = None
    """It turns over when a `give` settles, so it shows whether one is waiting."""
    time_left: tuple[tuple[Formula, Template], ...] = ()
    """In words: the first of these whose test holds for the holder."""

    @property
    def fields(self) -> list[Field]:
        if_needed = filter(None, (self.in_use, self.wait, self.renewal, self.ends_with))
        return [self.giver, self.kind, self.left, *if_needed]


@dataclass(eq=False)
class Condition(Effect):
    state: Field
    """Yes or no; or how many times over if it stacks; or the amount that it carries."""
    lasts: Duration
    counted_by_giver: bool
    ends_when: Formula | None
    goes_on: Field | None
    """What the next fight is told, if only some givings of it last until lifted."""
    kinds: set[Lasts]
    """Each way that the rules give it."""
    one_per_giver: bool
    giver_matters: bool
    forbids: tuple[Scalar, ...]
    """Actions, powers, state to pay with, or `EVERY_POWER`."""
    has_steps_each_turn: bool
    doses: tuple[Dose, ...] = ()
    """One for each giver that it can be had from at once."""
    pulse: Pulse | None = None
    on_end: Routine | None = None
    by_hand: tuple[Routine, Routine] | None = None
    """How a GM gives it and lifts it. The holder is the actor, and the giver the target."""
    givings: tuple[Giving, ...] = ()
    is_lifted: bool = False
    """Whether some step lifts it, or takes from what it carries."""

    @property
    def private_fields(self) -> list[Field]:
        return [field for dose in self.doses for field in dose.fields]

    @property
    def has_several_givers(self) -> bool:
        return len(self.doses) > 1

    @property
    def routines(self) -> list[Routine]:
        every = self.pulse.routine if self.pulse else None
        return [*filter(None, (self.on_end, every))]

    @property
    def runs_on(self) -> bool:
        """Whether time alone makes it do something, if only end."""
        counts_down = not self.kinds <= {"fight", "until_lifted"}
        return counts_down or self.has_steps_each_turn or self.pulse is not None

    @property
    def goes_by_the_clock(self) -> bool:
        return "time" in self.kinds or self.pulse is not None
