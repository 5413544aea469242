"""What weighing gives back."""

from tablelaw.odds.exact import Chances, Odds
from tablelaw.run.cancellation import CutShort
from tablelaw.simulation.effort import Progress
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
    "Advice",
    "AdvisedOption",
    "Balance",
    "Chances",
    "CharacterFigures",
    "Comparison",
    "CutShort",
    "Estimate",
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
    "Share",
    "Simulation",
    "Spread",
    "Survey",
    "TriedValue",
    "Variant",
]
