"""Playing a little way past the open question, to see what an answer leads to. Nothing is kept."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from tablelaw.engine.run.answers import ActionAnswer, ChoiceAnswer
from tablelaw.engine.run.fight import RunningFight
from tablelaw.engine.run.worlds import Worlds
from tablelaw.explain.trace import events_within
from tablelaw.faults import TablelawError
from tablelaw.language.program import steps
from tablelaw.language.program.model import Program, every_step
from tablelaw.session.entries import RecordEntry
from tablelaw.session.questions import ChoicePrompt, OpenQuestion, RollPrompt
from tablelaw.session.replies import AutoAnswers
from tablelaw.session.turn import TurnPlayer, TurnStart
from tablelaw.session.waiting import PlacedEntry

_MOST_ANSWERS_TRIED = 6


@dataclass(frozen=True)
class Spending:
    """An optional choice that was not asked, and can still be taken."""

    name: str
    who: str
    text: str
    about: str
    number: int | None = None
    """Beside a result, the answer to amend to yes."""

    @staticmethod
    def of(placed: PlacedEntry, number: int | None = None) -> "Spending":
        assert placed.offer
        return Spending(placed.entry.name, placed.key.who, *placed.offer, number)


@dataclass(frozen=True)
class Glimpse:
    """How an action begins, up to its first roll or question."""

    lines: tuple[str, ...]
    choices: tuple[PlacedEntry, ...]
    """Those on the way, however they were answered."""
    is_whole: bool
    """Whether that is all of it."""

    @property
    def offers(self) -> dict[str, PlacedEntry]:
        """Each character's first of each choice, by a name that tells them apart."""
        found: dict[str, PlacedEntry] = {}
        for placed in (placed for placed in self.choices if placed.offer):
            name = placed.entry.name
            if found.setdefault(name, placed).key.who != placed.key.who:
                found.setdefault(f"{name} by {placed.key.who}", placed)
        return found

    @property
    def spending(self) -> list[Spending]:
        return [replace(Spending.of(placed), name=name) for name, placed in self.offers.items()]


def glimpse(
    start: TurnStart, entries: list[RecordEntry], plan: ActionAnswer, auto: AutoAnswers
) -> Glimpse:
    def until_chance(question: OpenQuestion, fight: RunningFight) -> RecordEntry | None:
        prompt = question.prompt
        if not prompt.during or (isinstance(prompt, RollPrompt) and not prompt.is_forced):
            return None
        return auto.reply(question, fight.snapshot(), was_typed=False)

    turn = TurnPlayer(start, [*entries, plan], until_chance).play()
    number = len(entries) - start.entries_used
    action = (event for event in events_within(turn.events) if event.entry == number)
    return Glimpse(
        tuple(event.text for event in events_within(action) if event.kind == "say"),
        tuple(placed for placed in turn.placed[number:] if placed.key.kind == "choice"),
        isinstance(turn.outcome, TurnStart) or not turn.outcome.prompt.during,
    )


def changes_nothing(start: TurnStart, entries: list[RecordEntry], prompt: ChoicePrompt) -> bool:
    """Whether every answer leaves the fight just the same by the next roll or question."""
    answers = prompt.offered
    if not 0 < len(answers) <= _MOST_ANSWERS_TRIED:
        return False
    readers = _readers(start.checkpoint.prepared.program, prompt.step)
    outcomes = []
    for answer in answers:
        player = TurnPlayer(start, [*entries, ChoiceAnswer(prompt.name, answer)])
        try:
            turn = player.play()
        except TablelawError:
            return False
        next_one = turn.outcome if isinstance(turn.outcome, OpenQuestion) else None
        values = list(_values(next_one.worlds)) if next_one else []
        is_in_scope = any(name is prompt.step.answer for name, _ in values)
        if is_in_scope and (readers is None or not readers <= player.steps_since_last_reply):
            return False
        outcomes.append(
            (
                next_one and next_one.horizon.open,
                [(name, value) for name, value in values if name is not prompt.step.answer],
                {cell: column.tolist() for cell, column in turn.now.cells.items()},
                [event.text for event in events_within(turn.events) if event.kind == "say"],
            )
        )
    return all(outcome == outcomes[0] for outcome in outcomes)


def _values(worlds: Worlds | None) -> Iterator[tuple[Hashable, str]]:
    while worlds:
        yield from ((name, repr(value)) for name, value in worlds.own.items())
        worlds = worlds.parent


@lru_cache(maxsize=256)
def _readers(program: Program, choice: steps.Choose) -> set[steps.Step] | None:
    """The steps that read its answer. None if one of them may run again without asking anew."""
    readers = {
        step
        for step in every_step(program)
        if step is not choice and any(choice.answer in formula.reads for formula in step.formulas)
    }
    for step in every_step(program):
        if isinstance(step, steps.ForEach | steps.Repeat | steps.Redo):
            inside = set(steps.walk([step]))
            if choice not in inside and not readers.isdisjoint(inside):
                return None
    return readers
