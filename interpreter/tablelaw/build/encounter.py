"""An encounter file, and any values given beside it, to a `CheckedEncounter`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tablelaw import limits
from tablelaw.build.finder import Finder
from tablelaw.build.merge import value_names
from tablelaw.faults import Fault, Faults, Place, TablelawError, error, note
from tablelaw.formulas.tree import Constant, Value
from tablelaw.names import Names, fold, listed, nearest
from tablelaw.program.encounter import Character, CheckedEncounter, stem_and_number
from tablelaw.program.fields import Field
from tablelaw.program.model import Program
from tablelaw.program.naming import look_up, short_text
from tablelaw.program.vocabulary import Vocabulary, require_fields
from tablelaw.read import nodes
from tablelaw.read.document import Document
from tablelaw.read.nodes import Mapping, Node, Scalar, as_mapping, as_scalar, is_blank
from tablelaw.read.scalars import whole_number


def without_characters(program: Program) -> CheckedEncounter:
    return CheckedEncounter(program, program.vocabulary, (), _default_facts(program))


def build_encounter(
    program: Program, written: Mapping, finder: Finder, left_out: Sequence[Document] = ()
) -> CheckedEncounter:
    """`written` is an encounter file, or an example with the same keys.

    What it gives only for the sake of a house rule that is `left_out` is passed over.
    """
    faults = Faults()
    idle = {fold(name.text) for rule in left_out for _, name in value_names(rule.root)}
    idle -= set(map(fold, program.fields))
    sides = written.mapping("sides")
    everyone: list[Character] = []
    for index, (side, members) in enumerate(sides.entries):
        with faults.collecting():
            for sheet in _sheets(side, members, program, finder, faults):
                with faults.collecting():
                    everyone += _characters(_less(sheet, idle), index, len(everyone))
    with faults.collecting():
        _check_number_of_sides(sides, (written.key("sides") or written).place, program)
    faults.add(_namesakes(everyone))
    side_names = [short_text(name) for name, _ in sides.entries]
    vocabulary = program.vocabulary.peopled(side_names, [each.name for each in everyone])
    characters = []
    for character in everyone:
        with faults.collecting():
            characters.append(_filled_in(character, program, vocabulary))
    facts: dict[Field, Value] = {}
    for section, kind in (("settings", "setting"), ("scene", "scene fact")):
        with faults.collecting():
            known = Names((each.name, each) for each in program.fields_in(section))
            facts |= vocabulary.read_fields(_less(written.mapping(section), idle), known, kind)
            require_fields(facts, known, written.mapping(section), f"'{section}'")
    faults.raise_if_any()
    facts = _default_facts(program) | facts
    return CheckedEncounter(program, vocabulary, tuple(characters), facts, {}, tuple(faults))


def with_values(
    encounter: CheckedEncounter, values: Iterable[tuple[Scalar, Scalar]]
) -> CheckedEncounter:
    """Each is a setting, a scene fact, an action's option, or a field such as `Ava.hp`."""
    facts, options = dict(encounter.facts), dict(encounter.options)
    characters = list(encounter.characters)
    settable = Names[list[Field]]()
    for each in encounter.program.fields_in("settings", "scene"):
        settable[each.name] = [each]
    for action in encounter.program.actions.values():
        for option in action.options:
            settable.setdefault(option.name, []).append(option)
    for name, value in values:
        whose, dot, field_name = name.text.rpartition(".")
        if not dot:
            for each in look_up(name, settable, "setting, scene fact or option"):
                changed = options if each.section == "options" else facts
                changed[each] = encounter.vocabulary.read_field(value, each)
            continue
        key = Scalar(field_name, name.place_at(len(whose) + 1))
        given = _read_sheet(
            Mapping(((key, value),), key.place), encounter.program, encounter.vocabulary
        )
        for index in _everyone_called(encounter, replace(name, text=whose)):
            characters[index] = replace(characters[index], given=characters[index].given | given)
    return replace(encounter, facts=facts, options=options, characters=tuple(characters))


def with_latecomer(encounter: CheckedEncounter, sheet: Mapping, side: int) -> CheckedEncounter:
    everyone = _unique(
        [*encounter.characters, *_characters(sheet, side, len(encounter.characters))]
    )
    vocabulary = encounter.vocabulary.peopled(
        encounter.vocabulary.sides, [it.name for it in everyone]
    )
    added = [
        _filled_in(it, encounter.program, vocabulary)
        for it in everyone[len(encounter.characters) :]
    ]
    return replace(encounter, vocabulary=vocabulary, characters=(*encounter.characters, *added))


def _everyone_called(encounter: CheckedEncounter, name: Scalar) -> list[int]:
    """One character, or all those that a `count` made from this name."""
    stems = (stem_and_number(character.name)[0] for character in encounter.characters)
    counted = [index for index, stem in enumerate(stems) if fold(stem) == fold(name.text)]
    is_a_name = any(fold(it.name) == fold(name.text) for it in encounter.characters)
    return counted if counted and not is_a_name else [encounter.index_of(name)]


