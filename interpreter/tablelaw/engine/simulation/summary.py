"""Many fights, summed up."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar

from tablelaw.engine.cancellation import Cancellation, CutShort
from tablelaw.engine.run.interpreter import ENDINGS
from tablelaw.engine.simulation.estimates import Estimate, Share, Spread
from tablelaw.engine.simulation.measures import ANYONE_OUT, Measure
from tablelaw.engine.simulation.options import USUAL_FIGHTS, RunOptions
from tablelaw.engine.simulation.totals import NotableFight, Totals, notable_fights
from tablelaw.engine.wasm.records import Recorded
from tablelaw.engine.wasm.scenario import Scenario
from tablelaw.faults import Fault
from tablelaw.language.program import steps
from tablelaw.language.program.encounter import CheckedEncounter
from tablelaw.language.program.house_rule import rule_at
from tablelaw.language.program.model import Program
from tablelaw.language.program.steps import Step, Steps
from tablelaw.language.program.tactics import EVERYONE
from tablelaw.names import spoken

T = TypeVar("T")

_NEVER = Share(0.0, 0.0, 0.0)


class Deferred(Generic[T]):
    def __init__(self, work_out: Callable[[], T]) -> None:
        self._work_out = work_out

    @cached_property
    def value(self) -> T:
        return self._work_out()

    def __getstate__(self) -> dict[str, T]:
        """A copy, or another process, gets the value and not the means of finding it."""
        return {"value": self.value}


@dataclass(frozen=True)
class Finding:
    kind: Literal["stalemates", "harmless", "never_ran", "no_change", "threshold", "not_played"]
    text: str
    step: str | None = None
    """The named step of the rules to look at."""

    def only(self, where: str) -> "Finding":
        """For one run among several, since it need not hold in the others."""
        if self.kind == "not_played":
            return self
        return replace(self, text=f"{where}: {self.text}")

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class IdleStep:
    house_rule: str
    step: str
    """The named step that it is, or is in, or is hooked onto."""
    line: int

    def __str__(self) -> str:
        return f"{self.house_rule}, line {self.line} ({spoken(self.step)})"


def idle_steps(program: Program, steps_run: Iterable[Step]) -> tuple[IdleStep, ...]:
    """Only the first of a row of idle steps is named, and none of those inside it."""
    if not program.house_rules:
        return ()
    places_run = {step.place for step in steps_run}

    def search(block: Steps, within: str) -> Iterator[IdleStep]:
        for step in block:
            is_bookkeeping = isinstance(step, steps.Lowered) and not (step.shown or step.wording)
            if step.only_speaks or is_bookkeeping:
                continue  # Simulated fights keep no log.
            name = _name(step) or within
            rule = rule_at(step.place, program.house_rules)
            if rule and step.place not in places_run:
                yield IdleStep(rule.name, name, step.place.line)
                if not isinstance(step, steps.Named | steps.Changed):
                    return
            # An unexplained branch is one that nobody wrote.
            elif isinstance(step, steps.Lowered):
                yield from search(step.shown, name)
            elif not isinstance(step, steps.Branch) or step.explained:
                for inner in steps.blocks_in(step):
                    yield from search(inner, name)

    return tuple(
        dict.fromkeys(
            idle_step
            for each in program.written_routines
            for idle_step in search(each.steps, each.name)
        )
    )


def _name(step: Step) -> str | None:
    if isinstance(step, steps.Changed):
        return step.target
    return step.name if isinstance(step, steps.Named) else None


@dataclass(frozen=True)
class CharacterFigures:
    health_left: Spread | None
    """At the end. None if the rules do not say what health is."""
    tallies: dict[str, Spread]
    """Of their own actions."""
    fates: dict[str, Share]

    def to_json(self) -> dict[str, Any]:
        return {
            "health_left": self.health_left and self.health_left.to_json(),
            "tallies": {name: spread.to_json() for name, spread in self.tallies.items()},
            "fates": _shares_json(self.fates),
        }


@dataclass(frozen=True)
class FightOfTheEvening:
    name: str
    reached: float
    """The share of the runs that got this far."""
    simulation: "Simulation"
    """Of those runs."""
    side: str
    """The party's."""

    @property
    def won(self) -> Share:
        return self.simulation.wins[self.side]

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "reached": self.reached, **self.simulation.to_json()}


