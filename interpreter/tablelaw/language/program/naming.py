"""Declaring a name, and finding one, with a message when it cannot be done."""

from collections.abc import Iterable
from itertools import chain
from typing import TypeVar

from tablelaw import limits
from tablelaw.faults import error
from tablelaw.language.formulas.check import LITERALS
from tablelaw.language.formulas.parse import KEYWORDS
from tablelaw.language.reading.nodes import Scalar
from tablelaw.language.reading.scalars import bare
from tablelaw.names import Names, identifier, nearest, suggestion

T = TypeVar("T")
Word = TypeVar("Word", bound=str)

_TAKEN = KEYWORDS | set(LITERALS) | {"everyone", "self"}
_ADDED_BY_HOUSE_RULES = ("setting", "scene fact", "field", "tactic")


def short_text(name: Scalar | None) -> str:
    """A name or a title, which a log may repeat many thousands of times."""
    text = name.text.strip() if name else ""
    if name and len(text) > limits.NAME_CHARACTERS:
        raise error(name.place, f"This is past the limit of {limits.NAME_CHARACTERS} letters.")
    return text


def new_name(name: Scalar) -> str:
    short_text(name)
    spelling = identifier(bare(name))
    if not spelling.isidentifier():
        raise error(
            name.place,
            f"'{name.text[:60]}' cannot be a name. Start with a letter, and use only letters, "
            "digits and underscores.",
        )
    if spelling in _TAKEN:
        raise error(name.place, f"'{spelling}' has a meaning in formulas. Pick another name.")
    return spelling


def look_up(name: Scalar, known: Names[T], kind: str, also: Iterable[str] = ()) -> T:
    """`also` holds further names that the author may have meant."""
    if name.text in known:
        return known[name.text]
    if bare(name) not in known:
        advice = suggestion(name.text, chain(known, also)) or " These rules have none."
        if kind in _ADDED_BY_HOUSE_RULES and not nearest(name.text, known):
            advice += " If a house rule adds it, list that rule under 'house_rules'."
        raise error(name.place, f"There is no {kind} called '{name.text[:60]}'.{advice}")
    return known[bare(name)]


def one_of(word: Scalar, choices: Iterable[Word], kind: str) -> Word:
    return look_up(word, Names((choice, choice) for choice in choices), kind)
