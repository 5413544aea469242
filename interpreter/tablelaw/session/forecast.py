"""Each side's chance of winning from here, what would help most, and the odds of an action.

Compiled fights start from the top of a turn, and are given its answers so far. They cannot take a
correction, a latecomer or a pass. The interpreter then finishes that turn some dozens of times, and
a batch of compiled fights goes on from each end. The margins are those between the batches.
"""

import math
import statistics
import time
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from tablelaw.engine.odds.exact import Odds
from tablelaw.engine.run.answers import question_key
from tablelaw.engine.run.fight import Checkpoint, RunningFight
from tablelaw.engine.run.play import Move
from tablelaw.engine.run.prepared import prepare
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.engine.simulation.estimates import Estimate, Share
from tablelaw.engine.simulation.options import RunOptions
from tablelaw.engine.simulation.sampled_odds import SAMPLED_ACTIONS, sampled_odds
from tablelaw.engine.wasm.records import Recorded
from tablelaw.engine.wasm.scenario import ACTION, Given, Scenario
from tablelaw.faults import NOWHERE, TablelawError, error
from tablelaw.language.formulas.types import NOBODY
from tablelaw.language.program.model import Program
from tablelaw.language.program.steps import Choose, Roll
from tablelaw.names import spoken
from tablelaw.session.entries import Interruption, PassAnswer, RecordEntry
from tablelaw.session.playthrough import Playthrough
from tablelaw.session.questions import (
    ActionPrompt,
    ChoicePrompt,
    ChoiceQuestion,
    OpenQuestion,
    question_for,
)
from tablelaw.session.replies import AutoAnswers
from tablelaw.session.turn import PlayedTurn, TurnPlayer
from tablelaw.studies.advise import (
    ActionOption,
    Advice,
    Outcomes,
    acting_for,
    action_options,
    advice_from,
    advise_on,
    chances_of_winning,
)

_MOST_SECONDS = 4
_MOST_POINTS = 12
_FIGHTS_FOR_A_POINT = 600
_MOST_NUMBERS_WEIGHED = 20

_BATCH = 40
_FEWEST_BATCHES = 5
_MOST_BATCHES = 150
_SECONDS_FOR_CHANCES = 1.0
_SECONDS_FOR_ADVICE = 4.0

_BRIEFLY = RunOptions(seed=0, seconds=2)


class PastChances(NamedTuple):
    time: str
    """The heading of the turn at whose end they stood so."""
    wins: dict[str, Share]


_KNOWN = WeakKeyDictionary[Checkpoint, dict[str, Share]]()


def chances_now(played: Playthrough, run_options: RunOptions) -> dict[str, Share]:
    """Empty if it was stopped first."""
    if played.open is None:
        winner = played.now.winner
        return {
            side: Share.of(side == winner, 1, True) for side in played.now.prepared.vocabulary.sides
        }
    if (standing := _as_scenario(played.turns[-1])) is None:
        return _chances_by_batches(played, run_options)
    found = chances_of_winning(standing, replace(run_options, seconds=_MOST_SECONDS))
    return found.wins if found.fights else {}


def chances_so_far(played: Playthrough, run_options: RunOptions) -> list[PastChances]:
    """At the ends of a few turns, evenly spread, and mostly the same ones as last time."""
    finished = played.turns[:-1]
    stride = 1
    found = []
    while len(finished) > stride * _MOST_POINTS:
        stride *= 2
    for turn in finished[::stride]:
        end = turn.now
        assert isinstance(end, Checkpoint)
        if end not in _KNOWN:
            brief = replace(run_options, fights=_FIGHTS_FOR_A_POINT)
            chances = chances_of_winning(Scenario(end.prepared, midway=end), brief)
            if chances.cut_short:
                break
            _KNOWN[end] = chances.wins
        found.append(PastChances(turn.heading, _KNOWN[end]))
    return found


def advice(
    played: Playthrough, question: OpenQuestion, actor: int | None, run_options: RunOptions
) -> Advice:
    """On the open choice, or else on a character's next action: by default, whoever is asked."""
    prompt = question.prompt
    now = played.now
    standing = _as_scenario(played.turns[-1])
    who = prompt.who if actor is None else actor
    if who == NOBODY:
        raise error(NOWHERE, "This question is nobody's, so say who is to be advised.")
    choice = None
    if actor is None and isinstance(prompt, ChoicePrompt):
        choice = prompt.step
        candidates = [
            ActionOption(prompt.name, None, {prompt.name: answer}, spoken(answer))
            for answer in _answers_to(prompt, played)
        ]
    else:
        who = acting_for(who, now)
        # By a later action, others may be on offer. Batches cannot tell which ever were.
        is_later = not (isinstance(prompt, ActionPrompt) and prompt.who == who)
        candidates = list(action_options(now, who, only_offered=not (is_later and standing)))
    if standing is None:
        return _advise_by_batches(played, who, candidates, run_options, choice)
    return advise_on(standing, now, who, candidates, run_options, choice)


