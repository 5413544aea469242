"""tablelaw: one YAML ruleset plays a fight, explains it, and gives its odds."""

from tablelaw.analysis.checking import CheckedFile
from tablelaw.analysis.comparison import Comparison, Measure, Variant
from tablelaw.analysis.estimates import Estimate, Share, Spread
from tablelaw.analysis.idle_steps import IdleStep
from tablelaw.analysis.odds import Chances, Odds
from tablelaw.analysis.simulation import Simulation
from tablelaw.analysis.single import Fight, Resolution
from tablelaw.api import Encounter, Listed, available, check
from tablelaw.faults import Fault, TablelawError
from tablelaw.run.recorder import Event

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
