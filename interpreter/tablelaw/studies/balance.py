"""The value of one name that brings a figure nearest a goal.

A few fights at values across the whole range show where the figure passes the goal. Those
stretches are halved until they lie between neighbours, and then again with more fights.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import combinations, pairwise
from typing import Any

from tablelaw.faults import Fault, error
from tablelaw.program.encounter import CheckedEncounter
from tablelaw.program.vocabulary import Plain, plain_text
from tablelaw.read.nodes import Scalar
from tablelaw.run.cancellation import CutShort
from tablelaw.run.prepared import PreparedEncounter, prepare
from tablelaw.simulation.effort import Effort
from tablelaw.simulation.estimates import Estimate
from tablelaw.simulation.finding import Finding
from tablelaw.simulation.measures import Measure
from tablelaw.simulation.summary import Simulation, figures_of_fights, simulate_all
from tablelaw.simulation.tactics_used import tactics_used
from tablelaw.studies.findings import findings_of
from tablelaw.studies.goals import Goal, read_goal
from tablelaw.studies.wording import amount, sentence, subject
from tablelaw.wasm.scenario import Scenario

USUAL_FIGHTS_NEAR_THE_GOAL = 10_000

_FIRST_VALUES = 13
_FEWEST_FIGHTS = 200
_MOST_PASSES = 40
_MOST_CROSSINGS = 4
_BEYOND_DOUBT = 1.5
"""So many margins. With dozens of figures, some stray past one margin by luck."""


@dataclass(frozen=True)
class TriedValue:
    value: Plain
    figure: float
    margin: float
    fights: int


@dataclass(frozen=True)
class Balance:
    name: str
    measure: Measure
    goal: float
    tried: tuple[TriedValue, ...]
    """In the order of the range."""
    best: TriedValue | None
    """None if it was stopped before any fight was finished."""
    remarks: tuple[str, ...]
    findings: tuple[Finding, ...]
    """About the fights at the best value."""
    tactics: dict[str, tuple[str, ...]]
    seed: int
    cut_short: CutShort | None
    warnings: tuple[Fault, ...]

    @property
    def reached(self) -> bool:
        """Whether the figure meets or passes the goal somewhere in the range."""
        figures = [round(it.figure - self.goal, 12) for it in self.tried]
        return bool(figures) and min(figures) <= 0 <= max(figures)

    @property
    def answer(self) -> str:
        if self.best is None:
            return "No fight was finished, so no value was tried."
        goal = f"{self.goal * 100:g}%" if self.measure.is_chance else f"{self.goal:g}"
        nearest = (
            f"{self.name}={plain_text(self.best.value)} comes nearest: "
            f"{subject(self.measure)} is then {amount(self.measure, self.best.figure)}"
        )
        if self.reached:
            return f"{nearest}, for a goal of {goal}."
        if abs(self.best.figure - self.goal) <= self.best.margin:
            return f"{nearest}, which is within noise of {goal}, though nothing tried passes it."
        return f"The goal of {goal} is out of reach of the values tried. {nearest}."

    def to_json(self) -> dict[str, Any]:
        keys = ("answer", "name", "goal", "reached", "remarks", "tactics", "seed", "cut_short")
        return {
            "best": self.best and asdict(self.best),
            "tried": [asdict(it) for it in self.tried],
            "findings": [asdict(it) for it in self.findings],
        } | {key: getattr(self, key) for key in keys}


def balance(
    name: str,
    values: Sequence[Plain],
    encounter_at: Callable[[Plain], CheckedEncounter],
    goal: Scalar,
    effort: Effort,
) -> Balance:
    """`effort.fights` is for the best value and its neighbours. The rest get fewer."""
    search = _Search(values, encounter_at, goal, effort)
    search.run()
    measure, wanted = search.goal
    tried = {
        place: TriedValue(values[place], it.value, it.margin, search.runs[place].fights)
        for place, it in sorted(search.figures.items())
    }
    best = search.best() if tried else None
    prepared = search.prepared(best or 0)
    runs = search.runs.values()
    findings = (
        ()
        if best is None
        else findings_of(Scenario(prepared), search.runs[best], search.cancellation)
    )
    return Balance(
        name,
        measure,
        wanted,
        tuple(tried.values()),
        None if best is None else tried[best],
        tuple(_remarks(name, tried, search)) if tried else (),
        tuple(it.only(f"With {name}={plain_text(values[best or 0])}") for it in findings),
        tactics_used(prepared.encounter),
        effort.seed,
        search.cut_short,
        tuple({str(it): it for run in runs for it in run.warnings}.values()),
    )


class _Search:
    """It knows each value by its place in the range."""

    def __init__(
        self,
        values: Sequence[Plain],
        encounter_at: Callable[[Plain], CheckedEncounter],
        goal: Scalar,
        effort: Effort,
    ) -> None:
        self._values, self._encounter_at, self._written = values, encounter_at, goal
        self._effort, self.cancellation = effort, effort.cancellation()
        self._most = effort.fights or USUAL_FIGHTS_NEAR_THE_GOAL
        self._prepared: dict[int, PreparedEncounter] = {}
        self._fights_played = 0
        self.is_ordered = not any(isinstance(it, str) for it in values[:_FIRST_VALUES])
        self.goal: Goal = read_goal(goal, self.prepared(len(values) - 1).encounter)
        self.runs: dict[int, Simulation] = {}
        self.figures: dict[int, Estimate] = {}
        self.cut_short: CutShort | None = None

    def prepared(self, place: int) -> PreparedEncounter:
        if place not in self._prepared:
            self._prepared[place] = prepare(self._encounter_at(self._values[place]))
        return self._prepared[place]

    def run(self) -> None:
        stages = sorted(
            {min(self._most, max(self._most // it, _FEWEST_FIGHTS)) for it in (40, 5, 1)}
        )
        last = len(self._values) - 1
        spaces = max(1, min(last, _FIRST_VALUES - 1) if self.is_ordered else last)
        self._play({last * it // spaces for it in range(spaces + 1)}, stages[0])
        for fights in stages:
            for _ in range(_MOST_PASSES):
                if self.cut_short or not self._narrow(fights, stages[0]):
                    break
        if self._effort.progress:
            self._effort.progress(self._fights_played, self._fights_played)

    def best(self) -> int:
        """Of values that are equally far off, one beside a crossing is nearer to changing."""
        crossing = {place for pair in self.crossings(list(self.figures)) for place in pair}
        return min(self.figures, key=lambda it: (abs(self._off(it)), it not in crossing, it))

    def crossings(self, places: list[int]) -> list[tuple[int, int]]:
        pairs = pairwise(sorted(places)) if self.is_ordered else ()
        return [(low, high) for low, high in pairs if self._off(low) * self._off(high) < 0]

    def _off(self, place: int) -> float:
        return round(self.figures[place].value - self.goal.wanted, 12)

    def _narrow(self, fights: int, fewest: int) -> bool:
        """Says whether there was anything left to play."""
        best, tried = self.best(), sorted(self.figures)
        known = [
            place
            for place, figure in self.figures.items()
            if self._has(place, fights) or abs(self._off(place)) > _BEYOND_DOUBT * figure.margin
        ]
        halves = {sum(pair) // 2 for pair in self.crossings(known)[:_MOST_CROSSINGS]}
        beside = {sum(pair) // 2 for pair in pairwise(tried) if best in pair}
        # The others that may yet prove to be the best.
        reach = abs(self._off(best)) + self.figures[best].margin
        rivals = [it for it in tried if abs(self._off(it)) - self.figures[it].margin < reach]
        rivals.sort(key=lambda it: (abs(self._off(it)), abs(it - best)))
        neighbours = [it for it in (best - 1, best + 1) if it in tried and self.is_ordered]
        return (
            self._play(halves - set(known), fights)
            or self._play(beside, fewest)
            or self._play({best, *neighbours, *rivals[:3]}, fights)
        )

    def _has(self, place: int, fights: int) -> bool:
        return place in self.runs and (self.runs[place].exact or self.runs[place].fights >= fights)

    def _play(self, places: set[int], fights: int) -> bool:
        wanted = sorted(it for it in places if not self._has(it, fights))
        if not wanted:
            return False
        effort = replace(self._effort, fights=fights, progress=self._tell)
        scenarios = [Scenario(self.prepared(it)) for it in wanted]
        runs = simulate_all(scenarios, effort, cancellation=self.cancellation)
        for place, run in zip(wanted, runs, strict=True):
            self.cut_short = run.cut_short
            if run.fights > (self.runs[place].fights if place in self.runs else 0):
                self.runs[place], self.figures[place] = run, self._figure(run, place)
        self._fights_played += fights * len(wanted)
        return True

    def _figure(self, run: Simulation, place: int) -> Estimate:
        if (figure := dict(figures_of_fights(run)).get(self.goal.measure)) is None:
            value = plain_text(self._values[place])
            message = f"{self.goal.measure.name} is not in the fight at the value {value}."
            raise error(self._written.place, message)
        return figure

    def _tell(self, done: int, wanted: int) -> None:
        """How many fights it will take is not known, but the last three values take most."""
        if self._effort.progress:
            in_all = max(self._fights_played + wanted, 5 * self._most)
            self._effort.progress(self._fights_played + done, in_all)


def _remarks(name: str, tried: dict[int, TriedValue], search: _Search) -> Iterator[str]:
    measure, goal = search.goal

    def at(it: TriedValue) -> str:
        return f"{amount(measure, it.figure)} at {plain_text(it.value)}"

    def change(pair: tuple[TriedValue, TriedValue]) -> float:
        """0 if it may be noise."""
        first, then = pair
        apart = Estimate(then.figure, then.margin) - Estimate(first.figure, first.margin)
        return apart.value if apart.picked_from(len(pairs)).exceeds_noise else 0.0

    pairs = list(combinations(tried.values(), 2))
    if not pairs:
        return
    rise, fall = max(pairs, key=change), min(pairs, key=change)
    if not change(rise) and not change(fall):
        yield sentence(
            f"among the values tried, {name} makes no clear difference to {subject(measure)}"
        )
    elif search.is_ordered and change(rise) > 0 > change(fall):
        yield (
            f"The figure does not move one way: it rises from {at(rise[0])} to {at(rise[1])}, and "
            f"falls from {at(fall[0])} to {at(fall[1])}. Another value may do as well or better."
        )
    best = search.best()
    is_far = abs(tried[best].figure - goal) > max(tried[best].margin, 0.1 * goal)
    for low, high in search.crossings(list(tried)):
        if is_far and best in (low, high) and high - low == 1:
            yield f"No value comes close: it jumps from {at(tried[low])} to {at(tried[high])}."
            return
