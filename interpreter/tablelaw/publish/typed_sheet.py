"""A sheet as a player would type it into the referee, which is also what a QR code carries."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from urllib.parse import urlencode, urlsplit, urlunsplit

from tablelaw.faults import argument_error
from tablelaw.formulas.tree import Value, is_constant
from tablelaw.formulas.types import Entry
from tablelaw.program.encounter import Character, CheckedEncounter
from tablelaw.program.fields import Field
from tablelaw.program.vocabulary import Vocabulary


def typed_sheet(character: Character, encounter: CheckedEncounter) -> dict[str, str]:
    """Only what was given, since the referee works out the defaults. Tactics are left out."""
    declared, vocabulary = encounter.program.fields_in("sheet", "state"), encounter.vocabulary
    values = typed_values(
        {it: character.given[it] for it in declared if it in character.given}, vocabulary
    )
    return {"name": character.name, **values, "side": vocabulary.sides[character.side]}


def typed_values(values: dict[Field, Value], vocabulary: Vocabulary) -> dict[str, str]:
    return dict(pair for field, it in values.items() for pair in _typed(field, it, vocabulary))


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
        row = catalogue.rows[int(value)].items()
        own = {it: cell for it, cell in row if it.required or not is_constant(it.default, cell)}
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
