"""The things that a value can name, and the way from text to a value and back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from itertools import groupby
from typing import TypeAlias

from tablelaw import limits
from tablelaw.faults import Faults, Place, error
from tablelaw.language.formulas.tree import Constant, Value, is_constant
from tablelaw.language.formulas.types import (
    CHARACTER,
    DECIMAL,
    NOBODY,
    SIDE,
    WHOLE,
    YES_NO,
    Entry,
    Type,
    WordList,
    Words,
)
from tablelaw.language.program.fields import Field
from tablelaw.language.program.naming import look_up, short_text
from tablelaw.language.reading import scalars
from tablelaw.language.reading.nodes import (
    Mapping,
    Node,
    Scalar,
    Written,
    as_mapping,
    as_scalar,
    is_blank,
    items_in,
    typed,
)
from tablelaw.language.reading.scalars import listed_words
from tablelaw.limits import Allowance
from tablelaw.names import Names, fold, listed, nearest, spoken, suggestion

Plain: TypeAlias = int | bool | float | str | None
"""A value as JSON holds it."""

EMPTY_LIST = 0
"""The row with which every list of a catalogue's entries ends."""
NEXT = "next"
"""The column that leads from an entry of a list to the one after it."""
_NO_WORDS = "none"
_SLIP_IN_A_LIST = 0.88
_TOO_MANY_CELLS = (
    f"With every column of every entry, the catalogues pass the limit of {limits.FILE_VALUES:,} "
    "values here. Use fewer columns or entries."
)


@dataclass(frozen=True)
class Catalogue:
    name: str
    about: str
    fields: Names[Field]
    named: Names[int] = field(default_factory=Names)
    rows: list[dict[Field, Value]] = field(default_factory=list)
    """The named entries, and after them any that were written out in place."""
    row_names: dict[int, str] = field(default_factory=dict)
    written_out: dict[tuple[Value | str, ...], int] = field(default_factory=dict)
    """The rows with no name, by their label and columns."""
    labels: dict[int, str] = field(default_factory=dict)
    """What a sheet calls an entry of its list."""
    is_for_lists: bool = False
    titled: Names[Field | None] = field(default_factory=Names)
    """For a list of words: those that pages show by a title, which people may then type."""

    def add_title(self, word: str, title: str) -> None:
        """One that two words share means neither."""
        name = scalars.as_a_name(typed(title)).text
        if fold(name) != _NO_WORDS:
            self.titled[name] = None if name in self.titled else self.fields[word]

    def word_called(self, name: str) -> Field | None:
        return self.fields.get(name) or self.titled.get(name)

    @property
    def columns(self) -> list[Field]:
        """Those that people give."""
        link = self.fields[NEXT] if self.is_for_lists else None
        return [column for column in self.fields.values() if column is not link]

    def listed_from(self, row: int) -> Iterator[int]:
        while row != EMPTY_LIST:
            yield row
            row = int(self.rows[row][self.fields[NEXT]])

    def copy(self) -> "Catalogue":
        return replace(
            self, rows=[*self.rows], written_out=dict(self.written_out), labels=dict(self.labels)
        )


