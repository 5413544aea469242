"""tablelaw: one YAML ruleset plays a fight, explains it, and gives its odds."""

from tablelaw.analysis.checking import CheckedFile
from tablelaw.analysis.odds import Chances, Odds
from tablelaw.analysis.simulation import Share, Simulation
from tablelaw.analysis.single import Fight, Resolution
from tablelaw.api import Encounter, Listed, available, check
from tablelaw.faults import Fault, TablelawError
from tablelaw.run.recorder import Event

__all__ = [
    "Chances",
    "CheckedFile",
    "Encounter",
    "Event",
    "Fault",
    "Fight",
    "Listed",
    "Odds",
    "Resolution",
    "Share",
    "Simulation",
    "TablelawError",
    "available",
    "check",
]
