"""An encounter with more or fewer characters in one of its groups."""

from dataclasses import replace

from tablelaw.build.members import Group, characters_in, namesakes, require_room
from tablelaw.faults import TablelawError, error
from tablelaw.formulas.tree import Value
from tablelaw.formulas.types import CHARACTER, NOBODY
from tablelaw.program.encounter import Character, CheckedEncounter, stem_and_number
from tablelaw.program.fields import Field
from tablelaw.read.nodes import Scalar
from tablelaw.read.scalars import whole_number


def resized(
    encounter: CheckedEncounter, name: Scalar, members: list[int], count: Scalar
) -> CheckedEncounter:
    """`members` are those whom `name` stands for. Each new one is like the first of them."""
    old, first = encounter.characters, encounter.characters[members[0]]
    if members != [index for index, it in enumerate(old) if it.group == first.group]:
        message = f"'{name.text}' is not one group, so it has no count. Name a character or group."
        raise error(name.place, message)
    before, after = old[: members[0]], old[members[-1] + 1 :]
    fewest = 0 if any(it.side == first.side for it in (*before, *after)) else 1
    if (size := whole_number(count, "'count'")) < fewest:
        raise error(count.place, f"'count' must be at least {fewest} here.")
    stem = stem_and_number(first.name)[0] if len(members) > 1 else first.name
    group = Group(Scalar(stem, first.place), first.side, first.sheet, size, count, first.others)
    require_room(len(before) + len(after), group)
    added = [replace(it, given=first.given) for it in characters_in([group], len(before))]
    moved = [replace(it, group=it.group + size - len(members)) for it in after]
    characters = [*before, *added, *moved]
    if faults := namesakes(characters):
        raise TablelawError(*faults)
    return _peopled_by(encounter, characters, members, count)


def _peopled_by(
    encounter: CheckedEncounter, characters: list[Character], members: list[int], count: Scalar
) -> CheckedEncounter:
    """A value that names a character goes on naming them, at their new place in the list."""
    growth = len(characters) - len(encounter.characters)

    def moved(field: Field, value: Value) -> Value:
        if field.type is not CHARACTER or value == NOBODY:
            return value
        if value > members[-1]:
            return value + growth
        if value > members[-1] + growth:
            gone = encounter.characters[int(value)].name
            raise error(count.place, f"This leaves out {gone}, whom '{field.name}' names.")
        return value

    def all_moved(values: dict[Field, Value]) -> dict[Field, Value]:
        return {field: moved(field, value) for field, value in values.items()}

    names = [it.name for it in characters]
    return replace(
        encounter,
        vocabulary=encounter.vocabulary.peopled(encounter.vocabulary.sides, names),
        characters=tuple(replace(it, given=all_moved(it.given)) for it in characters),
        facts=all_moved(encounter.facts),
        options=all_moved(encounter.options),
    )
