"""What should they do now? Each thing that the rules allow, with the chance of winning after it."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from math import comb
from typing import Any, NamedTuple

from tablelaw.columns import Column
from tablelaw.faults import NOWHERE, Fault, Place, error
from tablelaw.names import counted, spoken
from tablelaw.program.steps import Choose
from tablelaw.program.vocabulary import Plain
from tablelaw.read.nodes import Scalar
from tablelaw.run.answers import ChoiceAnswer, question_key
from tablelaw.run.cancellation import CutShort
from tablelaw.run.play import about
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.state import Cell, GridState
from tablelaw.simulation.effort import Effort
from tablelaw.simulation.estimates import Estimate, Share
from tablelaw.simulation.summary import Simulation, simulate_all
from tablelaw.simulation.tactics_used import tactics_used
from tablelaw.studies.alternatives import Outcomes, outcomes_of
from tablelaw.studies.deeds import Deed, deeds_of
from tablelaw.studies.explained import who_wins
from tablelaw.studies.wording import percent
from tablelaw.wasm.scenario import ACTION, Given, Scenario

_USUAL_WORK = 220_000
"""Fights times characters, over all the alternatives: an answer to wait for at the table."""
_FEWEST_FIGHTS, _MOST_FIGHTS = 200, 10_000
_SELDOM = 0.25
_NEARLY_ALWAYS = 0.75


@dataclass(frozen=True)
class AdvisedOption:
    action: str
    """Or the name of the choice, whose answer is then in `options`."""
    target: str | None
    options: dict[str, Plain]
    text: str
    wins: Share
    behind: Estimate
    """The best one's share less this one's, fight by fight with the same dice."""
    is_usual: bool
    """Whether it is what they do when nobody chooses."""

    @property
    def is_as_good(self) -> bool:
        """Whether luck alone could have put it behind the best."""
        return not self.behind.exceeds_noise

    def to_json(self) -> dict[str, Any]:
        keys = ("action", "target", "options", "is_usual", "is_as_good")
        behind = {"behind": self.behind.value, "behind_margin": self.behind.margin}
        return {key: getattr(self, key) for key in keys} | asdict(self.wins) | behind


@dataclass(frozen=True)
class Advice:
    actor: str
    side: str
    options: tuple[AdvisedOption, ...]
    """The best comes first. Empty if it was stopped before any fight was finished."""
    usual: Share
    """The side's chance if nobody chooses."""
    fights: int
    """For each option."""
    seed: int
    exact: bool
    cut_short: CutShort | None
    tactics: dict[str, tuple[str, ...]]
    warnings: tuple[Fault, ...] = ()

    @property
    def answer(self) -> str:
        if not self.options:
            return "No fight was finished, so there is no advice."
        best, *others = self.options
        chance = f"the chance of victory for {self.side} is then {percent(best.wins.share)}"
        if not others:
            return f"{self.actor} has only one thing to do, {best.text}, and {chance}."
        ties, usual = sum(it.is_as_good for it in others), percent(self.usual.share)
        if ties == len(others):
            each = usual if any(it.is_usual for it in self.options) else percent(best.wins.share)
            return (
                f"Nothing that {self.actor} could do stands out: the chance of victory for "
                f"{self.side} is about {each} whichever it is."
            )
        if level := next((it for it in others if it.is_usual and it.is_as_good), None):
            return (
                f"Nothing clearly beats what {self.actor} usually does, {level.text}: the chance "
                f"of victory for {self.side} is then {percent(level.wins.share)}. The lead of "
                f"{best.text}, at {percent(best.wins.share)}, may be noise."
            )
        against = f", against {usual} if nobody chooses" * (best.wins != self.usual)
        also = f" {counted(ties, 'other option')} may be as good." * bool(ties)
        return f"The best for {self.actor} is {best.text}: {chance}{against}.{also}"

    def to_json(self) -> dict[str, Any]:
        keys = ("answer", "actor", "side", "fights", "seed", "exact", "cut_short", "tactics")
        options = {"options": [it.to_json() for it in self.options], "usual": asdict(self.usual)}
        return options | {key: getattr(self, key) for key in keys}


def chances_of_winning(standing: Scenario, effort: Effort) -> Simulation:
    """As things stand, with everyone doing what they usually would."""
    enough = replace(effort, fights=effort.fights or _usual_fights(standing, 4))
    (found,) = simulate_all([standing], enough, cancellation=effort.cancellation())
    return replace(found, answer=who_wins(found))


