"""Fields as the referee's scripts know them: how each is typed, and where the module keeps it."""

from collections.abc import Hashable, Iterable
from fractions import Fraction
from typing import TypeAlias, assert_never

from tablelaw.documents.blocks import capitalised
from tablelaw.formulas.tree import Constant, Value
from tablelaw.formulas.types import CHARACTER, SIDE, Basic, Entry, Type, WordList, Words
from tablelaw.handout.terms import Terms
from tablelaw.program.fields import Field
from tablelaw.program.model import Program
from tablelaw.program.vocabulary import Catalogue
from tablelaw.wasm.compiler.layout import IsGiven, Layout, RecordLayout, RowsOf

Json: TypeAlias = dict[str, object]


class FieldDescriber:
    def __init__(self, program: Program, terms: Terms, layout: Layout) -> None:
        self._terms, self._layout = terms, layout
        # The program's own, since an encounter's also holds names, and entries from its sheets.
        self._vocabulary = program.vocabulary

    def type(self, of_type: Type) -> Json:
        choices = list(self._vocabulary.choices(of_type))
        match of_type:
            case WordList(catalogue=name):
                return {"kind": "list", "catalogue": name, "choices": []}
            case Entry(catalogue=name):
                return {"kind": "entry", "catalogue": name, "choices": choices}
            case Words():
                return {"kind": "word", "choices": choices}
            case Basic.YES_NO:
                return {"kind": "yes_no", "choices": ["yes", "no"]}
            case Basic.NOBODY:
                return {"kind": "character"}
            case Basic.WHOLE | Basic.DECIMAL | Basic.CHARACTER | Basic.SIDE:
                return {"kind": of_type.name.lower()}
            case _:
                assert_never(of_type)

    def fields(self, fields: Iterable[Field], record: RecordLayout) -> list[Json]:
        return [self.field(field, record) for field in fields]

    def field(self, field: Field, record: RecordLayout) -> Json:
        default = field.default.value if isinstance(field.default, Constant) else None
        return {
            "name": field.name,
            "label": capitalised(self._terms.label(field)),
            "about": field.about,
            **self.type(field.type),
            "required": field.required,
            "hidden": field.hidden and not field.required,
            "least": None if field.minimum is None else float(field.minimum),
            "most": None if field.maximum is None else float(field.maximum),
            "usual": None if field.required or default is None else self._text(default, field.type),
            "usualWords": self._words_of(default or 0, field.type),
            "default": None if default is None else held(default),
            "offset": offset_in(record, field),
            "givenOffset": offset_in(record, IsGiven(field)),
        }

    def catalogue(self, catalogue: Catalogue) -> Json:
        record, columns = self._layout.catalogues[catalogue.name], catalogue.fields.values()
        return {
            "columns": self.fields(columns, record),
            "rows": [[held(row[column]) for column in columns] for row in catalogue.rows],
            "rowNames": [catalogue.row_names.get(row) for row in range(len(catalogue.rows))],
            "rowBytes": record.size,
            "offset": offset_in(self._layout.fight, RowsOf(catalogue.name)),
        }

    def _words_of(self, value: Value, of_type: Type) -> list[str]:
        if not isinstance(of_type, WordList):
            return []
        row = self._vocabulary.catalogues[of_type.catalogue].rows[int(value)]
        return [word.name for word, is_held in row.items() if is_held]

    def _text(self, value: Value, of_type: Type) -> str | None:
        """None for what has no name to type."""
        if of_type in (CHARACTER, SIDE):
            return "nobody"
        text = self._vocabulary.text(value, of_type)
        return (
            None
            if isinstance(of_type, Entry) and text not in self._vocabulary.choices(of_type)
            else text
        )


def offset_in(record: RecordLayout, key: Hashable) -> int | None:
    """None if the compiled rules never read it."""
    return record.slots[key].offset if key in record.slots else None


def held(value: Value) -> list[str]:
    """Its top and bottom, as text, since JavaScript would round a large number."""
    return [str(part) for part in Fraction(value).as_integer_ratio()]
