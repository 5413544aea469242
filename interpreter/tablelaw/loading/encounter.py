"""An encounter file, and any values given beside it, to a `CheckedEncounter`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from tablelaw.faults import Fault, Faults, Place, TablelawError, error
from tablelaw.language.build.implied import names_given_for
from tablelaw.language.build.own_names import HAS_LEFT
from tablelaw.language.formulas.tree import Conditional, Constant, Value
from tablelaw.language.program.encounter import (
    Character,
    CheckedEncounter,
    stem_and_number,
    why_ignored,
)
from tablelaw.language.program.fields import Field
from tablelaw.language.program.model import Program
from tablelaw.language.program.naming import look_up, short_text
from tablelaw.language.program.vocabulary import Vocabulary, require_fields
from tablelaw.language.reading.document import Document
from tablelaw.language.reading.nodes import Mapping, Scalar, as_scalar, typed
from tablelaw.language.reading.scalars import whole_number, yes_no_in
from tablelaw.loading.finder import Finder
from tablelaw.loading.members import (
    Group,
    Members,
    characters_in,
    namesakes,
    require_room,
    written_group,
)
from tablelaw.loading.rosters.headings import Headings, usual_headings
from tablelaw.loading.rosters.notation import tick
from tablelaw.loading.rosters.reading import Rosters
from tablelaw.loading.rosters.sheets import faultless_sheet
from tablelaw.loading.tactics import tactics_apart, with_tactics, written_tactics
from tablelaw.names import Names, fold, listed


def without_characters(program: Program) -> CheckedEncounter:
    return CheckedEncounter(program, program.vocabulary, (), _default_facts(program))


def build_encounter(
    program: Program,
    written: Mapping,
    finder: Finder,
    left_out: Sequence[Document] = (),
    is_a_cast: bool = False,
) -> CheckedEncounter:
    """`written` is an encounter file, or an example with the same keys.

    What it gives only for the sake of a house rule that is `left_out` is passed over.
    A cast is not to fight as it stands, so it can have any number of sides.
    """
    faults = Faults()
    headings = Headings(program)
    idle = {fold(name) for rule in left_out for name in names_given_for(rule.root)}
    idle -= set(map(fold, [*program.fields, *program.printed]))
    sides = written.mapping("sides")
    everyone = characters_in(_groups(written, headings, finder, idle, faults))
    # A value that could not be read is not also missing.
    are_whole = all(fault.severity != "error" for fault in faults)
    with faults.collecting():
        if not (is_a_cast and everyone):
            _check_number_of_sides(sides, (written.key("sides") or written).place, program)
    faults.add(namesakes(everyone))
    side_names = [short_text(name) for name, _ in sides.entries]
    vocabulary = program.vocabulary.peopled(side_names, [each.name for each in everyone])
    characters = []
    for character in everyone:
        with faults.collecting():
            characters.append(_filled_in(character, headings, vocabulary, are_whole))
    characters = _sharing_by_side(characters, faults)
    faults.add(_overwritten((character.sheet for character in everyone), headings))
    faults.add(_soon_reset(characters))
    faults.add(_stood_in_for(characters, program))
    facts: dict[Field, Value] = {}
    for section, kind in (("settings", "setting"), ("scene", "scene fact")):
        with faults.collecting():
            known = Names((each.name, each) for each in program.fields_in(section))
            given = _less(written.mapping(section), idle)
            _refuse_those_of_the_other_section(given, section, program)
            facts |= vocabulary.read_fields(given, known, kind)
            require_fields(facts, known, written.mapping(section), f"'{section}'")
    faults.raise_if_any()
    facts = _default_facts(program) | facts
    encounter = CheckedEncounter(program, vocabulary, tuple(characters), facts, {}, tuple(faults))
    encounter = with_tactics(encounter, written_tactics(written, program, left_out))
    return _without_reserves(encounter) if fold(HAS_LEFT) in idle else encounter


def _without_reserves(encounter: CheckedEncounter) -> CheckedEncounter:
    """With no rule in force to call them in, they are never in the fight."""
    reserves = []
    for side, members in encounter.sides.items():
        waiting = [member.name for member in members if _is_in_reserve(member)]
        if len(waiting) == len(members):
            message = f"All of '{side}' are in reserve, and no rule in force can call them in."
            raise error(members[0].place, message)
        reserves += waiting
    return encounter.without(reserves)


def _is_in_reserve(character: Character) -> bool:
    given = Names(character.others.items()).get(HAS_LEFT)
    return isinstance(given, Scalar) and bool(yes_no_in(typed(tick(given))))


def with_values(
    encounter: CheckedEncounter, values: Iterable[tuple[Scalar, Scalar]]
) -> CheckedEncounter:
    """Each is a setting, a scene fact, an action's option, or a field such as `Ava.hp`.

    A field can also be that of a group, a side or `everyone`, and a group has its `count`.
    """
    settable = Names[list[Field]]()
    for each in encounter.program.fields_in("settings", "scene"):
        settable[each.name] = [each]
    for action in encounter.program.actions.values():
        for option in action.options:
            settable.setdefault(option.name, []).append(option)
    values, tactics = tactics_apart(values, encounter.program)
    for name, value in values:
        if "." in name.text:
            encounter = _with_field(encounter, name, value)
            continue
        facts = dict(encounter.facts)
        options = dict(encounter.options)
        for each in look_up(name, settable, "setting, scene fact or option"):
            changed = options if each.section == "options" else facts
            changed[each] = encounter.vocabulary.read_field(value, each)
        encounter = replace(encounter, facts=facts, options=options)
    return with_tactics(encounter, tactics)


def with_latecomer(encounter: CheckedEncounter, sheet: Mapping, side: int) -> CheckedEncounter:
    faults = Faults()
    headings = Headings(encounter.program)
    so_far = len(encounter.characters)
    group = written_group(sheet, side, headings, faults)
    require_room(so_far, group)
    everyone = [*encounter.characters, *characters_in([group], so_far)]
    faults.add(namesakes(everyone))
    faults.raise_if_any()
    vocabulary = encounter.vocabulary.peopled(
        encounter.vocabulary.sides, [character.name for character in everyone]
    )
    added = [_filled_in(character, headings, vocabulary) for character in everyone[so_far:]]
    characters = (*encounter.characters, *added)
    return with_tactics(replace(encounter, vocabulary=vocabulary, characters=characters))


def _groups(
    written: Mapping, headings: Headings, finder: Finder, idle: set[str], faults: Faults
) -> list[Group]:
    in_files = Headings(headings.program)
    in_files.choose(written.mapping("columns"), idle, faults)
    rosters = Rosters(in_files, finder, faults)
    members = Members(headings, rosters, faults, idle)
    groups: list[Group] = []
    for index, (side, lines) in enumerate(written.mapping("sides").entries):
        with faults.collecting():
            groups += members.of_side(side, lines, index)
    rosters.report()
    return groups


def _with_field(encounter: CheckedEncounter, name: Scalar, value: Scalar) -> CheckedEncounter:
    headings = usual_headings(encounter.program)
    whose, _, field_name = name.text.rpartition(".")
    key = Scalar(field_name, name.place_at(len(whose) + 1))
    sheet = faultless_sheet(Mapping(((key, value),), key.place), headings)
    who = replace(name, text=whose)
    if count := sheet.values.get("count"):
        return resized(encounter, who, everyone_called(encounter, who), as_scalar(count))
    if "name" in sheet.values or any(isinstance(node, Mapping) for node in sheet.values.values()):
        raise error(key.place, f"'{field_name}' can only be changed in the encounter's file.")
    fields = sheet.fields(key.place)
    given = encounter.vocabulary.read_fields(fields, encounter.program.givable, "field")
    characters = list(encounter.characters)
    # New dice take the place of all the old ones.
    meanings = (cell.meaning.field for cell in sheet.origins.values())
    dice = filter(None, map(headings.dice_fields.get, meanings))
    gone = {part for each in dice for kind in each.more for part in kind}
    named = everyone_called(encounter, who)
    if any(field.is_shared for field in given):
        sides = {characters[index].side for index in named}
        named = [index for index, each in enumerate(characters) if each.side in sides]
    for index in named:
        old = characters[index]
        kept = _less(old.sheet, set(map(fold, sheet.values)) | {fold(part.name) for part in gone})
        written = Mapping((*kept.entries, *fields.entries), kept.place)
        still = {field: value for field, value in old.given.items() if field not in gone}
        characters[index] = replace(old, sheet=written, given=still | given)
    changed = [characters[index] for index in named]
    warnings = (
        *encounter.warnings,
        *_overwritten([fields], headings),
        *_soon_reset(changed),
        *_stood_in_for(changed, encounter.program),
    )
    return replace(encounter, characters=tuple(characters), warnings=warnings)


def everyone_called(encounter: CheckedEncounter, name: Scalar) -> list[int]:
    """One character; or else all that a `count` made from this name, a side, or everyone."""
    wanted = fold(name.text)
    characters = encounter.characters
    if all(fold(character.name) != wanted for character in characters):
        for names in (
            [stem_and_number(character.name)[0] for character in characters],
            [encounter.vocabulary.sides[character.side] for character in characters],
            ["everyone"] * len(characters),
        ):
            if found := [index for index, each in enumerate(names) if fold(each) == wanted]:
                return found
    return [encounter.index_of(name)]


def _default_facts(program: Program) -> dict[Field, Value]:
    facts = program.fields_in("settings", "scene")
    return {fact: fact.usual for fact in facts if fact.usual is not None}


def _refuse_those_of_the_other_section(given: Mapping, section: str, program: Program) -> None:
    for name, _ in given.entries:
        field = program.fields.get(name.text)
        if field and field.section in {"settings", "scene"} - {section}:
            raise error(name.place, f"'{name.text}' goes under '{field.section}'. Move it there.")


def _less(given: Mapping, idle: set[str]) -> Mapping:
    return given.where(lambda name: fold(name.text) not in idle)


def _filled_in(
    character: Character, headings: Headings, vocabulary: Vocabulary, is_whole: bool = True
) -> Character:
    given = vocabulary.read_fields(character.sheet, headings.program.givable, "field")
    if is_whole:
        require_fields(given, headings.fields, character.sheet, character.name)
    return replace(character, given=given)


def _sharing_by_side(characters: list[Character], faults: Faults) -> list[Character]:
    """What is given for a side on any one of them is given to them all."""
    of_side = defaultdict[int, dict[Field, Value]](dict)
    for character in characters:
        for field in (field for field in character.given if field.is_shared):
            first = of_side[character.side].setdefault(field, character.given[field])
            if character.given[field] != first:
                message = f"A side has one '{field.name}', and the first that is given counts."
                place = (character.sheet.key(field.name) or character).place
                faults.warn(place, f"{message} Remove this one.")
    return [
        replace(each, given=each.given | of_side[each.side]) if of_side[each.side] else each
        for each in characters
    ]


def _overwritten(sheets: Iterable[Mapping], headings: Headings) -> Iterator[Fault]:
    """One for each field, however many characters give it."""
    first = Names[Scalar]()
    for key, _ in (entry for sheet in sheets for entry in sheet.entries):
        first.setdefault(key.text, key)
    for name, key in first.items():
        field = headings.program.givable[name]
        if field.section == "state" and field in headings.overwritten:
            message = f"The rules set '{name}' as a fight starts, so a fight ignores this value."
            yield Fault(key.place, message, "warning")


def _soon_reset(characters: Iterable[Character]) -> Iterator[Fault]:
    """More points than the default are meant as that character's own number of them."""
    for character in characters:
        for field, value in character.given.items():
            # The uses of a power are a number for those who have it.
            usual = field.default.then if isinstance(field.default, Conditional) else field.default
            is_more = isinstance(usual, Constant) and value > usual.value
            key = character.sheet.key(field.name)
            is_lost = field.resets not in (None, "fight") and not field.is_a_trait
            if key and field.pays_costs and is_lost and is_more:
                message = (
                    f"'{field.name}' resets to its default during a fight, so this number does "
                    "not last. To give each their own, have the rule take it from a sheet field."
                )
                yield Fault(key.place, message, "warning")


