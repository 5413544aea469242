"""How names match, and the one place that suggests a spelling."""

import difflib
import heapq
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from functools import lru_cache
from itertools import chain, count, islice, pairwise
from typing import TypeVar

from tablelaw.faults import printable

T = TypeVar("T")

_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015]+")
_MOST_LISTED = 12
_MOST_SEARCHED = 2_000
_MOST_COMPARED = 100

PRIME = "\u02b9"
"""Ends a later release's name, where a GM's file has taken that name for itself."""

CURSOR = f"cursor{os.urandom(8).hex()}"
"""A name that no file holds. An editor writes it at the cursor, to learn what could stand there."""


class CursorReachedError(Exception):
    """Checking has come to `CURSOR`, and these are the names that it would have taken."""

    def __init__(self, asked: str, known: list[str]) -> None:
        self.asked = asked
        self.known = known


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """Case, spaces, hyphens and underscores do not tell names apart."""
    # NFKC makes one letter of an accent that was saved apart, as macOS does in file names.
    joined = _SEPARATORS.sub("", unicodedata.normalize("NFKC", name))
    # A page shows a name with its control characters replaced, and posts it back that way.
    return (joined if joined.isprintable() else printable(joined)).casefold()


def identifier(name: str) -> str:
    """The spelling that a formula can use: `Long Sword` becomes `long_sword`."""
    return _SEPARATORS.sub("_", name.strip()).lower()


def unprimed(name: str) -> str:
    """The language answers to its own names with or without the mark."""
    return name.removesuffix(PRIME)


def spoken(name: str) -> str:
    return name.replace("_", " ")


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    *others, last = list(items) or ["nothing"]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def first_few(items: Sequence[str], most: int) -> str:
    more = [f"{len(items) - most:,} more"] if len(items) > most else []
    return listed([*items[:most], *more])


def numbered(name: str, joiner: str = "-") -> Iterator[str]:
    """It, and then it with 2, 3 and so on, for finding one that is free."""
    return chain([name], (f"{name}{joiner}{number}" for number in count(2)))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def from_to(first: int, last: int) -> str:
    return str(first) if first == last else f"{first} to {last}"


def nearest(name: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    known = list(islice(known, _MOST_SEARCHED))
    if known and CURSOR in name:
        raise CursorReachedError(name, known)
    wanted = fold(name)[:80]
    spellings = {fold(each): each for each in known}
    # Comparing in full is slow, so only those that share the most pairs of letters get that far.
    pairs = set(pairwise(wanted))
    likely = heapq.nsmallest(
        _MOST_COMPARED, spellings, key=lambda each: len(pairs ^ set(pairwise(each[:80])))
    )
    matches = difflib.get_close_matches(wanted, likely, n=1, cutoff=cutoff)
    return spellings[matches[0]] if matches else None


def surely_meant(name: str, known: Iterable[str]) -> str:
    """The nearest name if it is only a slip of the hand away, or else nothing."""
    return nearest(name, known, cutoff=0.8) or ""


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence to end a message with: the nearest name, or else what there is."""
    choices = list(dict.fromkeys(islice(known, _MOST_SEARCHED)))
    if match := nearest(name, choices):
        return f" Did you mean '{match}'?"
    if len(choices) > _MOST_LISTED:
        return f" Some choices are {', '.join(choices[:_MOST_LISTED])}."
    return f" Use {listed(choices, 'or')}." if choices else ""


class Names(MutableMapping[str, T]):
    """A dictionary that finds a name however it is spelt, and keeps its first spelling."""

    def __init__(self, items: Iterable[tuple[str, T]] = ()) -> None:
        self._items: dict[str, tuple[str, T]] = {}
        self.update(items)

    def __getitem__(self, name: str) -> T:
        return self._items[fold(name)][1]

    def __setitem__(self, name: str, value: T) -> None:
        self._items[fold(name)] = (self.spelling(name) if name in self else name, value)

    def __delitem__(self, name: str) -> None:
        del self._items[fold(name)]

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and fold(name) in self._items

    def __iter__(self) -> Iterator[str]:
        return (spelling for spelling, _ in self._items.values())

    def __len__(self) -> int:
        return len(self._items)

    def spelling(self, name: str) -> str:
        return self._items[fold(name)][0]
