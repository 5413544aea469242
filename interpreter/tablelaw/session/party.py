"""A party going on from one fight into the next."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

from tablelaw.faults import TablelawError
from tablelaw.language.program.encounter import CheckedEncounter
from tablelaw.language.program.model import Program
from tablelaw.language.program.tactics import GivenTactic
from tablelaw.language.program.wounds import wounds_in
from tablelaw.language.reading import nodes
from tablelaw.language.reading.nodes import Written, typed
from tablelaw.loading.load import Loaded, program_for
from tablelaw.loading.party import (
    Member,
    require_the_same_game,
    seated,
    side_for,
    tactics_brought,
    written_in,
)
from tablelaw.session.forms import FormField, holding
from tablelaw.session.playthrough import Playthrough
from tablelaw.session.record import SavedEncounter
from tablelaw.session.survivors import carried

Sheet = dict[str, Written]


@dataclass(frozen=True)
class Traveller:
    """One of the party, as the fight left them."""

    name: str
    fields: tuple[FormField, ...]
    """Their wounds, points and lasting conditions."""
    home: str
    """The encounter whose file gives their sheet. Empty for a latecomer or a turncoat."""
    made_up: tuple[str, ...]
    """The GM's own conditions that last until they are lifted."""
    was_won_over: bool = False
    """They began on another side, so they go on only if they are picked."""


def travellers(played: Playthrough, side: str) -> Iterator[Traveller]:
    now = played.now
    vocabulary = now.prepared.vocabulary
    saved = played.record.encounter
    program = now.prepared.program
    conditions = [each.goes_on for each in program.conditions.values() if not each.hidden]
    shown = [field for field in program.lasting_state if not field.hidden or field in conditions]
    began = {sheet["name"] for sheets in saved.sides.values() for sheet in sheets}
    number = vocabulary.sides.index(side)
    for who, character in enumerate(now.prepared.encounter.characters):
        name = character.name
        if number in (character.side, now.side_of(who)):
            fields = (holding(each, carried(now, each, who, number), vocabulary) for each in shown)
            is_their_own = name in began and character.side == number
            home = saved.homes.get(name, saved.name if is_their_own else "")
            made_up = (
                condition.name
                for condition in played.turns[-1].made_up
                if (condition.holder, condition.lasts) == (name, "until_lifted")
            )
            yield Traveller(name, tuple(fields), home, tuple(made_up), character.side != number)