def _answers_to(prompt: ChoicePrompt, played: Playthrough) -> list[str]:
    asked = question_for(prompt, played.now, None)
    assert isinstance(asked, ChoiceQuestion)
    if asked.answers:
        return [answer.value for answer in asked.answers]
    low = min(0, int(asked.default)) if asked.minimum is None else asked.minimum
    high = (
        int(asked.default) + _MOST_NUMBERS_WEIGHED // 2 if asked.maximum is None else asked.maximum
    )
    numbers = range(low, high + 1)
    spread = (*numbers[:: 1 + len(numbers) // _MOST_NUMBERS_WEIGHED], *numbers[-1:])
    return [str(number) for number in dict.fromkeys(spread)]


def _as_scenario(turn: PlayedTurn) -> Scenario | None:
    """None if the turn holds an entry that compiled code cannot take."""
    if any(isinstance(placed.entry, PassAnswer | Interruption) for placed in turn.placed):
        return None
    start = turn.start.checkpoint
    # Compiled fights draw their own lots, but each action so far has its target spelt out.
    asked = (
        answer
        for answer in turn.answers
        if not (isinstance(answer[0], Roll) and answer[0].by_the_rules)
    )
    given = tuple(Given(question_key(step), answer) for step, answer in asked)
    return Scenario(start.prepared, midway=start, given=given)


def _chances_by_batches(played: Playthrough, run_options: RunOptions) -> dict[str, Share]:
    batches = [
        _batch(played, number, run_options)
        for number in _numbers(run_options, _SECONDS_FOR_CHANCES)
    ]
    sides = enumerate(played.now.prepared.vocabulary.sides) if batches else ()
    return {name: _share([batch[side] for batch in batches]) for side, name in sides}


def _advise_by_batches(
    played: Playthrough,
    who: int,
    candidates: list[ActionOption],
    run_options: RunOptions,
    choice: Choose | None,
) -> Advice:
    side = played.now.side_of(who)
    ways = [None, *candidates]
    won: dict[int, list[float]] = {row: [] for row in range(len(ways))}
    for number in _numbers(run_options, _SECONDS_FOR_ADVICE):
        found = {}
        for row in takewhile(lambda _: not run_options.stop.is_set(), won):
            # What the rules refuse is left out. A fault in the usual course of things is told.
            with suppress(TablelawError) if row else nullcontext():
                found[row] = _batch(played, number, run_options, who, ways[row], choice)[side]
        if not run_options.stop.is_set():
            won = {row: [*won[row], share] for row, share in found.items()}
    advice = advice_from(
        _Batches(won, len(ways)), candidates, played.now.prepared, who, side, run_options
    )
    if advice.fights and not advice.options:
        raise error(NOWHERE, "There is no advice to give: the rules allow nothing here.")
    return replace(advice, cut_short="stopped") if run_options.stop.is_set() else advice


class _Batches(Outcomes):
    """The fights of a batch share the end of the turn, so only whole batches are independent."""

    def __init__(self, won: dict[int, list[float]], rows: int) -> None:
        self._won = won
        fights = len(won[0]) * _BATCH
        taken = np.array([fights * (row in won) for row in range(rows)])
        as_usual = np.array([fights * (won.get(row) == won[0]) for row in range(rows)])
        super().__init__(fights, np.zeros((0, 0), np.int64), taken, as_usual)

    def wins(self, row: int) -> Share:
        return _share(self._won[row])

    def lead(self, row: int, other: int) -> Estimate:
        pairs = zip(self._won[row], self._won[other], strict=True)
        return _mean([one - another for one, another in pairs])


def _numbers(run_options: RunOptions, seconds: float) -> Iterator[int]:
    """Of the batches: as many as the fights that are wanted, or else as there is time for."""
    ends = time.monotonic() + seconds
    for number in range(
        math.ceil(run_options.fights / _BATCH) if run_options.fights else _MOST_BATCHES
    ):
        is_late = not run_options.fights and number >= _FEWEST_BATCHES and time.monotonic() > ends
        if is_late or run_options.stop.is_set():
            return
        yield number


def _batch(
    played: Playthrough,
    number: int,
    run_options: RunOptions,
    who: int | None = None,
    candidate: ActionOption | None = None,
    choice: Choose | None = None,
) -> list[float]:
    """Each side's share of it. Batches of one number have the same dice."""
    # Loading wasmtime takes a while, which a table that asks for no chances should not wait for.
    from tablelaw.engine.wasm.player import FightPlayer

    auto = AutoAnswers(True, seed := f"{run_options.seed} {number}", seed)

    def next_entry(question: OpenQuestion, fight: RunningFight) -> RecordEntry:
        nonlocal candidate
        prompt = question.prompt
        taken = candidate
        if taken and choice:
            candidate = None
            return taken.answer_to(choice)
        if taken and isinstance(prompt, ActionPrompt) and prompt.who == who:
            candidate = None
            if fight.snapshot().allows(answer := taken.answer(prompt.name), who):
                return answer
        return auto.own_reply(question)

    entries = [placed.entry for placed in played.placed]
    end = TurnPlayer(played.turns[-1].start, entries, next_entry).play().now
    assert isinstance(end, Checkpoint)
    sides = end.prepared.vocabulary.sides
    if end.ending:
        return [float(side == end.winner) for side in sides]
    later = (Given(ACTION, candidate.answer(), who, if_allowed=True),) if candidate else ()
    player = FightPlayer(Scenario(end.prepared, midway=end, given=later), run_options.seed)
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


def sampled_odds_now(now: Snapshot, move: Move) -> Odds:
    encounter = now.prepared.encounter
    program = _with_no_alone_steps(encounter.program)
    options = encounter.options | move.options
    prepared = prepare(replace(encounter, program=program, options=options))
    scenario = Scenario(prepared, midway=Checkpoint(prepared, now.cells), move=move)
    return sampled_odds(scenario, SAMPLED_ACTIONS, _BRIEFLY, _BRIEFLY.cancellation()).odds


@lru_cache(maxsize=16)
def _with_no_alone_steps(program: Program) -> Program:
    """They stand in for the start of a turn, which at the table has really been played."""
    return replace(
        program, fight=replace(program.fight, alone=replace(program.fight.alone, steps=()))
    )
