"""What each character's card shows."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit, urlunsplit

import segno

from tablelaw.columns import take
from tablelaw.engine.run.prepared import PreparedEncounter
from tablelaw.engine.run.snapshot import Snapshot
from tablelaw.explain.documents.blocks import capitalised
from tablelaw.explain.handout.players import in_a_line
from tablelaw.explain.handout.terms import BLANKS, Terms, is_blank
from tablelaw.faults import argument_error, error
from tablelaw.language.formulas.tree import Value, is_constant
from tablelaw.language.formulas.types import WHOLE, Entry, WordList
from tablelaw.language.program.effects import Condition, Effect
from tablelaw.language.program.encounter import Character, CheckedEncounter
from tablelaw.language.program.fields import Field
from tablelaw.language.program.vocabulary import Vocabulary
from tablelaw.names import spoken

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
    effects: tuple[CardLine, ...]
    """Their powers, and any conditions that they start with."""
    code: QrCode | None


def cards(prepared: PreparedEncounter, address: str | None) -> list[Card]:
    """They have QR codes if there is an address for those to lead to."""
    maker = _CardMaker(prepared, address)
    return [maker.card(who) for who in range(prepared.size)]


class _CardMaker:
    def __init__(self, prepared: PreparedEncounter, address: str | None) -> None:
        self._prepared = prepared
        self._address = address
        self._terms = Terms(prepared)
        self._start = Snapshot.at_start(prepared)
        self._shown = prepared.program.for_players.of

    def card(self, who: int) -> Card:
        character = self._prepared.encounter.characters[who]
        return Card(
            character.name,
            self._prepared.vocabulary.sides[character.side],
            tuple(self._worked_out(who)),
            tuple(self._sheet(who)),
            tuple(self._effects(who)),
            self._code(character, self._address) if self._address else None,
        )

    def _worked_out(self, who: int) -> Iterator[CardLine]:
        given = self._prepared.encounter.characters[who].given
        for formula in self._prepared.program.formulas.values():
            is_wanted = self._shown(formula).on_card
            if self._prepared.program.printed.get(formula.name) in given or (
                is_wanted and self._start.value(is_wanted, who)
            ):
                label = capitalised(self._terms.label(formula))
                for word, start in self._at_each(self._shown(formula).at_each, who):
                    text = self._terms.value(start.value(formula.body, who), formula.body.type)
                    yield CardLine(f"{label}: {spoken(word)}" if word else label, text)

    def _at_each(self, name: str, who: int) -> Iterator[tuple[str, Snapshot]]:
        """The encounter with this character's field at each of its words, or else as it is."""
        encounter = self._prepared.encounter
        if not (field := encounter.program.givable.get(name)):
            yield "", self._start
            return
        for word in encounter.vocabulary.choices(field.type):
            code = encounter.vocabulary.code(word, field.type) or 0
            yield word, Snapshot.at_start(PreparedEncounter(encounter.giving(who, {field: code})))

    def _sheet(self, who: int) -> Iterator[CardLine]:
        """The whole sheet, and any state that does not go without saying, as points to spend."""
        program = self._prepared.program
        character = self._prepared.encounter.characters[who]
        where_they_stand = program.fight.position.at.reads if program.fight.position else ()
        lacked = (each for each in program.powers.values() if not self._has(who, each))
        not_theirs = (*where_they_stand, program.changing_side, *(each.uses for each in lacked))
        for field in program.fields_in("sheet", "state"):
            is_given = field.section == "sheet" and field in character.given
            is_hidden = self._shown(field).hidden and not (is_given and not field.house_rules)
            is_a_condition = field.name in program.conditions
            if is_hidden or is_a_condition or field in not_theirs:
                continue
            value = take(self._prepared.sheets.traits(field), who)
            trait = self._trait(character, field, value)
            has_run_out = trait.value == "0" and not is_blank(field, value)
            if field.section == "sheet" or trait.value not in BLANKS or has_run_out:
                yield trait
        if left_out := character.left_out(program):
            yield CardLine("Not played", "", ", ".join(left_out))

    def _trait(self, character: Character, field: Field, value: Value) -> CardLine:
        terms = self._terms
        label = capitalised(terms.label(field))
        own_words = character.own_words(field, value, self._prepared.vocabulary)
        text = own_words or terms.value(value, field.type)
        if isinstance(field.type, WordList):
            return CardLine(label, "", self._words(value, field.type))
        if listed := self._prepared.vocabulary.list_catalogue(field.type):
            return CardLine(label, "", self._prepared.vocabulary.entries_in_words(value, listed))
        if not isinstance(field.type, Entry):
            return CardLine(label, text)
        catalogue = self._prepared.vocabulary.catalogues[field.type.catalogue]
        return CardLine(label, text, terms.columns(catalogue, int(value)))

    def _effects(self, who: int) -> Iterator[CardLine]:
        program = self._prepared.program
        now = self._start
        for effect in (*program.powers.values(), *program.conditions.values()):
            if not effect.hidden and self._has(who, effect):
                title = capitalised(effect.title)
                if isinstance(effect, Condition) and effect.state.type is WHOLE:
                    title += f" {now.field(effect.state, who)}"
                yield CardLine(title, "", in_a_line(effect, self._terms))

    def _has(self, who: int, effect: Effect) -> bool:
        return bool(self._start.value(effect.held.body, who))

    def _words(self, value: Value, of_type: WordList) -> str:
        powers = self._prepared.program.powers
        row = self._prepared.vocabulary.catalogues[of_type.catalogue].rows[int(value)]
        held = (word.name for word, is_held in row.items() if is_held)
        return ", ".join(powers[w].title if w in powers else spoken(w) for w in held) or "none"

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


