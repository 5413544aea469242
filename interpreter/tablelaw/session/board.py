"""Everyone in the fight at a glance: health, conditions and the order of play."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from tablelaw.columns import take
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.explain.handout.effects import changes_made
from tablelaw.language.formulas.tree import State, Value
from tablelaw.language.formulas.types import CHARACTER, DECIMAL, SIDE, WHOLE, Type
from tablelaw.language.program import effects
from tablelaw.language.program.fields import Field
from tablelaw.names import spoken


@dataclass(frozen=True)
class HealthBar:
    left: int
    """Never below 0."""
    coming: int
    """What will be left once deferred changes settle."""
    full: int

    def __str__(self) -> str:
        coming = f" → {self.coming}" if self.coming != self.left else ""
        return f"{self.left}{coming} of {self.full}"

    def share(self, of: int) -> float:
        return min(1, of / self.full) if self.full > 0 else 0


@dataclass(frozen=True)
class Condition:
    text: str
    about: str
    is_coming: bool
    is_a_number: bool
    name: str = ""
    """By which it can be lifted. Empty if it is only a field of their state."""
    title: str = ""
    does: str = ""
    remaining: str = ""


@dataclass(frozen=True)
class Ability:
    title: str
    about: str


@dataclass(frozen=True)
class Fighter:
    name: str
    initials: str
    """No two fighters have the same."""
    side: str
    fate: str
    """Empty while they are in the fight. Otherwise "out", or the rules' own word for it."""
    health: HealthBar | None
    conditions: tuple[Condition, ...]
    due: int | None
    """When they next act, if the rules' clock says."""
    position: int | None
    """Where they stand, if the rules declare that."""
    powers: tuple[Ability, ...] = ()
    not_played: tuple[str, ...] = ()

    @property
    def is_out(self) -> bool:
        return bool(self.fate)


@dataclass(frozen=True)
class Ground:
    """The line on which the fighters stand."""

    unit: str
    edge: int
    """It ends this far either side of 0. At 0, it does not end."""


@dataclass(frozen=True)
class Board:
    unit: str
    time: int
    sides: tuple[str, ...]
    fighters: tuple[Fighter, ...]
    order: tuple[Fighter, ...]
    """Those still fighting. Empty if the clock declares no order, since a guess could be wrong."""
    ground: Ground | None


def board_of(now: Snapshot, made_up: Mapping[str, Sequence[Condition]]) -> Board:
    clock = now.prepared.program.fight.clock
    vocabulary = now.prepared.vocabulary
    initials = distinct_initials(vocabulary.characters)
    fighters = [
        _fighter(who, initials[who], now, made_up.get(name, ()))
        for who, name in enumerate(vocabulary.characters)
    ]
    standing = [who for who, fighter in enumerate(fighters) if not fighter.is_out]
    in_order = tuple(fighters[who] for who in _in_order_of_play(standing, now))
    ground = None
    if position := now.prepared.program.fight.position:
        ground = Ground(position.unit, int(now.value(position.edge)) if position.edge else 0)
    return Board(clock.unit, now.time, vocabulary.sides, tuple(fighters), in_order, ground)


def _in_order_of_play(characters: list[int], now: Snapshot) -> list[int]:
    fight = now.prepared.program.fight

    def put_off(who: int) -> Value:
        return now.field(fight.place_when_put_off, who) if fight.place_when_put_off else 0

    if due := fight.clock.due:
        return sorted(characters, key=lambda who: (now.value(due, who), put_off(who)))
    if rank := fight.clock.order:
        return sorted(characters, key=lambda who: (put_off(who), -now.value(rank, who)))
    return []


def health_of(who: int, now: Snapshot) -> HealthBar | None:
    if (rules := now.prepared.program.fight.health) is None:
        return None
    left, coming = (max(0, int(now.value(rules.left, who, ahead))) for ahead in (False, True))
    return HealthBar(left, coming, int(now.value(rules.full, who)))


def fate_of(who: int, now: Snapshot) -> str:
    if not now.is_out(who):
        return ""
    *fates, _ = now.prepared.program.fight.fates.items()
    return next((spoken(name) for name, holds in fates if now.value(holds, who)), "out")


