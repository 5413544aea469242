"""Chances and advice in a turn that has a correction, a latecomer or a pass in it.

Only the interpreter can play such a turn. So it finishes the turn some dozens of times, and a
batch of compiled fights goes on from each end. The margins are those between the batches.
"""

import math
import statistics
import time
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from itertools import takewhile

import numpy as np

from tablelaw.faults import NOWHERE, TablelawError, error
from tablelaw.names import spoken
from tablelaw.program.vocabulary import plain_text
from tablelaw.run.answers import ChoiceAnswer
from tablelaw.run.fight import Checkpoint, RunningFight
from tablelaw.session.auto_answers import AutoAnswers
from tablelaw.session.entries import RecordEntry
from tablelaw.session.playthrough import Playthrough
from tablelaw.session.prompts import ActionPrompt, ChoicePrompt
from tablelaw.session.turn import OpenQuestion, TurnPlayer
from tablelaw.simulation.effort import Effort
from tablelaw.simulation.estimates import Estimate, Share
from tablelaw.studies.advice import Advice, advice_from
from tablelaw.studies.alternatives import Outcomes
from tablelaw.studies.deeds import Deed, deeds_of
from tablelaw.wasm.records import Recorded
from tablelaw.wasm.scenario import ACTION, Given, Scenario

_BATCH = 40
_FEWEST_BATCHES, _MOST_BATCHES = 5, 150
_SECONDS_FOR_CHANCES, _SECONDS_FOR_ADVICE = 1.0, 4.0


def chances(played: Playthrough, effort: Effort) -> dict[str, Share]:
    batches = [_batch(played, it, effort) for it in _numbers(effort, _SECONDS_FOR_CHANCES)]
    sides = enumerate(played.now.prepared.vocabulary.sides) if batches else ()
    return {name: _share([it[side] for it in batches]) for side, name in sides}


def advise_action(played: Playthrough, actor: int, effort: Effort) -> Advice:
    deeds = list(deeds_of(played.now.prepared, actor, played.now.state))
    return _advise(played, actor, deeds, effort, None)


def advise_choice(
    played: Playthrough, prompt: ChoicePrompt, answers: Sequence[str], effort: Effort
) -> Advice:
    deeds = [Deed(prompt.name, None, {prompt.name: it}, spoken(it)) for it in answers]
    return _advise(played, prompt.who, deeds, effort, prompt)


def _advise(
    played: Playthrough, who: int, deeds: list[Deed], effort: Effort, choice: ChoicePrompt | None
) -> Advice:
    side, ways = played.now.side_of(who), [None, *deeds]
    won: dict[int, list[float]] = {row: [] for row in range(len(ways))}
    for number in _numbers(effort, _SECONDS_FOR_ADVICE):
        found = {}
        for row in takewhile(lambda _: not effort.stop.is_set(), won):
            # What the rules refuse is left out. A fault in the usual course of things is told.
            with suppress(TablelawError) if row else nullcontext():
                found[row] = _batch(played, number, effort, who, ways[row], choice)[side]
        if not effort.stop.is_set():
            won = {row: [*won[row], share] for row, share in found.items()}
    advice = advice_from(_Batches(won, len(ways)), deeds, played.now.prepared, who, side, effort)
    if advice.fights and not advice.options:
        raise error(NOWHERE, "There is no advice to give: the rules allow nothing here.")
    return replace(advice, cut_short="stopped") if effort.stop.is_set() else advice


class _Batches(Outcomes):
    """The fights of a batch share the end of the turn, so only whole batches are independent."""

    def __init__(self, won: dict[int, list[float]], rows: int) -> None:
        self._won, fights = won, len(won[0]) * _BATCH
        taken = np.array([fights * (row in won) for row in range(rows)])
        as_usual = np.array([fights * (won.get(row) == won[0]) for row in range(rows)])
        super().__init__(fights, np.zeros((0, 0), np.int64), taken, as_usual)

    def wins(self, row: int) -> Share:
        return _share(self._won[row])

    def lead(self, row: int, other: int) -> Estimate:
        pairs = zip(self._won[row], self._won[other], strict=True)
        return _mean([one - another for one, another in pairs])


def _numbers(effort: Effort, seconds: float) -> Iterator[int]:
    """Of the batches: as many as the fights that are wanted, or else as there is time for."""
    ends = time.monotonic() + seconds
    for number in range(math.ceil(effort.fights / _BATCH) if effort.fights else _MOST_BATCHES):
        is_late = not effort.fights and number >= _FEWEST_BATCHES and time.monotonic() > ends
        if is_late or effort.stop.is_set():
            return
        yield number


def _batch(
    played: Playthrough,
    number: int,
    effort: Effort,
    who: int | None = None,
    deed: Deed | None = None,
    choice: ChoicePrompt | None = None,
) -> list[float]:
    """Each side's share of it. Batches of one number have the same dice."""
    # Loading wasmtime takes a while, which a table that asks for no chances should not wait for.
    from tablelaw.wasm.player import FightPlayer

    auto = AutoAnswers(True, seed := f"{effort.seed} {number}", seed)

    def supply(question: OpenQuestion, _: RunningFight) -> RecordEntry:
        nonlocal deed
        prompt, taken = question.prompt, deed
        if taken and choice:
            deed = None
            return ChoiceAnswer(prompt.name, plain_text(taken.options[choice.name]))
        if taken and isinstance(prompt, ActionPrompt) and prompt.who == who:
            deed = None
            return taken.answer(prompt.name)
        return auto.own_reply(prompt, question.horizon.open)

    entries = [it.entry for it in played.placed]
    end = TurnPlayer(played.turns[-1].start, entries, supply).play().now
    assert isinstance(end, Checkpoint)
    sides = end.prepared.vocabulary.sides
    if end.ending:
        return [float(it == end.winner) for it in sides]
    later = (Given(ACTION, deed.answer(), who, if_allowed=True),) if deed else ()
    player = FightPlayer(Scenario(end.prepared, midway=end, given=later), effort.seed)
    winners = player.play(range(1 + number * _BATCH, 1 + (number + 1) * _BATCH))[Recorded("winner")]
    return [float((winners == side).mean()) for side in range(len(sides))]


def _mean(values: Sequence[float]) -> Estimate:
    if len(values) < 2:
        return Estimate(sum(values), 1.0)
    # Student's t for 95%, near enough, and never surer than so many single fights could be.
    spread = (1.96 + 3.2 / (len(values) - 1)) * statistics.stdev(values) / math.sqrt(len(values))
    return Estimate(statistics.fmean(values), max(spread, 3 / (len(values) * _BATCH)))


def _share(values: Sequence[float]) -> Share:
    mean = _mean(values)
    return Share(mean.value, max(0, mean.value - mean.margin), min(1, mean.value + mean.margin))
