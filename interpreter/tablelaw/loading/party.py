"""Putting a party into an encounter that was written for them, or for anyone."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from tablelaw import limits
from tablelaw.faults import Fault, Faults, TablelawError, error
from tablelaw.language.formulas.types import NOBODY
from tablelaw.language.program.encounter import Character, CheckedEncounter, stem_and_number
from tablelaw.language.program.model import Program
from tablelaw.language.program.tactics import Breadth
from tablelaw.language.program.vocabulary import require_fields
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, as_written
from tablelaw.loading.members import namesakes
from tablelaw.loading.rosters.sheets import are_same
from tablelaw.loading.tactics import with_tactics
from tablelaw.names import Names, fold, listed
from tablelaw.shipped_files import is_shipped


def side_for(party_side: str, encounter: CheckedEncounter) -> str:
    """The side of the same name, or else the first."""
    sides = encounter.vocabulary.sides
    return Names((side, side) for side in sides).get(party_side) or sides[0]


def lists_any_of(party: Collection[str], side: str, encounter: CheckedEncounter) -> bool:
    """If not, those on that side are stand-ins. So are a shipped file's, whatever their names."""
    return any(
        member.name in party and not is_shipped(member.place.source.path)
        for member in encounter.sides[side]
    )


def comes_along(name: str, written: object, party: Collection[str], program: Program) -> bool:
    """Of what a sheet gives. Where they stood, or how they began some other fight, does not."""
    if (field := program.givable.get(name)) is None:
        return False
    if field.section == "state":
        return field in program.lasting_state or field in program.state_given_afresh
    return not field.names_someone or fold(str(written)) in map(fold, party)


def require_the_same_game(earlier: Program, later: CheckedEncounter) -> None:
    if later.program.name != earlier.name:
        message = (
            f"{later.called or 'This'} is played under '{later.program.name}', so a party from "
            f"'{earlier.name}' cannot go on into it."
        )
        raise error(later.characters[0].place, message)


class PartysFight(NamedTuple):
    encounter: CheckedEncounter
    party: tuple[int, ...]
    """Where each of them is in its list of characters."""


def fights_of(evening: CheckedEncounter) -> list[PartysFight]:
    """Each with the party in it, as their sheets have them. They are the first one's first side."""
    party_side = evening.vocabulary.sides[0]
    party = evening.party
    names = [member.name for member in party]
    encounters = [replace(evening, then=())]
    for written in evening.then:
        require_the_same_game(evening.program, written)
        side = side_for(party_side, written)
        written_in = written.sides[side] if lists_any_of(names, side, written) else ()
        own = {character.name: character for character in written_in}
        party = tuple(own.get(member.name, member) for member in party)
        companions = [character for character in written_in if character.name not in names]
        encounter = _with_side(written, side, [*party, *companions])
        tactics = () if written_in else _tactics_of(party, encounters[-1], side, encounter.program)
        encounters.append(with_tactics(encounter, tactics))
    return [
        PartysFight(encounter, tuple(map(encounter.vocabulary.characters.index, names)))
        for encounter in encounters
    ]


def lost_on_the_way(evening: CheckedEncounter) -> Iterator[Fault]:
    fights = (evening, *evening.then)
    yield from _forgotten(fights)
    party = {member.name: member for member in evening.party}
    for before, fight in pairwise(fights):
        side = side_for(evening.vocabulary.sides[0], fight)
        brought = {field.name for field in before.program.lasting_state}
        for member in fight.sides[side] if lists_any_of(party, side, fight) else ():
            yield from _overruled(member, party.get(member.name), brought)


def _forgotten(fights: Sequence[CheckedEncounter]) -> Iterator[Fault]:
    """State that a fight has no rule for cannot pass through it to a later one that has."""
    known = [set(_lasting_names(fight.program)) for fight in fights]
    for place, fight in enumerate(fights[1:-1], 1):
        if lost := (known[place - 1] - known[place]) & set[str]().union(*known[place + 1 :]):
            names = listed(f"'{name}'" for name in sorted(lost))
            message = (
                f"The rules of {fight.called} keep no track of {names}, so after it the party "
                "starts again from their sheets there. Give every fight the same house rules."
            )
            yield Fault(fight.characters[0].place, message, "warning")


def _lasting_names(program: Program) -> Iterator[str]:
    conditions = {each.goes_on: each.name for each in program.conditions.values()}
    return (conditions.get(field, field.name) for field in program.lasting_state)