def _stood_in_for(characters: Iterable[Character], program: Program) -> Iterator[Fault]:
    for character in characters:
        replaced = character.fields_stood_in_for(program)
        if key := next((key for key, _ in character.sheet.entries if key.text in replaced), None):
            yield Fault(key.place, why_ignored(key.text, replaced[key.text]), "warning")


def can_fight(encounter: CheckedEncounter) -> bool:
    sides = len(encounter.vocabulary.sides)
    return sides >= 2 and encounter.program.fight.sides in (None, sides)


def _check_number_of_sides(sides: Mapping, place: Place, program: Program) -> None:
    names = [name.text for name, _ in sides.entries]
    exactly = program.fight.sides
    has = f"This has {len(names)}" + (f": {listed(names)}." if names else ".")
    if exactly is not None and len(names) != exactly:
        number = "two" if exactly == 2 else exactly
        raise error(place, f"A fight under '{program.name}' has exactly {number} sides. {has}")
    if len(names) < 2:
        raise error(place, f"A fight needs at least two sides. {has}")


def resized(
    encounter: CheckedEncounter, name: Scalar, members: list[int], count: Scalar
) -> CheckedEncounter:
    """`members` are those whom `name` stands for. Each new one is like the first of them."""
    old = encounter.characters
    first = encounter.characters[members[0]]
    if members != [index for index, character in enumerate(old) if character.group == first.group]:
        message = f"'{name.text}' is not one group, so it has no count. Name a character or group."
        raise error(name.place, message)
    before = old[: members[0]]
    after = old[members[-1] + 1 :]
    fewest = 0 if any(character.side == first.side for character in (*before, *after)) else 1
    if (size := whole_number(count, "'count'")) < fewest:
        raise error(count.place, f"'count' must be at least {fewest} here.")
    stem = stem_and_number(first.name)[0] if len(members) > 1 else first.name
    group = Group(replace(first, name=stem), size, count)
    require_room(len(before) + len(after), group)
    added = characters_in([group], len(before))
    moved = [replace(character, group=character.group + size - len(members)) for character in after]
    characters = [*before, *added, *moved]
    if faults := namesakes(characters):
        raise TablelawError(*faults)
    growth = size - len(members)

    def new_place(field: Field, who: int) -> int:
        if members[-1] + growth < who <= members[-1]:
            raise error(count.place, f"This leaves out {old[who].name}, whom '{field.name}' names.")
        return who + growth if who > members[-1] else who

    return encounter.recast(characters, new_place)