@dataclass(frozen=True)
class Party:
    played: Playthrough
    side: str
    members: Collection[str]
    homes: Mapping[str, CheckedEncounter]
    """By name, those of their own encounters that could be read afresh."""
    rested: Collection[str]
    """They start as their sheets say, but with no wound and no lasting condition."""
    changes: Mapping[str, Mapping[str, str]]
    """By character, state that differs from what the fight left."""

    def side_in(self, loaded: Loaded) -> str:
        return side_for(self.side, loaded.prepared.encounter)

    def companions_in(self, loaded: Loaded) -> list[str]:
        """The others on their side. If the file lists none of the party, those are stand-ins."""
        listed = written_in(self._everyone, self.side_in(loaded), loaded.prepared.encounter)
        return [name for name in listed if name not in self._everyone]

    @cached_property
    def _everyone(self) -> dict[str, Traveller]:
        return {traveller.name: traveller for traveller in travellers(self.played, self.side)}

    def in_encounter(self, loaded: Loaded, name: str, absent: Collection[str]) -> SavedEncounter:
        """Whoever its file lists has the sheet that it gives. The rest bring their own."""
        written = loaded.prepared.encounter
        program = written.program
        side = self.side_in(loaded)
        require_the_same_game(self.played.now.prepared.program, written)
        own = written_in(self._everyone, side, written)
        as_saved = cache(_as_saved)
        homes = {
            each: written if each in own else as_saved(self._home_of(each)) for each in self.members
        }
        party = [Member(home.character(typed(each)), home) for each, home in homes.items()]
        staying = self._everyone.keys() - set(self.members)
        encounter = seated(party, side, written, staying)
        can_follow = partial(_can_follow, program=program)
        brought = tactics_brought(party, None if own else side, written, can_follow)
        encounter = replace(encounter, tactics=(*encounter.tactics, *brought))
        saved = SavedEncounter.of(encounter.without(set(absent) - set(self.members)), name)
        for position, member in enumerate(self.members):
            traveller = self._everyone[member]
            sheets = saved.sides[side]
            sheets[position] = self._as_they_are(traveller, sheets[position], program)
            saved.homes[member] = name if member in own else traveller.home
            saved.made_up[member] = [] if member in self.rested else [*traveller.made_up]
        return saved

    def _home_of(self, name: str) -> CheckedEncounter:
        """Their own encounter if it could be read afresh, or else the fight that has ended."""
        home = self.homes.get(self._everyone[name].home)
        is_there = home and name in home.vocabulary.characters
        return home if home and is_there else self.played.now.prepared.encounter

    def _as_they_are(self, traveller: Traveller, sheet: Sheet, program: Program) -> Sheet:
        name = traveller.name
        state: Sheet = dict.fromkeys(_shared_names(program) if traveller.was_won_over else (), "")
        if name not in self.rested:
            state.update(self._lasting(name, program))
            for key, new in self.changes.get(name, {}).items():
                state[key] = new
                condition = program.conditions.get(key)
                if condition and condition.goes_on and _is_held(state.get(condition.goes_on.name)):
                    state[condition.goes_on.name] = new
            if after_a_fight := program.fight.after_a_fight:
                state[after_a_fight.name] = "yes"
        state |= self._shared_state(program)
        sheet = {key: held for key, held in sheet.items() if key.partition(".")[0] not in state}
        sheet |= {key: held for key, held in state.items() if held != ""}
        return _after_a_rest(sheet, program) if name in self.rested else sheet

    def _lasting(self, name: str, program: Program) -> Iterator[tuple[str, Written]]:
        now = self.played.now
        vocabulary = now.prepared.vocabulary
        who = vocabulary.characters.index(name)
        side = vocabulary.sides.index(self.side)
        known = {field.name for field in program.lasting_state}
        for field in (each for each in now.prepared.program.lasting_state if each.name in known):
            yield field.name, vocabulary.written(carried(now, field, who, side), field.type)

    def _shared_state(self, program: Program) -> Sheet:
        """It can be changed on any one of them, and starts afresh only if they have all rested."""
        tired = [member for member in self.members if member not in self.rested]
        if not tired:
            return {}
        shared = _shared_names(program)
        left = {name: held for name, held in self._lasting(tired[0], program) if name in shared}
        changes = (change for member in tired for change in self.changes.get(member, {}).items())
        return left | {name: new for name, new in changes if new != left.get(name, new)}


def _as_saved(home: CheckedEncounter) -> CheckedEncounter:
    """Then each sheet also holds the GM's corrections, and what was given for the whole side."""
    return SavedEncounter.of(home).checked()


def _can_follow(given: GivenTactic, program: Program) -> bool:
    """One that was written out may need a house rule that is no longer in force."""
    if not isinstance(given.written, nodes.Mapping):
        return program.tactics.has(given)
    with suppress(TablelawError):
        return bool(program_for(program.ruleset, program.house_rules, (given.written,)))
    return False


def _after_a_rest(sheet: Sheet, program: Program) -> Sheet:
    """A survivor's sheet holds the wounds and conditions of some earlier fight."""
    conditions = (each.goes_on or each.state for each in program.conditions.values())
    lasting = (field for field in conditions if field in program.lasting_state)
    gone = {field.name for field in (*wounds_in(program), *lasting)}
    return {key: held for key, held in sheet.items() if key not in gone}


def _shared_names(program: Program) -> set[str]:
    return {field.name for field in program.fields_in("state") if field.is_shared}


def _is_held(condition: object) -> bool:
    return condition not in (None, "no", "0")
