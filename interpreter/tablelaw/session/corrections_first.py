"""A turn with corrections in it, as a turn that began with those values already right.

Compiled fights can play that one, and they are far quicker than `broken_turn.py`.
"""

from dataclasses import replace

import numpy as np

from tablelaw.faults import TablelawError
from tablelaw.formulas.tree import Variable
from tablelaw.formulas.types import WHOLE
from tablelaw.program import steps
from tablelaw.program.fields import is_state
from tablelaw.program.model import Program, every_step
from tablelaw.run.fight import Checkpoint
from tablelaw.run.state import starting_cells
from tablelaw.session.entries import ActionAnswer, Correction, Interruption, RecordEntry
from tablelaw.session.turn import OpenQuestion, PlayedTurn, TurnPlayer


def with_corrections_first(turn: PlayedTurn) -> PlayedTurn | None:
    """None unless the same answers lead to the same question, with everything just the same."""
    if not isinstance(turn.outcome, OpenQuestion) or not _can_be_moved(turn, turn.outcome):
        return None
    start = replace(turn.start, checkpoint=_corrected_start(turn), entries_used=0)
    entries = [it.entry for it in turn.placed if not isinstance(it.entry, Correction)]
    try:
        moved = TurnPlayer(start, list[RecordEntry](entries)).play()
    except TablelawError:
        return None
    is_the_same = (
        isinstance(moved.outcome, OpenQuestion)
        and moved.outcome.horizon.open == turn.outcome.horizon.open
        and all(np.array_equal(it, moved.now.cells[cell]) for cell, it in turn.now.cells.items())
    )
    return moved if is_the_same else None


def _can_be_moved(turn: PlayedTurn, question: OpenQuestion) -> bool:
    """What a turn works out for itself is in no cell, so playing it again would not show it."""
    now, start, entries = turn.now, turn.start.checkpoint, [it.entry for it in turn.placed]
    if any(isinstance(it, Interruption) and not isinstance(it, Correction) for it in entries):
        return False
    latest = next(it for it in reversed(entries) if isinstance(it, ActionAnswer | Correction))
    return not (
        (question.horizon.in_action and isinstance(latest, Correction))
        or any(it.field in _read_as_a_turn_opens(now.prepared.program) for it in turn.replaced)
        or any(start.is_out(who) and not now.is_out(who) for who in range(now.prepared.size))
    )


def _read_as_a_turn_opens(program: Program) -> set[Variable]:
    """Being out is left aside, since whoever is put out loses their turn in any case."""
    found: set[Variable] = set()
    for step in every_step(program):
        if isinstance(step, steps.ForEach):
            found |= step.included.reads - program.fight.out.reads
            found |= step.highest_first.reads if step.highest_first else set()
    lets = (it for it in steps.walk(program.fight.turn.steps) if isinstance(it, steps.Let))
    return found.union(*(it.value.reads for it in lets))


def _corrected_start(turn: PlayedTurn) -> Checkpoint:
    """A number moves by as much as it was corrected, which leaves room for this turn's wounds."""
    start = replace(turn.start.checkpoint, prepared=turn.now.prepared)
    for field, who, before, after in turn.replaced:
        if is_state(field):
            value = start.field(field, who) + after - before if field.type is WHOLE else after
            cells = dict(start.cells)
            for cell, column in starting_cells({field: np.array([value])}).items():
                cells[cell] = cells[cell].copy()
                cells[cell][who] = column.item()
            start = replace(start, cells=cells)
    return start
