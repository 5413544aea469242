"""What is to be played many times over: how it starts, and the answers that it is given."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tablelaw.columns import Column, take
from tablelaw.engine.run.answers import ActionAnswer, Answer, Answers, AskingStep, question_key
from tablelaw.engine.run.context import Context
from tablelaw.engine.run.fight import Checkpoint
from tablelaw.engine.run.play import NOTHING_SPECIAL, Move, Request
from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.engine.run.state import GridState, within_bounds
from tablelaw.engine.wasm.records import Recorded
from tablelaw.faults import Fault
from tablelaw.language.formulas.tree import Formula
from tablelaw.language.formulas.types import YES_NO
from tablelaw.language.program.encounter import CheckedEncounter
from tablelaw.language.program.fields import Field
from tablelaw.language.program.steps import Act


@dataclass(frozen=True)
class Starts:
    """A row for each fight. It is played as if the encounter's file gave that row's values."""

    first: int
    """The fight that the first row is for."""
    dice: NDArray[np.int64]
    """The number of the fight whose dice each throws."""
    given: Mapping[tuple[Field, int], Column]
    """By field and character."""

    def of(self, fights: range) -> Starts:
        rows = slice(fights.start - self.first, fights.stop - self.first)
        given = {key: column[rows] for key, column in self.given.items()}
        return Starts(fights.start, self.dice[rows], given)

    def first_in(self, encounter: CheckedEncounter) -> CheckedEncounter:
        """The encounter as the first row has it."""
        for (given, who), column in self.given.items():
            value = bool(take(column, 0)) if given.type is YES_NO else take(column, 0)
            encounter = encounter.giving(who, {given: value})
        return encounter


ACTION = ("choice", "action")
"""The key of every `act` step."""
UNKNOWN = -1
_DICE_OF_AN_ENCOUNTER = 2**50
"""Each fight of an evening takes its dice from a stretch of numbers of its own."""


class Given(NamedTuple):
    """An answer that is used once in each fight, by the first question with its key."""

    key: tuple[str, str]
    answer: Answer | None
    """None leaves that question to the dice or the default."""
    actor: int | None = None
    """For an action, the only character whose action it can be."""
    if_allowed: bool = False
    """Such an action lapses, and the usual one is taken, in any fight where it is not offered, is
    not open to its target, or meets a `refuse`. Steps before a refusal may be counted twice."""


class Brought(NamedTuple):
    """A field of state that the party takes from one fight into the next."""

    was: Field
    party_was: tuple[int, ...]
    """These two are as the earlier fight knows them."""
    field: Field
    codes: NDArray[np.int64] | None
    """For a word or an entry: its number in this fight, or UNKNOWN, by its number in that one."""
    side_was: tuple[Field, int] | None
    """If a side shares it and characters can change side: that state, and the party's side."""

    def left_to(self, who: int, left: Callable[[Field, int], Column]) -> Column:
        column = left(self.was, who)
        if self.side_was:
            field, side = self.side_was
            for mate in self.party_was:
                column = np.where(left(field, mate) == side, left(self.was, mate), column)
        return column


