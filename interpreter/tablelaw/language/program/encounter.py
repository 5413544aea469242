"""Who fights, and the settings and facts that they fight under."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from tablelaw.faults import Fault, Place, error
from tablelaw.immutable import immutable
from tablelaw.language.formulas.tree import Value
from tablelaw.language.formulas.types import CHARACTER, NOBODY, WordList
from tablelaw.language.program.fields import Field
from tablelaw.language.program.model import Program
from tablelaw.language.program.steps import Routine
from tablelaw.language.program.tactics import EVERYONE, Breadth, GivenTactic
from tablelaw.language.program.vocabulary import EMPTY_LIST, Vocabulary
from tablelaw.language.reading.nodes import Mapping, Node, Scalar
from tablelaw.language.reading.scalars import as_a_name, listed_words, words_as_typed
from tablelaw.names import Names, first_few, fold

_MOST_NAMED = 12


@immutable
class LabelledEntry(Mapping):
    """The columns of a character's own catalogue entry, with what their sheet calls it."""

    label: str


@dataclass(frozen=True)
class Character:
    name: str
    side: int
    sheet: Mapping
    """What was given, under the fields' own names, in a form that needs no other file."""
    place: Place
    group: int
    """Shared by all that one `count` made: the place in the list, from 1, of the first of them."""
    given: dict[Field, Value] = field(default_factory=dict)
    others: dict[str, Node] = field(default_factory=dict)
    """What was given under names that no rule in force knows, such as a column of notes."""
    not_played: tuple[str, ...] = ()
    """The attacks and abilities in their file that were not read."""

    def left_out(self, program: Program) -> list[str]:
        """With the words on their lists that no rule knows."""
        unknown = (word for given in self.given for word in self.unknown_words(given, program))
        return list(dict.fromkeys([*self.not_played, *unknown]))

    def unknown_words(self, of: Field, program: Program) -> list[str]:
        node = self.sheet.get(of.name)
        if not (isinstance(of.type, WordList) and node) or isinstance(node, Mapping):
            return []
        known = program.vocabulary.catalogues[of.type.catalogue].word_called
        unknown = (word for word in words_as_typed(node) if not known(as_a_name(word).text))
        return [word.text for word in unknown if fold(word.text) != "none"]

    def fields_stood_in_for(self, program: Program) -> Names[str]:
        """Each is of no use beside a list of theirs, whose entries have a column of its name."""
        lending = {field.type for field in program.fields_in("state") if field.stands_in}
        return Names(
            (column, given.name)
            for given, value in self.given.items()
            if given.type in lending and value != EMPTY_LIST
            if (catalogue := program.vocabulary.list_catalogue(given.type))
            for column in catalogue.fields
        )

    def own_words(self, of: Field, value: Value, vocabulary: Vocabulary) -> str:
        """As typed, where the value drops it: an entry's label, or a list with unknown words."""
        given = self.sheet.get(of.name) if self.given.get(of) == value else None
        if isinstance(given, LabelledEntry):
            return given.label
        if given is None or isinstance(given, Mapping) or not isinstance(of.type, WordList):
            return ""
        known = vocabulary.catalogues[of.type.catalogue].word_called
        if all(known(word.text) for word in listed_words(given)):
            return ""
        return ", ".join(each.text.strip() for each in self.sheet.scalars(of.name))