def advise_from_the_start(prepared: PreparedEncounter, actor: Scalar, effort: Effort) -> Advice:
    """What is on offer by their first action may not be so yet, so every action is tried."""
    standing, who = Scenario(prepared), prepared.encounter.index_of(actor)
    state, everyone = GridState(standing.start.cells), prepared.encounter.characters
    if all(it.whole_sides for it in prepared.program.actions.values()):
        side = (at for at, it in enumerate(everyone) if it.side == everyone[who].side)
        who = next((it for it in side if not standing.start.is_out(it)), who)
    deeds = deeds_of(prepared, who, state, only_offered=False)
    return _advise_on(list(deeds), standing, who, state, effort, actor.place)


def advise_action(
    standing: Scenario, actor: int, effort: Effort, now: dict[Cell, Column] | None = None
) -> Advice:
    """For the action that is being asked for. `now` is the state, if the turn is under way."""
    state = GridState(now or standing.start.cells)
    deeds = list(deeds_of(standing.prepared, actor, state))
    return _advise_on(deeds, standing, actor, state, effort, NOWHERE)


def _advise_on(
    deeds: list[Deed], standing: Scenario, who: int, state: GridState, effort: Effort, place: Place
) -> Advice:
    ways = [(it, Given(ACTION, it.answer(place=place), who, if_allowed=True)) for it in deeds]
    return _advise(_OpenChoice(standing, Given(ACTION, None, who), who, state, place), ways, effort)


def advise_choice(
    standing: Scenario,
    step: Choose,
    who: int,
    answers: Iterable[str],
    effort: Effort,
    now: dict[Cell, Column] | None = None,
) -> Advice:
    key, state = question_key(step), GridState(now or standing.start.cells)
    ways = [
        (
            Deed(step.name, None, {step.name: it}, spoken(it)),
            Given(key, ChoiceAnswer(step.name, it, place=step.place)),
        )
        for it in answers
    ]
    return _advise(_OpenChoice(standing, Given(key, None), who, state, NOWHERE), ways, effort)


class _OpenChoice(NamedTuple):
    standing: Scenario
    unanswered: Given
    who: int
    state: GridState
    place: Place


def _advise(question: _OpenChoice, ways: Sequence[tuple[Deed, Given]], effort: Effort) -> Advice:
    standing, cancellation = question.standing, effort.cancellation()
    prepared = standing.prepared
    side = int(about(question.who, prepared.program.fight.side, prepared, question.state))
    answers = [question.unanswered, *(answer for _, answer in ways)]
    wanted = effort.fights or _usual_fights(standing, len(answers))
    found = outcomes_of(standing, answers, side, wanted, effort, cancellation)
    advice = advice_from(found, [deed for deed, _ in ways], prepared, question.who, side, effort)
    if found.fights and not advice.options:
        why = "allow nothing to" if found.taken[0] else "never give an action to"
        message = f"There is no advice to give: in these fights the rules {why} {advice.actor}."
        raise error(question.place, message)
    is_whole = found.is_exact or found.fights == wanted
    return advice if is_whole else replace(advice, cut_short=cancellation.reason or "stopped")


def advice_from(
    found: Outcomes,
    deeds: Sequence[Deed],
    prepared: PreparedEncounter,
    who: int,
    side: int,
    effort: Effort,
) -> Advice:
    """Leaves out what was never allowed, and any action that seldom was on any target."""
    taken = {row: deed for row, deed in enumerate(deeds, start=1) if found.taken[row]}
    often = {it.action for row, it in taken.items() if found.taken[row] > _SELDOM * found.taken[0]}
    rows = [row for row, deed in taken.items() if deed.action in often]
    usual = max(rows, key=lambda row: found.as_usual[row], default=0)
    usual = usual if found.as_usual[usual] > _NEARLY_ALWAYS * found.fights else 0
    rows.sort(key=lambda row: (-found.wins(row).share, row != usual))

    def behind(row: int) -> Estimate:
        # Any of them might have come out on top, so any two might have been compared.
        return found.lead(rows[0], row).picked_from(comb(len(rows), 2))

    return Advice(
        prepared.vocabulary.characters[who],
        prepared.vocabulary.sides[side],
        tuple(
            AdvisedOption(*taken[row], found.wins(row), behind(row), row == usual) for row in rows
        ),
        found.wins(0),
        (effort.fights or 1) if found.is_exact else found.fights,
        effort.seed,
        found.is_exact,
        None,
        tactics_used(prepared.encounter),
    )


def _usual_fights(standing: Scenario, alternatives: int) -> int:
    fights = _USUAL_WORK // (alternatives * standing.prepared.size)
    return min(max(fights // 100 * 100, _FEWEST_FIGHTS), _MOST_FIGHTS)
