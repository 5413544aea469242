"""The record of a fight, to paste into campaign notes."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import groupby

from tablelaw.documents.blocks import (
    Block,
    Heading,
    Lead,
    bold,
    joined,
    listing,
    styled,
    text_table,
)
from tablelaw.documents.markdown import markdown
from tablelaw.faults import TablelawError
from tablelaw.names import listed, spoken
from tablelaw.session.board import board_of
from tablelaw.session.log import LoggedAnswer, Passage, passages
from tablelaw.session.playthrough import Playthrough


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
    yield styled(f"Rules: {listed([program.name, *(rule.name for rule in program.house_rules)])}.")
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
    for fighter in board_of(played.now).fighters:
        state = filter(None, (fighter.fate, *(condition.text for condition in fighter.conditions)))
        rows.append([fighter.name, fighter.side, str(fighter.health or ""), ", ".join(state)])
    heading = "As it stands" if played.open else "At the end"
    return [Heading(2, styled(heading)), text_table(["Who", "Side", "Health", "State"], rows)]
