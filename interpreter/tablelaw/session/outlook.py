"""Each side's chance of winning from here, and what would help most.

Compiled fights start from the top of a turn, so they are given the turn's answers so far. Most
corrections can be moved to the top of their turn. `broken_turn.py` has the other turns that the
GM has broken into.
"""

from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from tablelaw.faults import NOWHERE, error
from tablelaw.formulas.types import NOBODY
from tablelaw.program.steps import Roll
from tablelaw.run.answers import question_key
from tablelaw.run.fight import Checkpoint
from tablelaw.session import broken_turn
from tablelaw.session.asking import question_for
from tablelaw.session.entries import Interruption, PassAnswer
from tablelaw.session.playthrough import Playthrough
from tablelaw.session.prompts import ChoicePrompt
from tablelaw.session.questions import ChoiceQuestion
from tablelaw.session.turn import OpenQuestion, PlayedTurn
from tablelaw.simulation.effort import Effort
from tablelaw.simulation.estimates import Share
from tablelaw.studies.advice import Advice, advise_action, advise_choice, chances_of_winning
from tablelaw.wasm.scenario import Given, Scenario

_MOST_SECONDS = 4
_MOST_POINTS = 12
_FIGHTS_FOR_A_POINT = 600
_MOST_NUMBERS_WEIGHED = 20


class PastChances(NamedTuple):
    time: str
    """The heading of the turn at whose end they stood so."""
    wins: dict[str, Share]


_KNOWN = WeakKeyDictionary[Checkpoint, dict[str, Share]]()


def chances_now(played: Playthrough, effort: Effort) -> dict[str, Share]:
    """Empty if it was stopped first."""
    if played.open is None:
        winner = played.now.winner
        return {it: Share.of(it == winner, 1, True) for it in played.now.prepared.vocabulary.sides}
    if (standing := _as_scenario(played.turns[-1])) is None:
        return broken_turn.chances(played, effort)
    found = chances_of_winning(standing, replace(effort, seconds=_MOST_SECONDS))
    return found.wins if found.fights else {}


def chances_so_far(played: Playthrough, effort: Effort) -> list[PastChances]:
    """At the ends of a few turns, evenly spread, and mostly the same ones as last time."""
    finished, stride, found = played.turns[:-1], 1, []
    while len(finished) > stride * _MOST_POINTS:
        stride *= 2
    for turn in finished[::stride]:
        end = turn.now
        assert isinstance(end, Checkpoint)
        if end not in _KNOWN:
            brief = replace(effort, fights=_FIGHTS_FOR_A_POINT)
            chances = chances_of_winning(Scenario(end.prepared, midway=end), brief)
            if chances.cut_short:
                break
            _KNOWN[end] = chances.wins
        found.append(PastChances(turn.heading, _KNOWN[end]))
    return found


def advice(
    played: Playthrough, question: OpenQuestion, actor: int | None, effort: Effort
) -> Advice:
    """On the open choice, or else on a character's next action: by default, whoever is asked."""
    prompt, now, standing = question.prompt, played.now, _as_scenario(played.turns[-1])
    who = prompt.who if actor is None else actor
    if who == NOBODY:
        raise error(NOWHERE, "This question is nobody's, so say who is to be advised.")
    if actor is None and isinstance(prompt, ChoicePrompt):
        answers = _answers_to(prompt, played)
        if standing is None:
            return broken_turn.advise_choice(played, prompt, answers, effort)
        return advise_choice(standing, prompt.step, who, answers, effort, now.cells)
    if standing is None:
        return broken_turn.advise_action(played, who, effort)
    return advise_action(standing, who, effort, now.cells)


def _answers_to(prompt: ChoicePrompt, played: Playthrough) -> list[str]:
    asked = question_for(prompt, played.now, None)
    assert isinstance(asked, ChoiceQuestion)
    if asked.answers:
        return [it.value for it in asked.answers]
    low = min(0, int(asked.default)) if asked.minimum is None else asked.minimum
    high = (
        int(asked.default) + _MOST_NUMBERS_WEIGHED // 2 if asked.maximum is None else asked.maximum
    )
    numbers = range(low, high + 1)
    spread = (*numbers[:: 1 + len(numbers) // _MOST_NUMBERS_WEIGHED], *numbers[-1:])
    return [str(it) for it in dict.fromkeys(spread)]


def _as_scenario(turn: PlayedTurn) -> Scenario | None:
    """None if the turn holds an entry that compiled code cannot take."""
    if any(isinstance(it.entry, PassAnswer | Interruption) for it in turn.placed):
        return None
    start = turn.start.checkpoint
    # Compiled fights draw their own lots, but each action so far has its target spelt out.
    asked = (it for it in turn.answers if not (isinstance(it[0], Roll) and it[0].by_the_rules))
    given = tuple(Given(question_key(step), answer) for step, answer in asked)
    return Scenario(start.prepared, midway=start, given=given)
