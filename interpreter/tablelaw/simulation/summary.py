"""Many fights, summed up."""

from dataclasses import asdict, dataclass
from typing import Any

from tablelaw.faults import Fault
from tablelaw.run.interpreter import ENDINGS
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.request import NOTHING_SPECIAL, Request
from tablelaw.run.state import ENDING, WINNER, TallyTotal
from tablelaw.simulation.batch import LENGTH, OUT, Totals
from tablelaw.simulation.estimates import Share, Spread
from tablelaw.simulation.idle_steps import IdleStep, idle_steps
from tablelaw.simulation.scheduling import CutShort, Effort, run_fights


@dataclass(frozen=True)
class Simulation:
    fights: int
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

    def to_json(self) -> dict[str, Any]:
        return {
            "fights": self.fights,
            "seed": self.seed,
            "wins": {side: asdict(share) for side, share in self.wins.items()},
            "draws": asdict(self.draws),
            "stalemates": asdict(self.stalemates),
            "length": {**_spread_json(self.length), "unit": self.unit},
            "out": {name: asdict(share) for name, share in self.out.items()},
            "tallies": {name: _spread_json(spread) for name, spread in self.tallies.items()},
            "never_ran": [asdict(step) for step in self.never_ran],
            "cut_short": self.cut_short,
        }


def simulate(
    prepared: PreparedEncounter, effort: Effort, request: Request = NOTHING_SPECIAL
) -> Simulation:
    (totals,), cut_short = run_fights([(prepared, request)], effort)
    return summed_up(prepared, totals, effort.seed, cut_short)


def summed_up(
    prepared: PreparedEncounter, totals: Totals, seed: int, cut_short: CutShort | None
) -> Simulation:
    def share(what: object, code: int) -> Share:
        return Share.of(totals.counts[what][code], totals.fights)

    return Simulation(
        fights=totals.fights,
        seed=seed,
        wins={name: share(WINNER, side) for side, name in enumerate(prepared.vocabulary.sides)},
        draws=share(ENDING, ENDINGS.index("draw")),
        stalemates=share(ENDING, ENDINGS.index("stalemate")),
        length=Spread.of(totals.counts[LENGTH]),
        unit=prepared.program.fight.clock.unit,
        out={name: share(OUT, who) for who, name in enumerate(prepared.vocabulary.characters)},
        tallies={it: Spread.of(totals.counts[TallyTotal(it)]) for it in prepared.program.tallies},
        never_ran=idle_steps(prepared.program, totals.places_run),
        cut_short=cut_short,
        warnings=tuple(totals.warnings.values()),
    )


def _spread_json(spread: Spread) -> dict[str, Any]:
    return {
        "mean": spread.mean,
        "margin": spread.margin,
        "min": spread.percentile(0),
        "median": spread.percentile(50),
        "max": spread.distribution[-1][0],
        "distribution": [list(pair) for pair in spread.distribution],
    }
