"""tablelaw: one YAML ruleset plays a fight, explains it, and gives its odds.

The names in `__all__` are kept for good. Each is imported when it is first used, so that a
command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tablelaw.api.across import compare_across
    from tablelaw.api.authoring import CheckedFile, check
    from tablelaw.api.encounter import Encounter, Event, Fight, Resolution, side_by_side
    from tablelaw.api.experiment import Experiment
    from tablelaw.api.faults import Fault, TablelawError
    from tablelaw.api.files import Draft, Listed, available
    from tablelaw.api.results import (
        Advice,
        AdvisedOption,
        Balance,
        Build,
        Builds,
        Chances,
        CharacterFigures,
        Comparison,
        Estimate,
        FightOfTheEvening,
        Finding,
        IdleStep,
        Matchup,
        Matchups,
        Measure,
        NotableFight,
        Odds,
        PooledOdds,
        RankedCharacter,
        Share,
        Simulation,
        Spread,
        Survey,
        TraitWorth,
        TriedValue,
        Variant,
        Worth,
    )
    from tablelaw.api.rules import CharacterSheet, Published, Rules
    from tablelaw.api.saved_fights import NoSuchFightError, OutOfDateError
    from tablelaw.api.session import (
        ActionQuestion,
        ChoiceQuestion,
        Question,
        RollQuestion,
        ScreenSettings,
        Session,
        TurnQuestion,
    )
    from tablelaw.api.workspace import SaveConflictError, Workspace

_API_FILES = (
    *("faults", "files", "encounter", "authoring", "results", "across", "rules"),
    *("session", "saved_fights", "workspace", "experiment"),
)

__all__ = [
    "ActionQuestion",
    "Advice",
    "AdvisedOption",
    "Balance",
    "Build",
    "Builds",
    "Chances",
    "CharacterFigures",
    "CharacterSheet",
    "CheckedFile",
    "ChoiceQuestion",
    "Comparison",
    "Draft",
    "Encounter",
    "Estimate",
    "Event",
    "Experiment",
    "Fault",
    "Fight",
    "FightOfTheEvening",
    "Finding",
    "IdleStep",
    "Listed",
    "Matchup",
    "Matchups",
    "Measure",
    "NoSuchFightError",
    "NotableFight",
    "Odds",
    "OutOfDateError",
    "PooledOdds",
    "Published",
    "Question",
    "RankedCharacter",
    "Resolution",
    "RollQuestion",
    "Rules",
    "SaveConflictError",
    "ScreenSettings",
    "Session",
    "Share",
    "Simulation",
    "Spread",
    "Survey",
    "TablelawError",
    "TraitWorth",
    "TriedValue",
    "TurnQuestion",
    "Variant",
    "Workspace",
    "Worth",
    "available",
    "check",
    "compare_across",
    "side_by_side",
]


def __getattr__(name: str) -> object:
    for file in _API_FILES if name in __all__ else ():
        if name in (defined := vars(import_module(f"tablelaw.api.{file}"))):
            return defined[name]
    raise AttributeError(f"module 'tablelaw' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
