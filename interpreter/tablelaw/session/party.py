"""A party going on from one fight into the next."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tablelaw.language.program.encounter import CheckedEncounter
from tablelaw.language.program.model import Program
from tablelaw.language.program.tactics import EVERYONE, Breadth
from tablelaw.language.program.wounds import wounds_in
from tablelaw.language.reading.nodes import Written, as_written, typed
from tablelaw.loading.load import Loaded
from tablelaw.loading.party import (
    comes_along,
    lists_any_of,
    require_the_same_game,
    side_for,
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
        listed = loaded.prepared.encounter.sides[self.side_in(loaded)]
        others = [character.name for character in listed if character.name not in self._everyone]
        return others if self._are_in(loaded) else []

    def _are_in(self, loaded: Loaded) -> bool:
        return lists_any_of(self._everyone, self.side_in(loaded), loaded.prepared.encounter)

    @cached_property
    def _everyone(self) -> dict[str, Traveller]:
        return {traveller.name: traveller for traveller in travellers(self.played, self.side)}

    def in_encounter(self, loaded: Loaded, name: str, absent: Collection[int]) -> SavedEncounter:
        """Whoever its file lists has the sheet that it gives. The rest bring their own."""
        encounter = loaded.prepared.encounter
        require_the_same_game(self.played.now.prepared.program, encounter)
        side = self.side_in(loaded)
        whole = SavedEncounter.of(encounter, name, ())
        listed = {str(sheet["name"]): sheet for sheet in whole.sides[side]}
        party = self._everyone
        lists_them = self._are_in(loaded)
        replaced = listed.keys() - self.companions_in(loaded)
        away = {*absent, *map(encounter.vocabulary.characters.index, replaced)}
        saved = SavedEncounter.of(encounter, name, away)
        homes = {
            member: encounter if lists_them and member in listed else self._home_of(party[member])
            for member in self.members
        }
        saved.tactics.update(_of(whole.tactics, side, EVERYONE))
        for who, tactics in _tactics_brought(
            homes, encounter, None if lists_them else side
        ).items():
            saved.tactics[who] = [*saved.tactics.get(who, []), *tactics]
        sheets = []
        for member, home in homes.items():
            is_listed = lists_them and member in listed
            source = whole if is_listed else self._as_saved(home)
            sheet = self._sheet(member, source, encounter.program, is_listed)
            if member in self.rested:
                sheet = _after_a_rest(sheet, encounter.program)
            saved = self._with_the_rest_of(party[member], source, saved, encounter.program)
            saved.homes[member] = name if is_listed else party[member].home
            sheets.append(sheet)
        groups = [(id(home), home.character(typed(member)).group) for member, home in homes.items()]
        return _with_sheets(saved, encounter.vocabulary.sides, side, sheets, groups)

    def _home_of(self, traveller: Traveller) -> CheckedEncounter:
        """Their own encounter if it could be read afresh, or else the fight that has ended."""
        home = self.homes.get(traveller.home)
        is_there = home and traveller.name in home.vocabulary.characters
        return home if home and is_there else self.played.now.prepared.encounter

    def _as_saved(self, home: CheckedEncounter) -> SavedEncounter:
        saved = SavedEncounter.of(home, "", ())
        if home is not self.played.now.prepared.encounter:
            return saved
        return replace(saved, other_traits=self.played.record.encounter.other_traits)

    def _sheet(self, name: str, source: SavedEncounter, program: Program, is_listed: bool) -> Sheet:
        def is_kept(key: str, held: Written) -> bool:
            field = key.partition(".")[0]
            if self._everyone[name].was_won_over and field in _shared_names(program):
                return False
            if is_listed and field in program.givable:
                has_stayed_behind = held in [*self._everyone] and held not in self.members
                return not (program.givable[field].names_someone and has_stayed_behind)
            return comes_along(field, held, self.members, program)

        sheet = {key: held for key, held in source.sheet_of(name).items() if is_kept(key, held)}
        state: Sheet = {}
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
        return {"name": name, **sheet, **{key: held for key, held in state.items() if held != ""}}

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

    def _with_the_rest_of(
        self, traveller: Traveller, source: SavedEncounter, saved: SavedEncounter, program: Program
    ) -> SavedEncounter:
        """What the rules do not play, and what the GM made up for them."""
        name = traveller.name
        unknown = {
            key: held
            for key, held in source.sheet_of(name).items()
            if key != "name" and key.partition(".")[0] not in program.givable
        }
        return replace(
            saved,
            other_traits=saved.other_traits | {name: source.other_traits.get(name, {}) | unknown},
            not_played=saved.not_played | {name: source.not_played.get(name, [])},
            made_up=saved.made_up | {name: [] if name in self.rested else [*traveller.made_up]},
        )


def _tactics_brought(
    homes: Mapping[str, CheckedEncounter], later: CheckedEncounter, side: str | None
) -> dict[str, list[Written]]:
    """Those that each followed at home, if these rules have them, by whom they now go to.

    What was their side's comes only if there is a `side`, and it has none that decides the same.
    """
    in_force = {rule.name for rule in later.program.house_rules}
    there = (given.tactic for given in later.tactics if given.who in (side, EVERYONE))
    decided = {part.name for tactic in there for part in tactic.parts}
    own: dict[str, list[Written]] = {name: [] for name in homes}
    shared: dict[str, list[Written]] = {name: [] for name in homes}
    for name, home in homes.items():
        has_same_rules = all(rule.name in in_force for rule in home.program.house_rules)
        for given in home.tactics_followed_by([home.character(typed(name))]):
            if not (has_same_rules or given.tactic.name in later.program.tactics.named):
                continue
            if given.breadth in (Breadth.GROUP, Breadth.CHARACTER):
                own[name].append(as_written(given.written))
            elif side and decided.isdisjoint(part.name for part in given.tactic.parts):
                shared[name].append(as_written(given.written))
    first, *others = shared.values()
    if side and all(tactics == first for tactics in others):
        brought = {side: first} | own
    else:
        brought = {name: shared[name] + own[name] for name in homes}
    return {who: tactics for who, tactics in brought.items() if tactics}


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


def _of(tactics: dict[str, Written], *names: str) -> dict[str, Written]:
    return {name: tactics[name] for name in names if name in tactics}


def _with_sheets(
    saved: SavedEncounter,
    sides: Collection[str],
    side: str,
    added: list[Sheet],
    their_groups: Sequence[Hashable],
) -> SavedEncounter:
    """They come first on their side."""
    old_groups = iter(saved.groups)
    sheets: dict[str, list[Sheet]] = {}
    groups: list[Hashable] = []
    for each in sides:
        newcomers = added if each == side else []
        if everyone := [*newcomers, *saved.sides.get(each, [])]:
            sheets[each] = everyone
            groups += their_groups if newcomers else ()
            groups += (next(old_groups) for _ in saved.sides.get(each, []))
    return replace(saved, sides=sheets, groups=tuple(groups.index(group) + 1 for group in groups))
