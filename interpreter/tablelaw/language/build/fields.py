"""The declarations that hold plain values: fields, word lists, catalogues and tables."""

from collections.abc import Callable
from itertools import chain
from typing import TypeAlias, get_args

from tablelaw.faults import Faults, error
from tablelaw.language.formulas.tree import Constant, Formula, Table, Value
from tablelaw.language.formulas.types import (
    CHARACTER,
    DECIMAL,
    SIDE,
    WHOLE,
    YES_NO,
    Basic,
    Entry,
    Type,
    WordList,
    Words,
    fits,
)
from tablelaw.language.program.fields import STATE_SECTIONS, Field, Merge, Resets
from tablelaw.language.program.naming import look_up, new_name, one_of
from tablelaw.language.program.vocabulary import (
    EMPTY_LIST,
    NEXT,
    Catalogue,
    Vocabulary,
    require_in_range,
)
from tablelaw.language.reading import scalars
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, as_mapping, as_scalar
from tablelaw.language.reading.scalars import number_in
from tablelaw.names import Names, spoken

CheckFormula: TypeAlias = Callable[[Scalar, Type | None], Formula]

IS_A_TRAIT = "is a trait"
"""A key of the merged rules alone, on state that was a field of the sheet."""

_BASIC_TYPES: dict[str, Type] = {
    "number": WHOLE,
    "decimal": DECIMAL,
    "yes_no": YES_NO,
    "character": CHARACTER,
    "side": SIDE,
}
_NEVER_CHANGE = ("settings", "scene", "sheet", "fields", "inputs")


def declare_field(
    name: Scalar,
    declared: Mapping,
    section: str,
    vocabulary: Vocabulary,
    check_formula: CheckFormula | None = None,
) -> Field:
    """`check_formula` is given where the default may be a formula."""
    written = declared.get("default")
    field_type = _declared_type(name, declared, vocabulary) or type_shown_by(written, vocabulary)
    if isinstance(written, Scalar) and not _is_plain(written, field_type, vocabulary):
        if check_formula:
            default = check_formula(written, field_type)
            field_type = field_type or widened(default.type, vocabulary)
            return _field(name, declared, section, field_type, default, vocabulary)
        if field_type is None:
            raise error(
                written.place,
                f"'{written.text[:60]}' is not a number in digits, yes or no, or a word of just "
                "one list. For a word, list them all: {one_of: [low, high], default: low}",
            )
    field_type = field_type or WHOLE
    if written is None:
        value = vocabulary.blank(field_type, name.place)
    else:
        value = vocabulary.read(written, field_type, f"The default of '{name.text}'")
    place = (written or name).place
    default = Constant(field_type, place, value, vocabulary.text(value, field_type))
    field = _field(name, declared, section, field_type, default, vocabulary)
    if written:
        require_in_range(value, field, written.place)
    return field


def type_shown_by(node: Node | None, vocabulary: Vocabulary) -> Type | None:
    if not isinstance(node, Scalar):
        return None
    if (number := scalars.number_in(node)) is not None:
        return WHOLE if number.denominator == 1 else DECIMAL
    if scalars.yes_no_in(node) is not None:
        return YES_NO
    holding = vocabulary.holders.get(scalars.bare(node), [])
    return holding[0] if len(holding) == 1 else None


def _declared_type(field: Scalar, declared: Mapping, vocabulary: Vocabulary) -> Type | None:
    if words := declared.scalars("list_of"):
        return vocabulary.add_word_list(new_name(field), [*map(new_name, words)], field.place)
    if words := declared.scalars("one_of"):
        return vocabulary.learn([new_name(word) for word in words])
    if name := declared.optional("type"):
        if (word := scalars.bare(name)) in vocabulary.catalogues:
            return Entry(vocabulary.catalogues.spelling(word))
        if word in vocabulary.lists:
            return vocabulary.lists[word]
        declared_types = chain(vocabulary.lists, vocabulary.catalogues)
        return look_up(name, Names(_BASIC_TYPES.items()), "type", declared_types)
    return None


def _is_plain(written: Scalar, field_type: Type | None, vocabulary: Vocabulary) -> bool:
    if isinstance(field_type, WordList):
        return True
    if field_type in (WHOLE, DECIMAL):
        return scalars.number_in(written) is not None
    if field_type is YES_NO:
        return scalars.yes_no_in(written) is not None
    return field_type is not None and vocabulary.code(scalars.bare(written), field_type) is not None


