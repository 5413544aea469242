"""Finds the characters in JSON or YAML, wherever in the file their list stands."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import TypeAlias

from tablelaw import limits
from tablelaw.faults import Fault, Place
from tablelaw.read.nodes import Mapping, Node, Scalar
from tablelaw.read.records import (
    CharacterList,
    Listing,
    MeaningOf,
    Record,
    RosterLimits,
    either_could_be_the_name,
    fields_among,
    name_headings,
    too_many,
)

Data: TypeAlias = "str | bool | list[Data] | tuple[tuple[str, Data], ...] | None"
"""A value without its places. A tuple holds keys with their values."""
Route: TypeAlias = tuple[int, ...]
"""The way to a value: which child to take at each level."""

_DEEPEST_LIST = 3
_ITEMS_STUDIED = 50


@dataclass(frozen=True)
class Tree:
    data: Data
    locate: Callable[[Route], tuple[Scalar | None, Node]]
    """A value with its places, and the key that it stands under."""
    faults_within: Callable[[Node], list[Fault]] = lambda _: []


def characters_in_tree(
    tree: Tree, meaning_of: MeaningOf, cited_at: Place, allowed: RosterLimits
) -> list[CharacterList]:
    search = _ListSearch(tree, meaning_of)
    found = list(search.lists(tree.data, (), ""))
    # One character may hold lists of things with names, such as gear.
    if search.fields_of_one(tree.data) >= max([1, *(fields for _, fields in found)]):
        return [CharacterList("", [search.listing(tree.data, (), "")])]
    # A list of things that have only names, such as authors or books, may stand beside it.
    lists = [it for it, fields in found if fields] or [it for it, _ in found]
    if sum(len(it.listings) for it in lists) > limits.ROSTER_ROWS:
        raise too_many(cited_at, limits.ROSTER_ROWS, "characters", allowed)
    return lists


@dataclass(frozen=True)
class _ListSearch:
    tree: Tree
    meaning_of: MeaningOf

    def lists(self, data: Data, route: Route, title: str) -> Iterator[tuple[CharacterList, int]]:
        """Each with the number of fields that it gives, besides names."""
        if isinstance(data, list):
            fields = self._fields([self._unwrapped(it, ())[0] for it in data[:_ITEMS_STUDIED]])
            if "name" in fields or len(fields) > 1:
                yield self._listed(data, route, title, ()), len(fields - {"name"})
        elif isinstance(data, tuple):
            keys, values = tuple(key for key, _ in data), [value for _, value in data]
            if self._is_keyed_by_name(values):
                yield self._listed(values, route, title, keys), len(self._fields(values) - {"name"})
            elif len(route) < _DEEPEST_LIST:
                for index, (key, value) in enumerate(data):
                    yield from self.lists(value, (*route, index), key)

    def fields_of_one(self, data: Data) -> float:
        """How many it gives, if it is a character. With one beside its name, it surely is."""
        own = self._fields([data]) - {"count"}
        if "name" not in own:
            return 0
        return inf if len(own) > 1 else len(self._fields_below(data, _DEEPEST_LIST))

    def _fields_below(self, data: Data, levels: int) -> set[str]:
        """Unlike characters, sections such as `physical` have no name and share no field."""
        if not (levels and isinstance(data, tuple)):
            return set()
        inner = ((it, self._fields([it]) - {"count"}) for _, it in data if isinstance(it, tuple))
        sections = [(it, fields) for it, fields in inner if "name" not in fields]
        each = [fields for _, fields in sections]
        if len(each) == len(data) > 1 and set.intersection(*each):
            return set()
        return set[str]().union(*each, *(self._fields_below(it, levels - 1) for it, _ in sections))

    def _unwrapped(self, item: Data, route: Route) -> tuple[Data, Route]:
        """A database's dump keeps each character under a key, beside its number."""
        if isinstance(item, tuple) and not self._fields([item]) - {"count"}:
            named = [at for at, (_, it) in enumerate(item) if "name" in self._fields([it])]
            if len(named) == 1:
                return item[named[0]][1], (*route, named[0])
        return item, route

    def _is_keyed_by_name(self, values: list[Data]) -> bool:
        studied = values[:_ITEMS_STUDIED]
        giving = sum(bool(self._fields([value]) - {"name", "count"}) for value in studied)
        return all(isinstance(value, tuple) for value in studied) and giving * 2 > len(studied)

    def _fields(self, items: list[Data]) -> set[str]:
        sheets = (item for item in items[:_ITEMS_STUDIED] if isinstance(item, tuple))
        return fields_among((key for sheet in sheets for key, _ in sheet), self.meaning_of)

    def _listed(
        self, items: list[Data], route: Route, title: str, keys: tuple[str, ...]
    ) -> CharacterList:
        listings = [
            self.listing(*self._unwrapped(item, (*route, index)), keys[index] if keys else "")
            for index, item in enumerate(items[: limits.ROSTER_ROWS + 1])
            if item
        ]
        return CharacterList(title, listings)

    def listing(self, item: Data, route: Route, key: str) -> Listing:
        pairs = item if isinstance(item, tuple) else ()
        texts = {at: heading for at, (heading, it) in enumerate(pairs) if isinstance(it, str)}
        named_at = name_headings(texts, self.meaning_of)
        name = str(pairs[named_at[0]][1]) if named_at else key
        return Listing(name.strip(), partial(self._record, route, name))

    def _record(self, route: Route, name: str) -> Record:
        key, node = self.tree.locate(route)
        if not isinstance(node, Mapping):
            fault = Fault(node.place, "Each character in this list needs a name and its values.")
            return Record(Scalar("", node.place), Mapping((), node.place), (fault,))
        entries, faults = node.entries, self.tree.faults_within(node)
        texts = {at: it.text for at, (it, value) in enumerate(entries) if isinstance(value, Scalar)}
        named_at = name_headings(texts, self.meaning_of)
        if len(named_at) > 1:
            faults.append(either_could_be_the_name(*(entries[at][0] for at in named_at[:2])))
        written = entries[named_at[0]][1] if named_at else key or node
        others = tuple(entry for at, entry in enumerate(entries) if at not in named_at)
        return Record(Scalar(name, written.place), Mapping(others, node.place), tuple(faults))
