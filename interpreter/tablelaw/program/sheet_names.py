"""What people may write on a sheet besides the names of its fields."""

from dataclasses import dataclass

from tablelaw.names import Names
from tablelaw.program.fields import Field


@dataclass(frozen=True)
class DiceField:
    """Holds dice such as `2d8+4`, which the rules see as three number fields."""

    name: str
    dice: Field
    sides: Field
    bonus: Field | None


@dataclass(frozen=True)
class SheetNames:
    others: Names[str]
    """Each other name, and the field, dice field, `name` or `count` that it means."""
    dice_fields: Names[DiceField]