def as_read(value: str, of_type: Type) -> str:
    """Names that the GM gave stay as they were typed."""
    return value if of_type in (CHARACTER, SIDE) else spoken(value)


def distinct_initials(names: Sequence[str]) -> list[str]:
    """Each keeps theirs when others arrive."""
    taken: dict[str, str] = {}
    for name in names:
        initials = next(
            initial for initial in _possible_initials(name) if initial.casefold() not in taken
        )
        taken[initials.casefold()] = initials
    return list(taken.values())


def _possible_initials(name: str) -> Iterator[str]:
    first, *others = name.split()
    number = others.pop()[-2:] if others and others[-1].isdecimal() else ""
    letters = [
        letter
        for letter in (*(word[0] for word in reversed(others)), *first[1:])
        if letter.isalnum()
    ]
    if number or not letters:
        yield first[0] + number
    yield from (first[0] + letter + number for letter in letters)
    yield from (f"{first[0]}{number}{n}" for n in count(2))


def _fighter(who: int, initials: str, now: Snapshot, made_up: Sequence[Condition]) -> Fighter:
    program = now.prepared.program
    vocabulary = now.prepared.vocabulary
    due = program.fight.clock.due
    at = program.fight.position and program.fight.position.at
    drawn = at.variable if isinstance(at, State) else None
    shown = (
        _condition(field, who, now) for field in program.fields_in("state") if field is not drawn
    )
    powers = (
        power
        for power in program.powers.values()
        if not power.hidden and now.value(power.held.body, who)
    )
    return Fighter(
        vocabulary.characters[who],
        initials,
        now.side_name(who),
        fate_of(who, now),
        health_of(who, now),
        (*filter(None, shown), *made_up),
        int(now.value(due, who)) if due else None,
        int(now.value(at, who)) if at else None,
        tuple(Ability(power.title, power.about) for power in powers),
        tuple(now.prepared.encounter.characters[who].left_out(program)),
    )


def _condition(field: Field, who: int, now: Snapshot) -> Condition | None:
    """A field that stays 0, no, nobody or its usual word is not worth a glance."""
    vocabulary = now.prepared.vocabulary
    held = [now.field(field, who, ahead) for ahead in (False, True)]
    value, coming = (vocabulary.plain(held_value, field.type) for held_value in held)
    is_told_by_fate = field is now.prepared.program.fight.has_left and now.is_out(who)
    is_usual_word = isinstance(value, str) and held == [field.usual, field.usual]
    has_run_out = field.type is WHOLE and bool(take(now.prepared.sheets.traits(field), who))
    has_run_out = has_run_out and field.name not in now.prepared.program.conditions
    if field.hidden or is_told_by_fate or is_usual_word or not (value or coming or has_run_out):
        return None
    declared = now.prepared.program.conditions.get(field.name)
    title = declared.title if declared else now.prepared.program.for_players.of(field).title
    text = title or spoken(field.name)
    text += ":" if isinstance(value or coming, str) else ""
    old, new = (as_read(vocabulary.text(held_value, field.type), field.type) for held_value in held)
    if value != coming:
        text += f" {old} → {new}"
    elif value is not True:
        text += f" {old}"
    if declared is None:
        return Condition(text, field.about, value != coming, field.type in (WHOLE, DECIMAL))
    remaining = "; ".join(filter(None, (_time_left(dose, who, now) for dose in declared.doses)))
    does = " ".join(_changes(declared, who, now))
    named = declared.name, declared.title
    return Condition(text, declared.about, value != coming, False, *named, does, remaining)


def _time_left(dose: effects.Dose, who: int, now: Snapshot) -> str:
    wordings = (wording for test, wording in dose.time_left if now.value(test, who))
    return now.text(next(wordings, ()), who)


def _changes(condition: effects.Condition, who: int, now: Snapshot) -> Iterator[str]:
    program = now.prepared.program
    for named, modifier, sentence in changes_made(condition, program):
        if named in program.formulas_with_arguments.values():
            continue  # What it comes to depends on more than the holder.
        if not condition.has_several_givers or now.value(modifier.held, who):
            yield now.text(sentence, who)
