"""The value of one name that brings a figure nearest a goal.

A few fights at values across the whole range show where the figure passes the goal. Those
stretches are halved until they lie between neighbours, and then again with more fights.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import combinations, pairwise
from typing import Any, NamedTuple

from tablelaw.engine.cancellation import CutShort
from tablelaw.engine.simulation.estimates import Estimate
from tablelaw.engine.simulation.measures import ANYONE_OUT, Measure
from tablelaw.engine.simulation.options import RunOptions
from tablelaw.engine.simulation.summary import (
    Finding,
    Simulation,
    figures_of_fights,
    simulate_all,
    tactics_used,
)
from tablelaw.engine.wasm.scenario import Scenario
from tablelaw.faults import Fault, each_once, error
from tablelaw.language.program.encounter import CheckedEncounter
from tablelaw.language.program.vocabulary import Plain, plain_text
from tablelaw.language.reading.nodes import Scalar
from tablelaw.names import Names, listed, nearest
from tablelaw.studies.evening import scenario_of
from tablelaw.studies.findings import findings_of
from tablelaw.studies.wording import amount, sentence, subject

USUAL_FIGHTS_NEAR_THE_GOAL = 10_000

_FIRST_VALUES = 13
_FEWEST_FIGHTS = 200
_MOST_PASSES = 40
_MOST_CROSSINGS = 4
_BEYOND_DOUBT = 1.5
"""So many margins. With dozens of figures, some stray past one margin by luck."""

_NUMBER = re.compile(r"\s*([+-]?(?:\d{1,15}(?:\.\d{0,15})?|\.\d{1,15}))\s*(%?)\s*")
_MOST_CHARACTERS_LISTED = 3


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
        figures = [round(tried.figure - self.goal, 12) for tried in self.tried]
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
        if self.cut_short == "stopped":
            return f"The search for {goal} was stopped early. So far, {nearest}."
        if self.reached:
            return f"{nearest}, for a goal of {goal}."
        if abs(self.best.figure - self.goal) <= self.best.margin:
            return f"{nearest}, which is within noise of {goal}, though nothing tried passes it."
        return f"The goal of {goal} is out of reach of the values tried. {nearest}."

    def to_json(self) -> dict[str, Any]:
        keys = ("answer", "name", "goal", "reached", "remarks", "tactics", "seed", "cut_short")
        return {
            "best": self.best and asdict(self.best),
            "tried": [asdict(tried) for tried in self.tried],
            "findings": [asdict(finding) for finding in self.findings],
        } | {key: getattr(self, key) for key in keys}


def balance(
    name: str,
    values: Sequence[Plain],
    encounter_at: Callable[[Plain], CheckedEncounter],
    goal: Scalar,
    run_options: RunOptions,
) -> Balance:
    """The fights of `run_options` are for the best value and its neighbours. The rest get fewer."""
    search = _Search(values, encounter_at, goal, run_options)
    search.run()
    measure, wanted = search.goal
    tried = {
        place: TriedValue(values[place], estimate.value, estimate.margin, search.runs[place].fights)
        for place, estimate in sorted(search.figures.items())
    }
    best = search.best() if tried else None
    scenario = search.scenario(best or 0)
    runs = search.runs.values()
    findings = () if best is None else findings_of(scenario, search.runs[best], search.cancellation)
    return Balance(
        name,
        measure,
        wanted,
        tuple(tried.values()),
        None if best is None else tried[best],
        tuple(_remarks(name, tried, search)) if tried else (),
        tuple(finding.only(f"With {name}={plain_text(values[best or 0])}") for finding in findings),
        tactics_used(scenario.prepared.encounter),
        run_options.seed,
        search.cut_short,
        each_once(warning for run in runs for warning in run.warnings),
    )


class _Search:
    """It knows each value by its place in the range."""

    def __init__(
        self,
        values: Sequence[Plain],
        encounter_at: Callable[[Plain], CheckedEncounter],
        goal: Scalar,
        run_options: RunOptions,
    ) -> None:
        self._values = values
        self._encounter_at = encounter_at
        self._written = goal
        self._run_options = run_options
        self.cancellation = run_options.cancellation()
        self._most = run_options.fights or USUAL_FIGHTS_NEAR_THE_GOAL
        self._scenarios: dict[int, Scenario] = {}
        self._fights_played = 0
        self.is_ordered = not any(isinstance(option, str) for option in values[:_FIRST_VALUES])
        self.goal: Goal = read_goal(goal, self.scenario(len(values) - 1))
        self.runs: dict[int, Simulation] = {}
        self.figures: dict[int, Estimate] = {}
        self.cut_short: CutShort | None = None

    def scenario(self, place: int) -> Scenario:
        if place not in self._scenarios:
            self._scenarios[place] = scenario_of(self._encounter_at(self._values[place]))
        return self._scenarios[place]

    def run(self) -> None:
        stages = sorted(
            {min(self._most, max(self._most // tenths, _FEWEST_FIGHTS)) for tenths in (40, 5, 1)}
        )
        last = len(self._values) - 1
        spaces = max(1, min(last, _FIRST_VALUES - 1) if self.is_ordered else last)
        self._play({last * index // spaces for index in range(spaces + 1)}, stages[0])
        for fights in stages:
            for _ in range(_MOST_PASSES):
                if self.cut_short or not self._narrow(fights, stages[0]):
                    break
        self._run_options.progress(self._fights_played, self._fights_played)

    def best(self) -> int:
        """Of values that are equally far off, one beside a crossing is nearer to changing."""
        crossing = {place for pair in self.crossings(list(self.figures)) for place in pair}
        return min(
            self.figures,
            key=lambda candidate: (abs(self._off(candidate)), candidate not in crossing, candidate),
        )

    def crossings(self, places: list[int]) -> list[tuple[int, int]]:
        pairs = pairwise(sorted(places)) if self.is_ordered else ()
        return [(low, high) for low, high in pairs if self._off(low) * self._off(high) < 0]

    def _off(self, place: int) -> float:
        return round(self.figures[place].value - self.goal.wanted, 12)

    def _narrow(self, fights: int, fewest: int) -> bool:
        """Says whether there was anything left to play."""
        best = self.best()
        tried = sorted(self.figures)
        known = [
            place
            for place, figure in self.figures.items()
            if self._has(place, fights) or abs(self._off(place)) > _BEYOND_DOUBT * figure.margin
        ]
        halves = {sum(pair) // 2 for pair in self.crossings(known)[:_MOST_CROSSINGS]}
        beside = {sum(pair) // 2 for pair in pairwise(tried) if best in pair}
        # The others that may yet prove to be the best.
        reach = abs(self._off(best)) + self.figures[best].margin
        rivals = [
            setting
            for setting in tried
            if abs(self._off(setting)) - self.figures[setting].margin < reach
        ]
        rivals.sort(key=lambda candidate: (abs(self._off(candidate)), abs(candidate - best)))
        neighbours = [
            neighbour
            for neighbour in (best - 1, best + 1)
            if neighbour in tried and self.is_ordered
        ]
        return (
            self._play(halves - set(known), fights)
            or self._play(beside, fewest)
            or self._play({best, *neighbours, *rivals[:3]}, fights)
        )

    def _has(self, place: int, fights: int) -> bool:
        return place in self.runs and (self.runs[place].exact or self.runs[place].fights >= fights)

    def _play(self, places: set[int], fights: int) -> bool:
        wanted = sorted(place for place in places if not self._has(place, fights))
        if not wanted:
            return False
        run_options = replace(self._run_options, fights=fights, progress=self._tell)
        scenarios = list(map(self.scenario, wanted))
        runs = simulate_all(scenarios, run_options, cancellation=self.cancellation)
        for place, run in zip(wanted, runs, strict=True):
            self.cut_short = run.cut_short
            if run.fights > (self.runs[place].fights if place in self.runs else 0):
                self.runs[place] = run
                self.figures[place] = self._figure(run, place)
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
        in_all = max(self._fights_played + wanted, 5 * self._most)
        self._run_options.progress(self._fights_played + done, in_all)


def _remarks(name: str, tried: dict[int, TriedValue], search: _Search) -> Iterator[str]:
    measure, goal = search.goal

    def at(tried: TriedValue) -> str:
        return f"{amount(measure, tried.figure)} at {plain_text(tried.value)}"

    def change(pair: tuple[TriedValue, TriedValue]) -> float:
        """0 if it may be noise."""
        first, then = pair
        apart = Estimate(then.figure, then.margin) - Estimate(first.figure, first.margin)
        return apart.value if apart.picked_from(len(pairs)).exceeds_noise else 0.0

    pairs = list(combinations(tried.values(), 2))
    if not pairs:
        return
    rise = max(pairs, key=change)
    fall = min(pairs, key=change)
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


class Goal(NamedTuple):
    measure: Measure
    wanted: float


def read_goal(written: Scalar, scenario: Scenario) -> Goal:
    """Such as `heroes=50%`, `Ava.out=10%` or `length=20`."""
    name, equals, number = written.text.rpartition("=")
    known = Names(reversed(list(_measures(scenario))))
    possible = f"A goal is like {listed(_example_goals(scenario), 'or')}."
    if not equals:
        raise error(written.place, f"This needs a name, '=' and a figure. {possible}")
    if name not in known:
        meant = f" Did you mean '{match}'?" if (match := nearest(name, known)) else ""
        raise error(written.place, f"No figure is called '{name[:60]}'.{meant} {possible}")
    measure = known[name]
    place = written.place_at(len(name) + 1)
    if not (found := _NUMBER.fullmatch(number)):
        raise error(place, f"This must be a number. {possible}")
    wanted = float(found[1])
    is_percent = bool(found[2])
    if not measure.is_chance and is_percent:
        raise error(place, f"'{name}' is not a chance, so leave out the %. {possible}")
    wanted /= 100 if is_percent else 1
    if measure.is_chance and not 0 <= wanted <= 1:
        raise error(place, "A chance is from 0% to 100%, as in 50%.")
    return Goal(measure, wanted)


def _example_goals(scenario: Scenario) -> list[str]:
    unlisted = scenario.characters[_MOST_CHARACTERS_LISTED:]
    return [
        f"{name}={'50%' if measure.section == 'wins' else '10%' if measure.is_chance else 20}"
        for name, measure in _measures(scenario)
        if not (measure.section == "out" and measure.name in unlisted)
    ]


def _measures(scenario: Scenario) -> Iterator[tuple[str, Measure]]:
    """Of two with one name, the earlier is meant."""
    program = scenario.prepared.program
    yield from ((side, Measure("wins", side, True)) for side in scenario.sides)
    yield from ((f"{name}.out", Measure("out", name, True)) for name in scenario.characters)
    yield "length", Measure("length", program.fight.clock.unit, False)
    yield from ((name, Measure("endings", name, True)) for name in ("draws", "stalemates"))
    yield from ((name, Measure("tallies", name, False)) for name in scenario.tallies)
    yield "anyone_out", ANYONE_OUT
    if scenario.fights:
        yield "all_won", Measure("wins", scenario.sides[0], True)
