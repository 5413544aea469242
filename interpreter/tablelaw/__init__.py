"""tablelaw: one YAML ruleset plays a fight, explains it, and gives its odds."""

from tablelaw.api import Encounter, Listed, available, check
from tablelaw.checking.files import CheckedFile
from tablelaw.faults import Fault, TablelawError
from tablelaw.odds.exact import Chances, Odds
from tablelaw.run.outcomes import Fight, Resolution
from tablelaw.run.trace import Event
from tablelaw.simulation.estimates import Estimate, Share, Spread
from tablelaw.simulation.idle_steps import IdleStep
from tablelaw.simulation.summary import Simulation
from tablelaw.studies.comparison import Comparison, Measure, Variant

__all__ = [
    "Chances",
    "CheckedFile",
    "Comparison",
    "Encounter",
    "Estimate",
    "Event",
    "Fault",
    "Fight",
    "IdleStep",
    "Listed",
    "Measure",
    "Odds",
    "Resolution",
    "Share",
    "Simulation",
    "Spread",
    "TablelawError",
    "Variant",
    "available",
    "check",
]
