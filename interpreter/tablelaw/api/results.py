"""What weighing gives back."""

from tablelaw.engine.cancellation import CutShort
from tablelaw.engine.odds.exact import Chances, Odds
from tablelaw.engine.simulation.estimates import Estimate, Share, Spread
from tablelaw.engine.simulation.measures import Measure
from tablelaw.engine.simulation.options import Progress
from tablelaw.engine.simulation.summary import (
    CharacterFigures,
    FightOfTheEvening,
    Finding,
    IdleStep,
    Simulation,
)
from tablelaw.engine.simulation.totals import NotableFight
from tablelaw.studies.advise import Advice, AdvisedOption
from tablelaw.studies.balance import Balance, TriedValue
from tablelaw.studies.builds.ranking import Build, Builds
from tablelaw.studies.comparison import BASELINE, Comparison, Survey, Variant
from tablelaw.studies.matchups import Matchup, Matchups, RankedCharacter
from tablelaw.studies.odds import PooledOdds
from tablelaw.studies.worth import TraitWorth, Worth