@dataclass(frozen=True)
class Vocabulary:
    words: Names[int] = field(default_factory=Names)
    lists: Names[Words] = field(default_factory=Names)
    catalogues: Names[Catalogue] = field(default_factory=Names)
    sides: tuple[str, ...] = ()
    characters: tuple[str, ...] = ()
    holders: Names[list[Type]] = field(default_factory=Names)
    """The declared lists and catalogues that each word or entry is in."""
    warnings: Faults = field(default_factory=Faults)
    """About what has been read."""
    _spellings: list[str] = field(default_factory=list)
    _cells: Allowance = field(
        default_factory=lambda: Allowance(limits.FILE_VALUES, _TOO_MANY_CELLS)
    )

    def learn(self, words: Sequence[str]) -> Words:
        for word in words:
            if word not in self.words:
                self.words[word] = len(self._spellings)
                self._spellings.append(word)
        return Words(tuple(dict.fromkeys(map(self.words.spelling, words))))

    def add_list(self, name: str, words: Sequence[str]) -> None:
        self.lists[name] = self.learn(words)
        for word in self.lists[name].words:
            self.holders.setdefault(word, []).append(self.lists[name])

    def add_word_list(self, name: str, words: Sequence[str], place: Place) -> WordList:
        """The type of a field that holds any of these words."""
        no = Constant(YES_NO, place, False, "no")
        columns = (Field(word, YES_NO, "fields", place, no) for word in self.learn(words).words)
        catalogue = Catalogue(
            f"{name}.list", "", Names((column.name, column) for column in columns)
        )
        self.catalogues[catalogue.name] = catalogue
        self.add_entry(catalogue, Mapping((), place))
        return WordList(catalogue.name)

    def add_named_entry(self, catalogue: Catalogue, name: str, columns: Mapping) -> None:
        self.holders.setdefault(name, []).append(Entry(catalogue.name))
        catalogue.named[name] = 0  # Its name is known even if its columns have a fault.
        catalogue.rows.append(self._row(catalogue, columns))
        catalogue.named[name] = row = len(catalogue.rows) - 1
        catalogue.row_names[row] = name

    def peopled(self, sides: Sequence[str], characters: Sequence[str]) -> "Vocabulary":
        """A copy for one encounter, which may write out catalogue entries of its own."""
        own = Names((name, catalogue.copy()) for name, catalogue in self.catalogues.items())
        copy = replace(self, catalogues=own, warnings=Faults(), _cells=replace(self._cells))
        return replace(copy, sides=tuple(sides), characters=tuple(characters))

    def choices(self, of_type: Type) -> Sequence[str]:
        match of_type:
            case Words(words=words):
                return words
            case Entry(catalogue=name):
                return list(self.catalogues[name].named)
        return {SIDE: self.sides, CHARACTER: self.characters}.get(of_type, ())

    def code(self, name: str, of_type: Type) -> int | None:
        """The number that stands for a word, an entry, a side or a character."""
        if isinstance(of_type, Entry):
            return self.catalogues[of_type.catalogue].named.get(name)
        if isinstance(of_type, Words):
            is_listed = name in self.words and self.words.spelling(name) in of_type.as_set
            return self.words[name] if is_listed else None
        names = self.choices(of_type)
        if name in names:
            return names.index(name)
        alike = [index for index, other in enumerate(names) if fold(other) == fold(name)]
        if len(alike) == 1:
            return alike[0]
        return NOBODY if of_type in (CHARACTER, SIDE) and fold(name) == "nobody" else None

    def blank(self, of_type: Type, place: Place) -> Value:
        """What a field holds when it has no default."""
        if isinstance(of_type, Words):
            return self.words[of_type.words[0]]
        if isinstance(of_type, Entry) and not self.catalogues[of_type.catalogue].rows:
            return self.add_entry(self.catalogues[of_type.catalogue], Mapping((), place))
        return NOBODY if of_type in (CHARACTER, SIDE) else False if of_type is YES_NO else 0

    def read(self, node: Node, of_type: Type, what: str) -> Value:
        if (catalogue := self.list_catalogue(of_type)) and not isinstance(node, Scalar):
            return self._read_entries(node, catalogue)
        if isinstance(of_type, Entry) and isinstance(node, Mapping):
            return self.add_entry(self.catalogues[of_type.catalogue], node)
        if isinstance(of_type, WordList):
            return self._read_list(node, self.catalogues[of_type.catalogue], what)
        scalar = as_scalar(node)
        if of_type is WHOLE:
            return scalars.whole_number(scalar, what)
        if of_type is DECIMAL:
            return scalars.decimal(scalar, what)
        if of_type is YES_NO:
            return scalars.yes_no(scalar, what)
        for name in (scalar.text.strip(), scalars.bare(scalar)):
            if (code := self.code(name, of_type)) is not None:
                return code
        advice = suggestion(scalar.text, self.choices(of_type))
        if of_type in (CHARACTER, SIDE) and not advice:
            advice = " Only an encounter knows who fights, so give it there."
        raise error(scalar.place, f"{what} cannot be '{scalar.text[:60]}'.{advice}")

    def list_catalogue(self, of_type: Type) -> Catalogue | None:
        """The catalogue, if a value of this type is a list of its entries."""
        catalogue = self.catalogues[of_type.catalogue] if isinstance(of_type, Entry) else None
        return catalogue if catalogue and catalogue.is_for_lists else None

    def _read_entries(self, node: Node, catalogue: Catalogue) -> int:
        """Besides its columns each can have a `name`, and `times` to stand there more than once."""
        listed: list[tuple[str, dict[Field, Value]]] = []
        for item in map(as_mapping, items_in(node)):
            written = item.optional("times")
            times = scalars.whole_number(written, "'times'") if written else 1
            if not 0 <= times <= limits.LISTED_ENTRIES - len(listed):
                message = (
                    f"A list holds from 0 to {limits.LISTED_ENTRIES} entries, with their 'times'."
                )
                raise error((written or item).place, message)
            row = self._row(catalogue, item.where(lambda key: key.text not in ("name", "times")))
            listed += [(short_text(item.optional("name")), row)] * times
        first = EMPTY_LIST
        for label, row in reversed(listed):
            first = _row_number(catalogue, row | {catalogue.fields[NEXT]: first}, label)
        return first

    def _read_list(self, node: Node, known: Catalogue, what: str) -> int:
        """A real sheet lists much that no rule asks about, so only a likely slip is refused."""
        held = []
        idle = []
        for word in listed_words(node):
            if column := known.word_called(word.text):
                held.append((replace(word, text=column.name), Scalar("yes", word.place)))
            elif meant := nearest(word.text, known.fields, _SLIP_IN_A_LIST):
                raise error(
                    word.place, f"{what} cannot hold '{word.text[:60]}'. Did you mean '{meant}'?"
                )
            elif fold(word.text) != _NO_WORDS:
                idle.append(f"'{word.text[:60]}'")
        if idle:
            self.warnings.warn(
                node.place, f"No rule in force knows {listed(idle[:12], 'or')} in {what}."
            )
        return self.add_entry(known, Mapping(tuple(held), node.place))

    def read_field(self, node: Node, into: Field) -> Value:
        value = self.read(node, into.type, f"'{into.name}'")
        require_in_range(value, into, node.place)
        return value

    def read_fields(self, given: Mapping, known: Names[Field], kind: str) -> dict[Field, Value]:
        """`name: value` lines. An empty value leaves its field to the default."""
        faults = Faults()
        values = {}
        for name, node in given.entries:
            with faults.collecting():
                into = look_up(name, known, kind)
                if not is_blank(node):
                    values[into] = self.read_field(node, into)
        faults.raise_if_any()
        return values

    def add_entry(self, catalogue: Catalogue, columns: Mapping) -> int:
        """Those written out with equal columns are one entry. A named one is always its own."""
        return _row_number(catalogue, self._row(catalogue, columns), "")

    def _row(self, catalogue: Catalogue, columns: Mapping) -> dict[Field, Value]:
        self._cells.spend(len(catalogue.fields), columns.place)
        given = self.read_fields(columns, catalogue.fields, f"{catalogue.name} field")
        require_fields(given, catalogue.fields, columns, f"This {catalogue.name}")
        for column in catalogue.fields.values():
            assert isinstance(column.default, Constant)
            given.setdefault(column, column.default.value)
        return given

    def plain(self, value: Value, of_type: Type) -> Plain:
        match of_type:
            case Words():
                return self._spellings[int(value)]
            case WordList(catalogue=name):
                row = self.catalogues[name].rows[int(value)]
                return (
                    ", ".join(
                        piece.name for piece in self.catalogues[name].fields.values() if row[piece]
                    )
                    or _NO_WORDS
                )
            case Entry(catalogue=name):
                catalogue = self.catalogues[name]
                if catalogue.is_for_lists and value == EMPTY_LIST:
                    return ""
                label = catalogue.labels.get(int(value)) or f"own {name}"
                return catalogue.row_names.get(int(value), label)
        if of_type is YES_NO:
            return bool(value)
        if of_type in (WHOLE, DECIMAL):
            return int(value) if value % 1 == 0 else float(value)
        return None if value == NOBODY else self.choices(of_type)[int(value)]

    def entries_in_words(self, first: Value, catalogue: Catalogue) -> str:
        """A list, with each entry's columns, but for those left at a blank or hidden default."""

        def says_anything(column: Field, value: Value) -> bool:
            is_blank = value == 0 and column.type in (WHOLE, DECIMAL, YES_NO)
            return value != column.usual or not (is_blank or column.hidden)

        def in_words(row: int) -> str:
            held = catalogue.rows[row]
            said = (
                f"{spoken(column.name)} {self.text(held[column], column.type)}"
                for column in catalogue.columns
                if says_anything(column, held[column])
            )
            return f"{catalogue.labels.get(row, '')} ({', '.join(said)})".strip()

        alike = groupby(map(in_words, catalogue.listed_from(int(first))))
        counted = ((entry, len(list(run))) for entry, run in alike)
        return "; ".join(entry if times == 1 else f"{times} × {entry}" for entry, times in counted)

    def text(self, value: Value, of_type: Type) -> str:
        return plain_text(self.plain(value, of_type))

    def written(self, value: Value, of_type: Type) -> Written:
        """What reads back as just this value. An entry that has no name is written out."""
        if catalogue := self.list_catalogue(of_type):
            entries = [self._listed(row, catalogue) for row in catalogue.listed_from(int(value))]
            return entries or catalogue.row_names[EMPTY_LIST]
        if isinstance(of_type, Entry) and not isinstance(of_type, WordList):
            catalogue = self.catalogues[of_type.catalogue]
            if value not in catalogue.row_names:
                columns = catalogue.rows[int(value)].items()
                return {column.name: self.written(held, column.type) for column, held in columns}
        if isinstance(value, Fraction):
            return f"{Decimal(value.numerator) / value.denominator:f}"
        return self.text(value, of_type)

    def _listed(self, row: int, catalogue: Catalogue) -> Written:
        held = catalogue.rows[row]
        written = {
            column.name: self.written(held[column], column.type)
            for column in catalogue.columns
            if not is_constant(column.default, held[column])
        }
        return {"name": catalogue.labels.get(row, ""), **written}


def _row_number(catalogue: Catalogue, row: dict[Field, Value], label: str) -> int:
    key = (label, *(row[column] for column in catalogue.fields.values()))
    if key not in catalogue.written_out:
        catalogue.written_out[key] = len(catalogue.rows)
        catalogue.labels[len(catalogue.rows)] = label
        catalogue.rows.append(row)
    return catalogue.written_out[key]


def plain_text(value: Plain) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.6g}"
    return "nobody" if value is None else str(value)


def require_in_range(value: Value, of: Field, place: Place) -> None:
    if of.minimum is not None and value < of.minimum:
        raise error(place, f"'{of.name}' must be at least {float(of.minimum):.15g}.")
    if of.maximum is not None and value > of.maximum:
        raise error(place, f"'{of.name}' can be at most {float(of.maximum):.15g}.")


def require_fields(given: dict[Field, Value], known: Names[Field], where: Node, who: str) -> None:
    for wanted in known.values():
        if wanted.required and wanted not in given:
            raise error(where.place, f"{who} needs a value for '{wanted.name}'.")
