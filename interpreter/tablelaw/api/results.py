"""What playing and weighing give back, and the bounds on how much is asked for."""

from tablelaw.limits import VARIANTS as MOST_VARIANTS
from tablelaw.limits import WHOLE_NUMBER as LARGEST_NUMBER
from tablelaw.odds.exact import Chances, Odds
from tablelaw.run.outcomes import Fight, Resolution
from tablelaw.run.trace import Event
from tablelaw.simulation.effort import USUAL_FIGHTS, USUAL_SECONDS, CutShort, Progress, usable_cores
from tablelaw.simulation.estimates import Estimate, Share, Spread
from tablelaw.simulation.finding import Finding
from tablelaw.simulation.idle_steps import IdleStep
from tablelaw.simulation.measures import Measure
from tablelaw.simulation.notable import NotableFight
from tablelaw.simulation.summary import CharacterFigures, Simulation
from tablelaw.studies.action_odds import PooledOdds
from tablelaw.studies.advice import Advice, AdvisedOption
from tablelaw.studies.balance import Balance, TriedValue
from tablelaw.studies.comparison import BASELINE, Comparison, Survey, Variant
from tablelaw.studies.matchups import Matchup, Matchups, RankedCharacter

__all__ = [
    "BASELINE",
    "LARGEST_NUMBER",
    "MOST_VARIANTS",
    "USUAL_FIGHTS",
    "USUAL_SECONDS",
    "Advice",
    "AdvisedOption",
    "Balance",
    "Chances",
    "CharacterFigures",
    "Comparison",
    "CutShort",
    "Estimate",
    "Event",
    "Fight",
    "Finding",
    "IdleStep",
    "Matchup",
    "Matchups",
    "Measure",
    "NotableFight",
    "Odds",
    "PooledOdds",
    "Progress",
    "RankedCharacter",
    "Resolution",
    "Share",
    "Simulation",
    "Spread",
    "Survey",
    "TriedValue",
    "Variant",
    "usable_cores",
]
