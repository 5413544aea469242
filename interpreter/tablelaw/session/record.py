"""All that is saved of a fight. How it stands is found by playing this through."""

import secrets
from dataclasses import dataclass, field
from datetime import date

from tablelaw.session.entries import RecordEntry
from tablelaw.session.kept import PlacedEntry
from tablelaw.session.saved_encounter import SavedEncounter


@dataclass(frozen=True, eq=False)
class UndoStep:
    """What the GM did at one go, and all that was answered for them as a result."""

    entries: tuple[RecordEntry, ...]
    amends: int | None = None
    """The number of an earlier entry. These take the place of it and of all that followed."""
    kept: tuple[PlacedEntry, ...] = ()
    """What is waiting for its question after this step."""


@dataclass(frozen=True)
class ScreenSettings:
    """What the table and the players' screen show."""

    players: tuple[str, ...] = ()
    """The sides that the players play."""
    shows_foes_numbers: bool = False
    shows_chances: bool = True
    offers_advice: bool = True


def new_fight_id() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True)
class FightRecord:
    encounter: SavedEncounter
    steps: tuple[UndoStep, ...] = ()
    done: int = 0
    """The steps after these have been undone."""
    revision: int = 0
    """Goes up with every step, undo and redo, to show up a screen that is out of date."""
    rolls_dice: bool = False
    seed: int | None = None
    fight_id: str = field(default_factory=new_fight_id)
    """Tells this fight from another that is later saved under the same name."""
    title: str = ""
    begun: str = field(default_factory=lambda: date.today().isoformat())
    screens: ScreenSettings = field(default_factory=ScreenSettings)
    remarks: tuple[str, ...] = ()
    """What the GM should be told about the latest change."""

    def entries(self) -> list[RecordEntry]:
        entries: list[RecordEntry] = []
        for step in self.steps[: self.done]:
            entries[len(entries) if step.amends is None else step.amends :] = step.entries
        return entries

    @property
    def kept(self) -> tuple[PlacedEntry, ...]:
        return self.steps[self.done - 1].kept if self.done else ()
