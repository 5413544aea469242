"""Stages 1 and 2, for JSON and YAML: the text to a tree, and the characters wherever they stand.

A file that holds none is never quoted in a message.
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from math import inf
from typing import TypeAlias

from tablelaw import limits
from tablelaw.faults import Fault, Faults, Place, Source, TablelawError, error
from tablelaw.language.reading.files import Offsets
from tablelaw.language.reading.nodes import Mapping, Node, Scalar, Sequence, children_of
from tablelaw.language.reading.yaml_parser import build_nodes
from tablelaw.loading.rosters.records import (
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

# Numbers stay text, as they do in every other kind of file.
_DECODER = json.JSONDecoder(
    object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str, strict=False
)
_BETWEEN_VALUES = re.compile(r"[\s,:]*+")
_LEVELS_LOCATED = 8
_LISTED_NAME = re.compile(r"""^ *+-[ {"']++name["']?:""", re.MULTILINE | re.IGNORECASE)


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
    lists = [character_list for character_list, fields in found if fields] or [
        character_list for character_list, _ in found
    ]
    if sum(len(found.listings) for found in lists) > limits.ROSTER_ROWS:
        raise too_many(cited_at, limits.ROSTER_ROWS, "characters", allowed)
    return lists


@dataclass(frozen=True)
class _ListSearch:
    tree: Tree
    meaning_of: MeaningOf

    def lists(self, data: Data, route: Route, title: str) -> Iterator[tuple[CharacterList, int]]:
        """Each with the number of fields that it gives, besides names."""
        if isinstance(data, list):
            fields = self._fields([self._unwrapped(item, ())[0] for item in data[:_ITEMS_STUDIED]])
            if "name" in fields or len(fields) > 1:
                yield self._listed(data, route, title, ()), len(fields - {"name"})
        elif isinstance(data, tuple):
            keys = tuple(key for key, _ in data)
            values = [value for _, value in data]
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
        inner = (
            (pair, self._fields([pair]) - {"count"}) for _, pair in data if isinstance(pair, tuple)
        )
        sections = [(nested, fields) for nested, fields in inner if "name" not in fields]
        each = [fields for _, fields in sections]
        if len(each) == len(data) > 1 and set.intersection(*each):
            return set()
        return set[str]().union(
            *each, *(self._fields_below(found, levels - 1) for found, _ in sections)
        )

    def _unwrapped(self, item: Data, route: Route) -> tuple[Data, Route]:
        """A database's dump keeps each character under a key, beside its number."""
        if isinstance(item, tuple) and not self._fields([item]) - {"count"}:
            named = [at for at, (_, part) in enumerate(item) if "name" in self._fields([part])]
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
        texts = {at: heading for at, (heading, value) in enumerate(pairs) if isinstance(value, str)}
        named_at = name_headings(texts, self.meaning_of)
        name = str(pairs[named_at[0]][1]) if named_at else key
        return Listing(name.strip(), partial(self._record, route, name))

    def _record(self, route: Route, name: str) -> Record:
        key, node = self.tree.locate(route)
        if not isinstance(node, Mapping):
            fault = Fault(node.place, "Each character in this list needs a name and its values.")
            return Record(Scalar("", node.place), Mapping((), node.place), (fault,))
        entries = node.entries
        faults = self.tree.faults_within(node)
        texts = {
            at: scalar.text
            for at, (scalar, value) in enumerate(entries)
            if isinstance(value, Scalar)
        }
        named_at = name_headings(texts, self.meaning_of)
        if len(named_at) > 1:
            faults.append(either_could_be_the_name(*(entries[at][0] for at in named_at[:2])))
        written = entries[named_at[0]][1] if named_at else key or node
        others = tuple(entry for at, entry in enumerate(entries) if at not in named_at)
        return Record(Scalar(name, written.place), Mapping(others, node.place), tuple(faults))


def json_tree(source: Source, cited_at: Place, allowed: RosterLimits) -> Tree:
    if sum(map(source.text.count, ",{[")) > allowed.cells:
        raise too_many(cited_at, allowed.cells, "values", allowed)
    try:
        return Tree(_DECODER.decode(source.text), _JsonText(source).locate)
    except json.JSONDecodeError as failure:
        raise error(
            cited_at,
            f"'{source.name}' stops being JSON at line {failure.lineno}, column {failure.colno}. "
            "Look there for a comma, bracket or double quote too many or too few.",
        ) from None
    except RecursionError:
        raise error(cited_at, f"'{source.name}' is nested too deeply to be a roster.") from None


class _JsonText:
    """Text that is known to be JSON."""

    def __init__(self, source: Source) -> None:
        self._text = source.text
        self._offsets = Offsets(source)
        self._children = cache(lambda start: list(self._child_starts(start)))

    def locate(self, route: Route) -> tuple[Scalar | None, Node]:
        key = None
        start = self._next_value(0)
        for index in route:
            starts = self._children(start)
            if self._text[start] == "{":
                key = self._scalar(starts[2 * index])
                start = starts[2 * index + 1]
            else:
                key = None
                start = starts[index]
        return key, self._node(start, _LEVELS_LOCATED)

    def _node(self, start: int, levels: int) -> Node:
        if self._text[start] not in "{[":
            return self._scalar(start)
        starts = self._children(start) if levels else []
        place = self._offsets.place(start)
        if self._text[start] == "[":
            return Sequence(tuple(self._node(start, levels - 1) for start in starts), place)
        pairs = zip(starts[::2], starts[1::2], strict=True)
        return Mapping(tuple((self._scalar(k), self._node(v, levels - 1)) for k, v in pairs), place)

    def _scalar(self, start: int) -> Scalar:
        value, _ = _DECODER.raw_decode(self._text, start)
        text = {None: "", True: "yes", False: "no"}.get(value, value)
        return Scalar(text.strip(), self._offsets.place(start))

    def _child_starts(self, start: int) -> Iterator[int]:
        """Of an object, its keys and values by turns."""
        end = start + 1
        while self._text[start := self._next_value(end)] not in "}]":
            yield start
            _, end = _DECODER.raw_decode(self._text, start)

    def _next_value(self, start: int) -> int:
        gap = _BETWEEN_VALUES.match(self._text, start)
        return gap.end() if gap else start


def yaml_tree(source: Source, cited_at: Place, allowed: RosterLimits) -> Tree:
    faults = Faults()
    try:
        root = build_nodes(source, faults, allowed.yaml_values, limits.ROSTER_ROWS)
    except TablelawError as unreadable:
        if _LISTED_NAME.search(source.text):
            raise
        line = unreadable.faults[0].place.line
        raise error(cited_at, f"'{source.name}' cannot be read as YAML, at line {line}.") from None
    root = _without_nulls(root)
    return Tree(_data(root), partial(_locate, root), partial(_faults_within, faults))


def _data(node: Node) -> Data:
    match node:
        case Mapping(entries):
            return tuple((key.text, _data(value)) for key, value in entries)
        case Sequence(items):
            return [_data(item) for item in items]
        case Scalar(text):
            return text


def _locate(node: Node, route: Route) -> tuple[Scalar | None, Node]:
    key = None
    for index in route:
        if isinstance(node, Mapping):
            key, node = node.entries[index]
        elif isinstance(node, Sequence):
            key = None
            node = node.items[index]
    return key, node


def _without_nulls(node: Node) -> Node:
    """A program that writes YAML spells an empty value `null`."""
    match node:
        case Mapping(entries, place):
            return Mapping(tuple((key, _without_nulls(item)) for key, item in entries), place)
        case Sequence(items, place):
            return Sequence(tuple(map(_without_nulls, items)), place)
        case Scalar(text, place, style):
            return Scalar("", place) if (text, style) == ("null", "") else node


def _faults_within(faults: Faults, node: Node) -> list[Fault]:
    """A key given twice is left out of its mapping, so its fault may lie past the last line."""
    lines = range(node.place.line, _last_line(node) + 1)
    return [
        fault
        for fault in faults
        if any(each.place.line in lines for each in (fault, *fault.related))
    ]


def _last_line(node: Node) -> int:
    return max(map(_last_line, children_of(node)), default=node.place.line)
