"""What playing and weighing give back, and the bounds on how much is asked for."""

from tablelaw.limits import VARIANTS as MOST_VARIANTS
from tablelaw.limits import WHOLE_NUMBER as LARGEST_NUMBER
from tablelaw.odds.exact import Chances, Odds
from tablelaw.run.outcomes import Fight, Resolution
from tablelaw.run.trace import Event
from tablelaw.simulation.effort import USUAL_FIGHTS, USUAL_SECONDS, Progress, usable_cores
from tablelaw.simulation.estimates import Estimate, Share, Spread
from tablelaw.simulation.idle_steps import IdleStep
from tablelaw.simulation.measures import Measure
from tablelaw.simulation.notable import NotableFight
from tablelaw.simulation.summary import CharacterFigures, Simulation
from tablelaw.studies.comparison import BASELINE, Comparison, Variant

__all__ = [
    "BASELINE",
    "LARGEST_NUMBER",
    "MOST_VARIANTS",
    "USUAL_FIGHTS",
    "USUAL_SECONDS",
    "Chances",
    "CharacterFigures",
    "Comparison",
    "Estimate",
    "Event",
    "Fight",
    "IdleStep",
    "Measure",
    "NotableFight",
    "Odds",
    "Progress",
    "Resolution",
    "Share",
    "Simulation",
    "Spread",
    "Variant",
    "usable_cores",
]
