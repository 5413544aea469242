"""Whose turn a correction has taken away.

Rules find out who is to act as a turn opens. A correction can make that untrue, and no ruleset
should have to allow for it.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache

from tablelaw.faults import TablelawError
from tablelaw.formulas.tree import Variable
from tablelaw.program import steps
from tablelaw.program.fields import ACTOR
from tablelaw.program.model import Program, every_step
from tablelaw.run.fight import RunningFight
from tablelaw.run.interpreter import AbandonError
from tablelaw.run.snapshot import Snapshot
from tablelaw.run.trace import Event
from tablelaw.run.worlds import Worlds
from tablelaw.session.prompts import ActionPrompt


class DroppedTurns:
    """For one turn of the fight."""

    def __init__(self) -> None:
        self.everyone = False
        self._dropped: set[tuple[Worlds | None, int]] = set()
        """Each is a character, and the `for_each` that they are out of, or None for acting."""

    @contextmanager
    def watching(self, fight: RunningFight, worlds: Worlds) -> Iterator[None]:
        """Around a correction. A second one can give back what the first took."""
        before = _included(fight, worlds)
        yield
        after = _included(fight, worlds)
        self._dropped = (self._dropped | before) - after

    def leaves_out(self, loop: Worlds, who: int) -> bool:
        return (loop, who) in self._dropped

    def drops(self, prompt: ActionPrompt, fight: RunningFight, worlds: Worlds) -> bool:
        if self.everyone or not self._dropped:
            return self.everyone
        if prompt.who < 0:
            return True
        if prompt.usual_action.whole_sides:
            return _side_is_out(fight.snapshot(), prompt.who)
        passes = ((loop, int(loop[step.each])) for step, loop in _loops_around(worlds, fight))
        return any(each in self._dropped for each in ((None, prompt.who), *passes))

    def part_to_cut(
        self, before: Snapshot, fight: RunningFight, worlds: Worlds, actions: list[Event]
    ) -> AbandonError | None:
        """What is under way and can go no further, now that the fight is no longer as `before`."""
        now, program = fight.snapshot(), fight.prepared.program

        def has_fallen(who: int) -> bool:
            return now.is_out(who) and not before.is_out(who)

        for step, loop in reversed(list(_loops_around(worlds, fight))):
            if has_fallen(who := int(loop[step.each])) and self.leaves_out(loop, who):
                return AbandonError(step.steps, step.each, who)
        for event in (it for it in actions if it.actor):
            action = program.actions[event.name]
            who = now.prepared.vocabulary.characters.index(event.actor)
            cannot_go_on = has_fallen(who) and (not action.whole_sides or _side_is_out(now, who))
            if self.everyone or cannot_go_on:
                return AbandonError(action.steps, ACTOR, who)
        return None


def _side_is_out(now: Snapshot, who: int) -> bool:
    side = (it for it in range(now.prepared.size) if now.side_of(it) == now.side_of(who))
    return all(map(now.is_out, side))


def _included(fight: RunningFight, worlds: Worlds) -> set[tuple[Worlds | None, int]]:
    now, everyone = fight.snapshot(), range(fight.prepared.size)
    found: set[tuple[Worlds | None, int]] = set()
    with suppress(TablelawError):  # A correction may be just what mends a fault in these.
        found.update((None, who) for who in everyone if _can_act(now, who))
        for step, loop in _loops_around(worlds, fight):
            holds, context = fight.prepared.evaluator.compiled(step.included), fight.context(loop)
            found.update((loop, who) for who in everyone if holds(context.binding(step.each, who)))
    return found


def _can_act(now: Snapshot, who: int) -> bool:
    due = now.prepared.program.fight.clock.due
    return not now.is_out(who) and (due is None or now.value(due, who) <= now.time)


def _loops_around(
    worlds: Worlds | None, fight: RunningFight
) -> Iterator[tuple[steps.ForEach, Worlds]]:
    loops = _loops_of(fight.prepared.program)
    while worlds:
        yield from ((step, worlds) for each, step in loops.items() if each in worlds.own)
        worlds = worlds.parent


@lru_cache(maxsize=16)
def _loops_of(program: Program) -> dict[Variable, steps.ForEach]:
    return {step.each: step for step in every_step(program) if isinstance(step, steps.ForEach)}
