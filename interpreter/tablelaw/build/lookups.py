"""The declarations that hold only plain values: word lists, catalogues and tables."""

from tablelaw.build.fields import declare_field, type_shown_by
from tablelaw.faults import Faults, error
from tablelaw.formulas.tree import Constant, Table
from tablelaw.formulas.types import DECIMAL, WHOLE, Entry, Type
from tablelaw.names import Names, spoken
from tablelaw.program.fields import Field
from tablelaw.program.naming import new_name
from tablelaw.program.vocabulary import Catalogue, Vocabulary
from tablelaw.read.nodes import Mapping, Scalar, as_mapping, as_scalar
from tablelaw.read.scalars import number_in


def declare_vocabulary(declared: Mapping, faults: Faults) -> Vocabulary:
    vocabulary = Vocabulary()
    lists = declared.mapping("words")
    for name, _ in lists.entries:
        with faults.collecting():
            if not (words := lists.scalars(name.text)):
                raise error(name.place, "List its words, as in: [low, high]")
            vocabulary.add_list(new_name(name), [*map(new_name, words)])
    for name, node in declared.mapping("catalogues").entries:
        with faults.collecting():
            _declare_catalogue(name, as_mapping(node), vocabulary, faults)
    declared_count = len(lists.entries) + len(declared.mapping("catalogues").entries)
    if len(vocabulary.lists) + len(vocabulary.catalogues) < declared_count:
        faults.raise_if_any()  # Otherwise each use of the missing type would be a fault too.
    return vocabulary


def _declare_catalogue(
    name: Scalar, declared: Mapping, vocabulary: Vocabulary, faults: Faults
) -> None:
    catalogue = Catalogue(new_name(name), declared.text("about"), Names())
    for column, node in declared.mapping("fields").entries:
        field = declare_field(column, as_mapping(node), "fields", vocabulary)
        catalogue.fields[field.name] = field
    vocabulary.catalogues[catalogue.name] = catalogue
    for entry, node in declared.mapping("entries").entries:
        with faults.collecting():
            vocabulary.add_named_entry(catalogue, new_name(entry), as_mapping(node))


def declare_table(
    name: Scalar, declared: Mapping, vocabulary: Vocabulary, house_rules: tuple[str, ...]
) -> Table:
    written = declared.mapping("rows").entries
    if not written:
        raise error(name.place, "This table needs its rows, as in: rows: {0: 0, 3: 1}")
    keys, values = zip(*written, strict=True)
    key_type = WHOLE if number_in(keys[0]) is not None else _word_type(keys, vocabulary)
    if isinstance(values[0], Mapping):
        value_type = _row_type(name, [as_mapping(value) for value in values], vocabulary)
    else:
        value_type = _value_type(tuple(map(as_scalar, values)), vocabulary)
    rows = sorted(
        (
            int(vocabulary.read(key, key_type, "The name of a row")),
            vocabulary.read(value, value_type, f"A value of '{name.text}'"),
        )
        for key, value in written
    )
    if isinstance(value_type, Entry):
        _name_by_their_cells(vocabulary.catalogues[value_type.catalogue], vocabulary)
    about = declared.text("about")
    return Table(new_name(name), about, key_type, value_type, tuple(rows), house_rules)


def _row_type(table: Scalar, rows: list[Mapping], vocabulary: Vocabulary) -> Type:
    """A row of several columns is an entry of a catalogue that the table keeps to itself."""
    cells = Names[list[Scalar]]()
    for column, cell in (entry for row in rows for entry in row.entries):
        cells.setdefault(new_name(column), []).append(as_scalar(cell))
    catalogue = Catalogue(f"{new_name(table)} table", "", Names())
    for name, written in cells.items():
        of_type, place = _value_type(tuple(written), vocabulary), written[0].place
        blank = Constant(of_type, place, vocabulary.blank(of_type, place), "")
        catalogue.fields[name] = Field(name, of_type, "fields", place, blank, required=True)
    if catalogue.name in vocabulary.catalogues:
        raise error(
            table.place, f"This needs the name of the catalogue '{catalogue.name}'. Rename one."
        )
    vocabulary.catalogues[catalogue.name] = catalogue
    return Entry(catalogue.name)


def _name_by_their_cells(catalogue: Catalogue, vocabulary: Vocabulary) -> None:
    for number, row in enumerate(catalogue.rows):
        cells = (
            f"{spoken(it.name)} {vocabulary.text(row[it], it.type)}"
            for it in catalogue.fields.values()
        )
        catalogue.row_names[number] = f"({', '.join(cells)})"


def _word_type(words: tuple[Scalar, ...], vocabulary: Vocabulary) -> Type:
    return vocabulary.learn([new_name(word) for word in words])


def _value_type(values: tuple[Scalar, ...], vocabulary: Vocabulary) -> Type:
    first = type_shown_by(values[0], vocabulary)
    if first in (WHOLE, DECIMAL):
        has_decimals = any(type_shown_by(value, vocabulary) is DECIMAL for value in values)
        return DECIMAL if has_decimals else WHOLE
    if first is not None and all(type_shown_by(value, vocabulary) == first for value in values):
        return first
    return _word_type(values, vocabulary)
