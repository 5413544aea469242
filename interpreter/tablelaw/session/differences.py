"""What an amendment changes, to be read before it is made."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from tablelaw.engine.run.answers import RollAnswer
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.names import spoken
from tablelaw.session.board import as_read
from tablelaw.session.entries import is_typed
from tablelaw.session.log import passages
from tablelaw.session.playthrough import Playthrough
from tablelaw.session.questions import question_for


class ChangedValue(NamedTuple):
    who: str
    field: str
    before: str
    after: str


class ChangedLines(NamedTuple):
    time: str
    before: tuple[str, ...]
    after: tuple[str, ...]


@dataclass(frozen=True)
class Differences:
    before: str
    after: str
    """Where the fight stands: its verdict, or its time and open question."""
    lines: tuple[ChangedLines, ...]
    values: tuple[ChangedValue, ...]
    """Empty while answers are waiting, since the fight has yet to catch up."""
    kept: int
    """How many later answers were used again."""
    waiting: int
    """How many more will be, once what is new has been answered."""
    remarks: tuple[str, ...]


def differences(old: Playthrough, new: Playthrough, number: int) -> Differences:
    is_behind = bool(new.waiting)
    asked_before = {placed.key for placed in old.placed[number + 1 :]}
    return Differences(
        _standing(old),
        _standing(new),
        tuple(_changed_lines(old, new, is_behind)),
        () if is_behind else tuple(_changed_values(old.now, new.now)),
        sum(
            placed.key in asked_before and not placed.was_forced
            for placed in new.placed[number + 1 :]
        ),
        len(new.waiting),
        (*new.record.remarks[1:], *_on_other_dice(old, new, number)),
    )


def _standing(played: Playthrough) -> str:
    if played.open is None:
        return played.verdict
    return f"{played.turns[-1].heading}: {question_for(played.open.prompt, played.now, None).text}"


def _changed_lines(old: Playthrough, new: Playthrough, is_behind: bool) -> Iterator[ChangedLines]:
    before, after = (
        [
            (passage.time, line)
            for passage in passages(played)
            for line in (passage.heading, *map(str, passage.lines))
            if line
        ]
        for played in (old, new)
    )
    texts = [line for _, line in before], [line for _, line in after]
    for change, a, b, c, d in SequenceMatcher(None, *texts, autojunk=False).get_opcodes():
        if is_behind and (b, d) == (len(before), len(after)):
            b = min(b, a + d - c)  # The rest has not gone. It has yet to be played again.
        if change != "equal" and (a, c) != (b, d):
            time, _ = after[c] if c < d else before[a]
            yield ChangedLines(time, tuple(texts[0][a:b]), tuple(texts[1][c:d]))


def _changed_values(old: Snapshot, new: Snapshot) -> Iterator[ChangedValue]:
    def shown(now: Snapshot) -> dict[tuple[str, str], str]:
        vocabulary = now.prepared.vocabulary
        found = {}
        for who, name in enumerate(vocabulary.characters):
            for field in now.prepared.program.fields_in("state"):
                text = vocabulary.text(now.field(field, who, ahead=True), field.type)
                found[name, spoken(field.name)] = as_read(text, field.type)
            found[name, "out"] = "yes" if now.is_out(who) else "no"
        return found

    after = shown(new)
    for key, before in shown(old).items():
        if after.get(key, before) != before:
            yield ChangedValue(*key, before, after[key])


def _on_other_dice(old: Playthrough, new: Playthrough, number: int) -> Iterator[str]:
    dice = {entry.key: entry.asked for entry in old.placed[number + 1 :]}
    for placed in new.placed[number + 1 :]:
        is_typed_roll = isinstance(placed.entry, RollAnswer) and is_typed(placed.entry)
        if is_typed_roll and (was := dice.get(placed.key, placed.asked)) != placed.asked:
            yield f"Kept {placed}, though it is now on {placed.asked} and was on {was}."
