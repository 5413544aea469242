"""What should they do now? Each thing that the rules allow, with the chance of winning after it."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import product
from math import comb
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tablelaw.engine.cancellation import Cancellation, CutShort
from tablelaw.engine.run.answers import ActionAnswer, ChoiceAnswer, question_key
from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.engine.simulation.estimates import Estimate, Share, Spread
from tablelaw.engine.simulation.options import RunOptions
from tablelaw.engine.simulation.summary import Simulation, simulate_all, tactics_used
from tablelaw.engine.wasm.records import Recorded, Records
from tablelaw.engine.wasm.scenario import ACTION, Given, Scenario
from tablelaw.faults import NOWHERE, Fault, Place, error
from tablelaw.language.formulas.types import YES_NO
from tablelaw.language.program.steps import Choose, Routine
from tablelaw.language.program.vocabulary import Plain, plain_text
from tablelaw.language.reading.nodes import Scalar
from tablelaw.names import counted, spoken
from tablelaw.studies.wording import percent

_MOST_OPTIONS_COMBINED = 3

_USUAL_WORK = 220_000
"""Fights times characters, over all the alternatives: an answer to wait for at the table."""
_FEWEST_FIGHTS = 200
_MOST_FIGHTS = 10_000
_SELDOM = 0.25
_NEARLY_ALWAYS = 0.75


class ActionOption(NamedTuple):
    action: str
    target: str | None
    options: dict[str, Plain]
    text: str

    def answer(self, name: str = "", place: Place = NOWHERE) -> ActionAnswer:
        options = {option: plain_text(value) for option, value in self.options.items()}
        return ActionAnswer(name, self.action, self.target or "", options, place=place)

    def answer_to(self, choice: Choose) -> ChoiceAnswer:
        return ChoiceAnswer(choice.name, plain_text(self.options[choice.name]), place=choice.place)


def action_options(now: Snapshot, actor: int, only_offered: bool = True) -> Iterator[ActionOption]:
    for action in now.prepared.program.actions.values():
        if only_offered and not now.offers(action, actor):
            continue
        for (target, called), options in product(
            _targets(action, actor, now), _option_sets(action)
        ):
            words = [spoken(action.name) + (f" on {called}" if called else "")]
            words += (spoken(name) for name, is_set in options.items() if is_set)
            yield ActionOption(action.name, target, {**options}, ", ".join(words))


def _targets(action: Routine, actor: int, now: Snapshot) -> list[tuple[str | None, str]]:
    """Each with what to call them: one character stands for a side that is aimed at as a whole."""
    if action.targets == "nobody":
        return [(None, "")]
    found: dict[str, str] = {}
    for who in sorted(now.targets_for(action, actor)):
        if now.is_open_to(action, actor, who):
            name = now.prepared.vocabulary.characters[who]
            found.setdefault(now.side_name(who) if action.whole_sides else name, name)
    return [(name, called) for called, name in found.items()]


def _option_sets(action: Routine) -> list[dict[str, bool]]:
    """Every combination of a few yes-or-no options. Of many, none and then each by itself."""
    names = [
        option.name for option in action.options if option.type is YES_NO and not option.hidden
    ]
    if len(names) > _MOST_OPTIONS_COMBINED:
        return [{name: name == chosen for name in names} for chosen in ("", *names)]
    return [
        dict(zip(names, choice, strict=True))
        for choice in product((False, True), repeat=len(names))
    ]


@dataclass
class Outcomes:
    """Counts of fights, with a row for each answer. The first row leaves it to the rules."""

    fights: int
    won_together: NDArray[np.int64]
    """For each two rows, the fights that both won."""
    taken: NDArray[np.int64]
    """Those in which the question came up, and the answer was allowed."""
    as_usual: NDArray[np.int64]
    """Those that went just as in the first row."""
    is_exact: bool = False

    @staticmethod
    def of(won: Sequence[ArrayLike], taken: ArrayLike, as_usual: ArrayLike) -> "Outcomes":
        """`won` has, for each row, whether each fight was won."""
        grid = np.array(won, dtype=np.float64)  # Whole numbers would multiply far more slowly.
        together = (grid @ grid.T).astype(np.int64)
        return Outcomes(grid.shape[1], together, np.array(taken), np.array(as_usual))

    def add(self, more: "Outcomes") -> None:
        self.fights += more.fights
        self.won_together += more.won_together
        self.taken += more.taken
        self.as_usual += more.as_usual
        self.is_exact = more.is_exact

    def wins(self, row: int) -> Share:
        return Share.of(int(self.won_together[row, row]), self.fights, self.is_exact)

    def lead(self, row: int, other: int) -> Estimate:
        both = self.won_together[row, other]
        ahead, behind = (int(self.won_together[which, which] - both) for which in (row, other))
        counts = {1: ahead, -1: behind, 0: self.fights - ahead - behind}
        return Spread.of(counts, self.is_exact or row == other).estimate


def outcomes_of(
    standing: Scenario,
    answers: Sequence[Given],
    side: int,
    fights: int,
    run_options: RunOptions,
    cancellation: Cancellation,
) -> Outcomes:
    # Loading wasmtime takes a while, which a command that simulates nothing should not wait for.
    from tablelaw.engine.simulation.scheduling import play_rounds

    def count_up(played: Iterator[Records]) -> Outcomes:
        won = []
        taken = []
        as_usual = []
        usual = None
        throws_dice = False
        for records in played:
            usual = usual or records
            won.append(records[Recorded("winner")] == side)
            taken.append(records.answers_used[len(standing.given)])
            as_usual.append((records.table == usual.table).all(axis=0).sum())
            throws_dice |= records.has_dice
        return replace(Outcomes.of(won, taken, as_usual), is_exact=not throws_dice)

    rows = len(answers)
    found = Outcomes.of([[]] * rows, [0] * rows, [0] * rows)
    scenarios = [replace(standing, given=(*standing.given, answer)) for answer in answers]
    play_rounds(scenarios, fights, run_options, cancellation, count_up, found.add)
    return found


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
            return (
                f"{self.actor} has only one action, {best.text}. With the usual choices, {chance}."
            )
        ties = sum(option.is_as_good for option in others)
        usual = percent(self.usual.share)
        if ties == len(others):
            each = (
                usual
                if any(option.is_usual for option in self.options)
                else percent(best.wins.share)
            )
            return (
                f"Nothing that {self.actor} could do stands out: the chance of victory for "
                f"{self.side} is about {each} whichever it is."
            )
        if level := next(
            (option for option in others if option.is_usual and option.is_as_good), None
        ):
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
        options = {
            "options": [option.to_json() for option in self.options],
            "usual": asdict(self.usual),
        }
        return options | {key: getattr(self, key) for key in keys}


def chances_of_winning(standing: Scenario, run_options: RunOptions) -> Simulation:
    """As things stand, with everyone doing what they usually would."""
    enough = replace(run_options, fights=run_options.fights or _usual_fights(standing, 4))
    (found,) = simulate_all([standing], enough, cancellation=run_options.cancellation())
    return found


def advise_from_the_start(
    prepared: PreparedEncounter, actor: Scalar, run_options: RunOptions
) -> Advice:
    """What is on offer by their first action may not be so yet, so every action is tried."""
    standing = Scenario(prepared)
    who = acting_for(prepared.encounter.index_of(actor), standing.start)
    candidates = list(action_options(standing.start, who, only_offered=False))
    return advise_on(standing, standing.start, who, candidates, run_options, place=actor.place)


def acting_for(who: int, now: Snapshot) -> int:
    """Where whole sides act, the first of theirs who stands."""
    if not all(action.whole_sides for action in now.prepared.program.actions.values()):
        return who
    return next((member for member in now.on_side_of(who) if not now.is_out(member)), who)


def advise_on(
    standing: Scenario,
    now: Snapshot,
    who: int,
    candidates: Sequence[ActionOption],
    run_options: RunOptions,
    choice: Choose | None = None,
    place: Place = NOWHERE,
) -> Advice:
    """On the `choice`, or else on their next action. `now` may be midway through the turn."""
    if choice:
        answers = [Given(question_key(choice), None)]
        answers += (Given(question_key(choice), each.answer_to(choice)) for each in candidates)
    else:
        answers = [Given(ACTION, None, who)]
        answers += (
            Given(ACTION, each.answer(place=place), who, if_allowed=True) for each in candidates
        )
    cancellation = run_options.cancellation()
    side = now.side_of(who)
    wanted = run_options.fights or _usual_fights(standing, len(answers))
    found = outcomes_of(standing, answers, side, wanted, run_options, cancellation)
    advice = advice_from(found, candidates, standing.prepared, who, side, run_options)
    if found.fights and not advice.options:
        why = "allow nothing to" if found.taken[0] else "never give an action to"
        message = f"There is no advice to give: in these fights the rules {why} {advice.actor}."
        raise error(place, message)
    is_whole = found.is_exact or found.fights == wanted
    return advice if is_whole else replace(advice, cut_short=cancellation.reason or "stopped")


def advice_from(
    found: Outcomes,
    candidates: Sequence[ActionOption],
    prepared: PreparedEncounter,
    who: int,
    side: int,
    run_options: RunOptions,
) -> Advice:
    """Leaves out what was never allowed, and any action that seldom was on any target."""
    taken = {
        row: candidate for row, candidate in enumerate(candidates, start=1) if found.taken[row]
    }
    often = {
        option.action
        for row, option in taken.items()
        if found.taken[row] > _SELDOM * found.taken[0]
    }
    rows = [row for row, candidate in taken.items() if candidate.action in often]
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
        (run_options.fights or 1) if found.is_exact else found.fights,
        run_options.seed,
        found.is_exact,
        None,
        tactics_used(prepared.encounter),
    )


def _usual_fights(standing: Scenario, alternatives: int) -> int:
    fights = _USUAL_WORK // (alternatives * standing.prepared.size)
    return min(max(fights // 100 * 100, _FEWEST_FIGHTS), _MOST_FIGHTS)