@dataclass(frozen=True)
class Simulation:
    """For several encounters in a row, each run counts as one long fight of the party's."""

    fights: int
    """0 if it was stopped before any was finished."""
    seed: int
    wins: dict[str, Share]
    draws: Share
    stalemates: Share
    length: Spread
    unit: str
    out: dict[str, Share]
    """Each character's chance to be out when the fight ends."""
    tallies: dict[str, Spread]
    """What the rules count, for each fight."""
    never_ran: tuple[IdleStep, ...]
    cut_short: CutShort | None
    """Why there are fewer fights than were wanted."""
    warnings: tuple[Fault, ...] = ()
    characters: dict[str, CharacterFigures] = field(default_factory=dict, repr=False)
    exact: bool = False
    """No dice are thrown, so one fight was played, and stands for all that were asked for."""
    notable: dict[str, NotableFight] = field(default_factory=dict)
    """A `typical` fight, an `upset` if there was one, and the `longest`."""
    steps_run: Mapping[Step, float] = field(default_factory=dict, repr=False, compare=False)
    """How often each step came up in an average fight, whether or not its `when` held."""
    differences: Mapping[Measure, Estimate] = field(default_factory=dict, repr=False, compare=False)
    """From a baseline that was played with the same dice."""
    tactics: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """`everyone`, a side or a character, with those that they followed."""
    answer: str = field(default="", compare=False)
    """Who wins, in a sentence."""
    party: tuple[str, ...] = ()
    """Those on the first side."""
    anyone_out: Share = _NEVER
    """That one of them ends a fight out."""
    encounters: tuple[FightOfTheEvening, ...] = field(default=(), repr=False)
    """Empty for a single encounter."""
    _findings: Deferred[tuple[Finding, ...]] = field(
        default=Deferred(tuple), repr=False, compare=False
    )
    _other_tactics: Deferred[dict[str, "Simulation"]] = field(
        default_factory=lambda: Deferred(dict), repr=False, compare=False
    )

    @property
    def all_won(self) -> Share:
        """By the first side."""
        return next(iter(self.wins.values()))

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self._findings.value

    @property
    def other_tactics(self) -> dict[str, "Simulation"]:
        """A short run under each named way of picking targets, if none was given and it matters."""
        return self._other_tactics.value

    @property
    def wins_under_other_tactics(self) -> dict[str, tuple[float, float]]:
        """Each side's lowest and highest share."""
        runs = self.other_tactics.values()
        shares = {side: [run.wins[side].share for run in runs] for side in self.wins if runs}
        return {side: (min(found), max(found)) for side, found in shares.items()}

    @property
    def moves_most(self) -> tuple[Measure, list[float]] | None:
        """Besides wins, the figure that the other tactics move most, here and then under each."""
        if not self.other_tactics:
            return None
        runs = [
            dict(figures_of_fights(simulation))
            for simulation in (self, *self.other_tactics.values())
        ]

        def movement(measure: Measure) -> float:
            """A length counts as a part of the longest, so that it compares with a chance."""
            values = [run[measure].value for run in runs]
            return (max(values) - min(values)) / max(1, *values)

        measure = max(
            (measure for measure in runs[0] if measure.section in ("endings", "length", "out")),
            key=movement,
        )
        return measure, [run[measure].value for run in runs]

    def to_json(self) -> dict[str, Any]:
        evening = {
            "all_won": asdict(self.all_won),
            "encounters": [fight.to_json() for fight in self.encounters],
        }
        return {
            **(evening if self.encounters else {}),
            "fights": self.fights,
            "seed": self.seed,
            "exact": self.exact,
            "wins": _shares_json(self.wins),
            "draws": asdict(self.draws),
            "stalemates": asdict(self.stalemates),
            "length": {**self.length.to_json(), "unit": self.unit},
            "anyone_out": asdict(self.anyone_out),
            "out": _shares_json(self.out),
            "tallies": {name: spread.to_json() for name, spread in self.tallies.items()},
            "characters": {name: figures.to_json() for name, figures in self.characters.items()},
            "notable": {name: asdict(fight) for name, fight in self.notable.items()},
            "never_ran": [asdict(step) for step in self.never_ran],
            "cut_short": self.cut_short,
            "answer": self.answer,
            "findings": [asdict(finding) for finding in self.findings],
            "tactics": {who: list(names) for who, names in self.tactics.items()},
            "other_tactics": {
                name: {
                    "fights": simulation.fights,
                    "wins": _shares_json(simulation.wins),
                    "out": _shares_json(simulation.out),
                }
                for name, simulation in self.other_tactics.items()
            },
            "wins_under_other_tactics": {
                side: {"low": low, "high": high}
                for side, (low, high) in self.wins_under_other_tactics.items()
            },
            "moves_most": self.moves_most and _range_json(*self.moves_most),
        }


def figures_of_fights(fights: Simulation) -> Iterator[tuple[Measure, Estimate]]:
    if not fights.fights:
        return
    for side, share in fights.wins.items():
        yield Measure("wins", side, True), share.estimate
    yield Measure("endings", "draws", True), fights.draws.estimate
    yield Measure("endings", "stalemates", True), fights.stalemates.estimate
    yield Measure("length", fights.unit, False), fights.length.estimate
    yield ANYONE_OUT, fights.anyone_out.estimate
    for name, share in fights.out.items():
        yield Measure("out", name, True), share.estimate
    for name, spread in fights.tallies.items():
        yield Measure("tallies", name, False), spread.estimate


