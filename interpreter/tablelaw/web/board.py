"""Everyone in the fight as the screen shows them: health, conditions and order of play."""

from dataclasses import dataclass

from tablelaw.names import spoken
from tablelaw.program.fields import Field
from tablelaw.program.vocabulary import plain_text
from tablelaw.session.snapshot import Snapshot
from tablelaw.web.controls import as_read
from tablelaw.web.wheel import Wheel, wheel_of


@dataclass(frozen=True)
class Health:
    left: int
    coming: int
    """What will be left once deferred changes settle."""
    full: int

    def share(self, of: int) -> float:
        return min(1, max(0, of / self.full)) if self.full > 0 else 0


@dataclass(frozen=True)
class Condition:
    text: str
    about: str
    is_coming: bool


@dataclass(frozen=True)
class Fighter:
    index: int
    name: str
    side: int
    is_out: bool
    health: Health | None
    conditions: list[Condition]

    @property
    def initials(self) -> str:
        first, *others = self.name.split()
        number = others[-1] if others and others[-1].isdecimal() else ""
        return first[0] + (number[-2:] or (others[-1][0] if others else first[1:2]))


@dataclass(frozen=True)
class Board:
    fighters: list[Fighter]
    queue: list[tuple[Fighter, int | None]]
    """Those still fighting, in the order of play, each with the time they are due if any.

    Empty if the clock does not declare the order, since any guess at it could be wrong.
    """
    wheel: Wheel | None


def board_of(now: Snapshot) -> Board:
    clock = now.prepared.program.fight.clock
    fighters = [_fighter(who, now) for who in range(now.prepared.size)]
    standing = [fighter for fighter in fighters if not fighter.is_out]
    if clock.due:
        due = {fighter.index: now.value(clock.due, fighter.index) for fighter in standing}
        standing.sort(key=lambda fighter: due[fighter.index])
        wheel = wheel_of(now.value(clock.now), due)
        return Board(fighters, [(fighter, due[fighter.index]) for fighter in standing], wheel)
    if not (order := clock.order):
        return Board(fighters, [], None)
    standing.sort(key=lambda fighter: -now.value(order, fighter.index))
    return Board(fighters, [(fighter, None) for fighter in standing], None)


def _fighter(who: int, now: Snapshot) -> Fighter:
    program, character, health = now.prepared.program, now.prepared.encounter.characters[who], None
    if rules := program.fight.health:
        left, coming = (now.value(rules.left, who, ahead) for ahead in (False, True))
        health = Health(left, coming, now.value(rules.full, who))
    shown = (_condition(field, who, now) for field in program.fields_in("state"))
    is_out = now.value(program.fight.out, who)
    return Fighter(who, character.name, character.side, is_out, health, [*filter(None, shown)])


def _condition(field: Field, who: int, now: Snapshot) -> Condition | None:
    """A field that is 0, no or nobody, and will stay so, is not worth a glance."""
    value, coming = (now.field(field, who, ahead) for ahead in (False, True))
    if field.hidden or not (value or coming):
        return None
    is_named = isinstance(value or coming, str)
    text = spoken(field.name) + (":" if is_named else "")
    old, new = (as_read(plain_text(each), field) for each in (value, coming))
    if value != coming:
        text += f" {old} → {new}"
    elif value is not True:
        text += f" {old}"
    return Condition(text, field.about, value != coming)