def widened(found: Type, vocabulary: Vocabulary) -> Type:
    """What a value that starts as this can later hold: one word stands for its whole list."""
    if isinstance(found, Words):
        lists = [
            holder for holder in vocabulary.holders.get(found.words[0], []) if fits(found, holder)
        ]
        return lists[0] if len(lists) == 1 else found
    return CHARACTER if found is Basic.NOBODY else found


def _field(
    name: Scalar,
    declared: Mapping,
    section: str,
    field_type: Type,
    default: Formula,
    vocabulary: Vocabulary,
) -> Field:
    if field_type is DECIMAL and section not in _NEVER_CHANGE:
        raise error(
            default.place,
            f"'{name.text}' holds whole numbers, but this could be a fraction. "
            "Put it inside round_down(...) or round_up(...).",
        )

    if isinstance(field_type, WordList) and section != "sheet":
        raise error(name.place, "A list of words belongs on the sheet. For state, use yes or no.")

    def bound(key: str) -> Value | None:
        written = declared.optional(key)
        if written and field_type not in (WHOLE, DECIMAL):
            raise error(written.place, f"Only a number can have a '{key}'.")
        return vocabulary.read(written, field_type, f"'{key}'") if written else None

    return Field(
        new_name(name),
        field_type,
        section,
        name.place,
        default,
        about=declared.text("about"),
        required=flag(declared, "required") and declared.get("default") is None,
        minimum=bound("min"),
        maximum=bound("max"),
        deferred=_fitting_merge(declared, section, field_type),
        hidden=flag(declared, "hidden"),
        resets=when_it_resets(declared, section),
        is_shared=_is_shared(declared, section),
        stands_in=flag(declared, "stands_in"),
        is_a_trait=flag(declared, IS_A_TRAIT),
    )


def when_it_resets(declared: Mapping, section: str) -> Resets | None:
    if (written := declared.optional("resets")) is None:
        return None
    resets: Resets = one_of(written, get_args(Resets), "time to reset")
    if section != "state" and (section != "fight_state" or resets == "own_turn"):
        raise error(written.place, "Only a character's state resets so. Declare it under 'state'.")
    return resets


def _is_shared(declared: Mapping, section: str) -> bool:
    if (written := declared.optional("shared_by")) and section != "state":
        raise error(written.place, "Only state can be shared. Declare this under 'state'.")
    return bool(written and one_of(written, ["side"], "group that can share state"))


def flag(declared: Mapping, key: str) -> bool:
    written = declared.optional(key)
    return written is not None and scalars.yes_no(written, f"'{key}'")


def how_it_is_deferred(declared: Mapping) -> Merge | None:
    written = declared.optional("deferred")
    if written is None or scalars.yes_no_in(written) is False:
        return None
    merge: Merge = one_of(written, get_args(Merge), "way to merge")
    return merge


def _fitting_merge(declared: Mapping, section: str, field_type: Type) -> Merge | None:
    if (merge := how_it_is_deferred(declared)) is None:
        return None
    written = declared.scalar("deferred")
    if section not in STATE_SECTIONS:
        raise error(written.place, "Only state can be deferred.")
    if merge != "last" and field_type is not (YES_NO if merge == "any" else WHOLE):
        raise error(
            written.place,
            "Use 'any' for yes or no, and 'add' or 'max' for a number. 'last' fits anything.",
        )
    return merge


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
    empty = declared.optional("empty_list")
    catalogue = Catalogue(new_name(name), declared.text("about"), Names(), is_for_lists=bool(empty))
    for column, node in declared.mapping("fields").entries:
        field = declare_field(column, as_mapping(node), "fields", vocabulary)
        catalogue.fields[field.name] = field
    vocabulary.catalogues[catalogue.name] = catalogue
    if empty:
        end = Constant(Entry(catalogue.name), empty.place, EMPTY_LIST, new_name(empty))
        catalogue.fields[NEXT] = Field(NEXT, end.type, "fields", empty.place, end, hidden=True)
        vocabulary.add_named_entry(catalogue, new_name(empty), Mapping((), empty.place))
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
        of_type = _value_type(tuple(written), vocabulary)
        place = written[0].place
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
            f"{spoken(field.name)} {vocabulary.text(row[field], field.type)}"
            for field in catalogue.fields.values()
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