def simulate_all(
    scenarios: Sequence[Scenario],
    run_options: RunOptions,
    paired: bool = False,
    cancellation: Cancellation | None = None,
) -> list[Simulation]:
    """Each gets as many fights, and the same dice. `paired` measures them against the first."""
    cancellation = cancellation or run_options.cancellation()
    # Loading wasmtime takes a while, which a command that simulates nothing should not wait for.
    from tablelaw.engine.simulation.scheduling import run_fights

    all_totals = run_fights(scenarios, run_options, cancellation, paired)
    baseline = all_totals[0]
    is_exact = all(total.is_exact for total in all_totals)
    is_whole = is_exact or baseline.fights == (run_options.fights or USUAL_FIGHTS)
    found = []
    for totals in all_totals:
        summary = summed_up(
            totals, run_options.seed, None if is_whole else cancellation.reason or "stopped"
        )
        counts = totals.differences.counts() if totals.differences else {}
        both_exact = totals.is_exact and baseline.is_exact
        paired_up = {
            measure: Spread.of(times, both_exact).estimate for measure, times in counts.items()
        }
        fights = (run_options.fights or 1) if is_exact else totals.fights
        encounters = tuple(
            replace(each, simulation=replace(each.simulation, fights=round(each.reached * fights)))
            for each in summary.encounters
        )
        found.append(replace(summary, fights=fights, differences=paired_up, encounters=encounters))
    return found


def summed_up(totals: Totals, seed: int, cut_short: CutShort | None = None) -> Simulation:
    scenario = totals.scenario
    prepared = scenario.prepared
    counts = totals.histograms.counts()
    program = prepared.program

    def share(recorded: Recorded, code: int) -> Share:
        return Share.of(counts[recorded].get(code, 0), totals.fights, totals.is_exact)

    def spread(recorded: Recorded) -> Spread:
        return Spread.of(counts[recorded], totals.is_exact)

    def character(who: int) -> CharacterFigures:
        fates = enumerate(scenario.fates)
        return CharacterFigures(
            spread(Recorded("health", who=who)) if program.fight.health else None,
            {name: spread(Recorded("tally", name, who)) for name in scenario.tallies},
            {name: share(Recorded("fate", who=who), code) for code, name in fates},
        )

    def fight_of_the_evening(part: Totals) -> FightOfTheEvening:
        part.is_exact = totals.is_exact  # One with no dice still starts as earlier dice left it.
        encounter = part.scenario.prepared.encounter
        side = encounter.vocabulary.sides[part.scenario.party_side]
        reached = part.fights / max(1, totals.fights)
        return FightOfTheEvening(encounter.called, reached, summed_up(part, seed, cut_short), side)

    ending = Recorded("ending")
    winner = Recorded("winner")
    length = spread(Recorded("length"))
    notable = {}
    if totals.fights:
        median = length.percentile(50)
        notable = notable_fights(
            totals.first_of, counts[ending], counts[winner], median, scenario.sides
        )
    return Simulation(
        fights=totals.fights,
        seed=seed,
        wins={name: share(winner, side) for side, name in enumerate(scenario.sides)},
        draws=share(ending, ENDINGS.index("draw")),
        stalemates=share(ending, ENDINGS.index("stalemate")),
        length=length,
        unit=program.fight.clock.unit,
        out={
            name: share(Recorded("out", who=who), 1) for who, name in enumerate(scenario.characters)
        },
        tallies={name: spread(Recorded("tally", name)) for name in scenario.tallies},
        never_ran=idle_steps(program, totals.steps_run) if totals.fights else (),
        cut_short=cut_short,
        warnings=totals.warnings,
        characters={name: character(who) for who, name in enumerate(scenario.characters)},
        exact=totals.is_exact,
        notable=notable,
        steps_run={step: times / totals.fights for step, times in totals.steps_run.items()},
        tactics=tactics_used(prepared.encounter),
        party=tuple(prepared.vocabulary.characters[who] for who in scenario.party),
        anyone_out=Share.of(totals.anyone_out, totals.fights, totals.is_exact),
        encounters=tuple(map(fight_of_the_evening, totals.parts)),
    )


def _range_json(measure: Measure, values: Sequence[float]) -> dict[str, Any]:
    return {
        "section": measure.section,
        "name": measure.name,
        "low": min(values),
        "high": max(values),
    }


def _shares_json(shares: Mapping[str, Share]) -> dict[str, Any]:
    return {name: asdict(share) for name, share in shares.items()}


def tactics_used(encounter: CheckedEncounter) -> dict[str, tuple[str, ...]]:
    given = encounter.tactics_in_force()
    usual = next((each for each in encounter.program.tactics.named.values() if each.is_usual), None)
    if not usual or all(
        usual.parts[0] in encounter.tactics_of(character) for character in encounter.characters
    ):
        return given
    return {EVERYONE: (usual.name, *given.pop(EVERYONE, ())), **given}
