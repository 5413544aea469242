"""The record of a fight, to paste into campaign notes."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import groupby

from tablelaw.faults import TablelawError
from tablelaw.handout.markdown import text
from tablelaw.names import listed, spoken
from tablelaw.session.board import board_of
from tablelaw.session.log import LoggedAnswer, Passage, passages
from tablelaw.session.playthrough import Playthrough


def markdown_log(title: str, played: Playthrough) -> str:
    blocks = [f"# {text(title)}", *_opening(played)]
    for time, found in groupby(passages(played), lambda passage: passage.time):
        blocks.append(f"## {text(time)}")
        blocks += (block for passage in found for block in _blocks(passage))
    with suppress(TablelawError):  # The rules' own health formula may be at fault.
        blocks += _closing(played)
    unfinished = (
        f"This fight is not finished. The record stops at {played.turns[-1].heading.lower()}"
    )
    return "\n\n".join([*blocks, f"**{text(played.verdict or unfinished)}.**"]) + "\n"


def _opening(played: Playthrough) -> Iterator[str]:
    record, program = played.record, played.now.prepared.program
    yield f"Rules: {text(listed([program.name, *(rule.name for rule in program.house_rules)]))}."
    yield f"Begun on {text(record.begun)}." if record.begun else f"Exported on {date.today()}."
    sides = (
        (side, (str(it["name"]) for it in sheets))
        for side, sheets in record.encounter.sides.items()
    )
    yield "\n".join(f"* **{text(side)}:** {text(listed(names))}" for side, names in sides)
    if facts := record.encounter.scene | record.encounter.settings:
        yield f"Set for this fight: {text(listed(f'{spoken(it)} {facts[it]}' for it in facts))}."


def _blocks(passage: Passage) -> Iterator[str]:
    if passage.heading:
        yield f"**{text(passage.heading)}**"
    if passage.lines:
        yield "\n".join(f"- {text(str(line))}" for line in passage.lines)
    for kind, label in (("choice", "Choices"), ("roll", "Rolls")):
        if answers := [it for it in passage.answers if it.kind == kind]:
            yield f"*{label}: {text('; '.join(map(_in_words, answers)))}.*"


def _in_words(answer: LoggedAnswer) -> str:
    whose = f"{answer.who}'s " if answer.who else ""
    faces = f" ({' '.join(map(str, answer.faces))})" if answer.faces else ""
    return f"{whose}{spoken(answer.name)} {answer.value}{faces}"


def _closing(played: Playthrough) -> list[str]:
    rows = []
    for it in board_of(played.now).fighters:
        conditions = ", ".join(filter(None, (it.fate, *(each.text for each in it.conditions))))
        rows.append([text(cell) for cell in (it.name, it.side, str(it.health or ""), conditions)])
    heading = "## As it stands" if played.open else "## At the end"
    table = (["Who", "Side", "Health", "State"], ["---"] * 4, *rows)
    return [heading, "\n".join(f"| {' | '.join(row)} |" for row in table)]