@dataclass(frozen=True, eq=False)
class Scenario:
    prepared: PreparedEncounter
    request: Request = NOTHING_SPECIAL
    midway: Checkpoint | None = None
    given: tuple[Given, ...] = ()
    """These come before the request's."""
    move: Move | None = None
    """With a move, that one action is played, and not a fight."""
    condition: Formula | None = None
    """A test of the move's results."""
    fractions: Column = None
    """For just one fight with no shortcuts: its throws in order, each from 0 up to 1."""
    own_sheets: Callable[[range], Starts] | None = None
    """For when each fight is between other characters."""
    fights: tuple[Scenario, ...] = ()
    """With these it is an evening, which is summed up as one long fight of the party's."""
    members: tuple[int, ...] = ()
    """The party. This and the next three are for one fight of an evening."""
    place_in_evening: int = 0
    brought: tuple[Brought, ...] = ()
    hands_on: bool = False
    """Whether another follows, which needs the state that this one ends in."""
    interpreting: threading.Lock = field(default_factory=threading.Lock, init=False)
    """The interpreter's caches are for one thread at a time."""

    @cached_property
    def start(self) -> Checkpoint:
        return self.midway or Checkpoint.at_start(self.prepared)

    @cached_property
    def answers(self) -> Sequence[Given]:
        return GivenAnswers(self).given

    @cached_property
    def party(self) -> tuple[int, ...]:
        """By default, the first side."""
        everyone = enumerate(self.prepared.encounter.characters)
        return self.members or tuple(who for who, character in everyone if character.side == 0)

    @property
    def party_side(self) -> int:
        return self.prepared.encounter.characters[self.party[0]].side

    # What its fights are recorded under

    @cached_property
    def rows(self) -> dict[Recorded, int]:
        return {recorded: row for row, recorded in enumerate(_recorded_in(self))}

    @property
    def sides(self) -> Sequence[str]:
        sides = self.prepared.vocabulary.sides
        return (sides[0], "their foes") if self.fights else sides

    @property
    def characters(self) -> Sequence[str]:
        names = self.prepared.vocabulary.characters
        return [names[who] for who in self.party] if self.fights else names

    @property
    def tallies(self) -> list[str]:
        programs = (fight.prepared.program for fight in self.fights or [self])
        return list(dict.fromkeys(name for program in programs for name in program.tallies))

    @property
    def fates(self) -> Sequence[str]:
        return ("out", "standing") if self.fights else list(self.prepared.program.fight.fates)

    def starts_after(self, runs: NDArray[np.int64], left: Callable[[Field, int], Column]) -> Starts:
        """`left` gives a field of a character as the fight before ended, in each of the runs."""
        given = {}
        for brought in self.brought:
            lasting = brought.field
            codes = brought.codes
            for who_was, who in zip(brought.party_was, self.party, strict=True):
                column = brought.left_to(who_was, left)
                if codes is not None:  # What these rules have never heard of cannot come along.
                    usual = self.prepared.sheets.traits(lasting)[who]
                    column = np.where(codes[column] == UNKNOWN, usual, codes[column])
                given[lasting, who] = within_bounds(column, lasting)
        if after_a_fight := self.prepared.program.fight.after_a_fight:
            given |= {(after_a_fight, who): np.ones(len(runs), bool) for who in self.party}
        return Starts(0, runs + self.place_in_evening * _DICE_OF_AN_ENCOUNTER, given)

    def unused(self, used: Container[int]) -> list[Fault]:
        """A warning for each of the request's answers that is not among these."""
        asked = list(enumerate(self.answers))[len(self.given) :]
        return [
            Fault(given.answer.place, f"This {given.key[0]} never came up.", "warning")
            for index, given in asked
            if given.answer and index not in used
        ]


def _recorded_in(scenario: Scenario) -> list[Recorded]:
    if scenario.move:
        results = (Recorded("result", result.name) for result in scenario.move.action.results)
        return [Recorded("condition"), *results]
    tallies = scenario.tallies
    of_fight = [Recorded("ending"), Recorded("winner"), Recorded("length"), Recorded("dice")]
    of_fight += (Recorded("tally", name) for name in tallies)
    of_each = [Recorded("out"), Recorded("fate"), Recorded("health"), *of_fight[4:]]
    if scenario.hands_on:
        of_each += (
            Recorded("state", each.name) for each in scenario.prepared.program.state_handed_on
        )
    everyone = range(len(scenario.characters))
    return [
        *of_fight,
        *(Recorded(what, name, who) for who in everyone for what, name, _ in of_each),
    ]


class GivenAnswers(Answers):
    """For one fight in the interpreter, as `runtime/answers.wat` is for compiled fights."""

    def __init__(self, scenario: Scenario, refused: Set[int] = frozenset()) -> None:
        """`refused` are the answers that met a refusal in an earlier try at this fight."""
        super().__init__(
            scenario.prepared.program, scenario.request.rolls, scenario.request.choices
        )
        queued = (Given(key, answer) for key, queue in self._queues.items() for answer in queue)
        self.given = [*scenario.given, *queued]
        self.used = Counter[int]()
        self.just_tried: int | None = None
        """The answer that was last given `if_allowed`, until someone takes note of it."""
        self._prepared = scenario.prepared
        self._refused = refused
        self._met = set[int]()

    @property
    def warnings(self) -> Iterable[Fault]:
        return self._warnings

    def to(self, question: AskingStep, context: Context) -> Sequence[tuple[Column, Answer | None]]:
        actor = self._value(question.actor, context) if isinstance(question, Act) else None
        for index, given in enumerate(self.given):
            is_for_it = given.key == question_key(question) and given.actor in (None, actor)
            if index in self._met or not is_for_it:
                continue
            self._met.add(index)
            if given.if_allowed and isinstance(given.answer, ActionAnswer):
                if index in self._refused or self._is_barred(given.answer, actor, context):
                    break
                self.just_tried = index
            self.used[index] += 1
            return [(True, given.answer)]
        return [(True, None)]

    def _is_barred(self, decision: ActionAnswer, actor: Column, context: Context) -> bool:
        assert isinstance(context.state, GridState)
        return not Snapshot(self._prepared, context.state.cells()).allows(decision, int(actor))

    def _value(self, formula: Formula, context: Context) -> Column:
        return self._prepared.evaluator.compiled(formula)(context)
