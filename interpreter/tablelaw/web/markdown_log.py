"""The log of a fight, to paste into campaign notes."""

from collections.abc import Iterator
from itertools import groupby

from tablelaw.handout.markdown import text
from tablelaw.names import listed, spoken
from tablelaw.run.trace import Event
from tablelaw.session.chronicle import Passage, in_order
from tablelaw.session.sitting import Sitting


def markdown_log(title: str, sitting: Sitting) -> str:
    program = sitting.now.prepared.program
    rules = listed([program.name, *(rule.name for rule in program.house_rules)])
    blocks = [f"# {text(title)}", f"Rules: {text(rules)}."]
    for time, passages in groupby(in_order(sitting), lambda passage: passage.time):
        blocks.append(f"## {text(time)}")
        blocks += (block for passage in passages for block in _blocks(passage))
    if sitting.now.verdict:
        blocks.append(f"**{text(sitting.now.verdict)}.**")
    return "\n\n".join(blocks) + "\n"


def _blocks(passage: Passage) -> Iterator[str]:
    if passage.heading:
        yield f"**{text(passage.heading)}**"
    if passage.said:
        yield "\n".join(f"- {text(str(line))}" for line in passage.said)
    if passage.rolls:
        yield f"*Rolls: {text('; '.join(map(_in_words, passage.rolls)))}.*"


def _in_words(roll: Event) -> str:
    whose = f"{roll.actor}'s " if roll.actor else ""
    faces = f" ({' '.join(map(str, roll.faces))})" if roll.faces else ""
    return f"{whose}{spoken(roll.name)} {roll.value}{faces}"