def _default_facts(program: Program) -> dict[Field, Value]:
    facts = program.fields_in("settings", "scene")
    return {it: it.default.value for it in facts if isinstance(it.default, Constant)}


def _less(given: Mapping, idle: set[str]) -> Mapping:
    return Mapping(tuple(it for it in given.entries if fold(it[0].text) not in idle), given.place)


def _sheet_fields(program: Program) -> Names[Field]:
    return Names((each.name, each) for each in program.fields_in("sheet", "state"))


def _sheets(
    side: Scalar, members: Node, program: Program, finder: Finder, faults: Faults
) -> list[Mapping]:
    sheets = []
    for member in members.items if isinstance(members, nodes.Sequence) else (members,):
        if isinstance(member, Scalar) and not is_blank(member):
            sheets += _roster(member, program, finder, faults)
        elif not is_blank(member):
            sheets.append(as_mapping(member))
    if not sheets:
        raise error(side.place, f"Nobody is on the side '{side.text}'. Add a line: - name: ...")
    return sheets


def _roster(path: Scalar, program: Program, finder: Finder, faults: Faults) -> list[Mapping]:
    from tablelaw.read.roster import read_roster

    if "." not in path.text:
        advice = f"put '- name: {path.text[:60]}' on a line under the side"
        raise error(path.place, f"This is not a .csv or .xlsx roster. For a character, {advice}.")
    columns = ["name", "count", *_sheet_fields(program)]
    return read_roster(finder.path(path), path.place, columns, faults)


def _characters(sheet: Mapping, side: int, so_far: int) -> list[Character]:
    labels = {fold(key.text): value for key, value in sheet.entries if not is_blank(value)}
    fields = tuple(it for it in sheet.entries if fold(it[0].text) not in ("name", "count"))
    if "name" not in labels:
        misspelt = nearest("name", [key.text for key, _ in fields], cutoff=0.7)
        place = (sheet.key(misspelt or "name") or sheet).place
        advice = (
            f" Did you mean 'name' for '{misspelt}'?" if misspelt else " Start with '- name: Ava'."
        )
        raise error(place, f"This character needs a name.{advice}")
    name = as_scalar(labels["name"])
    count = whole_number(as_scalar(labels["count"]), "'count'") if "count" in labels else 1
    if count < 1:
        raise error(labels["count"].place, "'count' must be at least 1.")
    if so_far + count > limits.CHARACTERS:
        message = f"This makes more characters than the limit of {limits.CHARACTERS}."
        raise error(labels.get("count", name).place, message)
    text = short_text(name)
    names = [f"{text} {number}" for number in range(1, count + 1)] if count > 1 else [text]
    written = Mapping(fields, sheet.place)
    return [Character(each, side, written, name.place, so_far + 1) for each in names]


def _unique(characters: Sequence[Character]) -> Sequence[Character]:
    if faults := _namesakes(characters):
        raise TablelawError(*faults)
    return characters


def _namesakes(characters: Sequence[Character]) -> list[Fault]:
    """One for each line at fault, however many characters its `count` makes."""
    seen: dict[str, Character] = {}
    faults: dict[Place, Fault] = {}
    for character in characters:
        if (other := seen.setdefault(character.name, character)) is not character:
            message = f"Two characters are called '{character.name}'. Rename one, or use 'count'."
            related = (note(other.place, "This is the other."),)
            faults.setdefault(character.place, Fault(character.place, message, related=related))
    return list(faults.values())


def _read_sheet(sheet: Mapping, program: Program, vocabulary: Vocabulary) -> dict[Field, Value]:
    faults = Faults()
    worked_out = [name for name, _ in sheet.entries if name.text in program.formulas]
    advice = "is worked out by the rules. Remove it, and give the fields that it comes from."
    faults.add(Fault(name.place, f"'{name.text}' {advice}") for name in worked_out)
    with faults.collecting():
        fields = _less(sheet, {fold(name.text) for name in worked_out})
        given = vocabulary.read_fields(fields, _sheet_fields(program), "field", ("name", "count"))
    faults.raise_if_any()
    return given


def _filled_in(character: Character, program: Program, vocabulary: Vocabulary) -> Character:
    given = _read_sheet(character.sheet, program, vocabulary)
    require_fields(given, _sheet_fields(program), character.sheet, character.name)
    return replace(character, given=given)


def _check_number_of_sides(sides: Mapping, place: Place, program: Program) -> None:
    names = [name.text for name, _ in sides.entries]
    exactly = program.fight.sides
    has = f"This has {len(names)}" + (f": {listed(names)}." if names else ".")
    if exactly is not None and len(names) != exactly:
        number = "two" if exactly == 2 else exactly
        raise error(place, f"A fight under '{program.name}' has exactly {number} sides. {has}")
    if len(names) < 2:
        raise error(place, f"A fight needs at least two sides. {has}")