def _overruled(member: Character, at_first: Character | None, brought: set[str]) -> Iterator[Fault]:
    """A companion, who was not in the first fight, is overruled only in what their side shares."""
    shared = Names((field.name, field) for field in member.given if field.is_shared)
    for key, node in member.sheet.entries:
        if at_first:
            # A later file that only repeats the first one's sheet has not asked for anything.
            earlier = at_first.sheet.get(key.text)
            is_repeated = earlier is not None and are_same(earlier, node)
            is_overruled = key.text in brought and not is_repeated
        else:
            is_overruled = key.text in shared and shared[key.text].name in brought
        if is_overruled:
            brings = f"{member.name} brings" if at_first else "The party brings its"
            message = f"{brings} '{key.text}' from the fight before, so this value is not used."
            yield Fault(key.place, message, "warning")


def _with_side(
    written: CheckedEncounter, side: str, members: Sequence[Character]
) -> CheckedEncounter:
    """These take the place of all whom the file has on that side."""
    number = written.vocabulary.sides.index(side)
    before = [character for character in written.characters if character.side < number]
    after = [character for character in written.characters if character.side > number]
    everyone = [*before, *members, *after]
    if faults := namesakes(everyone):
        raise TablelawError(*faults)
    if len(everyone) > limits.CHARACTERS:
        message = f"With the party, this passes the limit of {limits.CHARACTERS:,} characters."
        raise error(written.characters[-1].place, message)
    places = {character.name: who for who, character in enumerate(everyone)}
    old_names = written.vocabulary.characters
    # The party's own sheets are read again below.
    cast = [each if _is_in(each, written) else replace(each, given={}) for each in everyone]
    encounter = written.recast(cast, lambda _, who: places.get(old_names[who], NOBODY))
    tactics = tuple(
        given
        for given in written.tactics
        if given.breadth not in (Breadth.GROUP, Breadth.CHARACTER)
        or any(_answers_to(given.who, each) for each in everyone if _is_in(each, written))
    )
    party = [member.name for member in members]
    groups: dict[tuple[bool, int], int] = {}
    characters = []
    for position, character in enumerate(encounter.characters, 1):
        is_listed = _is_in(everyone[position - 1], written)
        group = groups.setdefault((is_listed, character.group), position)
        if not is_listed:
            character = _read_again(replace(character, side=number), party, encounter)
        characters.append(replace(character, group=group))
    return replace(encounter, characters=tuple(characters), tactics=tactics)


def _is_in(character: Character, encounter: CheckedEncounter) -> bool:
    return any(each is character for each in encounter.characters)


def _answers_to(name: str, character: Character) -> bool:
    return name in (character.name, stem_and_number(character.name)[0])


def _read_again(
    member: Character, party: Collection[str], encounter: CheckedEncounter
) -> Character:
    """Its file may have other house rules, which read more of the sheet or less."""
    program = encounter.program
    others = ((Scalar(name, member.place), node) for name, node in member.others.items())
    entries = tuple(
        (key, node)
        for key, node in (*others, *member.sheet.entries)
        if comes_along(key.text, as_written(node), party, program)
    )
    sheet = Mapping(entries, member.sheet.place)
    # What these rules make nothing of was told of, if at all, where it is written.
    quiet = replace(encounter.vocabulary, warnings=Faults())
    try:
        given = quiet.read_fields(sheet, program.givable, "field")
        require_fields(given, program.givable, sheet, member.name)
    except TablelawError as raised:
        why = f"That is as {member.name} goes on into {encounter.called}, which has other rules."
        faults = (replace(fault, message=f"{fault.message} {why}") for fault in raised.faults)
        raise TablelawError(*faults) from None
    return replace(member, sheet=sheet, given=given)


def _tactics_of(
    party: Sequence[Character], earlier: CheckedEncounter, side: str, program: Program
) -> Iterator[tuple[Scalar, Node]]:
    """Those that they followed, if these rules have them."""
    names = {member.name for member in party}
    for given in earlier.tactics_followed_by(
        each for each in earlier.characters if each.name in names
    ):
        is_known = (
            given.written in program.tactics.own or given.tactic.name in program.tactics.named
        )
        if is_known:
            who = given.who if given.breadth in (Breadth.GROUP, Breadth.CHARACTER) else side
            yield Scalar(who, given.written.place), given.written
