"""What a ruleset asks of an encounter before anything is played."""

from dataclasses import dataclass
from typing import Literal

from tablelaw.formulas.tree import Formula
from tablelaw.program.steps import Template


@dataclass(frozen=True)
class EncounterCheck:
    when: Formula
    """About one character, as a named formula is. It holds if something is amiss."""
    message: Template
    severity: Literal["error", "warning"]
