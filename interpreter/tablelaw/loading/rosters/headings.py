"""Which field a heading in a file, or a key of a written character, means."""

import re
from collections.abc import Collection
from functools import cache, cached_property, lru_cache

from tablelaw.faults import Faults, error
from tablelaw.language.formulas.types import Entry, WordList
from tablelaw.language.program.fields import Field
from tablelaw.language.program.model import DiceField, Program
from tablelaw.language.program.naming import look_up
from tablelaw.language.program.overwritten import overwritten_by_setup
from tablelaw.language.reading.nodes import Mapping, Scalar, as_scalar
from tablelaw.loading.rosters.notation import without_remarks
from tablelaw.loading.rosters.records import Match, Meaning
from tablelaw.names import Names, fold, nearest, surely_meant

UNUSED_COLUMN = "unused column "
"""A file of survivors puts this before a heading that is to stay ignored."""
PRINTED = "printed"
"""Before the name of a formula, it makes a heading give that formula's value."""
_IN_ANY_GAME = {
    **dict.fromkeys(("character", "character name"), "name"),
    **dict.fromkeys(("quantity", "qty", "how many"), "count"),
}
_PERHAPS_COUNT = ("number", "amount", "copies", "times", "total")
_PUNCTUATION = re.compile(r"[.,:;*?/()\[\]]")
_BETWEEN_WORDS = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_LONGEST_HEADING = 200


