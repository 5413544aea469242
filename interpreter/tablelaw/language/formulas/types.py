"""The kinds of value, and which of them fit where."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import TypeAlias

from tablelaw.names import listed


class Basic(Enum):
    WHOLE = "a whole number"
    DECIMAL = "a number"
    YES_NO = "yes or no"
    CHARACTER = "a character"
    SIDE = "a side"
    NOBODY = "nobody"

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True)
class Words:
    words: tuple[str, ...]

    @cached_property
    def as_set(self) -> frozenset[str]:
        return frozenset(self.words)

    def __str__(self) -> str:
        return f"the word {listed(self.words[:12], 'or')}"


@dataclass(frozen=True)
class Entry:
    catalogue: str

    def __str__(self) -> str:
        return f"an entry of the catalogue '{self.catalogue}'"


@dataclass(frozen=True)
class WordList(Entry):
    """Any of some words. It is an entry of a catalogue with a yes-or-no column for each word."""

    def __str__(self) -> str:
        return "a list of words"


Type: TypeAlias = Basic | Words | Entry

NOBODY = -1
"""The value of `nobody`, as a character or as a side."""

WHOLE = Basic.WHOLE
DECIMAL = Basic.DECIMAL
YES_NO = Basic.YES_NO
CHARACTER = Basic.CHARACTER
SIDE = Basic.SIDE


def fits(found: Type, wanted: Type) -> bool:
    if isinstance(found, Words) and isinstance(wanted, Words):
        return found is wanted or found.as_set <= wanted.as_set
    if found is Basic.NOBODY:
        return wanted in (CHARACTER, SIDE, Basic.NOBODY)
    return found == wanted or (found is WHOLE and wanted is DECIMAL)


def common(first: Type, second: Type) -> Type | None:
    """The type that holds both, if there is one."""
    if isinstance(first, Words) and isinstance(second, Words):
        if fits(second, first):
            return first
        return Words(tuple(dict.fromkeys(first.words + second.words)))
    if fits(first, second):
        return second
    return first if fits(second, first) else None
