"""What each character's card shows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import segno

from tablelaw.columns import take
from tablelaw.documents.blocks import capitalised
from tablelaw.faults import error
from tablelaw.formulas.tree import Constant, Formula, Value
from tablelaw.formulas.types import Entry, WordList
from tablelaw.handout.terms import Terms
from tablelaw.program.encounter import Character
from tablelaw.program.fields import Field
from tablelaw.publish.typed_sheet import card_link, typed_sheet
from tablelaw.run.play import about
from tablelaw.run.prepared import PreparedEncounter
from tablelaw.run.state import GridState

_BLANKS = ("0", "no", "none", "nobody")
_MILLIMETRES_A_SQUARE = 0.5
"""Small enough for a card, and large enough for an office printer and a phone in poor light."""


class CardLine(NamedTuple):
    label: str
    value: str
    details: str = ""
    """The columns of a catalogue entry, such as a weapon's."""


class QrCode(NamedTuple):
    image: str
    millimetres: float


@dataclass(frozen=True)
class Card:
    name: str
    side: str
    worked_out: tuple[CardLine, ...]
    sheet: tuple[CardLine, ...]
    code: QrCode | None


def cards(prepared: PreparedEncounter, address: str | None) -> list[Card]:
    """They have QR codes if there is an address for those to lead to."""
    maker = _CardMaker(prepared, address)
    return [maker.card(who) for who in range(prepared.size)]


class _CardMaker:
    def __init__(self, prepared: PreparedEncounter, address: str | None) -> None:
        self._prepared, self._address = prepared, address
        self._terms, self._start = Terms(prepared), GridState(prepared.starting_cells())
        self._shown = prepared.program.for_players.of

    def card(self, who: int) -> Card:
        character = self._prepared.encounter.characters[who]
        return Card(
            character.name,
            self._prepared.vocabulary.sides[character.side],
            tuple(self._worked_out(who)),
            tuple(self._sheet(who)),
            self._code(character, self._address) if self._address else None,
        )

    def _worked_out(self, who: int) -> Iterator[CardLine]:
        def value(formula: Formula) -> Value:
            found: Value = take(about(who, formula, self._prepared, self._start), 0)
            return found

        for formula in self._prepared.program.formulas.values():
            if (is_wanted := self._shown(formula).on_card) and value(is_wanted):
                text = self._terms.value(value(formula.body), formula.body.type)
                yield CardLine(capitalised(self._terms.label(formula)), text)

    def _sheet(self, who: int) -> Iterator[CardLine]:
        """The whole sheet, and any state that does not go without saying, as points to spend."""
        program = self._prepared.program
        where_they_stand = program.fight.position.at.reads if program.fight.position else ()
        for field in program.fields_in("sheet", "state"):
            if self._shown(field).hidden or field in where_they_stand or field.name == "side":
                continue
            value = take(self._prepared.sheets.given_or_default(field), who)
            trait = self._trait(self._prepared.encounter.characters[who], field, value)
            has_run_out = trait.value == "0" and not _is_blank(field, value)
            if field.section == "sheet" or trait.value not in _BLANKS or has_run_out:
                yield trait

    def _trait(self, character: Character, field: Field, value: Value) -> CardLine:
        terms = self._terms
        label = capitalised(terms.label(field))
        own_words = character.own_words(field, value, self._prepared.vocabulary)
        text = own_words or terms.value(value, field.type)
        if isinstance(field.type, WordList):
            return CardLine(label, "", text)
        if not isinstance(field.type, Entry):
            return CardLine(label, text)
        catalogue = self._prepared.vocabulary.catalogues[field.type.catalogue]
        row = catalogue.rows[int(value)]
        details = (
            f"{terms.label(column)}: {terms.value(row[column], column.type)}"
            for column in catalogue.fields.values()
            if not (self._shown(column).hidden or _is_blank(column, row[column]))
        )
        return CardLine(label, text, ", ".join(details))

    def _code(self, character: Character, address: str) -> QrCode:
        link = card_link(address, typed_sheet(character, self._prepared.encounter))
        try:
            code = segno.make_qr(link, error="m")
        except segno.DataOverflowError:
            message = f"The sheet of {character.name} is too long for a QR code."
            raise error(
                character.place, f"{message} Leave out values that are the default."
            ) from None
        squares, _ = code.symbol_size()
        image = code.svg_data_uri(light="white", omitsize=True)
        return QrCode(image, round(squares * _MILLIMETRES_A_SQUARE, 1))


def _is_blank(column: Field, value: Value) -> bool:
    """Whether it is left at a default of 0, no or none, which would only crowd the card."""
    default = column.default
    return isinstance(default, Constant) and default.value == value and default.text in _BLANKS