def typed_sheet(character: Character, encounter: CheckedEncounter) -> dict[str, str]:
    """Only what was given, since the referee works out the defaults. Tactics are left out."""
    declared = encounter.program.givable.values()
    vocabulary = encounter.vocabulary
    values = typed_values(
        {field: character.given[field] for field in declared if field in character.given},
        vocabulary,
    )
    return {"name": character.name, **values, "side": vocabulary.sides[character.side]}


def typed_values(values: dict[Field, Value], vocabulary: Vocabulary) -> dict[str, str]:
    return dict(
        pair
        for field, typed_value in values.items()
        for pair in _typed(field, typed_value, vocabulary)
    )


def _typed(field: Field, value: Value, vocabulary: Vocabulary) -> Iterator[tuple[str, str]]:
    """An entry with no name is spelt out, as in `weapon=*` with `weapon.damage=2`."""
    if isinstance(value, Fraction):
        yield field.name, f"{Decimal(value.numerator) / value.denominator:f}"
    elif not isinstance(field.type, Entry):
        yield field.name, vocabulary.text(value, field.type)
    elif value in (catalogue := vocabulary.catalogues[field.type.catalogue]).named.values():
        yield field.name, catalogue.row_names[int(value)]
    else:
        yield field.name, "*"
        if label := catalogue.labels.get(int(value)):
            yield f"{field.name}.name", label
        row = catalogue.rows[int(value)].items()
        own = {
            field: cell
            for field, cell in row
            if field.required or not is_constant(field.default, cell)
        }
        for column, text in typed_values(own, vocabulary).items():
            yield f"{field.name}.{column}", text


def referee_address(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        is_web = parts.scheme in ("http", "https") and bool(parts.hostname)
    except ValueError:
        is_web = False
    if not is_web or not url.isprintable() or " " in url.strip():
        advice = "Give the whole address of the pages, as in: https://example.org/our-game/"
        raise argument_error("url", url, advice)
    if "@" in parts.netloc:
        raise argument_error(
            "url", "", "Leave out the name and password: every card would show them."
        )
    if parts.query or parts.fragment:
        raise argument_error("url", url, "Give the address without any part after '?' or '#'.")
    is_whole = parts.path.endswith(("/", ".html"))
    return urlunsplit(parts._replace(path=parts.path if is_whole else f"{parts.path}/"))


def card_link(address: str, sheet: dict[str, str]) -> str:
    """A browser never sends what follows the `#`, so the sheet stays on the phone."""
    return f"{address}#{urlencode(sheet, safe='*')}"
