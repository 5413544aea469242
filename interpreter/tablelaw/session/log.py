"""The log of a fight so far, cut into passages that each open into their explanation."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from itertools import count, dropwhile, groupby, islice

from tablelaw.engine.run.answers import ActionAnswer
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.explain.documents.blocks import (
    Block,
    Heading,
    Lead,
    bold,
    joined,
    listing,
    styled,
    text_table,
)
from tablelaw.explain.documents.markdown import markdown
from tablelaw.explain.trace import (
    Event,
    Line,
    WorkingRow,
    events_within,
    heading_of,
    log,
    working_rows,
)
from tablelaw.faults import TablelawError
from tablelaw.language.formulas.types import YES_NO
from tablelaw.language.program.vocabulary import plain_text
from tablelaw.names import listed, spoken
from tablelaw.session.board import as_read
from tablelaw.session.entries import is_typed
from tablelaw.session.foresight import Spending
from tablelaw.session.forms import is_the_default_of
from tablelaw.session.playthrough import Playthrough
from tablelaw.session.turn import PlayedTurn

_MOST_LATEST = 30


@dataclass(frozen=True)
class LoggedAnswer:
    number: int
    """By which it can be amended."""
    kind: str
    name: str
    who: str | None
    value: str
    faces: tuple[int | str, ...]
    was_typed: bool


@dataclass(frozen=True)
class Passage:
    """One action, one correction or arrival, or whatever happened between them."""

    time: str
    heading: str
    """That of an action, with the options that were declared for it. Otherwise empty."""
    lines: tuple[Line, ...]
    answers: tuple[LoggedAnswer, ...]
    events: tuple[Event, ...] = field(repr=False)
    _turn: PlayedTurn = field(repr=False, compare=False)
    _place_in_turn: int = field(repr=False)

    @property
    def heading_without_options(self) -> str:
        return _who_does_what(self.events[0], self._turn) if self.heading else ""

    @property
    def explanation(self) -> list[WorkingRow]:
        in_full = _passages(self._turn, self._turn.events_with_workings)
        rows = list(working_rows(next(islice(in_full, self._place_in_turn, None)).events))
        return rows if any(row.style != "say" for row in rows) else []

    @property
    def spending(self) -> list[Spending]:
        """Not what was offered beside the action: nobody spends on a roll that they have seen."""
        turn = self._turn
        answers = self.answers
        if self.begins_an_action and answers and answers[0].was_typed:
            answers = tuple(dropwhile(lambda answer: answer.kind != "roll", answers))
        given = ((turn.placed[each.number - turn.start.entries_used], each) for each in answers)
        return [Spending.of(placed, answer.number) for placed, answer in given if placed.offer]

    @property
    def before(self) -> Snapshot:
        """How the fight stood before this action, or else before this turn."""
        entry = self.events[0].entry
        turn = self._turn
        return turn.before_actions.get(-1 if entry is None else entry, turn.start.checkpoint)

    @property
    def begins_an_action(self) -> bool:
        first = self.events[0]
        return (first.kind == "action" or first.name == "pass") and not first.is_resumed


def passages(played: Playthrough, latest_first: bool = False) -> Iterator[Passage]:
    for turn in reversed(played.turns) if latest_first else played.turns:
        found = list(_passages(turn, turn.events))
        yield from reversed(found) if latest_first else found


def latest_passages(played: Playthrough) -> list[Passage]:
    """From the start of the latest action that has said anything, in order.

    Those that standing orders took come so fast that they all count as one with the action before.
    """
    found: list[Passage] = []
    for passage in passages(played, latest_first=True):
        found.insert(0, passage)
        is_enough = len(found) >= _MOST_LATEST or not _was_under_orders(passage, played)
        if passage.begins_an_action and is_enough and any(each.lines for each in found):
            break
    return found


def _was_under_orders(passage: Passage, played: Playthrough) -> bool:
    orders = played.record.orders
    first = next((answer for answer in passage.answers if answer.kind == "action"), None)
    if first is None or first.was_typed or first.who is None:
        return False
    is_left = orders.leaves(played.now.prepared.vocabulary.characters.index(first.who), played.now)
    return is_left or bool(orders.answer_to(*played.placed[first.number].key.asked_of))


def _passages(turn: PlayedTurn, all_events: list[Event]) -> Iterator[Passage]:
    places = count()
    for stands_alone, run in groupby(_unwrapped(all_events), _stands_alone):
        for events in [(event,) for event in run] if stands_alone else [tuple(run)]:
            said = log([Event("turn", "", steps=list(events))])
            lines = tuple(
                line._replace(head=line.head.strip()) for line in said if line.style == "say"
            )
            answers = tuple(_answers(events, turn))
            heading = _heading(events[0], turn) if events[0].kind == "action" else ""
            if lines or answers or (heading and not events[0].is_resumed):
                yield Passage(turn.heading, heading, lines, answers, events, turn, next(places))


def _stands_alone(event: Event) -> bool:
    return event.kind in ("action", "note")


def _unwrapped(events: Iterable[Event]) -> Iterator[Event]:
    """Opens up each step that holds an action, so that the action stands by itself."""
    for event in events:
        if not _stands_alone(event) and any(map(_stands_alone, events_within(event.steps))):
            yield from _unwrapped(event.steps)
        else:
            yield event


def _answers(events: Iterable[Event], turn: PlayedTurn) -> Iterator[LoggedAnswer]:
    for event in events_within(events):
        kind = "action" if event.name == "pass" and event.kind == "note" else event.kind
        if event.entry is None or kind == "note":
            continue
        placed = turn.placed[event.entry]
        number = turn.start.entries_used + event.entry
        if not placed.was_forced:
            value = event.name if kind == "action" else plain_text(event.value)
            faces = event.faces or ()
            was_typed = is_typed(placed.entry)
            yield LoggedAnswer(number, kind, event.name, event.actor, value, faces, was_typed)


def _who_does_what(event: Event, turn: PlayedTurn) -> str:
    prepared = turn.now.prepared
    everyone = prepared.vocabulary.characters
    if not (prepared.program.actions[event.name].whole_sides and event.actor):
        return heading_of(event)
    actor, target = (
        name and turn.now.side_name(everyone.index(name)) for name in (event.actor, event.target)
    )
    return heading_of(Event("action", "", event.text, actor=actor, target=target))


def _heading(event: Event, turn: PlayedTurn) -> str:
    heading = _who_does_what(event, turn)
    action = turn.now.prepared.program.actions[event.name]
    declared = ["continued"] if event.is_resumed else []
    if event.entry is not None:
        entry = turn.placed[event.entry].entry
        for name, text in entry.options.items() if isinstance(entry, ActionAnswer) else ():
            option = action.fields[name]
            if not is_the_default_of(option, text):
                is_ticked = option.type is YES_NO and text == "yes"
                value = "" if is_ticked else f" {as_read(text, option.type)}"
                declared.append(spoken(option.name) + value)
    return f"{heading} ({', '.join(declared)})" if declared else heading


def markdown_log(title: str, played: Playthrough) -> str:
    blocks: list[Block] = [Heading(1, styled(title)), *_opening(played)]
    for time, found in groupby(passages(played), lambda passage: passage.time):
        blocks.append(Heading(2, styled(time)))
        blocks += (block for passage in found for block in _blocks(passage))
    with suppress(TablelawError):  # The rules' own health formula may be at fault.
        blocks += _closing(played)
    unfinished = (
        f"This fight is not finished. The record stops at {played.turns[-1].heading.lower()}"
    )
    return markdown([*blocks, Lead(f"{played.verdict or unfinished}.")])


def _opening(played: Playthrough) -> Iterator[Block]:
    record = played.record
    program = played.now.prepared.program
    yield styled(f"Rules: {listed([program.name, *program.named_rules])}.")
    yield styled(f"Begun on {record.begun}." if record.begun else f"Exported on {date.today()}.")
    yield listing(
        joined([bold(f"{side}:"), f" {listed(str(sheet['name']) for sheet in sheets)}"], "")
        for side, sheets in record.encounter.sides.items()
    )
    if facts := record.encounter.scene | record.encounter.settings:
        yield styled(
            f"Set for this fight: {listed(f'{spoken(name)} {facts[name]}' for name in facts)}."
        )


def _blocks(passage: Passage) -> Iterator[Block]:
    yield bold(passage.heading)
    yield listing(styled(str(line)) for line in passage.lines)
    for kind, label in (("choice", "Choices"), ("roll", "Rolls")):
        if answers := [answer for answer in passage.answers if answer.kind == kind]:
            yield styled(f"{label}: {'; '.join(map(_in_words, answers))}.", "quoted")


def _in_words(answer: LoggedAnswer) -> str:
    whose = f"{answer.who}'s " if answer.who else ""
    faces = f" ({' '.join(map(str, answer.faces))})" if answer.faces else ""
    return f"{whose}{spoken(answer.name)} {answer.value}{faces}"


def _closing(played: Playthrough) -> list[Block]:
    rows = []
    for fighter in played.board.fighters:
        state = filter(None, (fighter.fate, *(condition.text for condition in fighter.conditions)))
        rows.append([fighter.name, fighter.side, str(fighter.health or ""), ", ".join(state)])
    heading = "As it stands" if played.open else "At the end"
    return [Heading(2, styled(heading)), text_table(["Who", "Side", "Health", "State"], rows)]