@immutable
class CheckedEncounter:
    program: Program
    vocabulary: Vocabulary
    characters: tuple[Character, ...]
    facts: dict[Field, Value]
    """Every setting and scene fact."""
    options: dict[Field, Value] = field(default_factory=dict)
    """Options that are set whenever their action is taken."""
    warnings: tuple[Fault, ...] = ()
    tactics: tuple[GivenTactic, ...] = ()
    then: tuple["CheckedEncounter", ...] = ()
    """Those that its first side goes on into, as their own files have them."""
    called: str = ""
    """Its name, if it is one of several in a row."""

    @property
    def sides(self) -> dict[str, tuple[Character, ...]]:
        """Each side, with those who came into the fight on it."""
        return {
            side: tuple(character for character in self.characters if character.side == index)
            for index, side in enumerate(self.vocabulary.sides)
        }

    @property
    def names_by_side(self) -> dict[str, tuple[str, ...]]:
        return {side: tuple(each.name for each in members) for side, members in self.sides.items()}

    @property
    def party(self) -> tuple[Character, ...]:
        """The first side, which goes on through an evening."""
        return self.sides[self.vocabulary.sides[0]]

    def options_for(self, action: Routine, chosen: Mapping | None = None) -> dict[Field, Value]:
        if not self.options and not chosen:
            return {}
        known = Names((option.name, option) for option in action.options)
        given = {
            option: self.options[option] for option in action.options if option in self.options
        }
        return given | (self.vocabulary.read_fields(chosen, known, "option") if chosen else {})

    def tactics_of(self, character: Character) -> dict[Field, GivenTactic]:
        """For each part, the narrowest that reaches them, and of those the last given."""
        stem = stem_and_number(character.name)[0]
        side = self.vocabulary.sides[character.side]
        # A sweep of counts can make a group of a lone character, who keeps their tactics.
        own = (
            (character.name, stem) if stem not in self.vocabulary.characters else (character.name,)
        )
        called = {Breadth.SIDE: (side,), Breadth.GROUP: (stem,), Breadth.CHARACTER: own}
        reaching = [
            tactic
            for tactic in self.tactics
            if tactic.who in called.get(tactic.breadth, (tactic.who,))
        ]
        return {
            part: given
            for given in sorted(reaching, key=lambda tactic: tactic.breadth)
            for part in given.tactic.parts
        }

    def tactics_given_to(self, characters: Sequence[Character]) -> tuple[GivenTactic, ...]:
        """By name, group or side, or to everyone, whether or not another has replaced them."""
        names = {EVERYONE}
        for each in characters:
            names |= {each.name, stem_and_number(each.name)[0], self.vocabulary.sides[each.side]}
        return tuple(given for given in self.tactics if given.who in names)

    def tactics_followed_by(self, characters: Iterable[Character]) -> list[GivenTactic]:
        """The widest first, so that they come to the same if they are given again in this order."""
        followed = {given for each in characters for given in self.tactics_of(each).values()}
        in_order = sorted(self.tactics, key=lambda given: given.breadth)
        return [given for given in in_order if given in followed]

    def tactics_in_force(self) -> dict[str, tuple[str, ...]]:
        """Whoever was given any, and those of them that no other has wholly replaced."""
        found: dict[str, tuple[str, ...]] = {}
        for given in self.tactics_followed_by(self.characters):
            found[given.who] = (*found.get(given.who, ()), given.tactic.name)
        return found

    @property
    def not_played(self) -> str:
        """A sentence that names what the characters' files hold and the rules leave out, if any."""
        owners: dict[tuple[str, ...], dict[str, None]] = {}
        for character in self.characters:
            if left_out := character.left_out(self.program):
                owners.setdefault(tuple(left_out), {})[stem_and_number(character.name)[0]] = None
        each = [
            f"{first_few([*who], _MOST_NAMED)}: {first_few(what, _MOST_NAMED)}"
            for what, who in owners.items()
        ]
        if len(each) > _MOST_NAMED:
            each[_MOST_NAMED:] = [f"and more for {len(each) - _MOST_NAMED} others"]
        return f"Not played, though their files have it. {'. '.join(each)}." if each else ""

    def giving(self, who: int, values: dict[Field, Value]) -> "CheckedEncounter":
        """The same, with these on one character's sheet."""
        characters = list(self.characters)
        characters[who] = replace(characters[who], given=characters[who].given | values)
        return replace(self, characters=tuple(characters))

    def recast(
        self, characters: Sequence[Character], new_place: Callable[[Field, int], int]
    ) -> "CheckedEncounter":
        """With these in place of its own. A value that names someone goes on naming them."""

        def moved(values: dict[Field, Value]) -> dict[Field, Value]:
            return values | {
                field: new_place(field, int(value))
                for field, value in values.items()
                if field.type is CHARACTER and value != NOBODY
            }

        names = [character.name for character in characters]
        return replace(
            self,
            vocabulary=self.vocabulary.peopled(self.vocabulary.sides, names),
            characters=tuple(replace(each, given=moved(each.given)) for each in characters),
            facts=moved(self.facts),
            options=moved(self.options),
        )

    def with_only(self, characters: Sequence[Character]) -> "CheckedEncounter":
        """Whoever is not among them is now nobody, and what was given for them goes too."""
        places = {character.name: who for who, character in enumerate(characters)}
        old_names = self.vocabulary.characters
        kept = self.recast(characters, lambda _, who: places.get(old_names[who], NOBODY))
        return replace(kept, tactics=self.tactics_given_to(characters))

    def without(self, names: Collection[str]) -> "CheckedEncounter":
        return self.with_only([each for each in self.characters if each.name not in names])

    def character(self, name: Scalar) -> Character:
        return self.characters[self.index_of(name)]

    def index_of(self, name: Scalar) -> int:
        index = int(self.vocabulary.read(name, CHARACTER, "A character"))
        if index < 0:
            raise error(name.place, "Name one of the characters.")
        return index


def why_ignored(field_name: str, list_name: str) -> str:
    return f"Each entry under '{list_name}' has its own '{field_name}', so this is ignored."


def stem_and_number(name: str) -> tuple[str, int]:
    """The number is 0 for a name that a `count` could not have made."""
    stem, _, number = name.rpartition(" ")
    return (stem, int(number)) if stem and number.isdecimal() else (name, 0)
