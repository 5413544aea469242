"""Putting a party into an encounter that was written for them, or for anyone.

A simulated evening and the table both seat them here. Each then adds the state that they carry.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from tablelaw import limits
from tablelaw.faults import Fault, Faults, TablelawError, error
from tablelaw.language.program.encounter import (
    Character,
    CheckedEncounter,
    LabelledEntry,
    stem_and_number,
)
from tablelaw.language.program.fields import Field
from tablelaw.language.program.model import Program
from tablelaw.language.program.tactics import EVERYONE, Breadth, GivenTactic
from tablelaw.language.program.vocabulary import require_fields
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, as_written, typed
from tablelaw.loading.members import namesakes
from tablelaw.loading.rosters.headings import column_for, usual_headings
from tablelaw.loading.rosters.sheets import are_same, faultless_sheet
from tablelaw.loading.tactics import with_tactics
from tablelaw.names import Names, fold, listed
from tablelaw.shipped_files import is_shipped


class Member(NamedTuple):
    character: Character
    home: CheckedEncounter
    """The encounter that gives their sheet and their tactics."""


def side_for(party_side: str, encounter: CheckedEncounter) -> str:
    """The side of the same name, or else the first."""
    sides = encounter.vocabulary.sides
    return Names((side, side) for side in sides).get(party_side) or sides[0]


def written_in(
    party: Collection[str], side: str, encounter: CheckedEncounter
) -> dict[str, Character]:
    """That side, if any of the party are on it. If not, or in a shipped file, it is stand-ins."""
    members = encounter.sides[side]
    is_theirs = any(
        member.name in party and not is_shipped(member.place.source.path) for member in members
    )
    return {member.name: member for member in members if is_theirs}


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
    party = {each.name: Member(each, evening) for each in evening.party}
    encounters = [replace(evening, then=())]
    for written in evening.then:
        require_the_same_game(evening.program, written)
        side = side_for(party_side, written)
        own = written_in(party, side, written)
        party |= {name: Member(own[name], written) for name in party if name in own}
        members = [*party.values()]
        encounter = seated(members, side, written)
        can_follow = written.program.tactics.has
        brought = tactics_brought(members, None if own else side, written, can_follow)
        tactics = ((typed(given.who), given.written) for given in brought)
        encounters.append(with_tactics(encounter, tactics))
    return [
        PartysFight(encounter, tuple(map(encounter.vocabulary.characters.index, party)))
        for encounter in encounters
    ]


def lost_on_the_way(evening: CheckedEncounter) -> Iterator[Fault]:
    fights = (evening, *evening.then)
    yield from _forgotten(fights)
    party = {member.name: member for member in evening.party}
    for before, fight in pairwise(fights):
        side = side_for(evening.vocabulary.sides[0], fight)
        brought = {field.name for field in before.program.lasting_state}
        for member in written_in(party, side, fight).values():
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


def seated(
    party: Sequence[Member], side: str, written: CheckedEncounter, staying: Collection[str] = ()
) -> CheckedEncounter:
    """They come first on that side. Its stand-ins go, as do any of the party who are `staying`."""
    number = written.vocabulary.sides.index(side)
    homes = {character.name: home for character, home in party}
    whole_party = {*homes, *staying}
    own = written_in(whole_party, side, written)
    companions = [each for name, each in own.items() if name not in whole_party]
    before = [character for character in written.characters if character.side < number]
    after = [character for character in written.characters if character.side > number]
    # Whoever comes from another file is read again below, once the names have their places.
    arrivals = [own.get(each.name) or replace(each, side=number, given={}) for each, _ in party]
    everyone = [*before, *arrivals, *companions, *after]
    if faults := namesakes(everyone):
        raise TablelawError(*faults)
    if len(everyone) > limits.CHARACTERS:
        message = f"With the party, this passes the limit of {limits.CHARACTERS:,} characters."
        raise error(written.characters[-1].place, message)
    encounter = written.with_only(everyone)
    groups: dict[tuple[str, int], int] = {}
    characters = []
    for position, character in enumerate(encounter.characters, 1):
        if character.name in homes and character.name not in own:
            character = _read_again(character, homes[character.name].program, homes, encounter)
        group = groups.setdefault((stem_and_number(character.name)[0], character.group), position)
        characters.append(replace(character, group=group))
    # A stand-in's own tactics do not pass to someone of the same name.
    of_the_file = written.tactics_given_to([*before, *own.values(), *after])
    tactics = tuple(given for given in encounter.tactics if given.is_wide or given in of_the_file)
    return replace(encounter, characters=tuple(characters), tactics=tactics)


def _read_again(
    member: Character, at_home: Program, party: Collection[str], encounter: CheckedEncounter
) -> Character:
    """Its file may have other house rules, which read more of the sheet or less."""
    program = encounter.program
    new = [name for name in member.others if _is_new(name, at_home, program)]
    unread = {name: node for name, node in member.others.items() if name not in new}
    # What these rules make nothing of was told of, if at all, where it is written.
    quiet = replace(encounter.vocabulary, warnings=Faults())
    try:
        brought = []
        for key, node in (*_read_at_last(member, new, program).entries, *member.sheet.entries):
            if (field := program.givable.get(key.text)) is None:
                unread |= _as_columns(column_for(key.text, at_home), node)
            elif _comes_along(field, node, party, program):
                brought.append((key, node))
        sheet = Mapping(tuple(brought), member.sheet.place)
        given = quiet.read_fields(sheet, program.givable, "field")
        require_fields(given, program.givable, sheet, member.name)
    except TablelawError as raised:
        fight = encounter.called or "this fight"
        why = f"That is as {member.name} goes on into {fight}, which has other rules."
        faults = (replace(fault, message=f"{fault.message} {why}") for fault in raised.faults)
        raise TablelawError(*faults) from None
    return replace(member, sheet=sheet, given=given, others=unread)


def _is_new(column: str, at_home: Program, program: Program) -> bool:
    """One that the rules at home knew, and did not read, was ignored on purpose."""
    meaning = usual_headings(program).meaning(column)
    field = meaning.field.partition(".")[0] if meaning else ""
    return field in program.givable and field not in at_home.givable


def _read_at_last(member: Character, names: Sequence[str], program: Program) -> Mapping:
    cells = tuple((Scalar(name, member.place), member.others[name]) for name in names)
    sheet = faultless_sheet(Mapping(cells, member.place), usual_headings(program))
    return sheet.fields(member.place)


def _as_columns(name: str, node: Node) -> dict[str, Node]:
    """As a roster has it, so that an entry keeps its label."""
    if not isinstance(node, LabelledEntry):
        return {name: node}
    columns = {f"{name}.{column.text}": value for column, value in node.entries}
    return {name: Scalar(node.label, node.place), **columns}


def _comes_along(field: Field, node: Node, party: Collection[str], program: Program) -> bool:
    """Where they stood, or how they began some other fight, does not."""
    if field.section == "state":
        return field in program.lasting_state or field in program.state_given_afresh
    return not field.names_someone or fold(str(as_written(node))) in map(fold, party)


def tactics_brought(
    party: Sequence[Member],
    side: str | None,
    later: CheckedEncounter,
    can_follow: Callable[[GivenTactic], bool],
) -> list[GivenTactic]:
    """Those that each followed at home, unless this is their home.

    What was their side's comes only if they take over a whole `side`. It wins over what the file
    gives their stand-ins, and gives way to what is given beside the file.
    """
    told = [
        given
        for given in later.tactics
        if given.who in (side, EVERYONE) and given.written.place.source.is_argument
    ]

    def overrules(new: GivenTactic, old: GivenTactic) -> bool:
        decided = {part.name for part in new.tactic.parts}
        return new.breadth >= old.breadth and any(part.name in decided for part in old.tactic.parts)

    own: list[GivenTactic] = []
    shared: dict[str, list[GivenTactic]] = {}
    for character, home in (member for member in party if member.home is not later):
        name = character.name
        followed = [*filter(can_follow, home.tactics_followed_by([home.character(typed(name))]))]
        own += (_given_to(name, Breadth.CHARACTER, each) for each in followed if not each.is_wide)
        wide = [each for each in followed if each.is_wide]
        shared[name] = [*wide, *(new for new in told if any(overrules(new, old) for old in wide))]
    if side is None:
        return own
    first, *others = shared.values()
    if all(tactics == first for tactics in others):
        return [*(_given_to(side, Breadth.SIDE, each) for each in first), *own]
    apart = (_given_to(name, Breadth.CHARACTER, each) for name in shared for each in shared[name])
    return [*apart, *own]


def _given_to(who: str, breadth: Breadth, given: GivenTactic) -> GivenTactic:
    return replace(given, who=who, breadth=breadth)
