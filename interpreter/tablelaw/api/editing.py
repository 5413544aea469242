"""What the editor's help, the rulebook and the grid of characters are made of."""

from tablelaw.editing.character_grid import CharacterGrid, GridCharacter
from tablelaw.editing.cursor import Completion
from tablelaw.editing.encounter_editor import EncounterEditor
from tablelaw.editing.inputs import Input
from tablelaw.editing.rulebook import Declaration, Part, Rulebook
from tablelaw.editing.smallest_rules import StepChange
from tablelaw.editing.trial import Difference, Trial
from tablelaw.formulas.parse import KEYWORDS

__all__ = [
    "KEYWORDS",
    "CharacterGrid",
    "Completion",
    "Declaration",
    "Difference",
    "EncounterEditor",
    "GridCharacter",
    "Input",
    "Part",
    "Rulebook",
    "StepChange",
    "Trial",
]