class Headings:
    """Besides a field, one can mean `name`, `count`, a dice field, or a column of a catalogue
    entry that is written out, such as `weapon.damage`."""

    def __init__(self, program: Program) -> None:
        self.program = program
        fields = program.fields_in("sheet", "state")
        self.lists = Names(
            (field.name, catalogue)
            for field in fields
            if (catalogue := program.vocabulary.list_catalogue(field.type))
        )
        """The fields that hold a list of entries. No single cell can give one."""
        self.fields = Names((field.name, field) for field in fields if field.name not in self.lists)
        self.dice_fields = Names(
            entry
            for entry in program.sheet_names.dice_fields.items()
            if entry[0] not in self.fields
        )
        self.entry_columns = Names(
            (f"{field.name}.{column.name}", column)
            for field in self.fields.values()
            if isinstance(field.type, Entry) and not isinstance(field.type, WordList)
            for column in program.vocabulary.catalogues[field.type.catalogue].fields.values()
        )
        self.chosen = Names[Scalar]()
        """The headings that the encounter's `columns` give a meaning."""
        self.ignored = Names[Scalar]()
        self.meaning = cache(self._meaning)
        self.together = cache(self._together)

    @cached_property
    def overwritten(self) -> set[Field]:
        return overwritten_by_setup(self.program)

    @cached_property
    def _known(self) -> Names[Meaning]:
        own = Names((known, known) for known in ("name", "count", *self.fields))
        meanings = Names([*own.items(), *((field, field) for field in self.dice_fields)])
        others = [
            *_IN_ANY_GAME.items(),
            *((column.replace(".", " "), column) for column in self.entry_columns),
            *meanings.items(),
            *(
                (other, field)
                for other, field in self.program.sheet_names.others.items()
                if field in meanings or field in self.entry_columns
            ),
        ]
        others += ((f"{PRINTED} {name}", name) for name in self.program.printed)
        known = Names((other, Meaning(Match.OTHER_NAME, field)) for other, field in others)
        for name in own:
            # Giving a value that the set-up overwrites is of no use, so another name can win.
            if known[name].field == name or self.fields.get(name) not in self.overwritten:
                known[name] = Meaning(Match.OWN_NAME, name)
        return known

    def choose(self, columns: Mapping, idle: Collection[str], faults: Faults) -> None:
        """Comes before any heading is looked up. `idle` fields belong to rules not in force."""
        chosen = Names[Meaning]()
        for heading, node in columns.entries:
            with faults.collecting():
                field = as_scalar(node)
                if fold(field.text) in ("", "ignore", *idle) and field.text not in self.fields:
                    self.ignored[heading.text] = heading
                else:
                    chosen[heading.text] = Meaning(Match.CHOSEN, self._field_for(heading, field))
                    self.chosen[heading.text] = heading
        self._known.update(chosen)

    def is_ignored(self, heading: str) -> bool:
        is_marked = heading.startswith(UNUSED_COLUMN) and heading not in self.chosen
        return is_marked or heading in self.ignored

    def _field_for(self, heading: Scalar, field: Scalar) -> str:
        if meaning := self._meaning(field.text):
            return meaning.field
        if field.text in self.program.givable:
            return self.program.givable[field.text].name
        if heading.text in self.fields and not nearest(field.text, self._known):
            fixed = f"{field.text[:60]}: {heading.text}"
            raise error(
                heading.place, f"The file's heading comes first, then the field: '{fixed}'."
            )
        return look_up(field, self.fields, "field", ("name", "count", *self.dice_fields)).name

    def dice_of(self, name: str) -> DiceField | None:
        """The dice field that this is, or is a part of."""
        for each in self.dice_fields.values():
            if name in (each.name, *(field.name for field in each.parts)):
                return each
        return None

    def field_of(self, meaning: Meaning) -> Field | None:
        return self.program.givable.get(meaning.field) or self.entry_columns.get(meaning.field)

    def formula_called(self, heading: str) -> str | None:
        """One that a character could give a number for, though a column never does unasked."""
        plain = _PUNCTUATION.sub(" ", heading)
        for name in self.program.printed:
            title = self.program.for_players.of(self.program.formulas[name]).title
            if fold(plain) in (fold(name), fold(title or name)):
                return name
        return None

    def family(self, name: str) -> str:
        """The parts of a dice field stand or fall together."""
        dice_field = self.dice_of(name)
        return dice_field.name if dice_field else name

    def _together(self, outer: str, inner: str) -> Meaning | None:
        """What two headings mean as one, in either order: `Weapons` and `Speed`; `Wits` and `Epic`.

        Before a field, any one word of a title will do, as in `Epic Attributes` and `Wits`.
        """
        is_title = self.meaning(inner) and not self.meaning(outer)
        words = _BETWEEN_WORDS.split(outer[:_LONGEST_HEADING]) if is_title else ()
        for word in filter(None, (outer, outer.rstrip("sS"), *words)):
            for both in (f"{word} {inner}", f"{inner} {word}"):
                found = self._known.get(_PUNCTUATION.sub(" ", both))
                if found and found.field not in ("name", "count"):
                    return Meaning(Match.OTHER_NAME, found.field)
        return None

    def dice_named_after(self, heading: str) -> str | None:
        """The dice field that is also called so: `damage` for `Attack`, by `attack damage`."""
        for name in self.dice_fields:
            found = (self.together(spelling, name) for spelling in (heading, *heading.split("_")))
            if any(candidate and candidate.field == name for candidate in found):
                return name
        return None

    def misspelt(self, heading: str) -> Meaning | None:
        """What the heading would mean but for a slip of the hand."""
        letters = sorted(fold(heading))
        if len(letters) <= 3:  # An abbreviation is a slip away from too much.
            return None
        alike = [
            name
            for name in self._known
            if abs(len(fold(name)) - len(letters)) <= 2 and len(fold(name)) > 3
            if not name.startswith(f"{PRINTED} ")
        ]
        jumbled = (name for name in alike if sorted(fold(name)) == letters)
        found = surely_meant(heading, alike) or next(jumbled, None)
        # 'Damage 2' is not 'Damage' mistyped.
        return self._known[found] if found and not heading[-1].isdigit() else None

    def suggested(self, key: str) -> str | None:
        """For a key of a written character that means nothing."""
        if fold(key) in _PERHAPS_COUNT:
            return "count"
        meant = self.misspelt(key)
        return meant.field if meant and meant.match is Match.OTHER_NAME else None

    def _meaning(self, heading: str) -> Meaning | None:
        if len(heading) > _LONGEST_HEADING or self.is_ignored(heading):
            return None
        if heading in self._known:
            return self._known[heading]
        plain, remarks = without_remarks(heading)
        spellings = (
            _PUNCTUATION.sub(" ", spelling) for spelling in (heading, " ".join([*remarks, plain]))
        )
        if found := next(
            (self._known[spelling] for spelling in spellings if spelling in self._known), None
        ):
            return Meaning(Match.OTHER_NAME, found.field)
        if not (found := self._known.get(_PUNCTUATION.sub(" ", plain))):
            return None
        # 'Armor (AC)' and 'Wits (1-5)' leave no doubt, as 'Armor (touch)' does.
        is_sure = all(
            not any(map(str.isalpha, remark))
            or self._known.get(remark, (None, ""))[1] == found.field
            for remark in remarks
        )
        return Meaning(Match.OTHER_NAME if is_sure else Match.WITHOUT_ITS_REMARK, found.field)


@lru_cache(maxsize=8)
def usual_headings(program: Program) -> Headings:
    """With no `columns` chosen. A sweep asks for them at each value."""
    return Headings(program)


def column_for(name: str, program: Program) -> str:
    """The heading under which a roster gives this field or printed number."""
    return f"{PRINTED} {name}" if name in program.printed else name
